import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { backupSpecSchema } from '../../api/backup.js';
import type { Destination } from '../../api/destination.js';
import type { BackupRecord } from '../../features/backups/backup.entity.js';
import { BackupsService } from '../../features/backups/backups.service.js';
import { Failure } from '../../lib/errors.js';
import { Inventory } from '../../platform/database/inventory.js';
import { wait } from '../contract/hook-result.js';
import type { StoredStep } from './operation.entity.js';
import { doneWith, type StepContext, type StepResult } from './procedure.js';

export interface StepBackupOptions {
  /** Follows the cluster's name in the backup's name. */
  purpose: string;
  destination: Destination;
  /** Builds the operation's final message if the backup fails. */
  explain(cause: string): string;
}

/** Takes an ordinary EtcdBackup as one step of an operation. While writes are stopped, that backup is urgent. */
@Injectable()
export class StepBackupTaker {
  constructor(
    private readonly backups: BackupsService,
    private readonly inventory: Inventory,
  ) {}

  async of({ memo }: StoredStep): Promise<BackupRecord | null> {
    return typeof memo.backup === 'string' ? this.backups.find({ uid: memo.backup }) : null;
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
    const backup = await this.of(step);
    if (backup?.phase === 'Completed') return doneWith(`The backup is ${backup.name}`);
    if (backup?.phase === 'BackingUp') return wait('BackingUp', `Waiting for the backup ${backup.name}`, 300);
    throw new Failure('BackupFailed', order.explain(backup?.work.message ?? 'It was deleted.'));
  }
}
