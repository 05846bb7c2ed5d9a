import type { ClusterSpec } from '../../api/cluster.js';
import { compareVersions, versionParts } from '../../api/version.js';
import { execWithInput } from '../../clients/kube/exec.js';
import { POD, VOLUME_CLAIM, type ObjectReference, type Pod, type VolumeClaim } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import { containerStatusOf, describePodFailure, describePodState } from '../../clients/kube/pods.js';
import { blocked, done, wait, type HookResult, type Requeue } from '../../core/contract/hook-result.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import type { Seed } from '../../core/contract/seed.js';
import { exitCodeOf, makePod, requeueOfPod, warningAbout } from './helper-pods.js';
import { FINISHER, receiveCommand, RECEIVER, RESTORER } from './restore-pod.js';

/** On a pod that has been sent the snapshot, and then on the claim that it has filled. */
const SEEDED_ANNOTATION = 'etcdhub.dev/seeded';
const SEEDED = { annotations: { [SEEDED_ANNOTATION]: 'true' } };

/** A pod on a dead node never goes. Abandoning a restore pod is safe, since its volume is about to be deleted. */
const ABANDON_AFTER_MS = 40_000;

/** A claim to fill, and the pod that does it. */
export interface SeedTarget {
  /** Of the member, for progress reports. */
  name: string;
  claim: Desired<VolumeClaim>;
  pod: Desired<Pod>;
}

interface SeedTask {
  name: string;
  claim: VolumeClaim;
  pod: Pod;
}

export function isSeeded({ metadata }: Pod | VolumeClaim): boolean {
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

async function advance(scope: ClusterScope, { name, claim, pod }: SeedTask, seed: Seed | undefined): Promise<void> {
  const { kube, objects, signal } = scope;
  if (hasFinished(pod)) return objects.patchMetadata(VOLUME_CLAIM, claim, SEEDED);
  if (!seed || isSeeded(pod) || !receiverState(pod).running) return;
  const command = receiveCommand(seed.sizeBytes);
  const input = seed.read(`Sending to ${name}`);
  await execWithInput(kube, pod.metadata, { container: RECEIVER, command, input }, signal);
  await objects.patchMetadata(POD, pod, SEEDED);
}

export async function removeHelperPods({ objects }: ClusterScope, pods: ObjectReference[]): Promise<HookResult> {
  const gone = await Promise.all(pods.map((pod) => objects.remove(POD, pod)));
  return gone.every(Boolean) ? done : wait('RemovingPods', 'Waiting for the restore pods to go', 500);
}

function hasBegun(pod: Pod): boolean {
  const { running, terminated } = (containerStatusOf(pod, RECEIVER) ?? containerStatusOf(pod, RESTORER))?.state ?? {};
  return Boolean(running ?? terminated);
}

/** Makes the claims, and a pod for each that has yet to be filled. */
async function prepareAll(scope: ClusterScope, targets: SeedTarget[]): Promise<SeedTask[]> {
  const tasks: SeedTask[] = [];
  for (const target of targets) {
    const claim = await scope.objects.ensure(target.claim);
    if (!isSeeded(claim)) tasks.push({ name: target.name, claim, pod: await makePod(scope, target.pod) });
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

/** Done once every pod is ready for `fillTargets` to send it the snapshot. */
export async function prepareTargets(scope: ClusterScope, targets: SeedTarget[]): Promise<HookResult> {
  const tasks = await prepareAll(scope, targets);
  const stuck = tasks.find(({ pod }) => describePodFailure(pod));
  return stuck ? requeueOfPod(scope, stuck.pod) : ((await requeueOfTasks(scope, tasks)) ?? done);
}

/** Done once every claim is filled, and its pod has gone. Without a `seed`, the pods have a source of their own. */
export async function fillTargets(scope: ClusterScope, targets: SeedTarget[], seed?: Seed): Promise<HookResult> {
  const tasks = await prepareAll(scope, targets);
  if (tasks.length === 0)
    return removeHelperPods(
      scope,
      targets.map(({ pod }) => pod.object.metadata),
    );
  const requeue = await requeueOfTasks(scope, tasks);
  if (requeue) return requeue;
  for (const task of tasks) await advance(scope, task, seed);
  return wait('Restoring', 'etcd is restoring the snapshot onto the volumes', 500);
}

export async function abandonTargets(
  scope: ClusterScope,
  pods: ObjectReference[],
  claims: ObjectReference[],
): Promise<HookResult> {
  const { objects } = scope;
  for (const pod of pods) await objects.abandonPod(pod, ABANDON_AFTER_MS);
  const removed = await removeHelperPods(scope, pods);
  if (removed.outcome !== 'done') return removed;
  const gone = await Promise.all(claims.map((claim) => objects.remove(VOLUME_CLAIM, claim)));
  return gone.every(Boolean) ? done : wait('RemovingVolumes', 'Waiting for the unfinished volume claims to go', 500);
}

/** By minor version: the first release with --bump-revision. */
const FIRST_WITH_BUMP: Record<number, string> = { 4: '3.4.27', 5: '3.5.10' };

export function bumpObstacle({ version }: ClusterSpec): string | undefined {
  const first = FIRST_WITH_BUMP[versionParts(version)[1]];
  const hasNone = first ? compareVersions(version, first) < 0 : versionParts(version)[1] < 4;
  return hasNone ? `etcd ${version} cannot, and ${first ?? FIRST_WITH_BUMP[4]} can` : undefined;
}
