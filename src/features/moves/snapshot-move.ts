import { Injectable } from '@nestjs/common';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { alarmsOf } from '../../clients/etcd/alarms.js';
import { authStateOf } from '../../clients/etcd/auth.js';
import { currentRevision, stopWrites } from '../../clients/etcd/maintenance.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { HELD_BY_MOVE, PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import { OperationBackups } from '../../core/operations/operation-backups.js';
import type { StoredStep } from '../../core/operations/operation.entity.js';
import { doneWith, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure } from '../../lib/errors.js';
import { durationMs, withDeadline } from '../../lib/time.js';
import { count } from '../../lib/words.js';
import { MoveSourceManager } from './move-source-manager.js';
import { MoveTargetManager, type MoveTarget } from './move-target-manager.js';
import { PlacementAccess } from './placement-access.js';
import { SnapshotCopier } from './snapshot-copier.js';
import { COPY_STEPS, KEEP_READS } from './snapshot-move-planner.js';
import { Switchover } from './switchover.js';
import type { MoveRequest } from './target-spec.js';
import { describeWriteStop } from './write-stop.js';

const DISCARD = { action: 'Discard', description: 'Discard the copy', exclusive: true };
const STABILIZE = {
  action: 'Calm',
  description: 'Let short leases run out, for half a minute at most',
  exclusive: true,
};
const STABLE_FOR_MS = 5000;
const MAX_STABLE_WAIT_MS = 30_000;

/** The `Snapshot` steps up to the current step: one for each attempt at copying. */
function snapshotSteps({ operation: { steps }, step }: StepContext): StoredStep[] {
  return steps.slice(0, steps.indexOf(step) + 1).filter(({ action }) => action === 'Snapshot');
}

/** Runs a move by snapshot. Until the step `Switch`, the source has only got an alarm, and the copy takes no write. */
@Injectable()
export class SnapshotMove {
  constructor(
    private readonly targets: MoveTargetManager,
    private readonly sources: MoveSourceManager,
    private readonly access: PlacementAccess,
    private readonly copier: SnapshotCopier,
    private readonly switchover: Switchover,
    private readonly backups: OperationBackups,
    private readonly placements: PlacementStore,
  ) {}

  run(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    const { action } = ctx.step;
    if (ctx.cluster.other?.role === 'Source') return this.switchover.finish(ctx, ctx.cluster.other);
    if (action === KEEP_READS.action) return this.sources.prepareWriteStop(ctx);
    return action === 'StopWrites' ? this.stopWrites(ctx) : this.withinLimit(ctx, (limited) => this.copy(limited));
  }

  isIrreversible({ other }: ClusterRecord): Promise<boolean> {
    return Promise.resolve(other?.role === 'Source');
  }

  async undo(ctx: StepContext): Promise<StepResult> {
    const { other } = ctx.cluster;
    if (other?.role === 'Source') {
      const writes =
        other.stoppedAt === undefined ? describeWriteStop(ctx) : 'Applications may still be unable to write';
      return doneWith(
        ['The cluster has been switched over, and the hub goes on with the rest', writes].filter(Boolean).join('. '),
      );
    }
    const cleared = await this.targets.clear(ctx);
    const stop = describeWriteStop(ctx);
    if (!stop) return cleared;
    const note = `The source takes writes again. ${stop}`;
    return cleared.outcome === 'done' ? doneWith(note) : { ...cleared, message: `${cleared.message}. ${note}` };
  }

  private async stopWrites(ctx: StepContext): Promise<HookResult> {
    const { cluster } = ctx;
    const { placement } = await this.targets.open(ctx);
    await this.access.useEtcd(ctx, async ([leader], { clusterId }) => {
      if (!placement.clusterId && (await this.placements.isHeldByMove(clusterId)))
        throw new Failure('HeldByMove', HELD_BY_MOVE);
      await this.placements.save(cluster, {
        ...placement,
        clusterId,
        stoppedAt: placement.stoppedAt ?? Date.now(),
      });
      await stopWrites(leader);
    });
    return done;
  }

  private async withinLimit(
    ctx: StepContext<MoveRequest>,
    work: (ctx: StepContext<MoveRequest>) => Promise<StepResult>,
  ): Promise<StepResult> {
    const { writeStopLimit = '' } = ctx.request;
    const { other } = ctx.cluster;
    const leftMs = ((other?.role === 'Target' && other.stoppedAt) || 0) + durationMs(writeStopLimit) - Date.now();
    const last = ctx.step.message ?? ctx.step.description;
    const late = new Failure(
      'WriteStopLimit',
      `The copy was not ready within the writeStopLimit of ${writeStopLimit}: ${last}`,
    );
    if (leftMs <= 0) throw late;
    // The work is awaited to its end, so that none of it is going on when the move is undone.
    return withDeadline(leftMs, ctx.signal, (signal) => work({ ...ctx, signal }), { timeout: late, drain: true });
  }

