import { Inject, Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { LOG, type Log } from '../config/log.js';
import { ChangeFeed } from '../database/change-feed.js';
import { mapPage, readPage } from '../database/paging.js';
import type { ClusterEvent, NewEvent } from '../resources/cluster-status.js';
import type { Page, PageQuery } from '../resources/listing.js';
import { qualifiedName, type ObjectName } from '../resources/metadata.js';
import { storableText } from '../support/words.js';
import { EventRecord } from './event.entity.js';

const UNPUBLISHED_PER_PASS = 50;

@Injectable()
export class EventsService {
  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Pass a transaction's manager to store the event together with the change that it tells of. */
  async record(
    cluster: ObjectName & { uid: string },
    { type, reason, message }: NewEvent,
    manager: EntityManager = this.dataSource.manager,
  ): Promise<void> {
    const { uid, namespace, name } = cluster;
    // Selected from the cluster's row, so that an event for one that has just gone is dropped.
    await manager.query(
      `INSERT INTO events (cluster_uid, type, reason, message, time, published)
       SELECT uid, $2, $3, $4, $5, origin <> 'resource' FROM clusters WHERE uid = $1 FOR KEY SHARE`,
      [uid, type, reason, storableText(message), new Date()],
    );
    await this.changes.publish(manager, { topic: 'cluster', what: 'event', uid, namespace, name });
    this.log[type === 'Warning' ? 'warn' : 'info']({ cluster: qualifiedName(cluster), reason }, message);
  }

  /** Oldest first. */
  async list(clusterUid: string, query: PageQuery): Promise<Page<ClusterEvent>> {
    const rows = this.dataSource.manager.createQueryBuilder(EventRecord, 'event').where({ clusterUid });
    const page = await readPage(rows, ['id'], query);
    return mapPage(page, ({ type, reason, message, time }) => ({ type, reason, message, time: time.toISOString() }));
  }

  unpublished(clusterUid: string): Promise<EventRecord[]> {
    const where = { clusterUid, published: false };
    return this.dataSource.manager.find(EventRecord, { where, order: { id: 'ASC' }, take: UNPUBLISHED_PER_PASS });
  }

  async markPublished({ id }: EventRecord): Promise<void> {
    await this.dataSource.manager.update(EventRecord, id, { published: true });
  }
}
