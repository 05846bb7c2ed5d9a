import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { BackupRecord } from '../backups/backup.entity.js';
import { BackupsService } from '../backups/backups.service.js';
import { Inventory } from '../database/inventory.js';
import { wait } from '../providers/hook-result.js';
import { backupSpecSchema } from '../resources/backup.js';
import type { Destination } from '../resources/destination.js';
import { Failure } from '../support/errors.js';
import type { StoredStep } from './operation.entity.js';
import { doneWith, type StepResult, type Turn } from './procedure.js';

export interface BackupOrder {
  /** Ends the backup's name. */
  purpose: string;
  destination: Destination;
  /** The operation's last words if the backup fails. */
  explain(cause: string): string;
}

/** Takes a backup as one step of an operation. It is an EtcdBackup like any other, but waits for nothing while writes are stopped. */
@Injectable()
export class StepBackups {
  constructor(
    private readonly backups: BackupsService,
    private readonly inventory: Inventory,
  ) {}

  async of({ memo }: StoredStep): Promise<BackupRecord | null> {
    return typeof memo.backup === 'string' ? this.backups.find({ uid: memo.backup }) : null;
  }

  async take(turn: Turn, order: BackupOrder): Promise<StepResult> {
    const { cluster, step } = turn;
    if (!step.memo.backup) {
      const { namespace, name, labels, annotations } = cluster;
      const spec = backupSpecSchema.parse({ source: { cluster: name }, destination: order.destination });
      const start = async (manager: EntityManager): Promise<void> => {
        const metadata = { namespace, name: `${name}-${order.purpose}`, labels, annotations };
        const { uid } = await this.backups.start(manager, metadata, new Date(), spec, { forOperation: true });
        await turn.remember({ backup: uid }, manager);
      };
      // Writes may be stopped, and then the turn's limit must end the wait for the lock too.
      await this.inventory.change(cluster, start, { signal: turn.signal });
    }
    const backup = await this.of(step);
    if (backup?.phase === 'Completed') return doneWith(`The backup is ${backup.name}`);
    if (backup?.phase === 'BackingUp') return wait('BackingUp', `Waiting for the backup ${backup.name}`, 300);
    throw new Failure('BackupFailed', order.explain(backup?.work.message ?? 'It was deleted.'));
  }
}
