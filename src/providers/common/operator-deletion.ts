import { POD, selectorOf, VOLUME_CLAIM } from '../../kube/objects.js';
import { isEmpty } from '../../support/json.js';
import { blocked, done, wait, type HookResult } from '../hook-result.js';
import type { ClusterScope } from '../provider.js';
import { referenceTo } from './managed-spec.js';
import { specOfResource } from './operator-adoption.js';
import { fetchClaims, type Operator } from './operator.js';
import { retainedMetadata, retainedSpecOf } from './retained-data.js';

/** Marks the claims while the operator's resource still shows whose they are, and cuts loose those to be kept. */
export async function markClaims(operator: Operator, scope: ClusterScope): Promise<HookResult> {
  const { cluster, objects } = scope;
  const live = await objects.fetch(operator.resource, referenceTo(cluster));
  if (!live || !objects.owns(live)) return done;
  const retaining = cluster.spec.deletionPolicy === 'RetainData';
  if (retaining && isEmpty(specOfResource(operator, live).storage)) {
    const cause = 'The members keep their data in their pods, so there is no volume to retain';
    return blocked(
      'NoVolumes',
      `${cause}. Set deletionPolicy to Orphan to keep them running, or to Delete to destroy the data.`,
    );
  }
  for (const claim of await fetchClaims(operator, scope)) {
    // An earlier cluster's, which an operator that names its claims at random runs beside.
    if (retainedSpecOf(claim) && !objects.owns(claim)) continue;
    await objects.patchMetadata(VOLUME_CLAIM, claim, {
      labels: objects.ownerLabels,
      ...(retaining && retainedMetadata(cluster)),
    });
  }
  return done;
}

/** Kubernetes removes the pods some time after the resource. While one of that name exists, they are its pods. */
async function hasPodsToCollect(
  operator: Operator,
  { cluster, objects, kube, signal }: ClusterScope,
): Promise<boolean> {
  const reference = referenceTo(cluster);
  if (await objects.fetch(operator.resource, reference)) return false;
  const labelSelector = selectorOf(operator.podLabels(cluster.name));
  const { items } = await kube.list(POD, { namespace: reference.namespace, labelSelector, signal });
  return items.some(({ metadata }) => metadata.ownerReferences?.length);
}

/** Waits for the pods of a deleted resource to go, and then removes the claims that the policy lets go. */
export async function collectRemains(operator: Operator, scope: ClusterScope): Promise<HookResult> {
  if (await hasPodsToCollect(operator, scope)) return wait('Deleting', "Waiting for the operator's pods to go", 1000);
  if (scope.cluster.spec.deletionPolicy === 'RetainData') return done;
  const claims = await fetchClaims(operator, scope);
  const gone = await Promise.all(claims.map(({ metadata }) => scope.objects.remove(VOLUME_CLAIM, metadata)));
  return gone.every(Boolean) ? done : wait('Deleting', 'Waiting for the volume claims to go', 1000);
}
