import { Injectable } from '@nestjs/common';
import type { EntityManager, FindOptionsWhere, SelectQueryBuilder } from 'typeorm';
import type { NewEvent } from '../../../api/cluster-status.js';
import type { FleetQuery, Page } from '../../../api/listing.js';
import type { ObjectName } from '../../../api/metadata.js';
import { isUuid } from '../../../lib/uuid.js';
import { batchLoader } from '../../../platform/database/batch-loader.js';
import type { ClusterNotice } from '../../../platform/database/change-feed.js';
import { onceRowIsFree, rowIfFree } from '../../../platform/database/locked-rows.js';
import { filterByNamespaces, readPage } from '../../../platform/database/paging.js';
import { hydrateEntity, type Row } from '../../../platform/database/rows.js';
import { BackupNeeds } from '../backup-needs.js';
import { DeclaredStore } from '../declared.store.js';
import { EventStore } from '../events/event.store.js';
import { ClusterRecord, type ClusterProgress } from './cluster.entity.js';
import type { StoredPlacement } from './placement.js';
import { ReadingRecord } from './reading.entity.js';

export type ClusterKey = Pick<ClusterRecord, 'uid' | 'namespace' | 'name' | 'context' | 'setUid'>;

export function changeOf(
  what: ClusterNotice['what'],
  { uid, namespace, name, context, setUid }: ClusterKey,
): ClusterNotice {
  return { topic: 'cluster', what, uid, namespace, name, context: context ?? undefined, set: setUid ?? undefined };
}

// Joined to the clusters, so that a cluster which has just been deleted cannot fail the batch.
const SAVE_READINGS = `
  INSERT INTO readings (cluster_uid, health, observed_at, stale_at, detail)
  SELECT uid, health, "observedAt", "staleAt", detail
  FROM jsonb_to_recordset($1) AS reading ("clusterUid" uuid, health text, "observedAt" timestamptz, "staleAt" timestamptz, detail jsonb)
  JOIN clusters ON uid = "clusterUid"
  FOR KEY SHARE OF clusters
  ON CONFLICT (cluster_uid) DO UPDATE
  SET health = excluded.health, observed_at = excluded.observed_at, stale_at = excluded.stale_at, detail = excluded.detail`;

const PLACEMENTS = `(
  SELECT jsonb_agg(state || jsonb_build_object('id', id, 'role', role, 'spec', placements.spec))
  FROM placements WHERE placements.cluster_uid = uid)`;

const HAS_MEMBERS_IN = `cluster.uid IN (
  SELECT cluster_uid FROM placements WHERE placements.context = :context AND role IN ('Home', 'Spread', 'Bridged'))`;

const MAY_USE_SECRET = `(spec #>> '{tls,caSecretRef,name}' = :name OR spec #>> '{auth,enabled}' = 'true'
  AND (:name IN (spec #>> '{auth,secretRef,name}', spec #>> '{connection,secretRef,name}') OR starts_with(:name, name)))`;

/** Reads clusters, and writes what the hub itself finds out about them. Users' changes go through `ClustersService`. */
@Injectable()
export class ClusterStore extends DeclaredStore<ClusterRecord> {
  private readonly loadByUid = batchLoader((uids: readonly string[]) => this.findEach(uids));

  private readonly selectWhole: string;

  constructor(
    private readonly events: EventStore,
    private readonly backups: BackupNeeds,
  ) {
    super('EtcdCluster', ClusterRecord);
    this.selectWhole = `SELECT *, ${PLACEMENTS} AS placements, ${backups.windowsSql('clusters.namespace', 'clusters.name')} AS windows`;
  }

  /** The record includes the cluster's reading, its placements and its recovery windows. */
  override async find(which: { uid: string } | ObjectName, manager?: EntityManager): Promise<ClusterRecord | null> {
    if ('uid' in which && !manager) return this.loadByUid(which.uid);
    const [condition, values] =
      'uid' in which ? ['uid = $1', [which.uid]] : ['namespace = $1 AND name = $2', [which.namespace, which.name]];
    const [row] = await (manager ?? this.dataSource).query<Row[]>(
      `${this.selectWhole} FROM clusters LEFT JOIN readings ON cluster_uid = uid WHERE ${condition}`,
      values,
    );
    return row ? this.recordIn(row) : null;
  }

  all(where: FindOptionsWhere<ClusterRecord> = {}, manager = this.dataSource.manager): Promise<ClusterRecord[]> {
    return this.read(this.withReadings(manager).where(where));
  }

  /** Keeps the order of `uids`. A repeated UID gets separate records, since a pass mutates its record. */
  async findEach(uids: readonly string[]): Promise<(ClusterRecord | null)[]> {
    const rows = await this.dataSource.query<Row[]>(
      `${this.selectWhole} FROM unnest($1::uuid[]) WITH ORDINALITY AS asked (wanted, place)
       LEFT JOIN clusters ON uid = wanted LEFT JOIN readings ON cluster_uid = uid ORDER BY place`,
      // One malformed UID would fail the whole query.
      [uids.map((uid) => (isUuid(uid) ? uid : null))],
    );
    return rows.map((row) => (row.uid ? this.recordIn(row) : null));
  }

  /** Maps each UID to a row version, which changes with any write to the cluster's row or its placements. */
  async versions(): Promise<Map<string, string>> {
    const rows = await this.dataSource.query<{ uid: string; xmin: string }[]>('SELECT uid, xmin FROM clusters');
    return new Map(rows.map(({ uid, xmin }) => [uid, xmin]));
  }

