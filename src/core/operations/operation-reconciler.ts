import { Injectable } from '@nestjs/common';
import { Reason } from '../../api/reason.js';
import { Failure, messageOf } from '../../lib/errors.js';
import { formatSpan, sentence, storableText } from '../../lib/words.js';
import { attempt } from '../../platform/runtime/attempt.js';
import { blocked, done, RequeueError, wait, type Requeue } from '../contract/hook-result.js';
import { orderOf, reportOf } from '../engine/orders.js';
import { StaleDatabaseGuard } from '../engine/stale-database-guard.js';
import { areWritesStopped, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';

import { replacesEveryMember } from './offered-operations.js';
import { currentStepOf, GAVE_WAY, type OperationRecord, type Outcome, type StoredStep } from './operation.entity.js';
import { OperationStore } from './operation.store.js';
import { ProcedureRegistry } from './procedure-registry.js';
import { Superseded, toStoredStep, type Procedure, type StepContext, type StepResult } from './procedure.js';

/** How long a step may stay blocked, or keep throwing, before the operation fails. */
const BLOCKED_TIMEOUT_MS = 120_000;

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
  if (await procedure.isIrreversible?.(cluster, operation)) return undefined;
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

/** Why the operation must fail, or `undefined`. Waiting for a dead member must not block that member's replacement. */
function reasonToGiveWay({ request }: OperationRecord, cluster: ClusterRecord): string | undefined {
  const [{ wanted }, { exclusive, order }] = [reportOf(cluster), orderOf(cluster)];
  if (wanted?.type !== 'ReplaceMember' || exclusive || replacesEveryMember(request.type)) return undefined;
  if (request.type === 'ReplaceMember' && (!order || request.member === wanted.member)) return undefined;
  return `It gave way to the replacement of ${wanted.member}. ${cluster.progress.synced?.message}`;
}

function withPatience({ message, patienceMs }: Requeue, verb: string): string {
  return patienceMs ? `${sentence(message)} The operation ${verb} ${formatSpan(patienceMs)} for this` : message;
}

function lookupFailure(error: unknown): Requeue {
  return blocked('LookFailed', `Cannot look at the cluster's context: ${messageOf(error)}`);
}

/** Urgent steps ignore `spec.paused` and a failed lookup. Any step ignores the lookup while writes are stopped. */
function obstacleTo([operation, cluster]: Subject, failedLookup: Requeue | false): Requeue | undefined {
  if (currentStepOf(operation)?.urgent) return undefined;
  if (cluster.spec.paused) return wait(Reason.Paused, 'Waiting while spec.paused is set');
  return (!areWritesStopped(cluster) && failedLookup) || undefined;
}

/** Takes a cluster's operation one step further. A cluster has at most one active operation. */
@Injectable()
export class OperationReconciler {
  /** By cluster UID. Kept in memory, so that the hub's own downtime does not count towards `BLOCKED_TIMEOUT_MS`. */
  private readonly blockedSince = new Map<string, number>();

  constructor(
    private readonly store: OperationStore,
    private readonly clusters: ClusterStore,
    private readonly procedures: ProcedureRegistry,

    private readonly staleDatabaseGuard: StaleDatabaseGuard,
  ) {}

  /** Call it with the cluster's mutex held. Resolves to `undefined` if the cluster has no operation left. */
  async reconcile(
    clusterUid: string,
    leaseSignal: AbortSignal,
  ): Promise<{ retryInMs: number; cluster: ClusterRecord } | undefined> {
    const operation = await this.store.activeOn(clusterUid);
    const cluster = operation && (await this.clusters.find({ uid: clusterUid }));
    const requeue = operation && cluster ? await this.advance([operation, cluster], leaseSignal) : undefined;
    if (requeue?.outcome !== 'blocked') this.blockedSince.delete(clusterUid);
    return cluster && !operation.completedAt ? { retryInMs: requeue?.retryInMs ?? 0, cluster } : undefined;
  }

  /** Resolves to a requeue if the operation must wait, and otherwise to `undefined`. */
  private async advance(subject: Subject, leaseSignal: AbortSignal): Promise<Requeue | undefined> {
    const [operation, cluster] = subject;
    const procedure = this.procedures.of(operation.type, cluster);
    const staleCheck = await this.staleDatabaseGuard
      .blocksChanges(cluster, leaseSignal, { skipsHome: procedure.presumesLoss })
      .catch(lookupFailure);
    // After the database was loaded from a dump, even undoing must wait until the context has been checked.
    if (staleCheck === true || (staleCheck && cluster.standing === 'Unchecked')) {
      const message = staleCheck === true ? DATABASE_BEHIND : staleCheck.message;
      await this.saveMessage(operation, message);
      return wait('DownstreamAhead', message);
    }
    const outcome = operation.outcome ?? (await earlyOutcome(subject, procedure));
    if (outcome) return this.end(subject, outcome, leaseSignal);
    try {
      const result = obstacleTo(subject, staleCheck) ?? (await this.takeStep(subject, leaseSignal));
      if (result.outcome === 'done') return await this.completeStep(operation, result.message);
      const obstacle = reasonToGiveWay(operation, cluster);
      if (obstacle) throw new Failure(GAVE_WAY, obstacle);
      if (this.isBlockedTooLong(cluster, result)) throw new Failure(result.reason, withPatience(result, 'waited'));
      await this.saveMessage(operation, withPatience(result, 'waits up to'));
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

  private async takeStep(subject: Subject, leaseSignal: AbortSignal): Promise<StepResult> {
    const [operation, cluster] = subject;
    const step = currentStepOf(operation);
    if (!step) return done;
    if (step.phase === 'Pending') {
      const mustWait = step.exclusive && !orderOf(cluster).exclusive && !replacesEveryMember(operation.type);
      const { isChanging, requeue } = reportOf(cluster);
      if (mustWait && isChanging) return wait('Updating', `Waiting for a change to end. ${requeue.message}`, 300);
      await this.store.instruct(operation, cluster, { exclusive: step.exclusive });
      Object.assign(step, { phase: 'Running', startTime: new Date().toISOString() });
      await this.store.save(operation, { phase: 'Running', steps: operation.steps, message: step.description });
    }
    return this.runInStepContext(subject, step, leaseSignal, (ctx) =>
      this.procedures.of(operation.type, cluster).run(ctx),
    );
  }

  private async end(subject: Subject, outcome: Outcome, leaseSignal: AbortSignal): Promise<Requeue | undefined> {
    const [operation, cluster] = subject;
    const step = currentStepOf(operation);
    const procedure = this.procedures.of(operation.type, cluster);
    if (!operation.outcome) {
      // The undo gets a time limit of its own, however long the step was blocked.
      this.blockedSince.delete(cluster.uid);
      await this.store.save(operation, { outcome });
    }
    const undo = async (ctx: StepContext): Promise<StepResult> => (await procedure.undo?.(ctx)) ?? done;
    const result: StepResult =
      step && operation.phase === 'Running' ? await this.runInStepContext(subject, step, leaseSignal, undo) : done;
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
    leaseSignal: AbortSignal,
    work: (ctx: StepContext) => Promise<StepResult>,
  ): Promise<StepResult> {
    const { steps, request, uid } = operation;
    const order = `${uid} ${steps.indexOf(step)}`;
    const parts: Omit<StepContext, 'signal' | 'report'> = {
      operation,
      request,
      step,
      cluster,
      remember: (memo, manager) => {
        Object.assign(step.memo, memo);
        return this.store.save(operation, { steps: operation.steps }, manager);
      },
      replan: (later) =>
        this.store.save(operation, { steps: [...steps.slice(0, steps.indexOf(step) + 1), ...later.map(toStoredStep)] }),
      followEngine: async (orders) => {
        await this.store.instruct(operation, cluster, { ...orders, order });
        const { steadyFor, requeue } = reportOf(cluster);
        return steadyFor === order ? done : requeue;
      },
    };
    const options = {
      leaseSignal,
      timeoutMs: STEP_TIMEOUT_MS,
      timeout: new Error('the step took longer than two hours'),
      saveProgress: (progress: OperationRecord['progress']) => this.store.save(operation, { progress }),
      isCalledOff: async () => {
        const { completedAt, cancelRequested } = (await this.store.latest({ uid })) ?? {};
        // An operation that a failover has dropped must not keep the cluster's mutex.
        return Boolean(completedAt ?? (step.interruptible && !operation.outcome && cancelRequested));
      },
    };
    try {
      return await attempt(options, (running) => work({ ...running, ...parts }));
    } catch (error) {
      if (leaseSignal.aborted || error instanceof Failure || error instanceof Superseded) throw error;
      return error instanceof RequeueError
        ? error.requeue
        : blocked('StepFailed', `${step.description}: ${messageOf(error)}`);
    }
  }

  private isBlockedTooLong({ uid }: ClusterRecord, { outcome, patienceMs = BLOCKED_TIMEOUT_MS }: Requeue): boolean {
    if (outcome !== 'blocked') return false;
    const since = this.blockedSince.get(uid) ?? Date.now();
    this.blockedSince.set(uid, since);
    return Date.now() - since > patienceMs;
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
