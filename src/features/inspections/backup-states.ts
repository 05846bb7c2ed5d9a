import type { EntityManager } from 'typeorm';
import { ScheduleRecord } from '../backups/index.js';
import type { BackupState } from './inspection.js';

type Facts = Omit<BackupState, 'schedules'> & { scheduleUids: string[] };

// A schedule that names its source by address is matched to the cluster through its backups.
const FACTS = `
  SELECT facts.*, ARRAY(
    SELECT uid FROM backup_schedules
    WHERE namespace = clusters.namespace AND spec #>> '{backupTemplate,source,cluster}' = clusters.name COLLATE "default"
    UNION SELECT schedule_uid FROM backups
    WHERE cluster_uid = asked.uid AND schedule_uid IS NOT NULL AND spec #> '{source,clusterURL}' IS NOT NULL) AS "scheduleUids"
  FROM unnest($1::uuid[]) WITH ORDINALITY AS asked (uid, place)
  LEFT JOIN clusters USING (uid),
  LATERAL (
    SELECT count(*) FILTER (WHERE phase = 'Completed' AND flag IS NULL AND taken_at > $2)::int AS "goodInLastDay",
      (array_agg(drill ORDER BY drill ->> 'completionTime' DESC) FILTER (WHERE drill ? 'completionTime'))[1] AS "lastDrill",
      (array_agg(name || ' is flagged: ' || (flag ->> 'message') ORDER BY taken_at DESC) FILTER (WHERE phase = 'Completed'))[1] AS "latestFlag"
    FROM backups WHERE cluster_uid = asked.uid AND deletion_requested_at IS NULL) AS facts
  ORDER BY place`;

/** Returns one state per cluster, in the order of `clusterUids`. */
export async function readBackupStates(manager: EntityManager, clusterUids: readonly string[]): Promise<BackupState[]> {
  const rows = await manager.query<Facts[]>(FACTS, [clusterUids, new Date(Date.now() - 86_400_000)]);
  const uids = rows.flatMap(({ scheduleUids }) => scheduleUids);
  const query = manager.createQueryBuilder(ScheduleRecord, 'schedule').where('schedule.uid = ANY(:uids)', { uids });
  const schedules = uids.length > 0 ? await query.orderBy('schedule.name').getMany() : [];
  return rows.map(({ scheduleUids, ...facts }) => ({
    ...facts,
    schedules: schedules.filter(({ uid }) => scheduleUids.includes(uid)),
  }));
}
