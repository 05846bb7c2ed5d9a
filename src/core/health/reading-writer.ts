import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { NewEvent } from '../../api/cluster-status.js';
import { ChangeFeed } from '../../platform/database/change-feed.js';
import { Batch } from '../../platform/runtime/batch.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { changeOf, type ClusterKey } from '../inventory/clusters/cluster.store.js';
import type { ReadingRecord } from '../inventory/clusters/reading.entity.js';
import { EventsService } from '../inventory/events/event.store.js';

export interface PendingReading {
  cluster: ClusterKey;
  reading: ReadingRecord;
  changed: boolean;
  events: NewEvent[];
  leaseSignal: AbortSignal;
}

/** While writes fail, a cluster keeps its latest reading and this many events. */
const EVENTS_HELD = 20;

// Joined to the clusters, so that a cluster which has just been deleted cannot fail the batch.
const UPSERT = `
  INSERT INTO readings (cluster_uid, health, observed_at, stale_at, detail)
  SELECT uid, health, "observedAt", "staleAt", detail
  FROM jsonb_to_recordset($1) AS reading ("clusterUid" uuid, health text, "observedAt" timestamptz, "staleAt" timestamptz, detail jsonb)
  JOIN clusters ON uid = "clusterUid"
  FOR KEY SHARE OF clusters
  ON CONFLICT (cluster_uid) DO UPDATE
  SET health = excluded.health, observed_at = excluded.observed_at, stale_at = excluded.stale_at, detail = excluded.detail`;

/** Writes readings in batches. */
@Injectable()
export class ReadingWriter extends Batch<PendingReading> {
  private hasNews = false;
  private flushedAt = 0;

  constructor(dataSource: DataSource, changes: ChangeFeed, eventLog: EventsService, ownership: Ownership) {
    super({
      keyOf: ({ cluster }) => cluster.uid,
      merge: (earlier, later) => ({
        ...later,
        changed: earlier.changed || later.changed,
        events: [...earlier.events, ...later.events].slice(-EVENTS_HELD),
      }),
      write: (pending) =>
        ownership.store(pending, (batch) =>
          dataSource.transaction(async (manager) => {
            await manager.query(UPSERT, [JSON.stringify(batch.map(({ reading }) => reading))]);
            await eventLog.recordAll(
              batch.flatMap(({ cluster: subject, events }) => events.map((event) => ({ subject, event }))),
              manager,
            );
            const changed = batch.filter((one) => one.changed);
            await changes.publish(manager, ...changed.map(({ cluster }) => changeOf('health', cluster)));
          }),
        ),
    });
  }

  override add(pending: PendingReading): void {
    this.hasNews ||= pending.changed || pending.events.length > 0;
    super.add(pending);
  }

  /** Changes and events are written at once. Unchanged readings may wait, so that more of them share a commit. */
  async flushIfDue(maxDelayMs: number): Promise<void> {
    if (this.isFlushing || (!this.hasNews && Date.now() - this.flushedAt < maxDelayMs)) return;
    [this.hasNews, this.flushedAt] = [false, Date.now()];
    await this.flush();
  }
}
