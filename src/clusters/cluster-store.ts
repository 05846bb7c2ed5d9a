import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type FindOptionsWhere, type SelectQueryBuilder } from 'typeorm';
import { ChangeFeed, type ClusterChange } from '../database/change-feed.js';
import { readPage } from '../database/paging.js';
import { EventsService } from '../events/events.service.js';
import type { NewEvent } from '../resources/cluster-status.js';
import type { FleetQuery, Page } from '../resources/listing.js';
import type { Origin } from '../resources/metadata.js';
import { ClusterRecord, type Progress } from './cluster.entity.js';
import { ReadingRecord } from './reading.entity.js';

export type ClusterKey = Pick<ClusterRecord, 'uid' | 'namespace' | 'name' | 'context' | 'setUid'>;

export function changeOf(
  what: ClusterChange['what'],
  { uid, namespace, name, context, setUid }: ClusterKey,
): ClusterChange {
  return { topic: 'cluster', what, uid, namespace, name, context: context ?? undefined, set: setUid ?? undefined };
}

/** Reads clusters, and writes what the hub itself finds out about them. Users' changes go through `ClustersService`. */
@Injectable()
export class ClusterStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
    private readonly events: EventsService,
  ) {}

  /** With its reading. */
  find(where: FindOptionsWhere<ClusterRecord>, manager = this.dataSource.manager): Promise<ClusterRecord | null> {
    return this.withReadings(manager).where(where).getOne();
  }

  all(where: FindOptionsWhere<ClusterRecord> = {}, manager = this.dataSource.manager): Promise<ClusterRecord[]> {
    return this.withReadings(manager).where(where).getMany();
  }

  keys(where: FindOptionsWhere<ClusterRecord> = {}): Promise<ClusterKey[]> {
    const select = { uid: true, namespace: true, name: true, context: true, setUid: true };
    return this.dataSource.manager.find(ClusterRecord, { select, where });
  }

  page(query: FleetQuery & { namespace?: string }, now: Date): Promise<Page<ClusterRecord>> {
    const { namespace, context, provider, health, search } = query;
    const rows = this.withReadings(this.dataSource.manager);
    for (const [field, value] of Object.entries({ namespace, context, provider })) {
      if (value !== undefined) rows.andWhere({ [field]: value });
    }
    if (health) {
      rows.andWhere("CASE WHEN reading.staleAt >= :now THEN reading.health ELSE 'Unknown' END = :health", {
        now,
        health,
      });
    }
    if (search) {
      const text =
        "concat_ws(' ', cluster.namespace || '/' || cluster.name, cluster.context, reading.detail ->> 'clusterId')";
      rows.andWhere(`strpos(${text}, :search) > 0`, { search: search.toLowerCase() });
    }
    return readPage(rows, ['namespace', 'name'], query);
  }

  /** For each Secret that a namespace's clusters and sets name, where those come from. */
  async secretsNamed(manager: EntityManager, namespace: string): Promise<Map<string, Origin[]>> {
    const rows = await manager.query<{ secret: string; origins: Origin[] }[]>(
      `SELECT secret #>> '{}' AS secret, array_agg(DISTINCT origin) AS origins
       FROM (SELECT namespace, origin, spec FROM clusters UNION ALL SELECT namespace, origin, spec FROM cluster_sets) AS declared,
         jsonb_path_query(spec, 'strict $.**.connection.secretRef.name', silent => true) AS secret
       WHERE namespace = $1 GROUP BY 1`,
      [namespace],
    );
    return new Map(rows.map(({ secret, origins }) => [secret, origins]));
  }

  saveProgress(cluster: ClusterKey, progress: Progress, events: NewEvent[]): Promise<void> {
    return this.dataSource.transaction(async (manager) => {
      await manager.query('UPDATE clusters SET progress = $2 WHERE uid = $1', [cluster.uid, progress]);
      for (const event of events) await this.events.record(cluster, event, manager);
      await this.changes.publish(manager, changeOf('progress', cluster));
    });
  }

  /** Drops the record, with its peers, keys, reading and events. */
  forget(cluster: ClusterKey): Promise<void> {
    return this.dataSource.transaction(async (manager) => {
      await manager.delete(ClusterRecord, cluster.uid);
      await this.changes.publish(manager, changeOf('deleted', cluster));
    });
  }

  private withReadings(manager: EntityManager): SelectQueryBuilder<ClusterRecord> {
    return manager
      .createQueryBuilder(ClusterRecord, 'cluster')
      .leftJoinAndMapOne('cluster.reading', ReadingRecord, 'reading', 'reading.clusterUid = cluster.uid');
  }
}
