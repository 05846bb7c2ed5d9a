import { VOLUME_CLAIM, type Kind, type VolumeClaim } from '../../clients/kube/objects.js';
import { blocked, done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope, HookScope } from '../../core/contract/provider.js';
import { isEmpty } from '../../lib/json.js';
import { removeSecrets } from './issued-secrets.js';
import { referenceTo } from './managed-spec.js';
import { specOfResource } from './operator-adoption.js';
import { fetchClaims, fetchPods, isLeftBehind, type OperatorDescriptor, type OperatorResource } from './operator.js';
import { prepareClaims, retainedSpecOf } from './retained-data.js';

/** The hooks of an `OperatorProvider` that find a cluster's volumes, and keep or remove them with its resource. */
export abstract class OperatorDeletion<Resource extends OperatorResource> {
  readonly operator: Kind<Resource>;

  constructor(protected readonly descriptor: OperatorDescriptor<Resource>) {
    this.operator = descriptor.resource;
  }

  /** Returns no claims unless the cluster owns the operator's resource. */
  async claimsOf(scope: ClusterScope): Promise<VolumeClaim[]> {
    const live = await scope.objects.peek(this.operator, referenceTo(scope.cluster));
    return live && scope.objects.owns(live) ? this.fetchOwnClaims(scope) : [];
  }

  /** Whether the members keep their data in their pods. */
  async lacksVolumes(scope: ClusterScope): Promise<boolean> {
    const { cluster, objects } = scope;
    const live = await objects.fetch(this.operator, referenceTo(cluster));
    if (!live || !objects.owns(live)) return false;
    // An adopted resource may have been given its claim template after its pods were made.
    const mayHaveNone = cluster.spec.adopt === true || isEmpty(specOfResource(this.descriptor, live).storage);
    return mayHaveNone && (await this.fetchOwnClaims(scope)).length === 0 && this.hasOwnedPods(scope);
  }

  /** Labels the claims while the operator's resource still shows whose they are, and orphans those to be kept. */
  async beforeDelete(scope: HookScope): Promise<HookResult> {
    const { cluster, objects } = scope;
    const live = await objects.fetch(this.operator, referenceTo(cluster));
    if (!live || !objects.owns(live)) return done;
    if (cluster.spec.deletionPolicy === 'RetainData' && (await this.lacksVolumes(scope))) {
      const remedy = 'Set deletionPolicy to Orphan to keep them running, or to Delete to destroy the data.';
      return blocked(
        'NoVolumes',
        `The members keep their data in their pods, so there is no volume to retain. ${remedy}`,
      );
    }
    await prepareClaims(scope, await this.fetchOwnClaims(scope));
    return done;
  }

  async delete({ cluster, objects }: HookScope): Promise<HookResult> {
    const gone = await objects.remove(this.operator, referenceTo(cluster));
    return gone ? done : wait('Deleting', "Waiting for the operator's resource to go. It may hold a finalizer");
  }

  /** Waits for the pods to go, and then removes the Secrets, and the claims unless the policy is `RetainData`. */
  async afterDelete(scope: HookScope): Promise<HookResult> {
    // Kubernetes removes the pods some time after the resource. While a resource of that name exists, they are its pods.
    const successor = await scope.objects.fetch(this.operator, referenceTo(scope.cluster));
    if (!successor && (await this.hasOwnedPods(scope)))
      return wait('Deleting', "Waiting for the operator's pods to go", 1000);
    if (!(await removeSecrets(this.descriptor, scope))) return wait('Deleting', 'Waiting for the Secrets to go', 1000);
    if (scope.cluster.spec.deletionPolicy === 'RetainData') return done;
    const claims = await fetchClaims(this.descriptor, scope);
    const gone = await Promise.all(claims.map(({ metadata }) => scope.objects.remove(VOLUME_CLAIM, metadata)));
    return gone.every(Boolean) ? done : wait('Deleting', 'Waiting for the volume claims to go', 1000);
  }

  /** Whether any pod of the cluster has an owner, and so would be garbage-collected with it. */
  private async hasOwnedPods(scope: ClusterScope): Promise<boolean> {
    return (await fetchPods(this.descriptor, scope)).some(({ metadata }) => metadata.ownerReferences?.length);
  }

  /** Skips an earlier cluster's claims: those a hub retained, and ownerless ones if the operator never reuses any. */
  private async fetchOwnClaims(scope: ClusterScope): Promise<VolumeClaim[]> {
    const neverReused = this.descriptor.restartObstacle(1) !== undefined;
    const isEarlier = (claim: VolumeClaim): boolean =>
      retainedSpecOf(claim) !== undefined || (neverReused && isLeftBehind(claim));
    return (await fetchClaims(this.descriptor, scope)).filter(
      (claim) => scope.objects.owns(claim) || !isEarlier(claim),
    );
  }
}
