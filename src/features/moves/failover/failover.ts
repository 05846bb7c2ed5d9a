import { Injectable } from '@nestjs/common';
import { qualifiedName } from '../../../api/metadata.js';
import { Reason } from '../../../api/reason.js';
import { done, wait } from '../../../core/contract/hook-result.js';
import type { Placement } from '../../../core/contract/placement.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { describeOldSide } from '../../../core/inventory/clusters/old-side-view.js';
import {
  describePlace,
  type OldSidePlacement,
  type OtherPlacement,
} from '../../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../../core/inventory/clusters/placement.store.js';
import { SpreadStore } from '../../../core/inventory/clusters/spread.store.js';
import { ContextStore } from '../../../core/inventory/contexts/context.store.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import { OperationBackups } from '../../../core/operations/operation-backups.js';
import type { OperationRecord } from '../../../core/operations/operation.entity.js';
import { Performs } from '../../../core/operations/procedure-registry.js';
import {
  doneWith,
  type Plan,
  type PlanOptions,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { Failure } from '../../../lib/errors.js';
import { count, listOf } from '../../../lib/words.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { MoveTargetManager } from '../move-target-manager.js';
import { blockedIfStalled } from '../stalls.js';
import { Switchover } from '../switchover.js';
import { targetSpecOf } from '../target-spec.js';
import { FailoverPlanner, whyNoFailover, type FailoverMemo, type FailoverRequest } from './failover-planner.js';
import { OldSideStopper } from './old-side-stopper.js';

type Context = StepContext<FailoverRequest>;
type OldSideState = Pick<OldSidePlacement, 'published' | 'phase' | 'fork' | 'clusterId'>;

/** A member that has been restored may first have to wait for a node, or for its image. */
const START_PATIENCE_MS = 900_000;

/** More than the old side can have been marked since a dump was made. With a higher mark it would not be stopped. */
const MARKS_SINCE_DUMP = 1_000_000;

function memoOf({ operation }: StepContext): FailoverMemo {
  return operation.steps[0]?.memo as unknown as FailoverMemo;
}

/** Of an old side that has members of the cluster. Data of another lineage has no revision in common with them. */
function servingStateOf(ctx: Context): OldSideState {
  const [{ cluster }, { revision, etcdVersion, lineage }] = [ctx, memoOf(ctx).data];
  const fork = { revision: lineage === lineageOf(cluster).id ? revision : 0, etcdVersion };
  return {
    published: cluster.progress.published,
    phase: 'Waiting',
    fork,
    clusterId: cluster.reading?.detail.clusterId,
  };
}

function hasSwitched(cluster: ClusterRecord, { context }: FailoverRequest): boolean {
  return cluster.context === context;
}

/**
 * Brings a cluster up in another context, from its log or a backup. The new members start only after the switch, so
 * undoing a failover loses no write.
 */
@Performs('Failover')
@Injectable()
export class FailoverProcedure implements Procedure<FailoverRequest> {
  readonly presumesLoss = true;

  constructor(
    private readonly planner: FailoverPlanner,
    private readonly backups: OperationBackups,
    private readonly targets: MoveTargetManager,
    private readonly switchover: Switchover,
    private readonly stopper: OldSideStopper,
    private readonly members: MemberAccess,
    private readonly placements: PlacementStore,
    private readonly spreads: SpreadStore,
    private readonly clusters: ClusterStore,
    private readonly contexts: ContextStore,
    private readonly inventory: Inventory,
  ) {}

  plan(cluster: ClusterRecord, request: FailoverRequest, options: PlanOptions): Promise<Plan<FailoverRequest>> {
    return this.planner.plan(cluster, request, options);
  }

  run(ctx: Context): Promise<StepResult> {
    switch (ctx.step.action) {
      case 'Verify':
        return this.verify(ctx);
      case 'Furnish':
        return this.furnish(ctx);
      case 'Restore':
        return this.restore(ctx);
      case 'Switch':
        return this.switchOver(ctx);
      default:
        return this.start(ctx);
    }
  }

  isIrreversible(cluster: ClusterRecord, { request }: OperationRecord): Promise<boolean> {
    return Promise.resolve(hasSwitched(cluster, request as FailoverRequest));
  }

  undo(ctx: Context): Promise<StepResult> {
    const { cluster, request } = ctx;
    if (hasSwitched(cluster, request))
      return Promise.resolve(doneWith('The cluster has been switched over, and the hub goes on starting it'));
    return cluster.other?.role === 'Target' && cluster.other.isFailover
      ? this.targets.clear(ctx)
      : Promise.resolve(done);
  }

  /** The log may have stored its last segment since the plan was made. */
  private async verify(ctx: Context): Promise<StepResult> {
    const { cluster, request, signal } = ctx;
    const { data: planned } = memoOf(ctx);
    const isLatest = !request.time && !request.revision && !request.backup;
    const latest = isLatest ? await this.backups.findPast(cluster, {}) : planned;
    const data = latest.clusterId === planned.clusterId && latest.revision > planned.revision ? latest : planned;
    const facts = await this.backups.verifyPast(data, signal);
    const unfit = this.backups.whyNoRoomFor(
      facts.snapshotSizeBytes,
      targetSpecOf(cluster, request, this.planner.provider),
    );
    if (unfit) throw new Failure('Unsuitable', unfit);
    await ctx.remember({ data: { ...data, facts } });
    return doneWith(`Revision ${data.revision} has ${count(facts.keyCount, 'key')}`);
  }

  private async furnish(ctx: Context): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    if (!step.memo.isCleared) {
      const { other } = cluster;
      // Undoing the failover must give back the writes that a move has stopped.
      if (other?.role === 'Target' && other.clusterId)
        await ctx.remember({ stop: { clusterId: other.clusterId, stoppedAt: other.stoppedAt } });
      if (other) await this.giveUp(ctx, other);
      await ctx.remember({ isCleared: true });
    }
    if (!cluster.other) {
      const spec = targetSpecOf(cluster, request, this.planner.provider);
      const [side] = await this.targets.oldSidesInTheWay(cluster, spec);
      if (side) return wait('OldSideInTheWay', describeOldSide(side), 500);
      await this.targets.reserve(cluster, spec, { ...(step.memo.stop as object), isFailover: true });
    }
    const { data, bump } = memoOf(ctx);
    return this.targets.prepare(ctx, { sizeBytes: data.facts?.snapshotSizeBytes ?? 0, bump });
  }

  /** What an earlier move has left is stopped and set aside like an old side. Undoing it could need the lost context. */
  private async giveUp(ctx: Context, other: OtherPlacement): Promise<void> {
    const { cluster } = ctx;
    if (other.lost && other.role !== 'Bridged') return this.placements.remove(cluster, other);
    const isStopped = other.role === 'Source' && other.stopped;
    const clusterId = other.role === 'Source' ? other.clusterId : undefined;
    const state: OldSideState =
      other.role === 'Bridged'
        ? servingStateOf(ctx)
        : { published: other.published, clusterId, phase: isStopped ? 'Comparing' : 'Waiting' };
    await this.placements.save(cluster, await this.oldSideOf(other, state));
    this.stopper.tend(cluster.uid);
  }

  private async restore(ctx: Context): Promise<StepResult> {
    const { arrival, scope } = await this.targets.open(ctx);
    const { data, bump } = memoOf(ctx);
    const result = await this.backups.withSeedOf(ctx, data, bump, (seed) => arrival.seed(scope, seed));
    if (result.outcome === 'blocked') throw new Failure(result.reason, result.message);
    return result;
  }

  private async switchOver(ctx: Context): Promise<StepResult> {
    const { cluster, request, signal } = ctx;
    if (hasSwitched(cluster, request)) return done;
    const { placement } = await this.targets.open(ctx);
    const obstacle = whyNoFailover(cluster, await this.members.observe(cluster), request.context);
    if (obstacle) throw new Failure('QuorumIsBack', obstacle);
    const { lineage, time } = memoOf(ctx).data;
    const state = servingStateOf(ctx);
    const former = await this.oldSideOf(cluster.home, state);
    const [, ...used] = await this.planner.placementsWithMembers(cluster);
    const further = await Promise.all(used.map((one) => this.oldSideOf(one, state)));
    await this.inventory.change(
      cluster,
      async (manager) => {
        for (const side of further) await this.placements.save(cluster, side, manager);
        await this.spreads.unplace(manager, cluster.uid);
        await this.switchover.swap(manager, cluster, placement, former, { lineage, snapshotTime: time });
        // The new side was made by this database, which therefore cannot be behind it.
        const mark = cluster.mark + (cluster.standing === 'Unchecked' ? MARKS_SINCE_DUMP : 0);
        await this.clusters.update(manager, cluster, { standing: null, mark });
      },
      { signal },
    );
    this.stopper.tend(cluster.uid);
    return done;
  }

  private async start(ctx: Context): Promise<StepResult> {
    const { cluster, signal } = ctx;
    const progress = blockedIfStalled(await ctx.followEngine());
    // The data carries the alarms of the old members.
    await this.members.disarmFormerMembers(cluster, signal, () => true);
    if (progress.outcome !== 'done')
      return progress.reason === Reason.ContextUnreachable ? progress : { ...progress, patienceMs: START_PATIENCE_MS };
    const { time, revision } = memoOf(ctx).data;
    const place = `${describePlace(cluster.spec)}, at ${listOf(cluster.progress.published.endpoints)}`;
    return doneWith(`${qualifiedName(cluster)} runs in ${place}, with its data as of ${time} (revision ${revision})`);
  }

  private async oldSideOf({ id, spec }: Placement, state: OldSideState): Promise<OldSidePlacement> {
    const context = spec.context ? await this.contexts.find({ name: spec.context }) : null;
    const identity = (!spec.connection?.endpoints && context?.identity) || undefined;
    return { id, role: 'OldSide', spec, since: new Date().toISOString(), identity, ...state };
  }
}
