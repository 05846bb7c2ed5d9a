import type { ObjectChange } from '../../../api/apply-result.js';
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

/** Previews the result of all member steps, assuming healthy members. An unhealthy one would be the first to leave. */
export async function previewPeers(hooks: MemberHooks, scope: ClusterScope): Promise<(ObjectChange | undefined)[]> {
  const [{ spec }, present] = [scope.cluster, await scope.peers.list()];
  const { size = 0 } = spec;
  const staying = present.filter(({ state }) => state === 'Joined' || state === 'Joining').slice(0, size);
  const common = { placementId: scope.placement.id, spec, bootstrap: present.length > 0 ? 'Existing' : 'New' } as const;
  const added = await newPeers(hooks, scope, common, size - staying.length, present);
  const changes: (ObjectChange | undefined)[] = [];
  const [model] = [...staying, ...added];
  const refusal = model && (await hooks.refusalOfPod?.(scope, { ...model, spec }));
  if (refusal) throw new RequeueError(blocked(POD_REFUSED, `Kubernetes would refuse the members' pods: ${refusal}`));
  // One after another, since the peers share keys that the first peer may have to make.
  for (const peer of [...staying, ...added]) changes.push(...(await previewStaying(hooks, scope, peer)));
  for (const peer of present.filter((one) => !staying.includes(one))) {
    const { objects, volume } = await hooks.makeWorkload(scope, peer);
    changes.push(...[...objects, volume].map(({ object }) => objectChange('delete', object)));
  }
  return changes;
}