  private async copy(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    const target = await this.targets.open(ctx);
    if (step.action === DISCARD.action) return target.arrival.discard(target.scope);
    const snapshotStep = snapshotSteps(ctx).at(-1) ?? step;
    const revision = await this.sourceRevision(ctx);
    if (step.action === STABILIZE.action) return this.awaitStableRevision(ctx, revision);
    if (snapshotStep.memo.revision === undefined)
      await ctx.remember({ revision, logins: await this.sourceLogins(ctx) });
    if (revision !== snapshotStep.memo.revision)
      return this.tryAgain(
        ctx,
        `The source's revision moved from ${Number(snapshotStep.memo.revision)} to ${revision}, by a delete or a lease that ran out`,
      );
    switch (step.action) {
      case 'Snapshot':
        return this.backups.take(ctx, {
          purpose: 'move',
          destination: request.destination ?? maintenancePolicyOf(cluster.spec).upgradeDestination,
          explain: (cause) => `The snapshot failed. ${cause}`,
        });
      case 'Restore':
        return this.copier.restore(ctx, target, snapshotStep);
      case 'Start':
        return this.copier.start(target);
      case 'Compare':
        return this.copier.compare(ctx, target, revision);
      default:
        return this.switchOver(ctx, target, revision, snapshotStep);
    }
  }

  /** Nobody renews leases in the copy yet, so a short lease can run out there while it is kept alive at the source. */
  private async switchOver(
    ctx: StepContext<MoveRequest>,
    target: MoveTarget,
    revision: number,
    { memo }: StoredStep,
  ): Promise<StepResult> {
    const reached = await this.access.useEtcd(ctx, ([leader]) => currentRevision(leader), target.placement);
    if (reached !== revision) return this.tryAgain(ctx, 'A lease ran out in the copy before the switch');
    if (memo.logins !== (await this.sourceLogins(ctx)))
      return this.tryAgain(ctx, "The source's users or roles changed");
    // The source is checked last, to leave the shortest window for a delete.
    const isUnmoved = (await this.sourceRevision(ctx)) === revision;
    return isUnmoved
      ? this.switchover.commit(ctx, target, revision)
      : wait('SourceChanged', 'The source has moved on', 0);
  }

  private async awaitStableRevision(ctx: StepContext, revision: number): Promise<HookResult> {
    const { memo, startTime = '' } = ctx.step;
    if (memo.revision !== revision) await ctx.remember({ revision, since: Date.now() });
    const isWaitOver =
      Date.now() > Math.min(Number(memo.since) + STABLE_FOR_MS, Date.parse(startTime) + MAX_STABLE_WAIT_MS);
    return isWaitOver ? done : wait('Calming', `Waiting for the source to stay at revision ${revision}`, 500);
  }

  /** Changes to users and roles get through the NOSPACE alarm, so they are checked too. */
  private sourceLogins(ctx: StepContext): Promise<string> {
    return this.access.useEtcd(ctx, ([leader]) => authStateOf(leader));
  }

  /** The alarm is raised again first, in case someone has cleared it. */
  private sourceRevision(ctx: StepContext): Promise<number> {
    const { cluster } = ctx;
    return this.access.useEtcd(ctx, async ([leader], { clusterId, ...seen }) => {
      if (cluster.other?.role !== 'Target' || clusterId !== cluster.other.clusterId)
        throw new Failure('ClusterIdChanged', `The source now answers as another etcd, ${clusterId}.`);
      if (!alarmsOf(seen).includes('NOSPACE')) await stopWrites(leader);
      return currentRevision(leader);
    });
  }

  /** Writes stay stopped, so that short leases run out and cannot spoil the next copy too. */
  private async tryAgain(ctx: StepContext<MoveRequest>, found: string): Promise<StepResult> {
    const { operation, request, step } = ctx;
    const tries = snapshotSteps(ctx).length;
    if (tries >= (request.attempts ?? 1))
      throw new Failure(
        'SourceChanged',
        `${found}, in ${count(tries, 'attempt')}. Stop the clients that delete keys, hold short leases or change users, or allow more attempts.`,
      );
    const ending = operation.steps.slice(operation.steps.findIndex(({ action }) => action === 'Open'));
    await ctx.replan([...(step.action === 'Snapshot' ? [] : [DISCARD]), STABILIZE, ...COPY_STEPS, ...ending]);
    return doneWith(`${found}. It is copied again`);
  }
}
