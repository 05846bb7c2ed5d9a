import { addLearner, moveLeader, promoteLearner, removeMember, type Deferral } from '../../etcd/membership.js';
import { POD } from '../../kube/objects.js';
import type { MemberStatus } from '../../resources/cluster-status.js';
import { done, wait, type HookResult } from '../hook-result.js';
import { managedSpecOf } from '../common/managed-spec.js';
import { advertisedUrlOf, memberOf } from '../peer.js';
import type { MemberHooks, MemberScope } from '../provider.js';
import { arrival } from './arrival.js';
import { bridging } from './bridging.js';
import { confirmCertificates, rotation } from './handshakes.js';
import { Names } from './names.js';
import { recovery } from './recovery.js';
import { issuePeerFiles, workloadFor } from './workload.js';

function resultOf(change: string, deferral: Deferral): HookResult {
  return deferral ? wait('EtcdNotReady', `etcd put off ${change}: ${deferral}`, 1000) : done;
}

/** Spares the cluster an election. Returns nothing when the member does not lead, or has no successor. */
async function handOverLeadership(
  scope: MemberScope,
  member: MemberStatus | undefined,
): Promise<HookResult | undefined> {
  const successor = scope.observation.members.find(({ role, healthy }) => role === 'Follower' && healthy);
  if (member?.role !== 'Leader' || !successor) return undefined;
  const deferral = await moveLeader(scope.leader(), successor.id);
  if (deferral) return resultOf('moving the leadership', deferral);
  const message = `Moved the leadership from ${member.name} to ${successor.name}`;
  await scope.emit({ type: 'Normal', reason: 'LeaderMoved', message });
  return wait('LeaderMoved', message, 0);
}

export const memberHooks: MemberHooks = {
  recovery,
  rotation,
  arrival,
  bridging,
  namePeer: (cluster, ordinal) => new Names(cluster).peer(ordinal),

  async makeWorkload(scope, peer) {
    const files = managedSpecOf(scope.cluster).tls.enabled ? await issuePeerFiles(scope, peer) : undefined;
    return workloadFor({ ...scope.cluster, spec: peer.spec }, peer, scope.objects.ownerLabels, files);
  },

  async addMember(scope, peer) {
    const member = memberOf(peer, scope.observation.members);
    if (!member) return resultOf(`adding ${peer.name}`, await addLearner(scope.leader(), advertisedUrlOf(peer)));
    if (member.role !== 'Learner') return done;
    return resultOf(`promoting ${peer.name}`, await promoteLearner(scope.leader(), member.id));
  },

  async updateMember(scope, peer) {
    const handOver = await handOverLeadership(scope, memberOf(peer, scope.observation.members));
    if (handOver) return handOver;
    const names = new Names(scope.cluster);
    await scope.objects.remove(POD, { namespace: names.namespace, name: names.podOf(peer.name) });
    return done;
  },

  async removeMember(scope, peer) {
    const member = memberOf(peer, scope.observation.members);
    if (!member) return done;
    const handOver = await handOverLeadership(scope, member);
    return handOver ?? resultOf(`removing ${peer.name}`, await removeMember(scope.leader(), member.id));
  },

  confirmMember: async (scope, peer) =>
    managedSpecOf(scope.cluster).tls.enabled ? confirmCertificates(scope, peer) : done,
};
