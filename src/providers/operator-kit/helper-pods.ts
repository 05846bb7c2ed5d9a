import type { V1ContainerStatus } from '@kubernetes/client-node';
import { Reason } from '../../api/reason.js';
import { POD, VOLUME_CLAIM, type Pod } from '../../clients/kube/objects.js';
import { NotOwnedError, type Desired } from '../../clients/kube/owned-objects.js';
import { describePodFailure, describePodState, isUnscheduled, NEW_NODE_WAIT_MS } from '../../clients/kube/pods.js';
import { awaitsDefaultAccount, latestWarningOf } from '../../clients/kube/refusals.js';
import { blocked, RequeueError, wait, type Requeue } from '../../core/contract/hook-result.js';
import type { ClusterScope } from '../../core/contract/provider.js';

/** A pod that is only starting has no warning worth a call. */
const USUAL_START_MS = 15_000;

/** Makes the pod if it is missing. An existing pod is never changed. */
export async function makePod({ objects }: ClusterScope, wanted: Desired<Pod>): Promise<Pod> {
  try {
    const pod = (await objects.fetch(POD, wanted.object.metadata)) ?? (await objects.ensure(wanted));
    if (!objects.owns(pod)) throw new NotOwnedError(POD, pod);
    return pod;
  } catch (error) {
    if (!awaitsDefaultAccount(error)) throw error;
    throw new RequeueError(wait('Starting', "Waiting for the namespace's service account", 500));
  }
}

export function exitCodeOf(container: V1ContainerStatus | undefined): number | undefined {
  return container?.state?.terminated?.exitCode;
}

/** For a pod that has yet to do what it is for. */
export function requeueOfPod({ contextName }: ClusterScope, pod: Pod): Requeue {
  const subject = `The pod ${pod.metadata.name} in context ${contextName}`;
  const failure = describePodFailure(pod);
  const patienceMs = isUnscheduled(pod) ? NEW_NODE_WAIT_MS : undefined;
  if (failure) return { ...blocked(Reason.NoRoom, `${subject} is ${failure}`), retryInMs: 2000, patienceMs };
  if (pod.status?.phase === 'Failed') return blocked('PodFailed', `${subject} has failed. ${pod.status.message ?? ''}`);
  return { ...wait('Starting', `${subject} is ${describePodState(pod)}`, 500), patienceMs };
}

/** What Kubernetes has warned of, about the claims of a pod that is slow to start, or about the pod itself. */
export async function warningAbout({ kube, objects, signal }: ClusterScope, pod: Pod): Promise<string | undefined> {
  const { namespace, creationTimestamp = '' } = pod.metadata;
  if (pod.status?.phase !== 'Pending' || Date.now() - Date.parse(creationTimestamp) < USUAL_START_MS) return undefined;
  if (pod.spec?.nodeName) return latestWarningOf(kube, pod, signal);
  const name = pod.spec?.volumes?.[0]?.persistentVolumeClaim?.claimName;
  const claim = name && (await objects.peek(VOLUME_CLAIM, { namespace, name }));
  return claim && !claim.spec?.volumeName ? latestWarningOf(kube, claim, signal) : undefined;
}
