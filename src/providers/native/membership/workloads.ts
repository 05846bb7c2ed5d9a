import { hasLabels } from '../../../api/metadata.js';
import { isReady, POD, VOLUME_CLAIM, type Pod, type VolumeClaim } from '../../../clients/kube/objects.js';
import { SET_ASIDE_LABEL, type OwnedObjects } from '../../../clients/kube/owned-objects.js';
import {
  describePodFailure,
  describePodState,
  etcdStatusesOf,
  isPodRunning,
  isUnscheduled,
} from '../../../clients/kube/pods.js';
import type { Peer } from '../../../core/contract/peer.js';
import { compareQuantities } from '../../../lib/quantity.js';
import { REVISION_ANNOTATION, type Workload } from '../../operator-kit/member-hooks.js';
import { needsWorkload, type PeerView } from './steps.js';

const STOP_TIMEOUT_MS = 10_000;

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
    restarted: etcdStatusesOf(pod).some(({ restartCount }) => restartCount > 0),
    state: (failure ?? describePodState(pod)) + storageHint(pod, workload),
    failed: failure !== undefined,
    unscheduled: isUnscheduled(pod),
    node: pod.spec?.nodeName,
  };
}

/** Reads only the last exit of a container that is not running. An older exit may be from before the member joined. */
function foundVolumeEmpty({ status }: Pod, { pod: { emptyVolumeSign } }: Workload): boolean {
  return (status?.containerStatuses ?? []).some(
    ({ state, lastState }) =>
      !state?.running && emptyVolumeSign?.test((state?.terminated ?? lastState?.terminated)?.message ?? ''),
  );
}

function isGone(claim: VolumeClaim | undefined): boolean {
  return !claim || claim.metadata.deletionTimestamp !== undefined;
}

function volumeView({ spec, status }: VolumeClaim, wanted: string | number): PeerView['volume'] {
  const { storage: asked = 0 } = spec?.resources?.requests ?? {};
  if (compareQuantities(asked, wanted) < 0) return 'Small';
  return compareQuantities(status?.capacity?.storage ?? wanted, wanted) < 0 ? 'Growing' : undefined;
}

/** `fresh` asks the API server for the pod. A restart must not rely on a watch that lags behind the last restart. */
export async function viewPeer(
  objects: OwnedObjects,
  peer: Peer,
  workload: Workload,
  { fresh = true, storageSize = 0 }: { fresh?: boolean; storageSize?: string | number } = {},
): Promise<Pick<PeerView, 'drift' | 'volumeLost' | 'volume' | 'pod'>> {
  if (peer.state === 'Leaving')
    return { drift: [], volumeLost: isGone(await objects.peek(VOLUME_CLAIM, workload.volume.object.metadata)) };
  if (!needsWorkload(peer)) return { drift: [], volumeLost: false };
  const [drift, claim, found] = await Promise.all([
    objects.differences(workload.objects),
    objects.peek(VOLUME_CLAIM, workload.volume.object.metadata),
    fresh ? objects.fetch(POD, workload.pod) : objects.peek(POD, workload.pod),
  ]);
  const pod = found && objects.owns(found) ? found : undefined;
  if (pod && needsMarking(pod, workload)) drift.push(`the labels or annotations of pod ${pod.metadata.name} differ`);
  const seen = { drift, volumeLost: false, pod: pod && podView(pod, workload) };
  if (peer.state === 'Joining')
    return claim && objects.owns(claim) ? seen : { ...seen, drift: [...drift, `${peer.name} has no volume claim`] };
  if (!claim || isGone(claim) || (pod && foundVolumeEmpty(pod, workload))) return { ...seen, volumeLost: true };
  return { ...seen, volume: objects.owns(claim) ? volumeView(claim, storageSize) : undefined };
}

export async function applyWorkload(objects: OwnedObjects, peer: Peer, workload: Workload): Promise<void> {
  if (peer.state === 'Joining') {
    // An existing claim keeps its size until the peer has joined: Kubernetes resizes no unbound claim.
    const claim = await objects.fetch(VOLUME_CLAIM, workload.volume.object.metadata);
    if (!claim || !objects.owns(claim)) await objects.ensure(workload.volume);
  }
  for (const object of workload.objects) await objects.ensure(object);
  const pod = await objects.fetch(POD, workload.pod);
  if (!pod || !objects.owns(pod) || !needsMarking(pod, workload)) return;
  await objects.patchMetadata(POD, pod, { labels: workload.pod.labels, annotations: workload.pod.annotations });
}

export async function growVolume(objects: OwnedObjects, { volume }: Workload, size: string | number): Promise<void> {
  const claim = await objects.fetch(VOLUME_CLAIM, volume.object.metadata);
  if (claim && objects.owns(claim) && volumeView(claim, size) === 'Small')
    await objects.patch(VOLUME_CLAIM, claim, { spec: { resources: { requests: { storage: size } } } });
}

/** True once the pod, and all that would start it again, is confirmed gone. The volume stays. */
export async function stopWorkload(objects: OwnedObjects, { objects: parts, pod }: Workload): Promise<boolean> {
  let gone = true;
  for (const { kind, object } of parts.toReversed()) gone = (await objects.remove(kind, object.metadata)) && gone;
  return gone && objects.remove(POD, pod);
}

/** Removes the labels by which a hub would know the claim as a member's. True if there is a claim to keep. */
async function setVolumeAside(objects: OwnedObjects, peer: Peer, { volume }: Workload): Promise<boolean> {
  const claim = await objects.fetch(VOLUME_CLAIM, volume.object.metadata);
  if (!claim || !objects.owns(claim) || claim.metadata.deletionTimestamp) return false;
  const removed = Object.fromEntries(Object.keys(volume.object.metadata.labels ?? {}).map((key) => [key, null]));
  await objects.patchMetadata(VOLUME_CLAIM, claim, { labels: { ...removed, [SET_ASIDE_LABEL]: peer.name } });
  return true;
}

/** `Going` until everything that the deletion policy lets go is confirmed gone. */
export async function removeWorkload(
  objects: OwnedObjects,
  peer: Peer,
  workload: Workload,
): Promise<'Going' | 'Gone' | 'VolumeKept'> {
  const isRemoved = peer.state === 'Removed';
  // On a dead node a pod never goes. Once its member has been removed from etcd, the pod can do no harm.
  if (isRemoved) await objects.abandonPod(workload.pod, STOP_TIMEOUT_MS);
  if (!(await stopWorkload(objects, workload))) return 'Going';
  if (isRemoved && peer.retirement?.keepVolume && (await setVolumeAside(objects, peer, workload))) return 'VolumeKept';
  return (await objects.remove(VOLUME_CLAIM, workload.volume.object.metadata)) ? 'Gone' : 'Going';
}
