import { Injectable } from '@nestjs/common';
import type { NewEvent } from '../../api/cluster-status.js';
import { ChangeFeed } from '../../platform/database/change-feed.js';
import { Batch } from '../../platform/runtime/batch.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { changeOf, ClusterStore, type ClusterKey } from '../inventory/clusters/cluster.store.js';
import type { ReadingRecord } from '../inventory/clusters/reading.entity.js';
import { EventStore } from '../inventory/events/event.store.js';

export interface PendingReading {
  cluster: ClusterKey;
  reading: ReadingRecord;
  changed: boolean;
  events: NewEvent[];
  leaseSignal: AbortSignal;
}

/** While writes fail, a cluster keeps its latest reading and this many events. */
const EVENTS_HELD = 20;

/** Writes readings in batches. */
@Injectable()
export class ReadingWriter extends Batch<PendingReading> {
  private hasNews = false;
  private flushedAt = 0;

  constructor(clusters: ClusterStore, changes: ChangeFeed, eventLog: EventStore, ownership: Ownership) {
    super({
      keyOf: ({ cluster }) => cluster.uid,
      merge: (earlier, later) => ({
        ...later,
        changed: earlier.changed || later.changed,
        events: [...earlier.events, ...later.events].slice(-EVENTS_HELD),
      }),
      write: (pending) =>
        ownership.store(pending, (batch) =>
          clusters.manager.transaction(async (manager) => {
            const readings = batch.map(({ reading }) => reading);
            await clusters.saveReadings(manager, readings);
            const entries = batch.flatMap(({ cluster: subject, events }) =>
              events.map((event) => ({ subject, event })),
            );
            await eventLog.recordAll(entries, manager);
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
