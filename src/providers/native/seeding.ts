import { execWithInput } from '../../clients/kube/exec.js';
import { POD, VOLUME_CLAIM, type ObjectReference, type Pod, type VolumeClaim } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import { containerStatusOf, describePodFailure, describePodState } from '../../clients/kube/pods.js';
import { listStorageClasses, unlessForbidden } from '../../clients/kube/storage-classes.js';
import { blocked, done, RequeueError, wait, type HookResult, type Requeue } from '../../core/contract/hook-result.js';
import type { PeerAddress } from '../../core/contract/peer.js';
import type { ClusterScope, Declaration } from '../../core/contract/provider.js';
import type { Seed } from '../../core/contract/seed.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { exitCodeOf, makePod, requeueOfPod } from './helper-pods.js';
import { warningAbout } from './pod-checks.js';
import { peerObjectNames } from './pod-template.js';
import {
  copyPod,
  FINISHER,
  locatingPod,
  locatingPodName,
  receiveCommand,
  RECEIVER,
  RESTORER,
  restorePod,
  restorePodName,
  type SeededPeer,
  type SurvivorSource,
} from './restore-pod.js';
import { claimFor } from './workload.js';

/** A provisioner makes the claim's volume where this node can mount it. */
const SELECTED_NODE_ANNOTATION = 'volume.kubernetes.io/selected-node';

/** On a pod that has been sent the snapshot, and then on the claim that it has filled. */
const SEEDED_ANNOTATION = 'etcdhub.dev/seeded';
const SEEDED = { annotations: { [SEEDED_ANNOTATION]: 'true' } };

/** A pod on a dead node never goes. Abandoning a restore pod is safe, since its volume is about to be deleted. */
const ABANDON_AFTER_MS = 40_000;

/** What must be known of the source before its data is at hand. */
type SourceSettings = Pick<Seed, 'bump' | 'helperImage' | 'sizeBytes'> | SurvivorSource;

interface SeedTask {
  peer: PeerAddress;
  claim: VolumeClaim;
  pod: Pod;
}

function isSeeded({ metadata }: Pod | VolumeClaim): boolean {
  return metadata.annotations?.[SEEDED_ANNOTATION] === 'true';
}

function receiverState(pod: Pod): { running?: object; terminated?: object } {
  return containerStatusOf(pod, RECEIVER)?.state ?? {};
}

/** This and `describeFailure` go by the containers: a pod with an injected sidecar never ends. */
function hasFinished(pod: Pod): boolean {
  return exitCodeOf(containerStatusOf(pod, FINISHER) ?? containerStatusOf(pod, RESTORER)) === 0;
}

function describeFailure(pod: Pod): string | undefined {
  const { metadata, status } = pod;
  const { name, state } =
    [RECEIVER, RESTORER, FINISHER].map((own) => containerStatusOf(pod, own)).find(exitCodeOf) ?? {};
  if (hasFinished(pod) || (!name && status?.phase !== 'Failed')) return undefined;
  const lastLine = (status?.message ?? state?.terminated?.message ?? '').trim().split('\n').at(-1);
  return `Pod ${metadata.name} failed${name ? ` in its container ${name}` : ''}: ${lastLine || status?.reason}`;
}

/** One pod mounts both claims, and an Immediate class would put the new volume in a zone of its own choice. */
async function claimBeside(
  scope: ClusterScope,
  peer: SeededPeer,
  source: SurvivorSource,
): Promise<Desired<VolumeClaim>> {
  const { cluster, kube, signal } = scope;
  const claim = claimFor(cluster, peer);
  const { preferred = '', immediate } = await listStorageClasses(kube, signal).catch(unlessForbidden);
  if (!immediate.includes(claim.object.spec?.storageClassName ?? preferred)) return claim;
  const pod = await makePod(scope, locatingPod(cluster, peer, source));
  if (!pod.spec?.nodeName) throw new RequeueError(requeueOfPod(scope, pod));
  const metadata = { ...claim.object.metadata, annotations: { [SELECTED_NODE_ANNOTATION]: pod.spec.nodeName } };
  return { ...claim, pinned: { ...claim.object, metadata } };
}

/** Makes the claim and the pod that fills it. Returns `undefined` if the claim has been filled already. */
async function prepare(
  scope: ClusterScope,
  peer: SeededPeer,
  peers: PeerAddress[],
  source: SourceSettings,
): Promise<SeedTask | undefined> {
  const { cluster, objects } = scope;
  const plain = claimFor(cluster, peer);
  const isNewCopy = 'survivor' in source && !(await objects.fetch(VOLUME_CLAIM, plain.object.metadata));
  const claim = await objects.ensure(isNewCopy ? await claimBeside(scope, peer, source) : plain);
  if (isSeeded(claim)) return undefined;
  const wanted = 'survivor' in source ? copyPod(cluster, peer, source) : restorePod(cluster, peer, peers, source);
  return { peer, claim, pod: await makePod(scope, wanted) };
}

