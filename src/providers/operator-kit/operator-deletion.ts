import { VOLUME_CLAIM, type VolumeClaim } from '../../clients/kube/objects.js';
import { blocked, done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope, HookScope } from '../../core/contract/provider.js';
import { isEmpty } from '../../lib/json.js';
import { referenceTo } from './managed-spec.js';
import { specOfResource } from './operator-adoption.js';
import { fetchClaims, fetchPods, isLeftBehind, type OperatorDescriptor } from './operator.js';
import { prepareClaims, retainedSpecOf } from './retained-data.js';

/** Whether any pod of the cluster has an owner, and so would be garbage-collected with it. */
async function hasOwnedPods(operator: OperatorDescriptor, scope: ClusterScope): Promise<boolean> {
  return (await fetchPods(operator, scope)).some(({ metadata }) => metadata.ownerReferences?.length);
}

/** Skips an earlier cluster's claims: those a hub retained, and ownerless ones if the operator never reuses any. */
async function fetchOwnClaims(operator: OperatorDescriptor, scope: ClusterScope): Promise<VolumeClaim[]> {
  const neverReused = operator.restartObstacle(1) !== undefined;
  const isEarlier = (claim: VolumeClaim): boolean =>
    retainedSpecOf(claim) !== undefined || (neverReused && isLeftBehind(claim));
  return (await fetchClaims(operator, scope)).filter((claim) => scope.objects.owns(claim) || !isEarlier(claim));
}

/** Returns no claims unless the cluster owns the operator's resource. */
export async function claimsInUse(operator: OperatorDescriptor, scope: ClusterScope): Promise<VolumeClaim[]> {
  const live = await scope.objects.peek(operator.resource, referenceTo(scope.cluster));
  return live && scope.objects.owns(live) ? fetchOwnClaims(operator, scope) : [];
}

/** Whether the members keep their data in their pods. */
export async function lacksVolumes(operator: OperatorDescriptor, scope: ClusterScope): Promise<boolean> {
  const { cluster, objects } = scope;
  const live = await objects.fetch(operator.resource, referenceTo(cluster));
  if (!live || !objects.owns(live)) return false;
  // An adopted resource may have been given its claim template after its pods were made.
  const mayHaveNone = cluster.spec.adopt === true || isEmpty(specOfResource(operator, live).storage);
  return mayHaveNone && (await fetchOwnClaims(operator, scope)).length === 0 && hasOwnedPods(operator, scope);
}

/** Labels the claims while the operator's resource still shows whose they are, and orphans those to be kept. */
export async function markClaims(operator: OperatorDescriptor, scope: HookScope): Promise<HookResult> {
  const { cluster, objects } = scope;
  const live = await objects.fetch(operator.resource, referenceTo(cluster));
  if (!live || !objects.owns(live)) return done;
  if (cluster.spec.deletionPolicy === 'RetainData' && (await lacksVolumes(operator, scope))) {
    const cause = 'The members keep their data in their pods, so there is no volume to retain';
    return blocked(
      'NoVolumes',
      `${cause}. Set deletionPolicy to Orphan to keep them running, or to Delete to destroy the data.`,
    );
  }
  await prepareClaims(scope, await fetchOwnClaims(operator, scope));
  return done;
}

/** Waits for the pods of a deleted resource to go, and then removes the claims unless the policy is `RetainData`. */
export async function cleanUpAfterDelete(operator: OperatorDescriptor, scope: ClusterScope): Promise<HookResult> {
  // Kubernetes removes the pods some time after the resource. While a resource of that name exists, they are its pods.
  const successor = await scope.objects.fetch(operator.resource, referenceTo(scope.cluster));
  if (!successor && (await hasOwnedPods(operator, scope)))
    return wait('Deleting', "Waiting for the operator's pods to go", 1000);
  if (scope.cluster.spec.deletionPolicy === 'RetainData') return done;
  const claims = await fetchClaims(operator, scope);
  const gone = await Promise.all(claims.map(({ metadata }) => scope.objects.remove(VOLUME_CLAIM, metadata)));
  return gone.every(Boolean) ? done : wait('Deleting', 'Waiting for the volume claims to go', 1000);
}
