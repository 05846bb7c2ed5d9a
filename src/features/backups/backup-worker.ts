import { Inject, Injectable } from '@nestjs/common';
import { LessThan } from 'typeorm';
import { objectExists } from '../../clients/storage/object-store.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { Failure, isFailure, messageOf } from '../../lib/errors.js';
import { durationMs } from '../../lib/time.js';
import { sentence } from '../../lib/words.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { attempt, CalledOff } from '../../platform/runtime/attempt.js';
import { WorksOn, type Job, type JobRun, type JobWorker } from '../../platform/runtime/job.js';
import { BackupCleaner } from './backup-cleaner.js';
import { BackupOutcomeRecorder } from './backup-outcome-recorder.js';
import { BackupPathGuard } from './backup-path-guard.js';
import { BACKUP_QUEUE, backupJob, BackupRecord, mayHaveLeftovers } from './backup.entity.js';
import { BackupStore } from './backup.store.js';
import { ObjectStoreOpener, SECRET_MISSING, storeLocationOf } from './object-store-opener.js';
import { OldSideFeeds } from './old-side-feeds.js';
import { memberFeed } from './snapshot-feed.js';
import { SnapshotSourcePicker } from './snapshot-source-picker.js';
import { Upload } from './upload.js';

/** The delay after each failure. The first failure that has no entry here is final. */
const RETRY_DELAYS_MS = [1000, 5000];
/** Ends a backup that crashes the hub on every attempt. */
const MAX_ATTEMPTS = 20;
const WAIT_MS = 1000;

/** Runs each backup's job: uploads the snapshot, retries, and cleans up after a failure or a deletion. */
@WorksOn(BACKUP_QUEUE)
@Injectable()
export class BackupWorker implements JobWorker {
  readonly slots: number;

  constructor(
    private readonly backups: BackupStore,
    private readonly outcomes: BackupOutcomeRecorder,
    private readonly cleaner: BackupCleaner,
    private readonly stores: ObjectStoreOpener,
    private readonly folder: BackupPathGuard,
    private readonly sources: SnapshotSourcePicker,
    private readonly oldSides: OldSideFeeds,
    private readonly clusters: ClusterStore,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.slots = settings.backupConcurrency;
  }

  async unfinished(uid?: string): Promise<Job[]> {
    const jobOf = async (backup: BackupRecord): Promise<Job> => {
      const { clusterUid, work } = backup;
      return backupJob(backup, clusterUid && work.forOperation ? await this.clusters.find({ uid: clusterUid }) : null);
    };
    return Promise.all((await this.backups.unfinished(uid)).map(jobOf));
  }

  async run(uid: string, run: JobRun): Promise<number | undefined> {
    const { leaseSignal } = run;
    const backup = await this.backups.find({ uid });
    if (!backup) return undefined;
    if (backup.deletionRequestedAt) return this.cleaner.delete(backup, leaseSignal);
    if (backup.phase !== 'BackingUp') return this.cleaner.tidy(backup, leaseSignal);
    const earlyMs = Date.parse(backup.work.retryAt ?? '') - Date.now();
    if (earlyMs > 0) return earlyMs;

    const { clusterUid, source } = backup;
    const cluster = clusterUid ? await this.clusters.find({ uid: clusterUid }) : source;
    if (cluster && typeof cluster !== 'string' && this.awaitsStart(backup, cluster))
      return this.backups.noteWait(backup, 'ClusterStarting', `Waiting for ${source} to start`, WAIT_MS);

    try {
      await this.upload(backup, cluster, run);
    } catch (error) {
      return this.recordFailure(backup, error, leaseSignal);
    }
    await this.outcomes.complete(uid);
    return undefined;
  }

  private awaitsStart({ createdAt, spec }: BackupRecord, cluster: ClusterRecord): boolean {
    const starting = cluster.spec.size !== undefined && !cluster.reading?.detail.everHadQuorum;
    return starting && !cluster.deletionRequestedAt && Date.now() < +createdAt + durationMs(spec.timeout);
  }

