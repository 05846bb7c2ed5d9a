import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { Reason } from '../../../api/reason.js';
import { isRefusal } from '../../../clients/kube/errors.js';
import { POD, type Pod } from '../../../clients/kube/objects.js';
import { desired, NotOwnedError, type Desired } from '../../../clients/kube/owned-objects.js';
import { describePodFailure, describePodState } from '../../../clients/kube/pods.js';
import { blocked, RequeueError, wait, type Requeue } from '../../../core/contract/hook-result.js';
import type { ClusterScope, DeclaredCluster } from '../../../core/contract/provider.js';
import { messageOf } from '../../../lib/errors.js';
import { managedSpecOf, referenceTo } from '../../operator-kit/managed-spec.js';
import { MOVE_LABEL } from '../names.js';
import { etcdContainerBasics, podBasics } from '../pod-template.js';

/** A pod with a member's labels and settings, so that the context's policies treat it as they would a member. */
export function trialPod(
  cluster: DeclaredCluster,
  role: string,
  container: Partial<V1Container>,
  spec: Partial<V1PodSpec> = {},
): Desired<Pod> {
  const { labels, annotations } = managedSpecOf(cluster).pod;
  return desired(POD, {
    metadata: {
      ...referenceTo(cluster, `${cluster.name}-${role}`),
      labels: { 'app.kubernetes.io/name': 'etcd', ...labels, [MOVE_LABEL]: role },
      annotations,
    },
    spec: {
      ...podBasics(cluster),
      ...spec,
      containers: [{ ...etcdContainerBasics(cluster), name: role, ...container }],
    },
  });
}

/** Makes the pod if it is missing. An existing pod is never changed. */
export async function makePod({ objects }: ClusterScope, wanted: Desired<Pod>): Promise<Pod> {
  try {
    const pod = (await objects.fetch(POD, wanted.object.metadata)) ?? (await objects.ensure(wanted));
    if (!objects.owns(pod)) throw new NotOwnedError(POD, pod);
    return pod;
  } catch (error) {
    // A namespace gets its default service account a moment after it is made.
    if (!isRefusal(error) || !/service ?account/.test(messageOf(error))) throw error;
    throw new RequeueError(wait('Starting', "Waiting for the namespace's service account", 500));
  }
}

export function requeueOfPod({ contextName }: ClusterScope, pod: Pod): Requeue {
  const subject = `The pod ${pod.metadata.name} in context ${contextName}`;
  const failure = describePodFailure(pod);
  if (failure) return blocked(Reason.NoRoom, `${subject} is ${failure}`);
  if (pod.status?.phase === 'Failed') return blocked('PodFailed', `${subject} has failed. ${pod.status.message ?? ''}`);
  return wait('Starting', `${subject} is ${describePodState(pod)}`, 500);
}
