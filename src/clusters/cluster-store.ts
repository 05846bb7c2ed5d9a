import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type FindOptionsWhere, type SelectQueryBuilder } from 'typeorm';
import { ChangeFeed, type ClusterChange } from '../database/change-feed.js';
import { notFound } from '../database/editing.js';
import { keepWithin, readPage } from '../database/paging.js';
import { EventsService } from '../events/events.service.js';
import type { NewEvent } from '../resources/cluster-status.js';
import type { FleetQuery, Page } from '../resources/listing.js';
import type { ObjectName } from '../resources/metadata.js';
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

  /** Throws a refusal if there is none. */
  async require({ namespace, name }: ObjectName): Promise<ClusterRecord> {
    const record = await this.find({ namespace, name });
    if (!record) throw notFound('EtcdCluster', { namespace, name });
    return record;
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
    return readPage(keepWithin(rows, query), ['namespace', 'name'], query);
  }

  /** Stores what a backup, a restore or an operation has to say about a cluster. */
  async note(
    manager: EntityManager,
    cluster: ClusterKey,
    columns: Partial<Pick<ClusterRecord, 'lastBackup' | 'restore' | 'operation'>>,
  ): Promise<void> {
    await manager.update<object>(ClusterRecord, cluster.uid, columns);
    await this.changes.publish(manager, changeOf('lastBackup' in columns ? 'progress' : 'edited', cluster));
  }

  saveProgress(
    cluster: ClusterKey,
    progress: Progress,
    events: NewEvent[],
    within = this.dataSource.manager,
  ): Promise<void> {
    return within.transaction(async (manager) => {
      await manager.query('UPDATE clusters SET progress = $2 WHERE uid = $1', [cluster.uid, progress]);
      for (const event of events) await this.events.record(cluster, event, manager);
      await this.changes.publish(manager, changeOf('progress', cluster));
    });
  }

  /** Drops the record, with its peers, keys, reading and events. */
  forget(cluster: ClusterKey, within = this.dataSource.manager): Promise<void> {
    return within.transaction(async (manager) => {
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