  private async upload(
    backup: BackupRecord,
    cluster: ClusterRecord | string | null,
    { leaseSignal, onProgress }: JobRun,
  ): Promise<void> {
    const { uid, spec, work, source } = backup;
    if (work.attempts >= MAX_ATTEMPTS)
      throw new Failure('Interrupted', `The hub stopped during each of ${MAX_ATTEMPTS} attempts. See its log.`);
    await this.folder.relocateIfClashing(backup, leaseSignal);
    await this.checkNoConcurrentUpload(backup);
    const startTime = work.startTime ?? new Date().toISOString();
    const message = `Backing up ${source} to ${backup.objectUrl}`;
    await this.backups.note(backup, { reason: 'BackingUp', message, startTime, attempts: work.attempts + 1 });

    await attempt(
      {
        leaseSignal,
        timeoutMs: durationMs(spec.timeout),
        timeout: new Failure('TimedOut', `It took longer than ${spec.timeout}. Raise spec.timeout.`),
        saveProgress: (progress) => this.backups.saveQuietly(uid, { progress }),
        onProgress,
        isCalledOff: () => this.backups.isBeingDeleted(uid),
      },
      (running) =>
        this.stores.use(storeLocationOf(backup), running.signal, (object) =>
          new Upload(backup, object, this.backups).run(running, (write) => {
            if (!cluster) throw new Failure('ClusterGone', `The cluster ${source} has been deleted.`);
            if (work.oldSide && typeof cluster !== 'string')
              return this.oldSides.use(cluster, work.oldSide, running.signal, write);
            return this.sources.use(
              typeof cluster === 'string' ? { clusterURL: cluster, backup } : cluster,
              work.failures,
              running.signal,
              (from) => write(memberFeed(from, () => this.sources.originOf(backup, from))),
              { evenWithoutQuorum: !work.forOperation },
            );
          }),
        ),
    );
  }

  /**
   * Not every store can refuse the second of two writes that overlap.
   * Another namespace's backup counts only once the store has let it begin, since anyone can name a URL.
   */
  private async checkNoConcurrentUpload({ namespace, objectUrl, createdAt, spec }: BackupRecord): Promise<void> {
    const where = { objectUrl, unfinished: true, phase: 'BackingUp', createdAt: LessThan(createdAt) } as const;
    const earlierUploads = await this.backups.manager.findBy(BackupRecord, where);
    const inSameStore = earlierUploads.filter((other) => other.spec.destination.endpoint === spec.destination.endpoint);
    if (inSameStore.some((other) => other.namespace === namespace || mayHaveLeftovers(other)))
      throw objectExists(objectUrl);
  }

  private async recordFailure(
    backup: BackupRecord,
    error: unknown,
    leaseSignal: AbortSignal,
  ): Promise<number | undefined> {
    if (error instanceof CalledOff) return 0;
    // A missing Secret may be about to be applied.
    const isPermanent = error instanceof Failure && !isFailure(error, SECRET_MISSING);
    const delayMs = leaseSignal.aborted ? 0 : isPermanent ? undefined : RETRY_DELAYS_MS[backup.work.failures];
    await this.cleaner.clearAttempt(backup, { objectToo: delayMs === undefined });
    if (leaseSignal.aborted) return delayMs;
    const message = sentence(messageOf(error));
    if (delayMs === undefined) {
      const reason = error instanceof Failure ? error.reason : 'AttemptsFailed';
      await this.outcomes.fail(backup.uid, { reason, message });
      return mayHaveLeftovers(backup) ? WAIT_MS : undefined;
    }
    const retryAt = new Date(Date.now() + delayMs).toISOString();
    const failures = backup.work.failures + 1;
    await this.backups.note(backup, { reason: 'Retrying', message: `${message} Trying again.`, failures, retryAt });
    return delayMs;
  }
}
