import { Inject, Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import type { NewEvent } from '../../api/cluster-status.js';
import type { FindingRecord } from '../../core/findings/finding.entity.js';
import { FindingStore, type FindingKey } from '../../core/findings/finding.store.js';
import { ClusterStore, type ClusterKey } from '../../core/inventory/clusters/cluster.store.js';
import { EventStore } from '../../core/inventory/events/event.store.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { logLevelOf } from '../../platform/database/outage.js';
import { Batch } from '../../platform/runtime/batch.js';
import { Ownership } from '../../platform/runtime/ownership.js';

interface Pending {
  cluster: ClusterKey;
  key: FindingKey;
  /** `undefined` deletes the stored finding. */
  finding?: FindingRecord;
  event?: NewEvent;
  leaseSignal: AbortSignal;
}

const FLUSH_MS = 200;

/** Writes findings in batches. While writes fail, only each finding's latest state is kept. */
@Injectable()
export class FindingWriter extends Batch<Pending> implements BeforeApplicationShutdown {
  constructor(
    clusters: ClusterStore,
    store: FindingStore,
    events: EventStore,
    ownership: Ownership,
    @Inject(LOG) private readonly log: Log,
  ) {
    super({
      keyOf: ({ key }) => `${key.clusterUid} ${key.type}`,
      merge: (earlier, later) => ({ ...later, event: later.event ?? earlier.event }),
      write: (pending) =>
        ownership.store(pending, (batch) =>
          clusters.manager.transaction(async (manager) => {
            const removed = batch.filter(({ finding }) => !finding).map(({ key }) => key);
            const saved = batch.flatMap(({ finding }) => finding ?? []);
            await store.write(manager, saved, removed);
            const newEvents = batch.flatMap(({ cluster: subject, event }) => (event ? { subject, event } : []));
            await events.recordAll(newEvents, manager);
          }),
        ),
    });
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.tick();
  }

  @Interval('store findings', FLUSH_MS)
  tick(): Promise<void> {
    return this.flush().catch((err: unknown) => this.log[logLevelOf(err)]({ err }, 'Cannot store findings'));
  }
}
