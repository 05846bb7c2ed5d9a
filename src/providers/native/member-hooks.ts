import { addLearner, promoteLearner, removeMember } from '../../clients/etcd/membership.js';
import { POD } from '../../clients/kube/objects.js';
import { done } from '../../core/contract/hook-result.js';
import { managedSpecOf } from '../operator-kit/managed-spec.js';
import { advertisedUrlsOf, memberOf, type MemberHooks } from '../operator-kit/member-hooks.js';
import { podDefaultsFor } from '../operator-kit/pod-defaults.js';
import { confirmCertificates } from './certificate-checks.js';
import { removerOf, resultOfChange, stepDown } from './leadership.js';
import { bridgeHooks } from './moves/bridging.js';
import { namePeer, NativeNames } from './names.js';
import { explainDelay, refusalOfNextPod } from './pod-checks.js';
import { issuePeerFiles, workloadFor } from './workload.js';

export const memberHooks: MemberHooks = {
  bridge: bridgeHooks,
  podDefaultsFor,
  refusalOfPod: refusalOfNextPod,
  explainDelay,
  namePeer,

  async makeWorkload(scope, peer, { isForRemoval = false } = {}) {
    const hasTls = managedSpecOf(scope.cluster).tls.enabled;
    const files = hasTls ? (isForRemoval ? {} : await issuePeerFiles(scope, peer)) : undefined;
    return workloadFor({ ...scope.cluster, spec: peer.spec }, peer, scope.objects.ownerLabels, files);
  },

  async addMember(scope, peer) {
    const member = memberOf(peer, scope.observation.members);
    if (!member)
      return resultOfChange(scope, `adding ${peer.name}`, await addLearner(scope.leader(), advertisedUrlsOf(peer)));
    if (member.role !== 'Learner') return done;
    return resultOfChange(scope, `promoting ${peer.name}`, await promoteLearner(scope.leader(), member.id));
  },

  async updateMember(scope, peer) {
    const handOver = await stepDown(scope, memberOf(peer, scope.observation.members));
    if (handOver) return handOver;
    const names = new NativeNames(scope.cluster);
    await scope.objects.remove(POD, { namespace: names.namespace, name: names.podOf(peer.name) });
    return done;
  },

  async removeMember(scope, peer) {
    const member = memberOf(peer, scope.observation.members);
    if (!member) return done;
    const handOver = await stepDown(scope, member);
    return handOver ?? resultOfChange(scope, `removing ${peer.name}`, await removeMember(removerOf(scope), member.id));
  },

  confirmMember: async (scope, peer) =>
    managedSpecOf(scope.cluster).tls.enabled ? confirmCertificates(scope, peer) : done,
};
