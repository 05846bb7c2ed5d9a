import { Injectable } from '@nestjs/common';
import { POD, VOLUME_CLAIM, type Pod } from '../../clients/kube/objects.js';
import { OWNER_LABEL, RETAINED_ANNOTATION } from '../../clients/kube/owned-objects.js';
import { blocked, done, wait, type HookResult } from '../../core/contract/hook-result.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { ClusterProvider, HookScope } from '../../core/contract/provider.js';
import { stopWorkload } from '../../core/engine/membership/workloads.js';
import { asDeleted, placedAt, type ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { SourcePlacement } from '../../core/inventory/clusters/other-placement.js';
import { PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import type { StepContext } from '../../core/operations/procedure.js';
import { MoveSideAccess } from './move-side-access.js';

/** Inspects the source of a move by snapshot, stops it after the switch, and in the end deletes its data. */
@Injectable()
export class MoveSourceManager {
  constructor(
    private readonly sides: MoveSideAccess,
    private readonly providers: ProviderRegistry,
    private readonly placements: PlacementStore,
  ) {}

  isManaged({ provider }: { provider: string }): boolean {
    return this.providers.get(provider).supports.createsClusters;
  }

  /** Resolves to an empty list for an import that is reached by its endpoints. */
  async podsOf(side: ClusterRecord, signal: AbortSignal): Promise<Pod[]> {
    if (!side.context || side.spec.connection?.endpoints) return [];
    const scope = await this.sides.scopeOf(side, signal);
    const access = await this.providers.get(side.provider).access?.(scope);
    if (!access || !('pods' in access)) return [];
    const { namespace, selector: labelSelector } = access.pods;
    return (await scope.kube.list(POD, { namespace, labelSelector, signal })).items;
  }

  /** Whether stopping the cluster would destroy its data. */
  async lacksVolumes(side: ClusterRecord, signal: AbortSignal): Promise<boolean> {
    const provider = this.providers.get(side.provider);
    return (provider.lacksVolumes && (await provider.lacksVolumes(await this.sides.scopeOf(side, signal)))) ?? false;
  }

  /** Runs the provider's delete chain, as under RetainData. A wait counts as `blocked`, so it cannot last for ever. */
  async stop({ cluster, signal }: StepContext, source: SourcePlacement): Promise<HookResult> {
    if (source.stopped || source.lost) return done;
    const side = placedAt(cluster, source);
    const provider = this.providers.get(side.provider);
    // Without volumes, neither policy has any to delete, and RetainData would refuse to go on.
    const policy = (await this.lacksVolumes(side, signal)) ? 'Delete' : 'RetainData';
    const scope = await this.sides.scopeOf(asDeleted(side, policy), signal);
    const hooks = [
      () => provider.beforeDelete?.(scope),
      () => this.stopPeers(provider, scope, cluster, source),
      () => provider.delete?.(scope),
      () => provider.afterDelete?.(scope),
    ];
    for (const hook of hooks) {
      const result = await hook();
      if (result && result.outcome !== 'done') return { ...result, outcome: 'blocked', retryInMs: 500 };
    }
    await this.placements.setOther(cluster, { ...source, stopped: true });
    return done;
  }

  /** Deletes only the claims that `stop` marked as retained. The cluster's own claims may be in the same namespace. */
  async deleteData({ cluster, signal }: StepContext, source: SourcePlacement): Promise<HookResult> {
    if (source.lost) return done;
    const { kube, objects } = await this.sides.scopeOf(placedAt(cluster, source), signal);
    const { items } = await kube.list(VOLUME_CLAIM, {
      namespace: source.spec.targetNamespace,
      labelSelector: `${OWNER_LABEL}=${cluster.uid}`,
      filter: ({ metadata }) => metadata.annotations?.[RETAINED_ANNOTATION] !== undefined,
      signal,
    });
    const gone = await Promise.all(items.map(({ metadata }) => objects.remove(VOLUME_CLAIM, metadata)));
    return gone.every(Boolean)
      ? done
      : { ...blocked('Deleting', 'Waiting for the volume claims to go'), retryInMs: 500 };
  }

  private async stopPeers(
    { members }: ClusterProvider,
    scope: HookScope,
    cluster: ClusterRecord,
    source: SourcePlacement,
  ): Promise<HookResult> {
    const stopped: boolean[] = [];
    for (const peer of await this.sides.peersOf(cluster, source))
      if (members) stopped.push(await stopWorkload(scope.objects, await members.makeWorkload(scope, peer)));
    return stopped.every(Boolean) ? done : wait('Stopping', "Waiting for the source's pods to go");
  }
}
