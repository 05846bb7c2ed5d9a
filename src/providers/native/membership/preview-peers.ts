import type { ObjectChange } from '../../../api/apply-result.js';
import { peerNetworkOf } from '../../../api/spread.js';
import { objectChange } from '../../../clients/kube/object-changes.js';
import { POD } from '../../../clients/kube/objects.js';
import { blocked, RequeueError } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import { REVISION_ANNOTATION, type MemberHooks } from '../../operator-kit/member-hooks.js';
import { newPeers } from './peer-changes.js';
import { POD_REFUSED } from './pod-delays.js';

async function previewStaying(
  hooks: MemberHooks,
  scope: ClusterScope,
  peer: Peer,
): Promise<(ObjectChange | undefined)[]> {
  const { volume, objects, pod } = await hooks.makeWorkload(scope, { ...peer, spec: scope.cluster.spec });
  const wanted = peer.state === 'Joining' ? [volume, ...objects] : objects;
  const changes = await Promise.all(wanted.map((object) => scope.objects.preview(object)));
  const live = peer.provisioned ? await scope.objects.peek(POD, pod) : undefined;
  const outdated = live && live.metadata.annotations?.[REVISION_ANNOTATION] !== pod.revision;
  return outdated ? [...changes, objectChange('restart', live)] : changes;
}

/**
 * Previews the result of all member steps in one placement, assuming healthy members. An unhealthy one would be the
 * first to leave. `earlier` is how many peers the placements before this one are to get.
 */
export async function previewPeers(
  hooks: MemberHooks,
  scope: ClusterScope,
  { size, earlier, isBridged }: { size: number; earlier: number; isBridged: boolean },
): Promise<{ changes: (ObjectChange | undefined)[]; added: number }> {
  const [{ spec }, all] = [scope.cluster, await scope.peers.list()];
  const present = all.filter(({ placementId }) => placementId === scope.placement.id);
  const staying = present.filter(({ state }) => state === 'Joined' || state === 'Joining').slice(0, size);
  const bootstrap = all.length + earlier > 0 ? 'Existing' : 'New';
  const common = { placementId: scope.placement.id, spec, bootstrap } as const;
  const added = (await newPeers(hooks, scope, common, earlier + size - staying.length, all)).slice(earlier);
  const changes: (ObjectChange | undefined)[] = [];
  const [model] = [...staying, ...added];
  const refusal = model && (await hooks.refusalOfPod?.(scope, { ...model, spec }));
  if (refusal) throw new RequeueError(blocked(POD_REFUSED, `Kubernetes would refuse the members' pods: ${refusal}`));
  // A new bridge's address is known only once its Service has been made.
  const network = peerNetworkOf(spec);
  const bridgeOf = ({ bridge }: Peer): Peer['bridge'] =>
    isBridged ? (bridge ?? { url: '', network, isLasting: true }) : null;
  // One after another, since the peers share keys that the first peer may have to make.
  for (const peer of [...staying, ...added])
    changes.push(...(await previewStaying(hooks, scope, { ...peer, bridge: bridgeOf(peer) })));
  for (const peer of present.filter((one) => !staying.includes(one))) {
    const { objects, volume } = await hooks.makeWorkload(scope, peer);
    changes.push(...[...objects, volume].map(({ object }) => objectChange('delete', object)));
  }
  return { changes, added: added.length };
}
