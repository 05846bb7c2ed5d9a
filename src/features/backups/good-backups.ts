import { IsNull, type EntityManager, type FindOptionsWhere } from 'typeorm';
import type { LastBackup } from '../../api/cluster-status.js';
import { BackupRecord } from './backup.entity.js';

const GOOD = { phase: 'Completed', flag: IsNull(), deletionRequestedAt: IsNull() } as const;

/** The latest good backup that matches any of the conditions. */
export function findLastGood(
  manager: EntityManager,
  ...anyOf: FindOptionsWhere<BackupRecord>[]
): Promise<BackupRecord | null> {
  const where = anyOf.map((condition) => ({ ...condition, ...GOOD }));
  return manager.findOne(BackupRecord, { where, order: { takenAt: 'DESC' } });
}

export function summaryOf(backup: BackupRecord | null): LastBackup | null {
  return backup?.takenAt ? { name: backup.name, time: backup.takenAt.toISOString() } : null;
}
