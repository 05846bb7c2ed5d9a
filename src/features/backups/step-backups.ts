import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { backupSpecSchema, type SnapshotFacts } from '../../api/backup.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { ObjectName } from '../../api/metadata.js';
import type { PointFields } from '../../api/recovery-window.js';
import { wait } from '../../core/contract/hook-result.js';
import type { Seed } from '../../core/contract/seed.js';
import type {
  CompletedBackup,
  LogPoint,
  OperationBackups,
  PointFacts,
  StepBackupOptions,
} from '../../core/operations/operation-backups.js';
import { doneWith, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Inventory } from '../../platform/database/inventory.js';
import { requireCompleted } from './backup-outcome-recorder.js';
import { asStoreRefusal } from './backup-reader.js';
import { BackupsService } from './backups.service.js';
import { PointFinder, wantedPointOf } from './log/point-finder.js';
import { PointReader } from './log/point-reader.js';
import { ObjectStoreOpener, storeLocationOf } from './object-store-opener.js';
import { checkRoomFor } from './restores/sizing.js';
import { ScheduleStore } from './schedules/schedule.store.js';
import { seedOf } from './stored-snapshot.js';

const FIND_TIMEOUT_MS = 60_000;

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
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async requireCompleted(name: ObjectName): Promise<CompletedBackup> {
    const backup = await this.backups.store.require(name);
    return Object.assign(backup, { facts: requireCompleted(backup) });
  }

  async factsOf(uid: string): Promise<SnapshotFacts | undefined> {
    return (await this.backups.store.find({ uid }))?.facts ?? undefined;
  }

  async withSeed<T>(ctx: StepContext, uid: string, bump: number, work: (seed: Seed) => Promise<T>): Promise<T> {
    const backup = await this.backups.store.find({ uid });
    const facts = backup?.facts;
    if (!facts) throw new Failure('BackupGone', 'The backup has been deleted.');
    const terms = { bump, helperImage: this.settings.helperImage };
    return this.stores.use(storeLocationOf(backup), ctx.signal, (stored) => work(seedOf(stored, facts, terms, ctx)));
  }

  findPoint(cluster: ObjectName, fields: PointFields): Promise<LogPoint> {
    return withDeadline(FIND_TIMEOUT_MS, undefined, (signal) =>
      this.finder.find(cluster, wantedPointOf(fields), signal),
    ).catch(asStoreRefusal);
  }

  async flushLog(cluster: ObjectName, signal: AbortSignal): Promise<void> {
    await this.finder.spansReaching(cluster, { time: new Date() }, signal);
  }

  rebuild(point: LogPoint, signal: AbortSignal): Promise<PointFacts> {
    return this.points.factsOf(point, signal);
  }

  seedOfPoint(ctx: StepContext, point: LogPoint, facts: PointFacts, bump: number): Seed {
    return this.points.seedOf(
      point,
      { bump, helperImage: this.settings.helperImage, sizeBytes: facts.snapshotSizeBytes },
      ctx,
    );
  }

  whyNoRoomFor(databaseBytes: number, spec: ClusterSpec): string | undefined {
    return checkRoomFor(databaseBytes, spec)[0]?.message;
  }

  async take(ctx: StepContext, order: StepBackupOptions): Promise<StepResult> {
    const { cluster, step } = ctx;
    if (!step.memo.backup) {
      const schedules = order.prefersSchedule ? await this.schedules.ofCluster(cluster) : [];
      const schedule = schedules.find(({ spec }) => spec.continuous) ?? schedules[0];
      const { namespace, name } = cluster;
      const { labels, annotations } = schedule ?? cluster;
      const spec = backupSpecSchema.parse({
        source: { cluster: name },
        destination: schedule?.spec.backupTemplate.destination ?? order.destination,
      });
      const start = async (manager: EntityManager): Promise<void> => {
        const metadata = { namespace, name: `${name}-${order.purpose}`, labels, annotations };
        const initiator = { forOperation: true, secretNamespace: schedule?.secretNamespace } as const;
        const { uid } = await this.backups.start(manager, metadata, new Date(), spec, initiator);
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