  override keys(where: FindOptionsWhere<ClusterRecord> = {}): Promise<ClusterKey[]> {
    return this.selectKeys().where(where).getRawMany<ClusterKey>();
  }

  /** Of the clusters that have members in the context, or are to get some. */
  keysIn(context: string): Promise<ClusterKey[]> {
    return this.selectKeys().where(HAS_MEMBERS_IN, { context }).getRawMany<ClusterKey>();
  }

  /** Of the clusters whose passes may read this Secret. */
  keysUsingSecret({ namespace, name }: ObjectName): Promise<ClusterKey[]> {
    return this.selectKeys().where({ namespace }).andWhere(MAY_USE_SECRET, { name }).getRawMany<ClusterKey>();
  }

  override page(query: FleetQuery & { namespace?: string }): Promise<Page<ClusterRecord>> {
    const { namespace, context, provider, health, search } = query;
    const rows = this.withReadings(this.dataSource.manager);
    for (const [field, value] of Object.entries({ namespace, provider })) {
      if (value !== undefined) rows.andWhere({ [field]: value });
    }
    if (context !== undefined) rows.andWhere(HAS_MEMBERS_IN, { context });
    if (health) {
      rows.andWhere("CASE WHEN reading.staleAt >= :now THEN reading.health ELSE 'Unknown' END = :health", {
        now: new Date(),
        health,
      });
    }
    if (search) {
      const text =
        "concat_ws(' ', cluster.namespace || '/' || cluster.name, cluster.context, reading.detail ->> 'clusterId')";
      rows.andWhere(`strpos(${text}, :search) > 0`, { search: search.toLowerCase() });
    }
    return readPage(filterByNamespaces(rows, query), ['namespace', 'name'], query, (page) => this.read(page));
  }

  /** Stores what a backup, a restore or an operation has to say about a cluster. */
  async note(
    manager: EntityManager,
    cluster: ClusterKey,
    columns: Partial<Pick<ClusterRecord, 'lastBackup' | 'lastDrill' | 'lineage' | 'restore' | 'operation'>>,
  ): Promise<void> {
    await manager.update<object>(ClusterRecord, cluster.uid, columns);
    const isStatusOnly = !('restore' in columns || 'operation' in columns);
    await this.changes.publish(manager, changeOf(isStatusOnly ? 'progress' : 'edited', cluster));
  }

  saveProgress(
    cluster: ClusterKey,
    progress: ClusterProgress,
    events: NewEvent[],
    within?: EntityManager,
  ): Promise<void> {
    const sql = `UPDATE clusters SET progress = $5 WHERE ${within ? 'uid = $4' : rowIfFree('clusters', '$4')} RETURNING uid, origin`;
    const write = (): Promise<void> =>
      this.events.recordWith(
        { sql, values: [cluster.uid, progress], notices: [changeOf('progress', cluster)] },
        events.map((event) => ({ subject: cluster, event })),
        within ?? this.dataSource.manager,
      );
    return within ? write() : onceRowIsFree(write);
  }

  async saveReadings(manager: EntityManager, readings: ReadingRecord[]): Promise<void> {
    await manager.query(SAVE_READINGS, [JSON.stringify(readings)]);
  }

  /** Raises the row's mark. See `StaleDatabaseGuard`. */
  async saveMark(record: ClusterRecord, mark: number, markedState: string): Promise<void> {
    const sql = `UPDATE clusters SET mark = $2, marked_state = $3 WHERE ${rowIfFree('clusters', '$1')}`;
    await onceRowIsFree(() => this.dataSource.query(sql, [record.uid, mark, markedState]));
    Object.assign(record, { mark, markedState });
  }

  /** Reads the row, without its reading or placements, and keeps other writers from it until the transaction ends. */
  lock(manager: EntityManager, where: FindOptionsWhere<ClusterRecord>): Promise<ClusterRecord | null> {
    return manager.findOne(ClusterRecord, { where, lock: { mode: 'for_no_key_update' } });
  }

  protected override noticeOf(what: ClusterNotice['what'], record: ClusterRecord): ClusterNotice {
    return changeOf(what, record);
  }

  private selectKeys(): SelectQueryBuilder<ClusterRecord> {
    const rows = this.dataSource.manager.createQueryBuilder(ClusterRecord, 'cluster');
    return rows.select('uid, namespace, name, context, set_uid AS "setUid"');
  }

  private withReadings(manager: EntityManager): SelectQueryBuilder<ClusterRecord> {
    return manager
      .createQueryBuilder(ClusterRecord, 'cluster')
      .select('*')
      .addSelect(PLACEMENTS, 'placements')
      .addSelect(this.backups.windowsSql('"cluster".namespace', '"cluster".name'), 'windows')
      .leftJoin(ReadingRecord, 'reading', 'reading.clusterUid = cluster.uid');
  }

  private async read(query: SelectQueryBuilder<ClusterRecord>): Promise<ClusterRecord[]> {
    return (await query.getRawMany<Row>()).map((row) => this.recordIn(row));
  }

  private recordIn(row: Row): ClusterRecord {
    const record = hydrateEntity(row, ClusterRecord, this.dataSource);
    record.reading = row.cluster_uid ? hydrateEntity(row, ReadingRecord, this.dataSource) : null;
    record.placements = row.placements as StoredPlacement[];
    record.recoveryWindows = row.windows as ClusterRecord['recoveryWindows'];
    return record;
  }
}
