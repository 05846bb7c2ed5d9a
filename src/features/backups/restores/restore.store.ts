import { Injectable } from '@nestjs/common';
import { IsNull, Not, type EntityManager } from 'typeorm';
import type { ObjectName } from '../../../api/metadata.js';
import { Reason } from '../../../api/reason.js';
import { DeclaredStore } from '../../../core/inventory/declared.store.js';
import type { SlotHolder } from '../../../platform/runtime/slots.js';
import type { BackupRecord } from '../backup.entity.js';
import { CLEANING_UP, RestoreRecord } from './restore.entity.js';

/** The highest revision seen in the snapshot's cluster, in its backups and its log, and in every cluster restored from it. */
const HIGHEST_REVISION = `
  WITH heirs AS (
    SELECT cluster_uid, (work ->> 'revision')::bigint AS revision FROM restores
    WHERE namespace = $1 AND work #>> '{verified,recorded,clusterId}' = $2 AND NOT is_drill
  )
  SELECT max(revision) AS revision FROM (
    SELECT revision FROM heirs
    UNION ALL SELECT (facts ->> 'revision')::bigint FROM backups
      WHERE namespace = $1 AND (facts ->> 'clusterId' = $2 OR cluster_uid IN (SELECT cluster_uid FROM heirs))
    UNION ALL SELECT (head ->> 'revision')::bigint FROM recovery_windows
      WHERE namespace = $1 AND (manifest ->> 'clusterId' = $2 OR cluster_uid IN (SELECT cluster_uid FROM heirs))
    UNION ALL SELECT (member ->> 'revision')::bigint
      FROM readings JOIN clusters ON uid = cluster_uid, jsonb_array_elements(detail -> 'members') AS member
      WHERE namespace = $1 AND (detail ->> 'clusterId' = $2 OR uid IN (SELECT cluster_uid FROM heirs))
  ) AS seen`;

// Leaves out drills that only wait on their context, so that a dead context holds up no other drill.
const RUNNING_DRILLS = `
  SELECT namespace, created_at < now() - interval '10 minutes' AS stalled FROM restores
  WHERE is_drill AND work ->> 'reason' NOT IN ('${Reason.ContextUnreachable}', '${CLEANING_UP}')`;

@Injectable()
export class RestoreStore extends DeclaredStore<RestoreRecord> {
  constructor() {
    super('EtcdRestore', RestoreRecord);
  }

  /** The restores that have work left: all of them, or the one with this UID. */
  unfinished(uid?: string): Promise<RestoreRecord[]> {
    const states = [{ phase: 'Pending' as const }, { deletionRequestedAt: Not(IsNull()) }];
    const where = states.map((state) => (uid ? { ...state, uid } : state));
    return this.manager.findBy(RestoreRecord, where);
  }

  /** The last restore that was to make the cluster of this name. */
  latestInto(manager: EntityManager, { namespace, name }: ObjectName): Promise<RestoreRecord | null> {
    return manager
      .createQueryBuilder(RestoreRecord, 'restore')
      .where({ namespace })
      .andWhere("restore.spec #>> '{clusterTemplate,clusterName}' = :name", { name })
      .orderBy('restore.createdAt', 'DESC')
      .getOne();
  }

  /** A restore that still needs the backup. A drill does until its result, which passes through the backup, is in. */
  async readerOf({ uid, drill }: BackupRecord): Promise<string | undefined> {
    const [reader] = await this.dataSource.query<{ name: string }[]>(
      "SELECT name FROM restores WHERE backup_uid = $1 AND phase = 'Pending' AND (NOT work ? 'outcome' OR name = $2) LIMIT 1",
      [uid, drill?.phase === 'Running' ? drill.restore : null],
    );
    return reader?.name;
  }

  runningDrills(): Promise<SlotHolder[]> {
    return this.dataSource.query(RUNNING_DRILLS);
  }

  async highestRevision(namespace: string, clusterId: string | undefined): Promise<number> {
    const [row] = await this.dataSource.query<{ revision: string | null }[]>(HIGHEST_REVISION, [namespace, clusterId]);
    return Number(row?.revision ?? 0);
  }
}
