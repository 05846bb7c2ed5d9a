import { execWithInput } from '../../kube/exec.js';
import { POD, VOLUME_CLAIM, type Pod, type VolumeClaim } from '../../kube/objects.js';
import { NotOwnedError } from '../../kube/owned-objects.js';
import { describePodState } from '../../kube/pods.js';
import { compareVersions, versionParts } from '../../resources/version.js';
import { managedSpecOf, referenceTo } from '../common/managed-spec.js';
import { blockedByRetainedData, NEVER_WRITES_OVER } from '../common/retained-data.js';
import { blocked, done, wait, type HookResult } from '../hook-result.js';
import type { PeerAddress } from '../peer.js';
import type { ClusterScope, Declaration, Restorer } from '../provider.js';
import type { Seed } from '../seed.js';
import { namesakesOf } from './adoption.js';
import { Names } from './names.js';
import { peerObjectNames } from './pod-template.js';
import { receiveCommand, RECEIVER, restorePod, restorePodName } from './restore-pod.js';
import { claimFor } from './workload.js';

/** On a pod that has been sent the snapshot, and then on the claim that it has filled. */
const SEEDED_ANNOTATION = 'etcdhub.dev/seeded';
const SEEDED = { annotations: { [SEEDED_ANNOTATION]: 'true' } };

/** By minor version: the first release with --bump-revision. */
const FIRST_WITH_BUMP: Record<number, string> = { 4: '3.4.27', 5: '3.5.10' };

interface Filling {
  peer: PeerAddress;
  claim: VolumeClaim;
  pod: Pod;
}

function peersOf(cluster: Declaration): PeerAddress[] {
  return Array.from({ length: managedSpecOf(cluster).size }, (_, ordinal) => new Names(cluster).peer(ordinal));
}

function isSeeded({ metadata }: Pod | VolumeClaim): boolean {
  return metadata.annotations?.[SEEDED_ANNOTATION] === 'true';
}

function receiverState({ status }: Pod): { running?: object; terminated?: object } {
  return status?.initContainerStatuses?.find(({ name }) => name === RECEIVER)?.state ?? {};
}

function describeFailure({ metadata, status }: Pod): string {
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  const { name, state } = containers.find((one) => one.state?.terminated?.exitCode) ?? {};
  const lastWords = (state?.terminated?.message ?? status?.message ?? '').trim().split('\n').at(-1);
  return `Pod ${metadata.name} failed${name ? ` in its container ${name}` : ''}: ${lastWords || status?.reason}`;
}

/** Makes the claim, and its pod unless it has been filled. */
async function prepare(scope: ClusterScope, peer: PeerAddress, seed: Seed): Promise<Filling | undefined> {
  const { cluster, objects } = scope;
  const claim = await objects.ensure(claimFor(cluster, peer));
  if (isSeeded(claim)) return undefined;
  const wanted = restorePod(cluster, peer, peersOf(cluster), seed);
  const pod = (await objects.fetch(POD, wanted.object.metadata)) ?? (await objects.ensure(wanted));
  if (!objects.owns(pod)) throw new NotOwnedError(POD, pod);
  return { peer, claim, pod };
}

async function advance(scope: ClusterScope, { peer, claim, pod }: Filling, seed: Seed): Promise<void> {
  const { kube, objects, signal } = scope;
  if (pod.status?.phase === 'Succeeded') return objects.patchMetadata(VOLUME_CLAIM, claim, SEEDED);
  if (isSeeded(pod) || !receiverState(pod).running) return;
  const command = receiveCommand(seed.sizeBytes);
  const input = seed.read(`Sending to ${peer.name}`);
  await execWithInput(kube, pod.metadata, { container: RECEIVER, command, input }, signal);
  await objects.patchMetadata(POD, pod, SEEDED);
}

async function removePods({ cluster, objects }: ClusterScope): Promise<HookResult> {
  const pods = peersOf(cluster).map((peer) => referenceTo(cluster, restorePodName(peer)));
  const gone = await Promise.all(pods.map((pod) => objects.remove(POD, pod)));
  return gone.every(Boolean) ? done : wait('RemovingPods', 'Waiting for the restore pods to go', 500);
}

/** Fills a claim for each peer. The cluster then starts on them as it would on retained ones. */
export const restorer: Restorer = {
  bumpObstacle({ version }) {
    const first = FIRST_WITH_BUMP[versionParts(version)[1]];
    return first && compareVersions(version, first) < 0 ? `etcd ${version} cannot, and ${first} can` : undefined;
  },

  async seed(scope, seed) {
    const { cluster, kube, signal } = scope;
    const { items: others } = await kube.list(VOLUME_CLAIM, { ...namesakesOf(cluster), signal });
    if (others.some(({ metadata }) => !metadata.deletionTimestamp))
      return blockedByRetainedData(others, NEVER_WRITES_OVER);
    if (others.length > 0)
      return wait('VolumesLeaving', "Waiting for an earlier cluster's volume claims to be removed");
    await scope.objects.ensureNamespace(new Names(cluster).namespace);

    const fillings: Filling[] = [];
    for (const peer of peersOf(cluster)) {
      const filling = await prepare(scope, peer, seed);
      if (filling) fillings.push(filling);
    }
    if (fillings.length === 0) return removePods(scope);
    const failed = fillings.find(({ pod }) => pod.status?.phase === 'Failed');
    if (failed) return blocked('RestorePodFailed', describeFailure(failed.pod));
    // A pod that has finished repels no other, so none may finish before all have their node.
    const late = fillings.find(({ pod }) => !receiverState(pod).running && !receiverState(pod).terminated);
    if (late) return wait('Starting', `Pod ${late.pod.metadata.name} is ${describePodState(late.pod)}`, 500);
    for (const filling of fillings) await advance(scope, filling, seed);
    return wait('Restoring', 'etcd is restoring the snapshot onto the volumes', 500);
  },

  async abandon(scope) {
    const { cluster, objects } = scope;
    const pods = await removePods(scope);
    if (pods.outcome !== 'done') return pods;
    const claims = peersOf(cluster).map((peer) => referenceTo(cluster, peerObjectNames(peer).claim));
    const gone = await Promise.all(claims.map((claim) => objects.remove(VOLUME_CLAIM, claim)));
    return gone.every(Boolean) ? done : wait('RemovingVolumes', 'Waiting for the unfinished volume claims to go', 500);
  },
};
