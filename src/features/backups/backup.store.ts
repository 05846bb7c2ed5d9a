import { Injectable } from '@nestjs/common';
import { IsNull, Not, type EntityManager, type FindOptionsWhere } from 'typeorm';
import { DeclaredStore } from '../../core/inventory/declared.store.js';
import { BackupRecord } from './backup.entity.js';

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

  /** The backups that have work left: all of them, or the one with this UID. */
  unfinished(uid?: string): Promise<BackupRecord[]> {
    const states = [{ unfinished: true }, { deletionRequestedAt: Not(IsNull()) }];
    return this.manager.findBy(
      BackupRecord,
      states.map((state) => (uid ? { ...state, uid } : state)),
    );
  }
}
