import { Injectable } from '@nestjs/common';
import { POD, VOLUME_CLAIM, type ObjectReference, type Pod, type VolumeClaim } from '../../clients/kube/objects.js';
import { OWNER_LABEL, RETAINED_ANNOTATION } from '../../clients/kube/owned-objects.js';
import { blocked, done, firstRequeue, type HookResult } from '../../core/contract/hook-result.js';
import type { Successor } from '../../core/contract/move.js';
import type { Placement } from '../../core/contract/placement.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import { CHAINS } from '../../core/engine/chains.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { SourcePlacement } from '../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import type { StepContext } from '../../core/operations/procedure.js';
import { stopSourceWorkload } from './handover.js';
import { PlacementAccess, type MoveContext } from './placement-access.js';

export async function removeClaims({ objects }: ClusterScope, claims: ObjectReference[]): Promise<HookResult> {
  const gone = await Promise.all(claims.map((claim) => objects.remove(VOLUME_CLAIM, claim)));
  return gone.every(Boolean) ? done : { ...blocked('Deleting', 'Waiting for the volume claims to go'), retryInMs: 500 };
}

/** Inspects the source of a move by snapshot, stops it after the switch, and in the end deletes its data. */
@Injectable()
export class MoveSourceManager {
  constructor(
    private readonly access: PlacementAccess,
    private readonly providers: ProviderRegistry,
    private readonly placements: PlacementStore,
  ) {}

  isManaged({ provider }: { provider: string }): boolean {
    return this.providers.get(provider).supports.createsClusters;
  }

  keepsReads({ provider }: { provider: string }): boolean {
    return this.providers.get(provider).writeStop !== undefined;
  }

  async prepareWriteStop(ctx: MoveContext): Promise<HookResult> {
    return (await this.providers.get(ctx.cluster.provider).writeStop?.prepare(await this.access.scopeOf(ctx))) ?? done;
  }

  /** Resolves to an empty list for an import that is reached by its endpoints. */
  async podsOf(cluster: ClusterRecord, signal: AbortSignal, placement = cluster.home): Promise<Pod[]> {
    const { context, connection, provider } = placement.spec;
    if (!context || connection?.endpoints) return [];
    const scope = await this.access.scopeOf({ cluster, signal }, { placement });
    const access = await this.providers.get(provider).access?.(scope);
    if (!access || !('pods' in access)) return [];
    const { namespace, selector: labelSelector } = access.pods;
    return (await scope.kube.list(POD, { namespace, labelSelector, signal })).items;
  }

  async successorOf(ctx: MoveContext, pods: Pod[]): Promise<Successor | undefined> {
    const provider = this.providers.get(ctx.cluster.provider);
    return pods.length > 0 ? provider.successorOf?.(await this.access.scopeOf(ctx), pods) : undefined;
  }

  /** Whether stopping the cluster would destroy its data. */
  async lacksVolumes(ctx: MoveContext, placement: Placement): Promise<boolean> {
    const provider = this.providers.get(placement.spec.provider);
    return provider.lacksVolumes ? provider.lacksVolumes(await this.access.scopeOf(ctx, { placement })) : false;
  }

  /** Runs the provider's delete chain, as under RetainData. */
  async dismantle(ctx: MoveContext, placement: Placement): Promise<HookResult> {
    const provider = this.providers.get(placement.spec.provider);
    // Without volumes, neither policy has any to delete, and RetainData would refuse to go on.
    const deletionPolicy = (await this.lacksVolumes(ctx, placement)) ? 'Delete' : 'RetainData';
    const scope = await this.access.scopeOf(ctx, { placement, deletionPolicy });
    for (const hook of CHAINS.delete) {
      const requeue = firstRequeue(await provider[hook]?.(scope));
      if (requeue) return requeue;
    }
    return done;
  }

  /** A wait counts as `blocked`, so it cannot last for ever. */
  async stop(ctx: StepContext, source: SourcePlacement): Promise<HookResult> {
    if (source.stopped || source.lost) return done;
    const requeue = firstRequeue(
      await (source.handsOver
        ? stopSourceWorkload(await this.access.scopeOf(ctx, { placement: source }))
        : this.dismantle(ctx, source)),
    );
    if (requeue) return { ...requeue, outcome: 'blocked', retryInMs: 500 };
    await this.placements.save(ctx.cluster, { ...source, stopped: true });
    return done;
  }

  /** The claims that `dismantle` has marked as retained. The cluster's own claims may be in the same namespace. */
  async retainedClaimsIn({ cluster, kube, signal }: ClusterScope): Promise<VolumeClaim[]> {
    const { items } = await kube.list(VOLUME_CLAIM, {
      namespace: cluster.spec.targetNamespace,
      labelSelector: `${OWNER_LABEL}=${cluster.uid}`,
      filter: ({ metadata }) => metadata.annotations?.[RETAINED_ANNOTATION] !== undefined,
      signal,
    });
    return items;
  }

  async deleteData(ctx: StepContext, source: SourcePlacement): Promise<HookResult> {
    if (source.lost) return done;
    const scope = await this.access.scopeOf(ctx, { placement: source });
    const claims = await this.retainedClaimsIn(scope);
    return removeClaims(
      scope,
      claims.map(({ metadata }) => metadata),
    );
  }
}
