import { Inject, Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { SchedulerRegistry } from '@nestjs/schedule';
import pLimit from 'p-limit';
import { HealthPoller } from '../../../core/health/health-poller.js';
import type { ReadingRecord } from '../../../core/inventory/clusters/reading.entity.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import { inspectionRoundMsOf, SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { isDatabaseOutage } from '../../../platform/database/outage.js';
import { writeEach } from '../../../platform/runtime/batch.js';
import { HistoryStore } from './history.store.js';
import {
  addReading,
  emptySample,
  largest,
  type HistorySample,
  type MemberFigures,
  type PreviousPoll,
} from './sample.js';

const MINUTE_MS = 60_000;
/** How long unwritten samples are kept while Postgres is unreachable. */
const BUFFER_MS = 15 * MINUTE_MS;
const SAMPLES_PER_WRITE = 500;

/** Postgres refuses a `real` that is too near zero. */
function roundedLatency(ms: number | undefined): number | undefined {
  return ms && Math.round(ms * 1000) / 1000;
}

/** Sums up the polls in memory, and stores them once per round of inspections. */
@Injectable()
export class HistoryRecorder implements OnModuleInit, BeforeApplicationShutdown {
  private readonly open = new Map<string, HistorySample>();
  private readonly previousPolls = new Map<string, PreviousPoll>();
  private unwritten: HistorySample[] = [];
  private readonly flushMutex = pLimit(1);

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
    this.scheduler.addInterval(
      'store history',
      setInterval(() => void this.flush(), inspectionRoundMsOf(this.settings)),
    );
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.flush();
  }

  note(clusterUid: string, figures: MemberFigures): void {
    const sample = this.sampleAt(clusterUid, Date.now());
    sample.quota = figures.quota ?? sample.quota;
    for (const latency of ['fsync', 'commit', 'peer'] as const)
      sample[latency] = largest([sample[latency], roundedLatency(figures[latency])]);
  }

  private add(reading: ReadingRecord): void {
    const { clusterUid, observedAt } = reading;
    this.previousPolls.set(
      clusterUid,
      addReading(this.sampleAt(clusterUid, +observedAt), this.previousPolls.get(clusterUid), reading),
    );
  }

  private sampleAt(clusterUid: string, time: number): HistorySample {
    const minute = time - (time % MINUTE_MS);
    const key = `${clusterUid} ${minute}`;
    const sample = this.open.get(key) ?? emptySample(clusterUid, new Date(minute));
    this.open.set(key, sample);
    return sample;
  }

  private flush(): Promise<void> {
    return this.flushMutex(async () => {
      this.unwritten = [...this.unwritten.filter(({ time }) => +time > Date.now() - BUFFER_MS), ...this.open.values()];
      this.open.clear();
      await writeEach(this.unwritten, (samples) => this.store.add(samples), SAMPLES_PER_WRITE).catch((err: unknown) => {
        if (!isDatabaseOutage(err)) this.log.warn({ err }, 'Some history cannot be stored');
      });
    });
  }
}