async function advance(
  scope: ClusterScope,
  { peer, claim, pod }: SeedTask,
  seed: Seed | SurvivorSource,
): Promise<void> {
  const { kube, objects, signal } = scope;
  if (hasFinished(pod)) return objects.patchMetadata(VOLUME_CLAIM, claim, SEEDED);
  if ('survivor' in seed || isSeeded(pod) || !receiverState(pod).running) return;
  const command = receiveCommand(seed.sizeBytes);
  const input = seed.read(`Sending to ${peer.name}`);
  await execWithInput(kube, pod.metadata, { container: RECEIVER, command, input }, signal);
  await objects.patchMetadata(POD, pod, SEEDED);
}

function helperPodsOf(cluster: Declaration, peers: PeerAddress[]): ObjectReference[] {
  return peers.flatMap((peer) =>
    [restorePodName(peer), locatingPodName(peer)].map((name) => referenceTo(cluster, name)),
  );
}

async function removePods({ cluster, objects }: ClusterScope, peers: PeerAddress[]): Promise<HookResult> {
  const gone = await Promise.all(helperPodsOf(cluster, peers).map((pod) => objects.remove(POD, pod)));
  return gone.every(Boolean) ? done : wait('RemovingPods', 'Waiting for the restore pods to go', 500);
}

function hasBegun(pod: Pod): boolean {
  const { running, terminated } = (containerStatusOf(pod, RECEIVER) ?? containerStatusOf(pod, RESTORER))?.state ?? {};
  return Boolean(running ?? terminated);
}

async function prepareAll(scope: ClusterScope, peers: SeededPeer[], source: SourceSettings): Promise<SeedTask[]> {
  const tasks: SeedTask[] = [];
  for (const peer of peers) {
    const task = await prepare(scope, peer, peers, source);
    if (task) tasks.push(task);
  }
  return tasks;
}

async function requeueOfTasks(scope: ClusterScope, tasks: SeedTask[]): Promise<Requeue | undefined> {
  const failure = tasks.map(({ pod }) => describeFailure(pod)).find(Boolean);
  if (failure) return blocked('RestorePodFailed', failure);
  // Anti-affinity ignores a pod that has finished, so no pod may finish before all have their node.
  const late = tasks.find(({ pod }) => !hasBegun(pod) || describePodFailure(pod))?.pod;
  if (!late) return undefined;
  const warning = await warningAbout(scope, late);
  return wait(
    'Starting',
    `Pod ${late.metadata.name} is ${describePodState(late)}${warning ? `. Kubernetes says: ${warning}` : ''}`,
    500,
  );
}

/** Done once every restore pod is ready for `fillClaims` to send a snapshot of about `sizeBytes`. */
export async function awaitSnapshot(
  scope: ClusterScope,
  peers: SeededPeer[],
  source: Pick<Seed, 'bump' | 'helperImage' | 'sizeBytes'>,
): Promise<HookResult> {
  const tasks = await prepareAll(scope, peers, source);
  const stuck = tasks.find(({ pod }) => describePodFailure(pod));
  return stuck ? requeueOfPod(scope, stuck.pod) : ((await requeueOfTasks(scope, tasks)) ?? done);
}

/** Gives each peer a claim that holds the source's data, as a member of a cluster of these peers. */
export async function fillClaims(
  scope: ClusterScope,
  peers: SeededPeer[],
  source: Seed | SurvivorSource,
): Promise<HookResult> {
  const tasks = await prepareAll(scope, peers, source);
  if (tasks.length === 0) return removePods(scope, peers);
  const requeue = await requeueOfTasks(scope, tasks);
  if (requeue) return requeue;
  for (const task of tasks) await advance(scope, task, source);
  return wait('Restoring', 'etcd is restoring the snapshot onto the volumes', 500);
}

export async function abandonClaims(scope: ClusterScope, peers: PeerAddress[]): Promise<HookResult> {
  const { cluster, objects } = scope;
  for (const pod of helperPodsOf(cluster, peers)) await objects.abandonPod(pod, ABANDON_AFTER_MS);
  const pods = await removePods(scope, peers);
  if (pods.outcome !== 'done') return pods;
  const claims = peers.map((peer) => referenceTo(cluster, peerObjectNames(peer).claim));
  const gone = await Promise.all(claims.map((claim) => objects.remove(VOLUME_CLAIM, claim)));
  return gone.every(Boolean) ? done : wait('RemovingVolumes', 'Waiting for the unfinished volume claims to go', 500);
}
