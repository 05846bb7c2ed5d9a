import { Reason } from '../../../api/reason.js';
import { STATEFUL_SET, VOLUME_CLAIM, type KubeObject } from '../../../clients/kube/objects.js';
import { NotOwnedError, OWNER_LABEL } from '../../../clients/kube/owned-objects.js';
import { containerStatusOf } from '../../../clients/kube/pods.js';
import { listStorageClasses, unlessForbidden } from '../../../clients/kube/storage-classes.js';
import { blocked, done, type HookResult } from '../../../core/contract/hook-result.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import { Failure } from '../../../lib/errors.js';
import { listOf, quote } from '../../../lib/words.js';
import { obstacleToIssuer } from '../../operator-kit/cert-manager.js';
import { exitCodeOf, makePod, requeueOfPod } from '../../operator-kit/helper-pods.js';
import { managedSpecOf } from '../../operator-kit/managed-spec.js';
import { podDefaultsFor } from '../../operator-kit/pod-defaults.js';
import { blockedByRetainedData } from '../../operator-kit/retained-data.js';
import { sameNameSelectionOf } from '../adoption.js';
import { newPeers } from '../membership/peer-changes.js';
import { namePeer, NativeNames } from '../names.js';
import { refusalOfNextPod } from '../pod-checks.js';
import { sharedObjects } from '../shared-objects.js';
import { trialPod } from './trial-pods.js';

// Whether a context that has no member of the cluster could take one.

export const TRIAL = 'trial';

/** A context with no storage class at all may bind claims to volumes that were made by hand. */
async function checkStorageClass({ cluster, kube, signal, contextName }: ClusterScope): Promise<HookResult> {
  const wanted = managedSpecOf(cluster).storage.storageClassName;
  const { names, preferred } = await listStorageClasses(kube, signal).catch(unlessForbidden);
  if (names.length === 0 || (wanted ? names.includes(wanted) : preferred)) return done;
  const missing = `Context ${contextName} has no ${wanted ? `storage class ${quote(wanted)}` : 'default storage class'}`;
  return blocked(
    Reason.NoRoom,
    `${missing}. Give one of these as ${cluster.spec.spread ? 'its storageClassName in spec.spread' : 'spec.storage.storageClassName'}: ${listOf(names)}.`,
  );
}

export async function checkTarget(
  scope: ClusterScope,
  goesWithSource?: (object: KubeObject) => boolean,
): Promise<HookResult> {
  const { cluster, kube, objects, signal } = scope;
  const { items: claims } = await kube.list(VOLUME_CLAIM, { ...sameNameSelectionOf(cluster), signal });
  if (claims.length > 0) return blockedByRetainedData(claims, 'The hub never writes over them');
  for (const { kind, object } of await sharedObjects(scope, [])) {
    const live = await objects.fetch(kind, object.metadata);
    if (live && !objects.owns(live) && !goesWithSource?.(live)) throw new NotOwnedError(kind, live);
  }
  const { issuerRef } = cluster.spec.tls ?? {};
  return (issuerRef && (await obstacleToIssuer(scope, issuerRef))) ?? checkStorageClass(scope);
}

/** The client Service would lead to the members of a forgotten old side too. */
export async function checkNoOldSide({ cluster, kube, signal, contextName }: ClusterScope): Promise<HookResult> {
  const labelSelector = `${OWNER_LABEL}=${cluster.uid}`;
  const { items } = await kube.list(STATEFUL_SET, {
    namespace: new NativeNames(cluster).namespace,
    labelSelector,
    signal,
  });
  const found = `Context ${contextName} has members of this cluster that the hub has forgotten: ${listOf(items.map(({ metadata }) => metadata.name))}`;
  return items.length > 0
    ? blocked(Reason.NoRoom, `${found}. Delete the objects with the label ${labelSelector} there`)
    : done;
}

export async function runTrialPod(scope: ClusterScope): Promise<HookResult> {
  const { cluster, objects } = scope;
  await objects.ensureNamespace(new NativeNames(cluster).namespace);
  const defaults = await podDefaultsFor(scope);
  const container = { name: TRIAL, command: ['etcd', '--version'] };
  const pod = await makePod(scope, trialPod(cluster, defaults, container, { restartPolicy: 'Never' }));
  if (exitCodeOf(containerStatusOf(pod, TRIAL)) !== 0) return requeueOfPod(scope, pod);
  // The trial pod has none of the members' sidecars and volumes.
  const common = { placementId: scope.placement.id, spec: cluster.spec, bootstrap: 'Existing' } as const;
  const [model] = await newPeers({ namePeer, podDefaultsFor }, scope, common, 1);
  const refusal = model && (await refusalOfNextPod(scope, model));
  if (refusal)
    throw new Failure(Reason.NoRoom, `Context ${scope.contextName} would refuse the members' pods: ${refusal}`);
  return done;
}
