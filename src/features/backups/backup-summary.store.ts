import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { DrillResult } from '../../api/backup.js';
import type { ObjectName } from '../../api/metadata.js';
import type { BackupNeeds, KeyUse } from '../../core/inventory/backup-needs.js';
import type { WindowRecord } from './log/window.entity.js';
import { shownWindowsSql } from './log/window.store.js';
import { ScheduleRecord } from './schedules/schedule.entity.js';

export interface BackupState {
  /** The schedules whose source is the cluster. */
  schedules: ScheduleRecord[];
  lastDrill: DrillResult | null;
  goodInLastDay: number;
  /** Why the latest backup that completed does not count as good, if it does not. */
  latestFlag: string | null;
  /** The recovery windows that this hub has written of the cluster, newest first. */
  windows: WindowState[];
}

export type WindowState = Pick<WindowRecord, 'scheduleUid' | 'toTime' | 'ending'> & {
  createdAt: string;
  hasBase: boolean;
};

type Facts = Omit<BackupState, 'schedules'> & { scheduleUids: string[] };

// A schedule that names its source by address is matched to the cluster through its backups.
const FACTS = `
  SELECT facts.*, ARRAY(
    SELECT uid FROM backup_schedules
    WHERE namespace = clusters.namespace AND spec #>> '{backupTemplate,source,cluster}' = clusters.name COLLATE "default"
    UNION SELECT schedule_uid FROM backups
    WHERE cluster_uid = asked.uid AND schedule_uid IS NOT NULL AND spec #> '{source,clusterURL}' IS NOT NULL) AS "scheduleUids",
    ARRAY(
      SELECT jsonb_build_object('scheduleUid', schedule_uid, 'toTime', to_time, 'ending', ending, 'createdAt', created_at,
        'hasBase', EXISTS (SELECT FROM window_bases WHERE window_uid = own.uid AND is_stored AND NOT is_damaged))
      FROM recovery_windows AS own
      WHERE own.namespace = clusters.namespace AND cluster = clusters.name AND cluster_uid = asked.uid
      ORDER BY created_at DESC LIMIT 20) AS windows
  FROM unnest($1::uuid[]) WITH ORDINALITY AS asked (uid, place)
  LEFT JOIN clusters USING (uid),
  LATERAL (
    SELECT count(*) FILTER (WHERE phase = 'Completed' AND flag IS NULL AND taken_at > $2)::int AS "goodInLastDay",
      (array_agg(drill ORDER BY drill ->> 'completionTime' DESC) FILTER (WHERE drill ? 'completionTime'))[1] AS "lastDrill",
      (array_agg(name || ' is flagged: ' || (flag ->> 'message') ORDER BY taken_at DESC) FILTER (WHERE phase = 'Completed'))[1] AS "latestFlag"
    FROM backups WHERE cluster_uid = asked.uid AND deletion_requested_at IS NULL) AS facts
  ORDER BY place`;

// `Unverified` backups do not count: the hub only recorded them, so the key never opened one and may well be wrong.
// A window counts as one more, since its own key is stored under this one.
const ENCRYPTED_WITH = `
  SELECT count(*)::int AS backups, min(created_at) AS oldest FROM (
    SELECT created_at FROM backups
    WHERE ((namespace = $1 AND secret_namespace IS NULL) OR secret_namespace = $1)
      AND spec #>> '{destination,encryption,secretRef,name}' = $2
      AND phase <> 'Failed' AND deletion_requested_at IS NULL AND flag ->> 'reason' IS DISTINCT FROM 'Unverified'
    UNION ALL SELECT created_at FROM recovery_windows
    WHERE coalesce(secret_namespace, namespace) = $1::text COLLATE "C" AND access #>> '{encryption,secretRef,name}' = $2
      AND head -> 'index' > '0') AS encrypted`;

/** When a cluster's latest failed backup was begun. It takes and returns SQL, for a query over the whole fleet. */
export function lastFailedBackupSql(clusterUid: string): string {
  return `(SELECT max(created_at) FROM backups WHERE backups.cluster_uid = ${clusterUid} AND phase = 'Failed')`;
}

/** Answers what the core and other features ask about backups, so that they need not know these tables. */
@Injectable()
export class BackupSummaryStore implements BackupNeeds {
  constructor(private readonly dataSource: DataSource) {}

  /** Returns one state per cluster, in the order of `clusterUids`. */
  async statesOf(clusterUids: readonly string[]): Promise<BackupState[]> {
    const { manager } = this.dataSource;
    const rows = await manager.query<Facts[]>(FACTS, [clusterUids, new Date(Date.now() - 86_400_000)]);
    const uids = rows.flatMap(({ scheduleUids }) => scheduleUids);
    const query = manager.createQueryBuilder(ScheduleRecord, 'schedule').where('schedule.uid = ANY(:uids)', { uids });
    const schedules = uids.length > 0 ? await query.orderBy('schedule.name').getMany() : [];
    return rows.map(({ scheduleUids, ...facts }) => ({
      ...facts,
      schedules: schedules.filter(({ uid }) => scheduleUids.includes(uid)),
    }));
  }

  async keyUse(manager: EntityManager, secret: ObjectName): Promise<KeyUse> {
    const [use] = await manager.query<[KeyUse]>(ENCRYPTED_WITH, [secret.namespace, secret.name]);
    return use;
  }

  windowsSql(namespace: string, name: string): string {
    return shownWindowsSql(`shown.namespace = ${namespace} AND shown.cluster = ${name}`);
  }

  hasLineageSql(namespace: string, lineageId: string): string {
    return `EXISTS (SELECT FROM backups WHERE backups.namespace = ${namespace} AND backups.lineage = ${lineageId})`;
  }
}
