import { isReady, POD, VOLUME_CLAIM, type Pod } from '../../kube/objects.js';
import type { OwnedObjects } from '../../kube/owned-objects.js';
import { describePodFailure, describePodState, isPodRunning } from '../../kube/pods.js';
import { REVISION_ANNOTATION, type Peer, type Workload } from '../../providers/peer.js';
import { hasLabels } from '../../resources/metadata.js';
import { needsWorkload, type PeerView } from './steps.js';

function needsMarking({ metadata }: Pod, { pod }: Workload): boolean {
  return (
    !metadata.deletionTimestamp &&
    !(hasLabels(metadata.labels, pod.labels) && hasLabels(metadata.annotations, pod.annotations))
  );
}

/** The scheduler says that a claim is unbound, and not why. */
function storageHint(pod: Pod, { volume }: Workload): string {
  if (!describePodState(pod).includes('unbound')) return '';
  const name = volume.object.spec?.storageClassName;
  return `. Check that the context has ${name ? `the storage class ${name}` : 'a default storage class'}`;
}

function podView(pod: Pod, workload: Workload): PeerView['pod'] {
  const staying = !pod.metadata.deletionTimestamp;
  const failure = describePodFailure(pod);
  return {
    outdated: staying && pod.metadata.annotations?.[REVISION_ANNOTATION] !== workload.pod.revision,
    running: staying && isPodRunning(pod),
    ready: staying && isReady(pod),
    restarted: (pod.status?.containerStatuses ?? []).some(({ restartCount }) => restartCount > 0),
    state: (failure ?? describePodState(pod)) + storageHint(pod, workload),
    failed: failure !== undefined,
  };
}

/** `fresh` asks the API server for the pod. A restart must not rest on a watch that has yet to show the last one. */
export async function viewPeer(
  objects: OwnedObjects,
  peer: Peer,
  workload: Workload,
  fresh: boolean,
): Promise<Omit<PeerView, 'behind'>> {
  if (!needsWorkload(peer)) return { ...peer, drift: [], volumeLost: false };
  const joining = peer.state === 'Joining';
  const [drift, claim, found] = await Promise.all([
    objects.differences(joining ? [workload.volume, ...workload.objects] : workload.objects),
    joining ? undefined : objects.peek(VOLUME_CLAIM, workload.volume.object.metadata),
    fresh ? objects.fetch(POD, workload.pod) : objects.peek(POD, workload.pod),
  ]);
  const pod = found && objects.owns(found) ? found : undefined;
  if (pod && needsMarking(pod, workload)) drift.push(`the labels or annotations of pod ${pod.metadata.name} differ`);
  const volumeLost = !joining && (!claim || claim.metadata.deletionTimestamp !== undefined);
  return { ...peer, drift, volumeLost, pod: pod && podView(pod, workload) };
}

export async function applyWorkload(objects: OwnedObjects, peer: Peer, workload: Workload): Promise<void> {
  if (peer.state === 'Joining') await objects.ensure(workload.volume);
  for (const object of workload.objects) await objects.ensure(object);
  const pod = await objects.fetch(POD, workload.pod);
  if (!pod || !objects.owns(pod) || !needsMarking(pod, workload)) return;
  await objects.patchMetadata(POD, pod, { labels: workload.pod.labels, annotations: workload.pod.annotations });
}

/** True once everything that the deletion policy lets go is confirmed gone. */
export async function removeWorkload(
  objects: OwnedObjects,
  { objects: parts, pod, volume }: Workload,
): Promise<boolean> {
  let gone = true;
  for (const { kind, object } of parts.toReversed()) gone = (await objects.remove(kind, object.metadata)) && gone;
  return gone && (await objects.remove(POD, pod)) && objects.remove(VOLUME_CLAIM, volume.object.metadata);
}
