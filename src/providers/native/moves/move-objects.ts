import { POD, SERVICE, type Kind } from '../../../clients/kube/objects.js';
import { OWNER_LABEL } from '../../../clients/kube/owned-objects.js';
import { done, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import { MOVE_LABEL, NativeNames } from '../names.js';
import { closePeerPort } from '../network-policy.js';
import { probeOf } from './probe.js';

/** Removes the cluster's objects of a kind, or only those that have `label`. Resolves to true once none is left. */
export async function removeOwn(
  { cluster, kube, objects, signal }: ClusterScope,
  kind: Kind,
  label?: string,
): Promise<boolean> {
  const labelSelector = [`${OWNER_LABEL}=${cluster.uid}`, label].filter(Boolean).join();
  const { items } = await kube.list(kind, { namespace: new NativeNames(cluster).namespace, labelSelector, signal });
  return (await Promise.all(items.map(({ metadata }) => objects.remove(kind, metadata)))).every(Boolean);
}

/** Removes the bridges' Services, and the pods and Services that have checked a placement. */
export async function removeMoveObjects(scope: ClusterScope): Promise<HookResult> {
  const gone = [
    await closePeerPort(scope),
    await removeOwn(scope, SERVICE, MOVE_LABEL),
    await removeOwn(scope, POD, MOVE_LABEL),
  ];
  return gone.every(Boolean) ? done : wait('Removing', 'Waiting for the pods and Services of the move to go', 500);
}

export async function removeProbes(scope: ClusterScope): Promise<HookResult> {
  const gone = [await scope.objects.remove(SERVICE, probeOf(scope)), await removeOwn(scope, POD, MOVE_LABEL)];
  return gone.every(Boolean) ? done : wait('Removing', 'Waiting for the probes to go', 500);
}
