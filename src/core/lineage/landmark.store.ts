import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { ClusterLineage } from '../../api/lineage.js';
import { BackupNeeds } from '../inventory/backup-needs.js';
import type { ClusterKey } from '../inventory/clusters/cluster.store.js';
import type { Landmark } from './landmark.js';

/** The latest landmark of one lineage in one cluster. It outlives both the cluster and the lineage. */
export interface StoredLandmark {
  clusterUid: string;
  /** The cluster's name. */
  name: string;
  lineage: Pick<ClusterLineage, 'id' | 'since' | 'forkTime'>;
  landmark: Landmark;
}

type Holder = Pick<ClusterKey, 'uid' | 'namespace' | 'name'>;

const MOST_CANDIDATES = 8;
const COLUMNS = 'cluster_uid AS "clusterUid", name, lineage, landmark';
const IS_GONE = 'NOT EXISTS (SELECT FROM clusters WHERE uid = cluster_uid)';

// A slow trace must not overwrite a later landmark with its older one.
const SAVE = `
  INSERT INTO landmarks (cluster_uid, namespace, name, lineage, landmark, seen_at) VALUES ($1, $2, $3, $4, $5, clock_timestamp())
  ON CONFLICT (cluster_uid, lineage_id) DO UPDATE
  SET lineage = excluded.lineage, landmark = excluded.landmark, seen_at = excluded.seen_at
  WHERE $6 OR (landmarks.lineage = excluded.lineage AND landmarks.landmark -> 'revision' <= excluded.landmark -> 'revision')`;

@Injectable()
export class LandmarkStore {
  private readonly hasBackups: string;

  constructor(
    private readonly dataSource: DataSource,
    backups: BackupNeeds,
  ) {
    this.hasBackups = backups.hasLineageSql('landmarks.namespace', 'lineage_id');
  }

  /** The cluster's landmark of the given lineage, or its latest landmark if no lineage is given. */
  async find(clusterUid: string, lineageId?: string): Promise<StoredLandmark | undefined> {
    const [found] = await this.dataSource.query<StoredLandmark[]>(
      `SELECT ${COLUMNS} FROM landmarks WHERE cluster_uid = $1 AND lineage_id = coalesce($2, lineage_id)
       ORDER BY seen_at DESC LIMIT 1`,
      [clusterUid, lineageId],
    );
    return found;
  }

  /** The lineages that data with this cluster ID may belong to: the cluster's own, and those of deleted clusters. */
  candidatesFor({ uid, namespace, name }: Holder, clusterId: string): Promise<StoredLandmark[]> {
    return this.dataSource.query<StoredLandmark[]>(
      `SELECT ${COLUMNS} FROM landmarks
       WHERE namespace = $1 AND landmark ->> 'clusterId' = $2 AND (cluster_uid = $3 OR ${IS_GONE})
       ORDER BY name = $4 DESC, seen_at DESC LIMIT ${MOST_CANDIDATES}`,
      [namespace, clusterId, uid, name],
    );
  }

  /** The last landmark of a deleted cluster of this name (in `lineageId`, if given), if its lineage has backups. */
  async ofNamesake({ namespace, name }: Holder, lineageId?: string): Promise<StoredLandmark | undefined> {
    const [found] = await this.dataSource.query<(StoredLandmark & { hasBackups: boolean })[]>(
      `SELECT ${COLUMNS}, ${this.hasBackups} AS "hasBackups" FROM landmarks
       WHERE namespace = $1 AND name = $2 AND lineage_id = coalesce($3, lineage_id) AND ${IS_GONE}
       ORDER BY seen_at DESC LIMIT 1`,
      [namespace, name, lineageId],
    );
    return found?.hasBackups ? found : undefined;
  }

  /** Without a manager, this only moves a landmark forward. */
  async save(
    { uid, namespace, name }: Holder,
    { id, since, forkTime }: ClusterLineage,
    landmark: Landmark,
    manager?: EntityManager,
  ): Promise<void> {
    const values = [uid, namespace, name, { id, since, forkTime }, landmark, manager !== undefined];
    await (manager ?? this.dataSource).query(SAVE, values);
  }

  /** Resolves to false if the landmark was already removed. */
  async remove(manager: EntityManager, { clusterUid, lineage }: StoredLandmark): Promise<boolean> {
    const sql = 'DELETE FROM landmarks WHERE cluster_uid = $1 AND lineage_id = $2';
    const [, removed] = await manager.query<[unknown, number]>(sql, [clusterUid, lineage.id]);
    return removed > 0;
  }

  /** Deletes the landmarks that neither a cluster nor a backup needs. */
  async prune(): Promise<void> {
    await this.dataSource.query(`
      DELETE FROM landmarks WHERE seen_at < now() - interval '1 day' AND NOT ${this.hasBackups} AND NOT EXISTS (
        SELECT FROM clusters WHERE uid = cluster_uid AND coalesce(clusters.lineage ->> 'id', uid::text) = lineage_id)`);
  }
}
