import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import type { ClusterSpec } from '../../api/cluster.js';
import { liftWriteStop } from '../../clients/etcd/maintenance.js';
import { isRefusal } from '../../clients/kube/errors.js';
import { NotOwnedError, OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import { done, firstRequeue, RequeueError, type HookResult } from '../../core/contract/hook-result.js';
import type { Arrival, ArrivalHooks } from '../../core/contract/move.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { HookScope } from '../../core/contract/provider.js';
import { findAnchor } from '../../core/engine/stale-database-guard.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import {
  describePlace,
  mayServe,
  type OldSidePlacement,
  type SourcePlacement,
  type TargetPlacement,
} from '../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import { notSafe, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure, messageOf, Refusal } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { formatSpan, sentence } from '../../lib/words.js';
import { Inventory } from '../../platform/database/inventory.js';
import { hasHandover, workloadOf } from './handover.js';
import { PlacementAccess } from './placement-access.js';
import { targetSpecOf, type MoveRequest } from './target-spec.js';
import { recordWriteStopEnd } from './write-stop.js';

const CHECK_TIMEOUT_MS = 30_000;
/** One step may wait for a new node, and then for a load balancer. */
const PREPARING_LIMIT_MS = 1_800_000;

/** The place that a move or a failover goes to, until the cluster runs there. */
export interface MoveTarget {
  placement: TargetPlacement;
  scope: HookScope;
  arrival: ArrivalHooks;
  /** The source is in the same Kubernetes namespace, and holds its object names until it stops. */
  sameNamespace: boolean;
}

function newTarget(spec: ClusterSpec): TargetPlacement {
  return { id: randomUUID(), role: 'Target', spec, published: { endpoints: [], providerStatus: {} } };
}

/** Reserves the target of a move, prepares it, and removes it again if the move is undone. */
@Injectable()
export class MoveTargetManager {
  constructor(
    private readonly access: PlacementAccess,
    private readonly placements: PlacementStore,
    private readonly providers: ProviderRegistry,
    private readonly inventory: Inventory,
  ) {}

  /** Throws a refusal unless the target can take the cluster. It makes no changes. */
  async checkRoom(cluster: ClusterRecord, spec: ClusterSpec, { handsOver = false } = {}): Promise<void> {
    await this.placements.checkFree(cluster, spec);

    const room = await withDeadline(CHECK_TIMEOUT_MS, undefined, async (signal) => {
      const scope = await this.access.scopeOf({ cluster, signal }, { placement: newTarget(spec), dryRun: true });
      const sameNamespace = await this.access.inSameNamespace(cluster.spec, spec);
      const handover = handsOver ? await this.access.handoverTo({ cluster, signal }, spec) : undefined;
      return this.arrivalOf(spec).checkTarget(
        scope,
        ({ metadata: { uid, ownerReferences = [] } }) =>
          handover?.objects.some(({ object }) => object.metadata.uid === uid) ??
          (sameNamespace && ownerReferences.some(({ name }) => name === cluster.name)),
      );
    }).catch((error: unknown) => {
      if (error instanceof NotOwnedError)
        throw notSafe(
          error.message.replace(/ Choose another name.*/, ' Remove it, or give another spec.targetNamespace.'),
        );
      throw new Refusal(
        'ContextUnreachable',
        error instanceof RequeueError ? error.message : `Context ${spec.context}: ${messageOf(error)}`,
      );
    });
    if (room.outcome !== 'done') throw notSafe(room.message);
  }

  /** The old sides that may still run where this spec would. Stopping one deletes objects of the cluster's names. */
  async oldSidesInTheWay(cluster: ClusterRecord, spec: ClusterSpec): Promise<OldSidePlacement[]> {
    const running = cluster.oldSides.filter((side) => mayServe(side) || (side.isReadLive && side.phase !== 'Stopped'));
    const found: OldSidePlacement[] = [];
    for (const side of running) {
      const context = await this.access.contextOfOldSide(side);
      if (context && (await this.access.inSameNamespace({ ...side.spec, context }, spec))) found.push(side);
    }
    return found;
  }

  /** Throws a refusal if the cluster has objects where this spec would run, which the database knows nothing of. */
  async checkAbsentFrom(cluster: ClusterRecord, spec: ClusterSpec): Promise<void> {
    const anchor = await withDeadline(CHECK_TIMEOUT_MS, undefined, async (signal) => {
      const scope = await this.access.scopeOf({ cluster, signal }, { placement: newTarget(spec), dryRun: true });
      return findAnchor(this.providers.get(spec.provider), scope);
    });
    if (!anchor) return;
    const stale =
      "If the hub's database is from before it went there, delete it under deletionPolicy Orphan, and adopt it there";
    const forgotten = `If that is an old side which was released unstopped, delete the objects with the label ${OWNER_LABEL}=${cluster.uid} there`;
    throw notSafe(`The cluster has objects in ${describePlace(spec)} already. ${stale}. ${forgotten}.`);
  }

