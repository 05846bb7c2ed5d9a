import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { DeclaredStore } from '../../../core/inventory/declared.store.js';
import type { SlotRequest } from '../../../platform/runtime/slots.js';
import { ScheduleRecord } from './schedule.entity.js';

// A slot stays due while the previous backup runs, and so is caught up once when that backup ends.
const RUN_DUE = `next_run_at <= $1 AND NOT EXISTS (
  SELECT FROM backups WHERE schedule_uid = backup_schedules.uid AND unfinished AND phase = 'BackingUp')`;
const DRILL_DUE = `next_drill_at <= $1 AND last_good IS NOT NULL AND NOT EXISTS (
  SELECT FROM restores JOIN backups ON backups.uid = backup_uid WHERE is_drill AND schedule_uid = backup_schedules.uid)`;
const DUE = { run: [RUN_DUE, 'next_run_at'], drill: [DRILL_DUE, 'next_drill_at'] };

const WRONGLY_MARKED = `
  SELECT backup_schedules.uid, NOT cluster_missing AS "clusterMissing" FROM backup_schedules
  LEFT JOIN clusters ON clusters.namespace = backup_schedules.namespace
    AND clusters.name = backup_schedules.spec #>> '{backupTemplate,source,cluster}' COLLATE "C"
  WHERE cluster_missing <> (clusters.uid IS NULL AND backup_schedules.spec #> '{backupTemplate,source}' ? 'cluster')
  FOR NO KEY UPDATE OF backup_schedules SKIP LOCKED`;

export type ScheduleTask = keyof typeof DUE;
export type DueSchedule = SlotRequest & { uid: string };

@Injectable()
export class ScheduleStore extends DeclaredStore<ScheduleRecord> {
  constructor() {
    super('EtcdBackupSchedule', ScheduleRecord);
  }

  /** Longest overdue first. */
  due(task: ScheduleTask): Promise<DueSchedule[]> {
    const [isDue, order] = DUE[task];
    const sql = `SELECT uid, namespace, 'scheduled' AS priority FROM backup_schedules WHERE ${isDue} ORDER BY ${order}`;
    return this.dataSource.query(sql, [new Date()]);
  }

  async findIfDue(manager: EntityManager, task: ScheduleTask, uid: string): Promise<ScheduleRecord | null> {
    const sql = `SELECT FROM backup_schedules WHERE ${DUE[task][0]} AND uid = $2`;
    return (await manager.query<unknown[]>(sql, [new Date(), uid])).length > 0 ? this.find({ uid }, manager) : null;
  }

  /** Brings `clusterMissing` up to date in every row that is not locked. */
  markMissingClusters(): Promise<void> {
    return this.dataSource.transaction(async (manager) => {
      for (const { uid, clusterMissing } of await manager.query<ScheduleRecord[]>(WRONGLY_MARKED)) {
        const schedule = await this.find({ uid }, manager);
        if (schedule) await this.save(schedule, { clusterMissing }, manager);
      }
    });
  }
}
