import { Inject, Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { SchedulerRegistry } from '@nestjs/schedule';
import { HealthPoller } from '../../../core/health/health-poller.js';
import type { ReadingRecord } from '../../../core/inventory/clusters/reading.entity.js';
import { withoutLease } from '../../../lib/fence.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import { inspectionRoundMsOf, SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { isDatabaseOutage } from '../../../platform/database/outage.js';
import { Batch } from '../../../platform/runtime/batch.js';
import { HistoryStore } from './history.store.js';
import {
  addReading,
  emptySample,
  mergeSamples,
  type HistorySample,
  type MemberFigures,
  type PreviousPoll,
} from './sample.js';

/** How long unwritten samples are kept while Postgres is unreachable. */
const BUFFER_MS = 15 * 60_000;
const SAMPLES_PER_WRITE = 500;

/** Postgres refuses a `real` that is too near zero. */
function roundedLatency(ms: number | undefined): number | undefined {
  return ms && Math.round(ms * 1000) / 1000;
}

/** Sums up the polls in memory, and stores them once per round of inspections. */
@Injectable()
export class HistoryRecorder implements OnModuleInit, BeforeApplicationShutdown {
  private readonly previousPolls = new Map<string, PreviousPoll>();
  private readonly batch = new Batch<HistorySample>({
    keyOf: ({ cluster_uid, time }) => `${cluster_uid} ${+time}`,
    merge: mergeSamples,
    // A sample only adds to what is stored, so it counts even if its cluster has since passed to another hub.
    write: (samples) => withoutLease(() => this.store.add(samples)),
    mostPerWrite: SAMPLES_PER_WRITE,
    isExpired: ({ time }) => +time < Date.now() - BUFFER_MS,
  });

  constructor(
    private readonly poller: HealthPoller,
    private readonly store: HistoryStore,
    private readonly scheduler: SchedulerRegistry,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.poller.on('polled', (_cluster, reading) => this.add(reading));
    this.poller.on('released', (uid) => this.previousPolls.delete(uid));
    const timer = setInterval(() => void this.flush(), inspectionRoundMsOf(this.settings));
    this.scheduler.addInterval('store history', timer);
  }

  async beforeApplicationShutdown(): Promise<void> {
    if (this.batch.isFlushing) await this.flush();
    await this.flush();
  }

  note(clusterUid: string, figures: MemberFigures): void {
    const sample = { ...emptySample(clusterUid, Date.now()), quota: figures.quota };
    for (const latency of ['fsync', 'commit', 'peer'] as const) sample[latency] = roundedLatency(figures[latency]);
    this.batch.add(sample);
  }

  private add(reading: ReadingRecord): void {
    const { clusterUid, observedAt } = reading;
    const sample = emptySample(clusterUid, +observedAt);
    this.previousPolls.set(clusterUid, addReading(sample, this.previousPolls.get(clusterUid), reading));
    this.batch.add(sample);
  }

  private flush(): Promise<void> {
    return this.batch.flush().catch((err: unknown) => {
      if (!isDatabaseOutage(err)) this.log.warn({ err }, 'Some history cannot be stored');
    });
  }
}
