import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { backupSpecSchema, type SnapshotFacts } from '../../api/backup.js';
import type { ObjectName } from '../../api/metadata.js';
import { wait } from '../../core/contract/hook-result.js';
import type { Seed } from '../../core/contract/seed.js';
import type { CompletedBackup, OperationBackups, StepBackupOptions } from '../../core/operations/operation-backups.js';
import { doneWith, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure } from '../../lib/errors.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { Inventory } from '../../platform/database/inventory.js';
import { requireCompleted } from './backup-outcome-recorder.js';
import { BackupsService } from './backups.service.js';
import { ObjectStoreOpener, storeLocationOf } from './object-store-opener.js';
import { seedOf } from './stored-snapshot.js';

/** Takes an ordinary EtcdBackup as one step of an operation. While writes are stopped, that backup is urgent. */
@Injectable()
export class StepBackups implements OperationBackups {
  constructor(
    private readonly backups: BackupsService,
    private readonly inventory: Inventory,
    private readonly stores: ObjectStoreOpener,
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

  async take(ctx: StepContext, order: StepBackupOptions): Promise<StepResult> {
    const { cluster, step } = ctx;
    if (!step.memo.backup) {
      const { namespace, name, labels, annotations } = cluster;
      const spec = backupSpecSchema.parse({ source: { cluster: name }, destination: order.destination });
      const start = async (manager: EntityManager): Promise<void> => {
        const metadata = { namespace, name: `${name}-${order.purpose}`, labels, annotations };
        const { uid } = await this.backups.start(manager, metadata, new Date(), spec, { forOperation: true });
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
