import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { isRefusal } from '../../kube/errors.js';
import { POD, type Pod } from '../../kube/objects.js';
import { desired, NotOwnedError, type Desired } from '../../kube/owned-objects.js';
import { describePodFailure, describePodState } from '../../kube/pods.js';
import { messageOf } from '../../support/errors.js';
import { managedSpecOf, referenceTo } from '../common/managed-spec.js';
import { blocked, HeldUp, wait, type Holdup } from '../hook-result.js';
import type { ClusterScope, DeclaredCluster } from '../provider.js';
import { MOVE_LABEL } from './names.js';
import { etcdContainerBasics, podBasics } from './pod-template.js';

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
    throw new HeldUp(wait('Starting', "Waiting for the namespace's service account", 500));
  }
}

export function holdupOf({ contextName }: ClusterScope, pod: Pod): Holdup {
  const subject = `The pod ${pod.metadata.name} in context ${contextName}`;
  const failure = describePodFailure(pod);
  if (failure) return blocked('NoRoom', `${subject} is ${failure}`);
  if (pod.status?.phase === 'Failed') return blocked('PodFailed', `${subject} has failed. ${pod.status.message ?? ''}`);
  return wait('Starting', `${subject} is ${describePodState(pod)}`, 500);
}
