import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { isSwitchedOn, type InspectionSettings, type InspectionType } from '../../api/inspection-settings.js';
import { hydrateEntity, type Row } from '../../platform/database/rows.js';
import { FindingRecord } from './finding.entity.js';

// Joined to the clusters, so that a cluster which has just been deleted cannot fail the batch.
const UPSERT = `
  INSERT INTO findings (cluster_uid, type, severity, known_severity, message, remedy, members, details, failures, since, unwell_since, checked_at)
  SELECT finding.* FROM jsonb_to_recordset($1) AS finding (
    "clusterUid" uuid, type text, severity text, "knownSeverity" text, message text, remedy text, members jsonb,
    details jsonb, failures int, since timestamptz, "unwellSince" timestamptz, "checkedAt" timestamptz)
  JOIN clusters ON uid = "clusterUid"
  FOR KEY SHARE OF clusters
  ON CONFLICT (cluster_uid, type) DO UPDATE
  SET (severity, known_severity, message, remedy, members, details, failures, since, unwell_since, checked_at) = (
    excluded.severity, excluded.known_severity, excluded.message, excluded.remedy, excluded.members, excluded.details,
    excluded.failures, excluded.since, excluded.unwell_since, excluded.checked_at)`;

const DELETE = `
  DELETE FROM findings USING jsonb_to_recordset($1) AS removed ("clusterUid" uuid, type text)
  WHERE cluster_uid = "clusterUid" AND findings.type = removed.type`;

export type FindingKey = Pick<FindingRecord, 'clusterUid' | 'type'>;

@Injectable()
export class FindingStore {
  constructor(private readonly dataSource: DataSource) {}

  /** Returns the findings by cluster UID. */
  byCluster(clusterUids: string[]): Promise<Map<string, FindingRecord[]>> {
    return this.read(clusterUids, 'true', []);
  }

  /** The findings that are not ok, and all findings of the given types. A healthy fleet has few. */
  notableOf(clusterUids: string[], types: InspectionType[]): Promise<Map<string, FindingRecord[]>> {
    return this.read(clusterUids, "(severity <> 'ok' OR type = ANY($2))", [types]);
  }

  /** The IDs of the members whose data was last found to differ from the majority's. */
  async divergedMembersOf(cluster: { uid: string; spec: { inspections?: InspectionSettings } }): Promise<string[]> {
    if (!isSwitchedOn(cluster.spec, 'consistency')) return [];
    const key: FindingKey = { clusterUid: cluster.uid, type: 'consistency' };
    return (await this.dataSource.manager.findOneBy(FindingRecord, key))?.members ?? [];
  }

  async write(manager: EntityManager, saved: FindingRecord[], removed: FindingKey[]): Promise<void> {
    if (saved.length > 0) await manager.query(UPSERT, [JSON.stringify(saved)]);
    if (removed.length > 0) await manager.query(DELETE, [JSON.stringify(removed)]);
  }

  private async read(uids: string[], condition: string, values: unknown[]): Promise<Map<string, FindingRecord[]>> {
    const found = new Map(uids.map((uid): [string, FindingRecord[]] => [uid, []]));
    const sql = `SELECT * FROM findings WHERE cluster_uid = ANY($1) AND ${condition}`;
    for (const row of await this.dataSource.query<Row[]>(sql, [uids, ...values])) {
      const finding = hydrateEntity(row, FindingRecord, this.dataSource);
      found.get(finding.clusterUid)?.push(finding);
    }
    return found;
  }
}
