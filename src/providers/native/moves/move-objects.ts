import { POD, SERVICE, type Kind } from '../../../clients/kube/objects.js';
import { OWNER_LABEL } from '../../../clients/kube/owned-objects.js';
import { done, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import { MOVE_LABEL, NativeNames } from '../names.js';
import { closePeerPort } from '../network-policy.js';
import { probeOf } from './probe.js';

async function removeEach({ cluster, kube, objects, signal }: ClusterScope, kind: Kind): Promise<boolean> {
  const { namespace } = new NativeNames(cluster);
  const { items } = await kube.list(kind, {
    namespace,
    labelSelector: `${OWNER_LABEL}=${cluster.uid},${MOVE_LABEL}`,
    signal,
  });
  return (await Promise.all(items.map(({ metadata }) => objects.remove(kind, metadata)))).every(Boolean);
}

/** Removes the bridges' Services, and the pods and Services that have checked a placement. */
export async function removeMoveObjects(scope: ClusterScope): Promise<HookResult> {
  const gone = [await closePeerPort(scope), await removeEach(scope, SERVICE), await removeEach(scope, POD)];
  return gone.every(Boolean) ? done : wait('Removing', 'Waiting for the pods and Services of the move to go', 500);
}

export async function removeProbes(scope: ClusterScope): Promise<HookResult> {
  const gone = [await scope.objects.remove(SERVICE, probeOf(scope)), await removeEach(scope, POD)];
  return gone.every(Boolean) ? done : wait('Removing', 'Waiting for the probes to go', 500);
}
