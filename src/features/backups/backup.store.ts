import { Injectable } from '@nestjs/common';
import { IsNull, Not, type EntityManager, type FindOptionsWhere } from 'typeorm';
import type { SnapshotFacts } from '../../api/backup.js';
import { DeclaredStore } from '../../core/inventory/declared.store.js';
import { storableText } from '../../lib/words.js';
import { BackupRecord, type BackupWork } from './backup.entity.js';

const GOOD = { phase: 'Completed', flag: IsNull(), deletionRequestedAt: IsNull() } as const;

@Injectable()
export class BackupStore extends DeclaredStore<BackupRecord> {
  constructor() {
    super('EtcdBackup', BackupRecord);
  }

  /** The latest good backup that matches any of the conditions. */
  lastGood(manager: EntityManager, ...anyOf: FindOptionsWhere<BackupRecord>[]): Promise<BackupRecord | null> {
    const where = anyOf.map((condition) => ({ ...condition, ...GOOD }));
    return manager.findOne(BackupRecord, { where, order: { takenAt: 'DESC' } });
  }

  /** Only the backup's job may call this. A new message clears the progress that was shown. */
  note(backup: BackupRecord, changes: Partial<BackupWork>, facts?: SnapshotFacts | null): Promise<void> {
    const work = { ...backup.work, ...changes, message: storableText(changes.message ?? backup.work.message) };
    const cleared = changes.message && { progress: null };
    return this.save(backup, { work, ...(facts !== undefined && { facts }), ...cleared });
  }

  /** Shows what the backup's job waits for, and resolves to `delayMs`. */
  async noteWait(backup: BackupRecord, reason: string, message: string, delayMs: number): Promise<number> {
    if (backup.work.message !== message) await this.note(backup, { reason, message });
    return delayMs;
  }

  /** The backups that have work left: all of them, or the one with this UID. */
  unfinished(uid?: string): Promise<BackupRecord[]> {
    const states = [{ unfinished: true }, { deletionRequestedAt: Not(IsNull()) }];
    const where = states.map((state) => (uid ? { ...state, uid } : state));
    return this.manager.findBy(BackupRecord, where);
  }
}
