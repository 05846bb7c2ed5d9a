import { Inject, Injectable } from '@nestjs/common';
import type { KeyCount } from '../../../clients/etcd/snapshot.js';
import { isRefusal } from '../../../clients/kube/errors.js';
import { NotOwnedError } from '../../../clients/kube/owned-objects.js';
import { RequeueError, wait, type Requeue } from '../../../core/contract/hook-result.js';
import { StaleDatabaseGuard } from '../../../core/engine/stale-database-guard.js';
import { describeDatabaseBehind, type ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { Failure, isFailure, messageOf, Refusal } from '../../../lib/errors.js';
import { durationMs } from '../../../lib/time.js';
import { count, sentence, storableText } from '../../../lib/words.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { attempt, CalledOff, type Attempt } from '../../../platform/runtime/attempt.js';
import { WorksOn, type Job, type JobRun, type JobWorker } from '../../../platform/runtime/job.js';
import { BackupStore } from '../backup.store.js';
import { PointFinder, wantedPointOf } from '../log/point-finder.js';
import { SECRET_MISSING } from '../object-store-opener.js';
import { EmptyClusterRemover } from './empty-cluster-remover.js';
import { ALREADY_EXISTS, AWAITING_CONTEXT } from './restore-admission.js';
import { RestoreFinalizer } from './restore-finalizer.js';
import { RestoreProcedure, type RestoreRecords } from './restore-procedure.js';
import { AWAITING_SCAN, RestoreSourceFinder } from './restore-source-finder.js';
import { RESTORE_QUEUE, restoreJob, RestoreRecord } from './restore.entity.js';
import { RestoresService } from './restores.service.js';

const MAX_READ_FAILURES = 3;
const RETRY_MS = 3000;
const LAST_CHECK_MS = 30_000;

function describeSuccess({ restore, cluster }: RestoreRecords, { revision, keyCount }: KeyCount): string {
  const contents = `${count(keyCount, 'key')} at revision ${revision}`;
  const { point } = restore.work;
  if (restore.isDrill)
    return `Restored${point ? ' a point of the log' : ''} in context ${cluster.context}, and found ${contents}, as recorded`;
  const asOf = point
    ? [`. Its data is as of ${point.time}, at revision ${point.revision}.`, ...point.warnings].join(' ')
    : '';
  const unbumped = '. The revision was not bumped, so restart whatever watched the old cluster';
  const advice = restore.work.verified?.bump ? '' : unbumped;
  return `The cluster ${cluster.name} is running in context ${cluster.context}, with ${contents}${advice}${asOf}`;
}

/** Returns a `Failure` for an error that ends the restore at once. Any other error is retried until the timeout. */
function asFailure(error: unknown): Failure | undefined {
  if (error instanceof RequeueError) return new Failure(error.requeue.reason, error.message);
  if (error instanceof NotOwnedError) return new Failure('NotOwned', error.message.replace(/ To take over.*/, ''));
  if (error instanceof Refusal && error.code === ALREADY_EXISTS) return new Failure(ALREADY_EXISTS, error.message);
  if (error instanceof Refusal || isRefusal(error)) return new Failure('Refused', messageOf(error));
  return error instanceof Failure && !isFailure(error, SECRET_MISSING) ? error : undefined;
}

/** Runs the job of each restore and each drill: verifies the snapshot, seeds the cluster, and checks the result. */
@WorksOn(RESTORE_QUEUE)
@Injectable()
export class RestoreWorker implements JobWorker {
  readonly slots: number;

  constructor(
    private readonly inventory: Inventory,
    private readonly restores: RestoresService,
    private readonly backups: BackupStore,
    private readonly clusters: ClusterStore,
    private readonly steps: RestoreProcedure,
    private readonly ending: RestoreFinalizer,
    private readonly staleDatabase: StaleDatabaseGuard,
    private readonly unwritten: EmptyClusterRemover,
    private readonly finder: PointFinder,
    private readonly sources: RestoreSourceFinder,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.slots = settings.backupConcurrency;
  }

  async unfinished(uid?: string): Promise<Job[]> {
    return (await this.restores.store.unfinished(uid)).map(restoreJob);
  }

  async run(uid: string, run: JobRun): Promise<number | undefined> {
    const { leaseSignal } = run;
    const restore = await this.restores.store.find({ uid });
    if (!restore || (restore.phase !== 'Pending' && !restore.deletionRequestedAt)) return undefined;
    if (restore.deletionRequestedAt || restore.work.outcome) return this.end(restore, leaseSignal);
    try {
      const requeue = await this.advance(restore, run);
      if (requeue?.outcome === 'blocked') throw new RequeueError(requeue);
      if (requeue) await this.restores.note(restore, { reason: requeue.reason, message: requeue.message });
      return requeue?.retryInMs ?? 0;
    } catch (error) {
      return error instanceof CalledOff || leaseSignal.aborted ? 0 : this.recordError(restore, error);
    }
  }

  private async end(restore: RestoreRecord, leaseSignal: AbortSignal): Promise<number | undefined> {
    const { clusterUid, phase } = restore;
    const cluster = clusterUid && phase === 'Pending' && (await this.clusters.find({ uid: clusterUid }));
    const staleWait = cluster && (await this.waitIfDatabaseStale(cluster, leaseSignal));
    if (!staleWait) return this.ending.end(restore, leaseSignal);
    await this.restores.note(restore, { reason: staleWait.reason, message: staleWait.message });
    return staleWait.retryInMs;
  }

  /** A stale hub database may show a restore still filling the volumes of a cluster that has since been in use. */
  private async waitIfDatabaseStale(cluster: ClusterRecord, signal: AbortSignal): Promise<Requeue | undefined> {
    if (cluster.restore?.seeded) return undefined;
    try {
      const isStale = await this.staleDatabase.blocksChanges(cluster, signal);
      return isStale ? wait('DownstreamAhead', describeDatabaseBehind(cluster), RETRY_MS) : undefined;
    } catch (error) {
      return wait('LookFailed', `Cannot look at the cluster's context: ${messageOf(error)}`, RETRY_MS);
    }
  }

  /** Takes the next step. Resolves to a requeue if the restore has to wait or is blocked. */
  private async advance(restore: RestoreRecord, { leaseSignal, onProgress }: JobRun): Promise<Requeue | undefined> {
    const { uid, clusterUid, backupUid, spec } = restore;
    if (!clusterUid) return this.place(restore);
    const cluster = await this.clusters.find({ uid: clusterUid });
    if (!cluster || cluster.deletionRequestedAt)
      throw new Failure('ClusterDeleted', `The cluster ${spec.clusterTemplate.clusterName} was deleted first.`);
    const backup = backupUid ? await this.backups.find({ uid: backupUid }) : null;
    if (backupUid && backup?.phase !== 'Completed') {
      if (backup?.phase === 'BackingUp' && !backup.deletionRequestedAt)
        return wait('BackupRunning', `Waiting for the backup ${backup.name}`, 1000);
      throw new Failure('BackupFailed', `The backup ${spec.source.backup} did not complete.`);
    }

    const { startTime = new Date().toISOString(), message } = restore.work;
    await this.restores.note(restore, { startTime });
    const timeout = new Failure('TimedOut', `It took longer than ${spec.timeout}. ${sentence(message)}`);
    const leftMs = Date.parse(startTime) + durationMs(spec.timeout) - Date.now();
    // After a downtime the hub checks once more before it times out: the work may have finished meanwhile.
    const requeue = await attempt(
      {
        leaseSignal,
        timeoutMs: Math.max(leftMs, LAST_CHECK_MS),
        timeout,
        saveProgress: (progress) => this.restores.store.saveQuietly(uid, { progress }),
        onProgress,
        isCalledOff: async () =>
          (await this.restores.store.isBeingDeleted(uid)) ||
          (await this.clusters.find({ uid: clusterUid }))?.deletionRequestedAt !== null,
      },
      (running) => this.step({ restore, backup, cluster }, running),
    ).catch((error: unknown) => {
      throw leftMs <= 0 && !asFailure(error) && !leaseSignal.aborted ? timeout : error;
    });
    if (requeue?.outcome === 'wait' && leftMs <= 0) throw timeout;
    return requeue;
  }

  private async step(restoring: RestoreRecords, running: Attempt): Promise<Requeue | undefined> {
    const { restore, cluster } = restoring;
    const { verified } = restore.work;
    const staleWait = await this.waitIfDatabaseStale(cluster, running.signal);
    if (staleWait) return staleWait;
    if (!verified) {
      await this.findPoint(restore, running.signal);
      await this.restores.note(restore, { reason: 'Verifying', message: 'Verifying the snapshot' });
      const found = await this.steps.verify(restoring, running);
      await this.restores.note(restore, { verified: found, reason: 'Verified', message: 'The snapshot is sound' });
      return undefined;
    }
    const result = cluster.restore?.seeded
      ? await this.steps.inspect(restoring, verified, running)
      : await this.steps.seed(restoring, verified, running);
    if ('outcome' in result) return result.outcome === 'done' ? undefined : result;
    const { revision, keyCount } = result;
    const message = describeSuccess(restoring, result);
    const outcome = { phase: 'Completed', reason: 'Completed', message, time: new Date().toISOString() } as const;
    await this.restores.note(restore, { revision, keyCount, outcome });
    return undefined;
  }

  /** A time such as "20m ago" counts from when the restore was declared. */
  private async findPoint(restore: RestoreRecord, signal: AbortSignal): Promise<void> {
    const { namespace, spec, work, createdAt } = restore;
    if (!spec.source.cluster || work.point) return;
    const point = await this.finder.find(
      { namespace, name: spec.source.cluster },
      wantedPointOf(spec.source, createdAt),
      signal,
    );
    await this.restores.note(restore, { point });
  }

  /** Gives the restore its cluster, once it has a context and its name is free. */
  private async place({ uid, namespace }: RestoreRecord): Promise<Requeue | undefined> {
    const waiting = await this.inventory.change({ namespace }, async (manager) => {
      const restore = await this.restores.store.find({ uid }, manager);
      if (!restore || restore.clusterUid) return undefined;
      const { clusterUid, backupUid } = await this.restores.admit(manager, restore);
      if (!clusterUid) return restore;
      await this.restores.store.save(restore, { clusterUid, backupUid }, manager);
      return undefined;
    });
    if (!waiting) return undefined;
    if (await this.sources.awaitsScan(waiting)) return wait('FindingLog', AWAITING_SCAN, 500);
    const namesake = await this.clusters.find({ namespace, name: waiting.spec.clusterTemplate.clusterName });
    return namesake ? this.unwritten.remove(namesake, waiting) : wait('NoContext', AWAITING_CONTEXT, 1000);
  }

  private async recordError(restore: RestoreRecord, error: unknown): Promise<number> {
    const message = sentence(messageOf(error));
    const failures = (restore.work.failures ?? 0) + (restore.work.verified ? 0 : 1);
    const unreadable = new Failure(error instanceof Failure ? error.reason : 'ReadFailed', message);
    const failure = asFailure(error) ?? (failures >= MAX_READ_FAILURES ? unreadable : undefined);
    if (!failure) {
      await this.restores.note(restore, { failures, reason: 'Retrying', message: `${message} Trying again.` });
      return RETRY_MS;
    }
    const outcome = { reason: failure.reason, message: storableText(sentence(failure.message)) };
    await this.restores.note(restore, { outcome: { ...outcome, phase: 'Failed', time: new Date().toISOString() } });
    return 0;
  }
}
