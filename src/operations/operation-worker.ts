import { Injectable } from '@nestjs/common';
import { ClusterStore } from '../clusters/cluster-store.js';
import { areWritesStopped, type ClusterRecord } from '../clusters/cluster.entity.js';
import { attempt } from '../jobs/attempt.js';
import { Jobs } from '../jobs/jobs.js';
import type { Worker } from '../jobs/lane.js';
import { blocked, done, HeldUp, wait, type Holdup } from '../providers/hook-result.js';
import { ClusterLocks } from '../reconcile/cluster-locks.js';
import { Marks } from '../reconcile/marks.js';
import { Failure, messageOf } from '../support/errors.js';
import { sentence, storableText } from '../support/words.js';
import { awaitCalm, carriedOut, mustGiveWay } from './engine-state.js';
import { OperationStore } from './operation-store.js';
import { currentStepOf, type OperationRecord, type Outcome, type StoredStep } from './operation.entity.js';
import { Superseded, toStored, type Procedure, type StepResult, type Turn } from './procedure.js';
import { Procedures } from './procedures.js';

/** How long a step may stay blocked, or keep throwing, before the operation fails. */
const BLOCKED_TIMEOUT_MS = 120_000;
const LONGEST_RETRY_MS = 2000;
const DATABASE_BEHIND = 'Waiting until the database is known not to be behind the cluster. See etcdhub status';
const STEP_TIMEOUT_MS = 2 * 3_600_000;

/** An operation, and its cluster. */
type Subject = [OperationRecord, ClusterRecord];

async function earlyOutcome([operation, cluster]: Subject, procedure: Procedure): Promise<Outcome | undefined> {
  const step = currentStepOf(operation);
  if (!step)
    return {
      phase: 'Completed',
      reason: 'Completed',
      message: sentence(procedure.summarize?.(operation.steps) ?? operation.message),
    };
  if (await procedure.isPastReturn?.(cluster, operation)) return undefined;
  const cancelled = (reason: string, message: string): Outcome => ({ phase: 'Cancelled', reason, message });
  if (operation.cancelRequested) return cancelled('Cancelled', `It was cancelled at the step: ${step.description}.`);
  if (cluster.deletionRequestedAt) return cancelled('ClusterDeleted', 'The cluster is being deleted.');
  if (cluster.spec.allowMaintenance === false)
    return cancelled('MaintenanceNotAllowed', 'spec.allowMaintenance was unset.');
  // Other operations wait out `spec.paused`. These two would keep a defragmentation slot, or keep writes stopped.
  const holdsSlot = operation.automatic && operation.type === 'Defragment';
  const holdsWrites = cluster.other?.role === 'Target' && cluster.other.stoppedAt !== undefined;
  return cluster.spec.paused && (holdsSlot || holdsWrites) ? cancelled('Paused', 'spec.paused was set.') : undefined;
}

function lookupFailure(error: unknown): Holdup {
  return blocked('LookFailed', `Cannot look at the cluster's context: ${messageOf(error)}`);
}

/** Urgent steps ignore `spec.paused` and a failed lookup. Any step ignores the lookup while writes are stopped. */
function obstacleTo([operation, cluster]: Subject, failedLookup: Holdup | false): Holdup | undefined {
  if (currentStepOf(operation)?.urgent) return undefined;
  if (cluster.spec.paused) return wait('Paused', 'Waiting while spec.paused is set');
  return (!areWritesStopped(cluster) && failedLookup) || undefined;
}

/** Takes each operation through its steps. A job names a cluster, which has at most one active operation. */
@Injectable()
export class OperationWorker implements Worker {
  readonly concurrency = 16;
  readonly followsClusters = true;
  /** By cluster UID. Kept in memory, so that the hub's own downtime does not count towards `BLOCKED_TIMEOUT_MS`. */
  private readonly blockedSince = new Map<string, number>();

  constructor(
    jobs: Jobs,
    private readonly store: OperationStore,
    private readonly clusters: ClusterStore,
    private readonly procedures: Procedures,
    private readonly locks: ClusterLocks,
    private readonly staleDatabaseGuard: Marks,
  ) {
    jobs.serve('operation', this);
  }

  async unfinished(): Promise<{ uid: string }[]> {
    return (await this.store.active()).map(({ clusterUid }) => ({ uid: clusterUid }));
  }

  run(clusterUid: string, tenure: AbortSignal): Promise<number | undefined> {
    return this.locks.hold(clusterUid, async () => {
      const operation = await this.store.activeOn(clusterUid);
      const cluster = operation && (await this.clusters.find({ uid: clusterUid }));
      const holdup = operation && cluster ? await this.advance([operation, cluster], tenure) : undefined;
      if (holdup?.outcome !== 'blocked') this.blockedSince.delete(clusterUid);
      if (!operation || operation.completedAt) return undefined;
      return Math.min(holdup?.retryInMs ?? 0, LONGEST_RETRY_MS);
    });
  }

