import { Injectable } from '@nestjs/common';
import type { ClusterRecord } from '../../clusters/cluster.entity.js';
import { Placements } from '../../clusters/placements.js';
import { currentRevision, stopWrites } from '../../etcd/maintenance.js';
import { done, type HookResult } from '../../providers/hook-result.js';
import { policyOf } from '../../resources/maintenance.js';
import { Failure } from '../../support/errors.js';
import { durationMs } from '../../support/time.js';
import { count } from '../../support/words.js';
import type { StoredStep } from '../operation.entity.js';
import { doneWith, type StepResult, type Turn } from '../procedure.js';
import { StepBackups } from '../step-backups.js';
import { Copier } from './copier.js';
import { Sides } from './sides.js';
import { COPY_STEPS } from './snapshot-planner.js';
import { Switchover } from './switchover.js';
import type { MoveRequest } from './target-spec.js';
import { Targets } from './targets.js';
import { describeStop, endStop, stoppedAtOf } from './write-stop.js';

const DISCARD = { action: 'Discard', description: 'Discard the copy', exclusive: true };

/** One for each go at copying so far. */
function snapshotSteps({ operation: { steps }, step }: Turn): StoredStep[] {
  return steps.slice(0, steps.indexOf(step) + 1).filter(({ action }) => action === 'Snapshot');
}

/** Until the step `Switch`, the source has only been given an alarm, and the copy has taken no write. */
@Injectable()
export class SnapshotMove {
  constructor(
    private readonly targets: Targets,
    private readonly sides: Sides,
    private readonly copier: Copier,
    private readonly switchover: Switchover,
    private readonly backups: StepBackups,
    private readonly placements: Placements,
  ) {}

  run(turn: Turn<MoveRequest>): Promise<StepResult> {
    const { action } = turn.step;
    if (turn.cluster.other?.role === 'Source') return this.switchover.finish(turn, turn.cluster.other);
    if (action === 'Furnish') return this.furnish(turn);
    return action === 'StopWrites' ? this.stopWrites(turn) : this.withinLimit(turn, (limited) => this.copy(limited));
  }

  isPastReturn({ other }: ClusterRecord): Promise<boolean> {
    return Promise.resolve(other?.role === 'Source');
  }

  async undo(turn: Turn): Promise<StepResult> {
    if (turn.cluster.other?.role === 'Source') return doneWith('The cluster has been switched over, and stays so');
    await this.targets.liftStop(turn);
    const stoppedMs = await endStop(turn);
    const cleared = await this.targets.clear(turn);
    if (stoppedMs === undefined) return cleared;
    const said = `The source takes writes again. ${describeStop(stoppedMs)}`;
    return cleared.outcome === 'done' ? doneWith(said) : { ...cleared, message: `${cleared.message}. ${said}` };
  }

  private furnish(turn: Turn<MoveRequest>): Promise<StepResult> {
    return this.targets.prepareWith(turn, async (target) => {
      const shared = await this.targets.furnish(turn, target);
      const volumes = await this.copier.makeVolumes(target);
      return shared.outcome === 'done' ? volumes : shared;
    });
  }

  private async stopWrites(turn: Turn): Promise<HookResult> {
    const { cluster, signal } = turn;
    const { placement } = await this.targets.open(turn);
    await this.sides.useEtcd(cluster, signal, async ([leader], { clusterId }) => {
      await this.placements.setOther(cluster, { ...placement, clusterId });
      if (stoppedAtOf(turn) === undefined) await turn.remember({ stoppedAt: Date.now() });
      await stopWrites(leader);
    });
    return done;
  }

  private async withinLimit(
    turn: Turn<MoveRequest>,
    work: (turn: Turn<MoveRequest>) => Promise<StepResult>,
  ): Promise<StepResult> {
    const { writeStopLimit = '' } = turn.request;
    const leftMs = (stoppedAtOf(turn) ?? 0) + durationMs(writeStopLimit) - Date.now();
    const last = turn.step.message ?? turn.step.description;
    const late = new Failure(
      'WriteStopLimit',
      `The copy was not ready within the writeStopLimit of ${writeStopLimit}: ${last}`,
    );
    if (leftMs <= 0) throw late;
    // The work is awaited to its end, so that none of it is going on when the move is undone.
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(late), leftMs);
    const follow = (): void => limit.abort(turn.signal.reason);
    turn.signal.addEventListener('abort', follow);
    try {
      return await work({ ...turn, signal: limit.signal });
    } catch (error) {
      throw limit.signal.aborted ? limit.signal.reason : error;
    } finally {
      clearTimeout(timer);
    }
  }

  private async copy(turn: Turn<MoveRequest>): Promise<StepResult> {
    const { cluster, request, step } = turn;
    const target = await this.targets.open(turn);
    if (step.action === DISCARD.action) return this.targets.discardCopy(target);
    const snapshotStep = snapshotSteps(turn).at(-1) ?? step;
    const revision = await this.sourceRevision(turn);
    if (snapshotStep.memo.revision === undefined) await turn.remember({ revision });
    if (revision !== snapshotStep.memo.revision)
      return this.tryAgain(turn, `from ${Number(snapshotStep.memo.revision)} to ${revision}`);
    switch (step.action) {
      case 'Snapshot':
        return this.backups.take(turn, {
          purpose: 'move',
          destination: request.destination ?? policyOf(cluster.spec).upgradeDestination,
          explain: (cause) => `The snapshot failed. ${cause}`,
        });
      case 'Restore':
        return this.copier.restore(turn, target, snapshotStep);
      case 'Start':
        return this.copier.start(target);
      case 'Compare':
        return this.copier.compare(turn, target, revision);
      default:
        return this.switchover.commit(turn, target, revision);
    }
  }

  /** The alarm is raised again first, in case someone has cleared it. */
  private sourceRevision({ cluster, signal }: Turn): Promise<number> {
    return this.sides.useEtcd(cluster, signal, async ([leader], { members, clusterId }) => {
      if (cluster.other?.role !== 'Target' || clusterId !== cluster.other.clusterId)
        throw new Failure('ClusterIdChanged', `The source now answers as another etcd, ${clusterId}.`);
      if (!members.some(({ alarms }) => alarms.includes('NOSPACE'))) await stopWrites(leader);
      return currentRevision(leader);
    });
  }

  /** Writes stay stopped, so that short leases run out and cannot spoil the next copy too. */
  private async tryAgain(turn: Turn<MoveRequest>, how: string): Promise<StepResult> {
    const { operation, request, step } = turn;
    const tries = snapshotSteps(turn).length;
    const found = `The source's revision moved ${how}, by a delete or a lease that ran out`;
    if (tries >= (request.attempts ?? 1))
      throw new Failure(
        'SourceChanged',
        `${found}, in ${count(tries, 'attempt')}. Stop what deletes keys, or allow more attempts.`,
      );
    const ending = operation.steps.slice(operation.steps.findIndex(({ action }) => action === 'Open'));
    await turn.replan([...(step.action === 'Snapshot' ? [] : [DISCARD]), ...COPY_STEPS, ...ending]);
    return doneWith(`${found}. It is copied again`);
  }
}