  /** Runs a step that prepares the target. */
  async prepareWith(ctx: StepContext, work: (target: MoveTarget) => Promise<StepResult>): Promise<StepResult> {
    try {
      const result = await work(await this.open(ctx));
      const isLate = Date.now() > Date.parse(ctx.step.startTime ?? '') + PREPARING_LIMIT_MS;
      if (result.outcome !== 'done' && isLate)
        throw new Failure(
          result.reason,
          `${sentence(result.message)} The operation waited ${formatSpan(PREPARING_LIMIT_MS)}`,
        );
      return result;
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof NotOwnedError)) throw error;
      throw new Failure('NoRoom', `Kubernetes refused what the cluster needs there: ${messageOf(error)}`);
    }
  }

  /** A move's first step there, which reserves the target. */
  async tryRoom(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    const { cluster, request } = ctx;
    const given = { handsOver: hasHandover(ctx.operation.steps) || undefined };
    if (!cluster.other)
      await this.reserve(cluster, targetSpecOf(cluster, request, this.providers.get(request.provider ?? '')), given);
    return this.prepareWith(ctx, ({ arrival, scope }) => arrival.runTrialPod(scope));
  }

  /** Makes what the members will need in the target, and stores the endpoints. */
  prepare(ctx: StepContext, copy: Arrival['copy']): Promise<StepResult> {
    return this.prepareWith(ctx, async ({ placement, arrival, scope, sameNamespace }) => {
      let { published } = placement;
      scope.publish = (latest) => (published = latest);
      const result = await arrival.prepare(scope, { sameNamespace, copy });
      await this.placements.save(ctx.cluster, { ...placement, published });
      return result;
    });
  }

  async open({ cluster, signal }: StepContext): Promise<MoveTarget> {
    const placement = cluster.other;
    if (placement?.role !== 'Target') throw new Error('the move has no target');
    if (placement.lost) throw new Failure('ContextRemoved', `Context ${placement.spec.context} has been removed.`);
    return {
      placement,
      scope: await this.access.scopeOf({ cluster, signal }, { placement }),
      arrival: this.arrivalOf(placement.spec),
      sameNamespace: placement.handsOver ?? (await this.access.inSameNamespace(cluster.spec, placement.spec)),
    };
  }

  /** Whether the cluster's object names are free. A source in the same namespace holds them until it is deleted. */
  async areNamesFree(ctx: StepContext): Promise<boolean> {
    try {
      await this.arrivalOf(ctx.cluster.spec).checkTarget(await this.access.scopeOf(ctx));
      return true;
    } catch (error) {
      if (!(error instanceof NotOwnedError)) throw error;
      return false;
    }
  }

  /** Leads an import's Service to the cluster. */
  async takeOver(ctx: StepContext, source: SourcePlacement): Promise<void> {
    const workload = await workloadOf(await this.access.scopeOf(ctx, { placement: source }));
    await this.arrivalOf(ctx.cluster.spec).takeOver(await this.access.scopeOf(ctx), workload?.objects ?? []);
  }

  /** Lets the source take writes again, if a move may have stopped them. */
  private async liftStop(ctx: StepContext): Promise<void> {
    const { cluster } = ctx;
    const { other } = cluster;
    if (other?.role !== 'Target' || !other.clusterId) return;
    await this.access
      .useEtcd(ctx, ([leader]) => liftWriteStop(leader))
      .catch((error: unknown) => {
        throw new Error(`writes are still stopped: ${messageOf(error)}`);
      });
    await recordWriteStopEnd(ctx, this.placements);
    await this.placements.save(cluster, { ...other, clusterId: undefined, stoppedAt: undefined });
  }

  /** Undoes a move whose cluster has not run in the target. A wait counts as `blocked`, so it cannot last for ever. */
  async clear(ctx: StepContext): Promise<HookResult> {
    const { cluster } = ctx;
    await this.liftStop(ctx);
    const { other } = cluster;
    if (other?.role !== 'Target') return done;
    const source = other.isFailover ? undefined : this.providers.get(cluster.provider);
    const results = [
      await source?.bridging?.close(await this.access.scopeOf(ctx)),
      await source?.writeStop?.end(await this.access.scopeOf(ctx)),
    ];
    if (!other.lost) {
      const { arrival, scope, sameNamespace } = await this.open(ctx);
      results.push(firstRequeue(await arrival.discard(scope)) ?? (await arrival.cleanUp(scope, sameNamespace)));
    }
    const requeue = firstRequeue(...results);
    if (requeue) return { ...requeue, outcome: 'blocked' };
    await this.placements.remove(cluster, other);
    return done;
  }

  async reserve(cluster: ClusterRecord, spec: ClusterSpec, given?: Partial<TargetPlacement>): Promise<void> {
    // Applications that dial a host name also know the node port, which is likely free in another Kubernetes cluster.
    const keepsPort =
      cluster.spec.expose?.type === 'NodePort' && !(await this.access.inSameKubernetesCluster(cluster.spec, spec));
    const published = { endpoints: keepsPort ? cluster.progress.published.endpoints : [], providerStatus: {} };
    await this.inventory.change(cluster, async (manager) => {
      await this.placements.checkFree(cluster, spec, manager).catch((error: unknown) => {
        throw error instanceof Refusal ? new Failure(error.code, error.message) : error;
      });
      await this.placements.save(cluster, { ...newTarget(spec), published, ...given }, manager);
    });
  }

  private arrivalOf({ provider }: ClusterSpec): ArrivalHooks {
    const { arrival } = this.providers.get(provider);
    if (!arrival) throw new Error(`No cluster can be moved to the ${provider} provider`);
    return arrival;
  }
}
