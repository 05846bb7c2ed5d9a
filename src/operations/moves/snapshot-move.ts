import { Injectable } from '@nestjs/common';
import type { ClusterRecord } from '../../clusters/cluster.entity.js';
import { HELD_BY_MOVE, Placements } from '../../clusters/placements.js';
import { alarmsOf } from '../../etcd/alarms.js';
import { authStateOf } from '../../etcd/auth.js';
import { currentRevision, stopWrites } from '../../etcd/maintenance.js';
import { done, wait, type HookResult } from '../../providers/hook-result.js';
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
import { Targets, type Target } from './targets.js';
import { describeStop } from './write-stop.js';

const DISCARD = { action: 'Discard', description: 'Discard the copy', exclusive: true };
const CALM = { action: 'Calm', description: 'Let short leases run out, for half a minute at most', exclusive: true };
const STILL_MS = 5000;
const LONGEST_CALM_MS = 30_000;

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
    const { other } = turn.cluster;
    if (other?.role === 'Source') {
      const writes = other.stoppedAt === undefined ? describeStop(turn) : 'Applications may still be unable to write';
      return doneWith(
        ['The cluster has been switched over, and the hub goes on with the rest', writes].filter(Boolean).join('. '),
      );
    }
    const cleared = await this.targets.clear(turn);
    const stop = describeStop(turn);
    if (!stop) return cleared;
    const said = `The source takes writes again. ${stop}`;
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
      if (!placement.clusterId && (await this.placements.isHeldByMove(clusterId)))
        throw new Failure('HeldByMove', HELD_BY_MOVE);
      await this.placements.setOther(cluster, {
        ...placement,
        clusterId,
        stoppedAt: placement.stoppedAt ?? Date.now(),
      });
      await stopWrites(leader);
    });
    return done;
  }

  private async withinLimit(
    turn: Turn<MoveRequest>,
    work: (turn: Turn<MoveRequest>) => Promise<StepResult>,
  ): Promise<StepResult> {
    const { writeStopLimit = '' } = turn.request;
    const { other } = turn.cluster;
    const leftMs = ((other?.role === 'Target' && other.stoppedAt) || 0) + durationMs(writeStopLimit) - Date.now();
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
    if (step.action === CALM.action) return this.awaitCalm(turn, revision);
    if (snapshotStep.memo.revision === undefined)
      await turn.remember({ revision, logins: await this.sourceLogins(turn) });
    if (revision !== snapshotStep.memo.revision)
      return this.tryAgain(
        turn,
        `The source's revision moved from ${Number(snapshotStep.memo.revision)} to ${revision}, by a delete or a lease that ran out`,
      );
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
        return this.switchOver(turn, target, revision, snapshotStep);
    }
  }

  /** Nobody renews a lease in the copy yet, so a short one can run out there while its holder keeps it at the source. */
  private async switchOver(
    turn: Turn<MoveRequest>,
    target: Target,
    revision: number,
    { memo }: StoredStep,
  ): Promise<StepResult> {
    const reached = await this.sides.useEtcd(target.side, turn.signal, ([leader]) => currentRevision(leader));
    if (reached !== revision) return this.tryAgain(turn, 'A lease ran out in the copy before the switch');
    if (memo.logins !== (await this.sourceLogins(turn)))
      return this.tryAgain(turn, "The source's users or roles changed");
    // The source is looked at last, to leave a delete the least time.
    const isUnmoved = (await this.sourceRevision(turn)) === revision;
    return isUnmoved
      ? this.switchover.commit(turn, target, revision)
      : wait('SourceChanged', 'The source has moved on', 0);
  }

  private async awaitCalm(turn: Turn, revision: number): Promise<HookResult> {
    const { memo, startTime = '' } = turn.step;
    if (memo.revision !== revision) await turn.remember({ revision, since: Date.now() });
    const isCalm = Date.now() > Math.min(Number(memo.since) + STILL_MS, Date.parse(startTime) + LONGEST_CALM_MS);
    return isCalm ? done : wait('Calming', `Waiting for the source to stay at revision ${revision}`, 500);
  }

  /** Changes to users and roles get through the alarm. */
  private sourceLogins({ cluster, signal }: Turn): Promise<string> {
    return this.sides.useEtcd(cluster, signal, ([leader]) => authStateOf(leader));
  }

  /** The alarm is raised again first, in case someone has cleared it. */
  private sourceRevision({ cluster, signal }: Turn): Promise<number> {
    return this.sides.useEtcd(cluster, signal, async ([leader], { clusterId, ...seen }) => {
      if (cluster.other?.role !== 'Target' || clusterId !== cluster.other.clusterId)
        throw new Failure('ClusterIdChanged', `The source now answers as another etcd, ${clusterId}.`);
      if (!alarmsOf(seen).includes('NOSPACE')) await stopWrites(leader);
      return currentRevision(leader);
    });
  }

  /** Writes stay stopped, so that short leases run out and cannot spoil the next copy too. */
  private async tryAgain(turn: Turn<MoveRequest>, found: string): Promise<StepResult> {
    const { operation, request, step } = turn;
    const tries = snapshotSteps(turn).length;
    if (tries >= (request.attempts ?? 1))
      throw new Failure(
        'SourceChanged',
        `${found}, in ${count(tries, 'attempt')}. Stop the clients that delete keys, hold short leases or change users, or allow more attempts.`,
      );
    const ending = operation.steps.slice(operation.steps.findIndex(({ action }) => action === 'Open'));
    await turn.replan([...(step.action === 'Snapshot' ? [] : [DISCARD]), CALM, ...COPY_STEPS, ...ending]);
    return doneWith(`${found}. It is copied again`);
  }
}
