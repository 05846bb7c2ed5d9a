import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { changeOf, type ClusterKey } from '../clusters/cluster-store.js';
import type { ReadingRecord } from '../clusters/reading.entity.js';
import { ChangeFeed } from '../database/change-feed.js';
import { EventsService } from '../events/events.service.js';
import type { NewEvent } from '../resources/cluster-status.js';

export interface PendingReading {
  cluster: ClusterKey;
  reading: ReadingRecord;
  changed: boolean;
  events: NewEvent[];
}

/** While Postgres is away, a cluster keeps its latest reading and this many events. */
const EVENTS_HELD = 20;

// Joined to the clusters, so that one which has just gone cannot fail the batch.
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
export class ReadingWriter {
  private pending = new Map<string, PendingReading>();
  private flushing?: Promise<void>;

  constructor(
    private readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
    private readonly events: EventsService,
  ) {}

  add(next: PendingReading): void {
    const earlier = this.pending.get(next.cluster.uid);
    const events = [...(earlier?.events ?? []), ...next.events].slice(-EVENTS_HELD);
    this.pending.set(next.cluster.uid, { ...next, changed: next.changed || earlier?.changed === true, events });
  }

  /** Joins the write in progress, if there is one. What could not be written is kept for the next. */
  flush(): Promise<void> {
    this.flushing ??= this.writeBatch().finally(() => (this.flushing = undefined));
    return this.flushing;
  }

  private async writeBatch(): Promise<void> {
    const batch = [...this.pending.values()];
    if (batch.length === 0) return;
    this.pending = new Map();
    try {
      await this.dataSource.transaction(async (manager) => {
        await manager.query(UPSERT, [JSON.stringify(batch.map(({ reading }) => reading))]);
        for (const { cluster, events } of batch)
          for (const event of events) await this.events.record(cluster, event, manager);
        const changed = batch.filter((one) => one.changed);
        await this.changes.publish(manager, ...changed.map(({ cluster }) => changeOf('health', cluster)));
      });
    } catch (error) {
      const newer = [...this.pending.values()];
      this.pending = new Map();
      for (const one of [...batch, ...newer]) this.add(one);
      throw error;
    }
  }
}
