import { execWithInput } from '../../clients/kube/exec.js';
import { POD, VOLUME_CLAIM, type Pod, type VolumeClaim } from '../../clients/kube/objects.js';
import { NotOwnedError } from '../../clients/kube/owned-objects.js';
import { describePodFailure, describePodState } from '../../clients/kube/pods.js';
import { blocked, done, wait, type HookResult, type Requeue } from '../../core/contract/hook-result.js';
import type { PeerAddress } from '../../core/contract/peer.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import type { Seed } from '../../core/contract/seed.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { requeueOfPod } from './moves/trial-pods.js';
import { peerObjectNames } from './pod-template.js';
import { copyPod, receiveCommand, RECEIVER, restorePod, restorePodName, type SurvivorSource } from './restore-pod.js';
import { claimFor } from './workload.js';

/** On a pod that has been sent the snapshot, and then on the claim that it has filled. */
const SEEDED_ANNOTATION = 'etcdhub.dev/seeded';
const SEEDED = { annotations: { [SEEDED_ANNOTATION]: 'true' } };

/** A pod on a dead node never goes. Abandoning a restore pod is safe, since its volume is about to be deleted. */
const ABANDON_AFTER_MS = 40_000;

/** What must be known of the source before its data is at hand. */
type SourceSettings = Pick<Seed, 'bump' | 'helperImage'> | SurvivorSource;

interface SeedTask {
  peer: PeerAddress;
  claim: VolumeClaim;
  pod: Pod;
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
  const lastLine = (state?.terminated?.message ?? status?.message ?? '').trim().split('\n').at(-1);
  return `Pod ${metadata.name} failed${name ? ` in its container ${name}` : ''}: ${lastLine || status?.reason}`;
}

/** Makes the claim and the pod that fills it. Returns `undefined` if the claim has been filled already. */
async function prepare(
  scope: ClusterScope,
  peer: PeerAddress,
  peers: PeerAddress[],
  source: SourceSettings,
): Promise<SeedTask | undefined> {
  const { cluster, objects } = scope;
  const claim = await objects.ensure(claimFor(cluster, peer));
  if (isSeeded(claim)) return undefined;
  const wanted = 'survivor' in source ? copyPod(cluster, peer, source) : restorePod(cluster, peer, peers, source);
  const pod = (await objects.fetch(POD, wanted.object.metadata)) ?? (await objects.ensure(wanted));
  if (!objects.owns(pod)) throw new NotOwnedError(POD, pod);
  return { peer, claim, pod };
}

async function advance(
  scope: ClusterScope,
  { peer, claim, pod }: SeedTask,
  seed: Seed | SurvivorSource,
): Promise<void> {
  const { kube, objects, signal } = scope;
  if (pod.status?.phase === 'Succeeded') return objects.patchMetadata(VOLUME_CLAIM, claim, SEEDED);
  if ('survivor' in seed || isSeeded(pod) || !receiverState(pod).running) return;
  const command = receiveCommand(seed.sizeBytes);
  const input = seed.read(`Sending to ${peer.name}`);
  await execWithInput(kube, pod.metadata, { container: RECEIVER, command, input }, signal);
  await objects.patchMetadata(POD, pod, SEEDED);
}

async function removePods({ cluster, objects }: ClusterScope, peers: PeerAddress[]): Promise<HookResult> {
  const pods = peers.map((peer) => referenceTo(cluster, restorePodName(peer)));
  const gone = await Promise.all(pods.map((pod) => objects.remove(POD, pod)));
  return gone.every(Boolean) ? done : wait('RemovingPods', 'Waiting for the restore pods to go', 500);
}

function hasBegun(pod: Pod): boolean {
  const { running, terminated } = receiverState(pod);
  return Boolean(running ?? terminated) || pod.status?.phase === 'Running' || pod.status?.phase === 'Succeeded';
}

async function prepareAll(scope: ClusterScope, peers: PeerAddress[], source: SourceSettings): Promise<SeedTask[]> {
  const tasks: SeedTask[] = [];
  for (const peer of peers) {
    const task = await prepare(scope, peer, peers, source);
    if (task) tasks.push(task);
  }
  return tasks;
}

function requeueOfTasks(tasks: SeedTask[]): Requeue | undefined {
  const failed = tasks.find(({ pod }) => pod.status?.phase === 'Failed');
  if (failed) return blocked('RestorePodFailed', describeFailure(failed.pod));
  // Anti-affinity ignores a pod that has finished, so no pod may finish before all have their node.
  const late = tasks.find(({ pod }) => !hasBegun(pod));
  return late && wait('Starting', `Pod ${late.pod.metadata.name} is ${describePodState(late.pod)}`, 500);
}

/** Done once every restore pod is ready for `fillClaims` to send the snapshot. */
export async function awaitSnapshot(
  scope: ClusterScope,
  peers: PeerAddress[],
  helperImage: string,
): Promise<HookResult> {
  const tasks = await prepareAll(scope, peers, { bump: 0, helperImage });
  const stuck = tasks.find(({ pod }) => describePodFailure(pod));
  return stuck ? requeueOfPod(scope, stuck.pod) : (requeueOfTasks(tasks) ?? done);
}

/** Gives each peer a claim that holds the source's data, as a member of a cluster of these peers. */
export async function fillClaims(
  scope: ClusterScope,
  peers: PeerAddress[],
  source: Seed | SurvivorSource,
): Promise<HookResult> {
  const tasks = await prepareAll(scope, peers, source);
  if (tasks.length === 0) return removePods(scope, peers);
  const requeue = requeueOfTasks(tasks);
  if (requeue) return requeue;
  for (const task of tasks) await advance(scope, task, source);
  return wait('Restoring', 'etcd is restoring the snapshot onto the volumes', 500);
}

export async function abandonClaims(scope: ClusterScope, peers: PeerAddress[]): Promise<HookResult> {
  const { cluster, objects } = scope;
  for (const peer of peers) await objects.abandonPod(referenceTo(cluster, restorePodName(peer)), ABANDON_AFTER_MS);
  const pods = await removePods(scope, peers);
  if (pods.outcome !== 'done') return pods;
  const claims = peers.map((peer) => referenceTo(cluster, peerObjectNames(peer).claim));
  const gone = await Promise.all(claims.map((claim) => objects.remove(VOLUME_CLAIM, claim)));
  return gone.every(Boolean) ? done : wait('RemovingVolumes', 'Waiting for the unfinished volume claims to go', 500);
}
