import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { backupSpecSchema, type SnapshotFacts } from '../../api/backup.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { PastFields } from '../../api/going-back.js';
import type { ObjectName } from '../../api/metadata.js';
import { wait } from '../../core/contract/hook-result.js';
import type { Seed } from '../../core/contract/seed.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type {
  CompletedBackup,
  OperationBackups,
  PastData,
  StepBackupOptions,
} from '../../core/operations/operation-backups.js';
import { doneWith, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure } from '../../lib/errors.js';
import { drain } from '../../lib/streams.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Inventory } from '../../platform/database/inventory.js';
import type { Attempt } from '../../platform/runtime/attempt.js';
import { requireCompleted } from './backup-outcome-recorder.js';
import type { BackupRecord, BackupWork } from './backup.entity.js';
import { BackupsService } from './backups.service.js';
import { PointFinder } from './log/point-finder.js';
import { PointReader } from './log/point-reader.js';
import { ObjectStoreOpener, storeLocationOf } from './object-store-opener.js';
import { PastDataFinder } from './past-data-finder.js';
import { checkRoomFor } from './restores/sizing.js';
import { ScheduleStore } from './schedules/schedule.store.js';
import { seedOf } from './stored-snapshot.js';

/** Takes an ordinary EtcdBackup as one step of an operation. While writes are stopped, that backup is urgent. */
@Injectable()
export class StepBackups implements OperationBackups {
  constructor(
    private readonly backups: BackupsService,
    private readonly inventory: Inventory,
    private readonly stores: ObjectStoreOpener,
    private readonly schedules: ScheduleStore,
    private readonly finder: PointFinder,
    private readonly points: PointReader,
    private readonly past: PastDataFinder,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async requireCompleted(name: ObjectName): Promise<CompletedBackup> {
    const backup = await this.backups.store.require(name);
    return Object.assign(backup, { facts: requireCompleted(backup) });
  }

  async factsOf(uid: string): Promise<SnapshotFacts | undefined> {
    return (await this.backups.store.find({ uid }))?.facts ?? undefined;
  }

  async withSeed<T>(ctx: Attempt, uid: string, bump: number, work: (seed: Seed) => Promise<T>): Promise<T> {
    const backup = await this.backups.store.find({ uid });
    const facts = backup?.facts;
    if (!facts) throw new Failure('BackupGone', 'The backup has been deleted.');
    const terms = { bump, helperImage: this.settings.helperImage };
    return this.stores.use(storeLocationOf(backup), ctx.signal, (stored) => work(seedOf(stored, facts, terms, ctx)));
  }

  findPast(cluster: ClusterRecord, fields: PastFields): Promise<PastData> {
    return this.past.find(cluster, fields);
  }

  async verifyPast({ point, backup }: PastData, signal: AbortSignal): Promise<Required<PastData>['facts']> {
    if (point) return this.points.factsOf(point, signal);
    const read = async (seed: Seed): Promise<void> => drain(seed.read('Verifying'));
    await this.withSeed({ signal, report: () => undefined }, backup?.uid ?? '', 0, read);
    const { keyCount = 0, snapshotSizeBytes = 0 } = (await this.factsOf(backup?.uid ?? '')) ?? {};
    return { keyCount, snapshotSizeBytes };
  }

  withSeedOf<T>(ctx: StepContext, data: PastData, bump: number, work: (seed: Seed) => Promise<T>): Promise<T> {
    const { point, backup, facts } = data;
    if (!point) return this.withSeed(ctx, backup?.uid ?? '', bump, work);
    const terms = { bump, helperImage: this.settings.helperImage, sizeBytes: facts?.snapshotSizeBytes ?? 0 };
    return work(this.points.seedOf(point, terms, ctx));
  }

  async flushLog(cluster: ObjectName, signal: AbortSignal): Promise<void> {
    await this.finder.spansReaching(cluster, { time: new Date() }, signal);
  }

  whyNoRoomFor(databaseBytes: number, spec: ClusterSpec): string | undefined {
    return checkRoomFor(databaseBytes, spec)[0]?.message;
  }

  /** Starts a backup of the cluster, or of its old side. */
  async start(
    manager: EntityManager,
    cluster: ClusterRecord,
    order: Omit<StepBackupOptions, 'explain'>,
    work: Pick<BackupWork, 'forOperation' | 'oldSide'>,
  ): Promise<BackupRecord> {
    const schedules = order.prefersSchedule ? await this.schedules.ofCluster(cluster, manager) : [];
    const schedule = schedules.find(({ spec }) => spec.continuous) ?? schedules[0];
    const { namespace, name } = cluster;
    const { labels, annotations } = schedule ?? cluster;
    const spec = backupSpecSchema.parse({
      source: { cluster: name },
      destination: schedule?.spec.backupTemplate.destination ?? order.destination,
    });
    const metadata = { namespace, name: `${name}-${order.purpose}`, labels, annotations };
    const initiator = { ...work, secretNamespace: schedule?.secretNamespace };
    return this.backups.start(manager, metadata, new Date(), spec, initiator);
  }

  async take(ctx: StepContext, order: StepBackupOptions): Promise<StepResult> {
    const { cluster, step } = ctx;
    if (!step.memo.backup) {
      const start = async (manager: EntityManager): Promise<void> => {
        const { uid } = await this.start(manager, cluster, order, { forOperation: true });
        await ctx.remember({ backup: uid }, manager);
      };
      // Writes may be stopped, and then the step's deadline must also end the wait for the lock.
      await this.inventory.change(cluster, start, { signal: ctx.signal });
    }
    const backup = await this.backups.store.find({ uid: step.memo.backup as string });
    if (backup?.phase === 'Completed') return doneWith(`The backup is ${backup.name}`);
    if (backup?.phase === 'BackingUp') return wait('BackingUp', `Waiting for the backup ${backup.name}`, 300);
    throw new Failure('BackupFailed', order.explain(backup?.work.message ?? 'It was deleted.'));
  }
}
