import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../../../api/metadata.js';
import { DeclaredStore } from '../../../core/inventory/declared.store.js';
import type { SlotRequest } from '../../../platform/runtime/slots.js';
import type { WantedStream } from '../../../platform/runtime/stream-loop.js';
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

// A stream starts again when its schedule is edited, when its cluster has other data, and when a window is found unsound.
const STREAMS = `
  SELECT schedule.uid AS id, clusters.uid AS "ownerKey",
    concat_ws(' ', schedule.generation, md5(schedule.labels::text || schedule.annotations::text), clusters.uid, lineage ->> 'id', lineage ->> 'since',
      (SELECT max(ending ->> 'time') FROM recovery_windows WHERE schedule_uid = schedule.uid AND ending ->> 'fault' = 'Unsound')) AS version
  FROM backup_schedules AS schedule
  JOIN clusters ON clusters.namespace = schedule.namespace
    AND clusters.name = schedule.spec #>> '{backupTemplate,source,cluster}' COLLATE "C"
  JOIN readings ON cluster_uid = clusters.uid
  WHERE schedule.spec ? 'continuous' AND schedule.spec -> 'paused' <> 'true' AND detail -> 'everHadQuorum' = 'true'`;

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

  /** The logs that should be running. */
  streams(): Promise<WantedStream[]> {
    return this.dataSource.query(STREAMS);
  }

  continuous(): Promise<Pick<ScheduleRecord, 'uid' | 'namespace'>[]> {
    return this.dataSource.query("SELECT uid, namespace FROM backup_schedules WHERE spec ? 'continuous'");
  }

  /** The schedules whose source has this name, in the order of their own names. */
  ofCluster({ namespace, name }: ObjectName, manager = this.manager): Promise<ScheduleRecord[]> {
    const rows = manager.createQueryBuilder(ScheduleRecord, 'schedule').where({ namespace }).orderBy('schedule.name');
    return rows.andWhere("schedule.spec #>> '{backupTemplate,source,cluster}' = :name", { name }).getMany();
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