  /** Resolves to a requeue if the operation must wait, and otherwise to `undefined`. */
  private async advance(subject: Subject, tenure: AbortSignal): Promise<Holdup | undefined> {
    const [operation, cluster] = subject;
    const staleCheck = await this.staleDatabaseGuard.holds(cluster, tenure).catch(lookupFailure);
    // After the database was loaded from a dump, even undoing must wait until the context has been checked.
    if (staleCheck === true || (staleCheck && cluster.standing === 'Unchecked')) {
      const message = staleCheck === true ? DATABASE_BEHIND : staleCheck.message;
      await this.saveMessage(operation, message);
      return wait('DownstreamAhead', message);
    }
    const outcome = operation.outcome ?? (await earlyOutcome(subject, this.procedures.of(operation.type)));
    if (outcome) return this.end(subject, outcome, tenure);
    try {
      const result = obstacleTo(subject, staleCheck) ?? (await this.takeStep(subject, tenure));
      if (result.outcome === 'done') return await this.completeStep(operation, result.message);
      const obstacle = mustGiveWay(operation, cluster);
      if (obstacle) throw new Failure('GaveWay', obstacle);
      if (this.isBlockedTooLong(cluster, result)) throw new Failure(result.reason, result.message);
      await this.saveMessage(operation, result.message);
      return result;
    } catch (error) {
      if (!(error instanceof Failure || error instanceof Superseded)) throw error;
      const message = storableText(sentence(error.message));
      const ending =
        error instanceof Failure
          ? ({ phase: 'Failed', reason: error.reason } as const)
          : ({ phase: 'Cancelled', reason: 'Superseded' } as const);
      await this.store.save(operation, { outcome: { ...ending, message } });
      return undefined;
    }
  }

  private async takeStep(subject: Subject, tenure: AbortSignal): Promise<StepResult> {
    const [operation, cluster] = subject;
    const step = currentStepOf(operation);
    if (!step) return done;
    if (step.phase === 'Pending') {
      // A recovery stops every member, whatever the engine was doing to them.
      const mustWait = step.exclusive && !cluster.operation?.exclusive && operation.type !== 'RecoverQuorum';
      const calm = mustWait ? awaitCalm(cluster) : done;
      if (calm.outcome !== 'done') return calm;
      await this.store.instruct(operation, cluster, { exclusive: step.exclusive });
      Object.assign(step, { phase: 'Running', startTime: new Date().toISOString() });
      await this.store.save(operation, { phase: 'Running', steps: operation.steps, message: step.description });
    }
    return this.runInStepContext(subject, step, tenure, (ctx) => this.procedures.of(operation.type).run(ctx));
  }

  private async end(subject: Subject, outcome: Outcome, tenure: AbortSignal): Promise<Holdup | undefined> {
    const [operation, cluster] = subject;
    const step = currentStepOf(operation);
    const procedure = this.procedures.of(operation.type);
    if (!operation.outcome) await this.store.save(operation, { outcome });
    const undo = async (ctx: Turn): Promise<StepResult> => (await procedure.undo?.(ctx)) ?? done;
    const result: StepResult =
      step && operation.phase === 'Running' ? await this.runInStepContext(subject, step, tenure, undo) : done;
    if (result.outcome !== 'done' && !this.isBlockedTooLong(cluster, result)) {
      await this.saveMessage(operation, result.message);
      return result;
    }
    const text = 'message' in result && result.message ? ` ${sentence(result.message)}` : '';
    const leftover = result.outcome === 'done' ? text : ` Cleaning up failed:${text}`;
    await this.store.end(operation, cluster, { ...outcome, message: storableText(outcome.message + leftover) });
    return undefined;
  }

  /** An error other than a `Failure` or `Superseded` may be transient, and so counts as being blocked. */
  private async runInStepContext(
    [operation, cluster]: Subject,
    step: StoredStep,
    tenure: AbortSignal,
    work: (ctx: Turn) => Promise<StepResult>,
  ): Promise<StepResult> {
    const { steps, request, uid } = operation;
    const order = `${uid} ${steps.indexOf(step)}`;
    const parts: Omit<Turn, 'signal' | 'report'> = {
      operation,
      request,
      step,
      cluster,
      remember: (memo, manager) => {
        Object.assign(step.memo, memo);
        return this.store.save(operation, { steps: operation.steps }, manager);
      },
      replan: (later) =>
        this.store.save(operation, { steps: [...steps.slice(0, steps.indexOf(step) + 1), ...later.map(toStored)] }),
      followEngine: async (orders) => {
        await this.store.instruct(operation, cluster, { ...orders, order });
        return carriedOut(cluster, order);
      },
    };
    const options = {
      tenure,
      timeoutMs: STEP_TIMEOUT_MS,
      timeout: new Error('the step took longer than two hours'),
      saveProgress: (progress: OperationRecord['progress']) => this.store.save(operation, { progress }),
      isCalledOff: async () =>
        step.interruptible === true &&
        !operation.outcome &&
        (await this.store.latest({ uid }))?.cancelRequested === true,
    };
    try {
      return await attempt(options, (running) => work({ ...running, ...parts }));
    } catch (error) {
      if (tenure.aborted || error instanceof Failure || error instanceof Superseded) throw error;
      return error instanceof HeldUp ? error.holdup : blocked('StepFailed', `${step.description}: ${messageOf(error)}`);
    }
  }

  private isBlockedTooLong({ uid }: ClusterRecord, { outcome }: Holdup): boolean {
    if (outcome !== 'blocked') return false;
    const since = this.blockedSince.get(uid) ?? Date.now();
    this.blockedSince.set(uid, since);
    return Date.now() - since > BLOCKED_TIMEOUT_MS;
  }

  private async completeStep(operation: OperationRecord, text: string | undefined): Promise<undefined> {
    const step = currentStepOf(operation);
    const message = text && storableText(text);
    if (step) Object.assign(step, { phase: 'Completed', message, completionTime: new Date().toISOString() });
    await this.store.save(operation, { steps: operation.steps, message: message ?? 'Done', progress: null });
  }

  private async saveMessage(operation: OperationRecord, text: string): Promise<void> {
    const message = storableText(text);
    const step = currentStepOf(operation);
    if (message === operation.message) return;
    if (step) step.message = message;
    await this.store.save(operation, { steps: operation.steps, message, progress: null });
  }
}
