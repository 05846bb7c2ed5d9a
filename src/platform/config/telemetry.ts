import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

const QUICK_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** What this process measures of itself. The fleet's figures are read from Postgres instead, so any hub can serve them. */
@Injectable()
export class Telemetry {
  readonly registry = new Registry();

  readonly pollLag = this.seconds('etcdhub_poll_lag_seconds', 'How late a health poll began.');
  readonly pollTime = this.seconds('etcdhub_poll_duration_seconds', 'How long a health poll took.');
  readonly hookTime = this.seconds('etcdhub_hook_duration_seconds', "How long a provider's hook took.", [
    'provider',
    'hook',
  ]);
  readonly inspectionTime = this.seconds(
    'etcdhub_inspection_duration_seconds',
    'How long an inspection that makes calls took.',
    ['type'],
  );
  readonly notifications = new Counter({
    name: 'etcdhub_notifications_total',
    help: 'Attempts to notify the webhook: sent, failed, or dropped for good.',
    labelNames: ['result'],
    registers: [this.registry],
  });

  private readonly queues = new Map<string, () => number | Promise<number>>();
  private readonly queueDepth: Gauge = new Gauge({
    name: 'etcdhub_queue_depth',
    help: 'Work that waits for a worker.',
    labelNames: ['queue'],
    registers: [this.registry],
    collect: async () => {
      for (const [queue, depthOf] of this.queues) {
        try {
          this.queueDepth.set({ queue }, await depthOf());
        } catch {
          this.queueDepth.remove({ queue });
        }
      }
    },
  });

  constructor() {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
    for (const result of ['sent', 'failed', 'dropped']) this.notifications.inc({ result }, 0);
  }

  watchQueue(name: string, depthOf: () => number | Promise<number>): void {
    this.queues.set(name, depthOf);
  }

  watchShards(count: () => number): void {
    const shards: Gauge = new Gauge({
      name: 'etcdhub_shards',
      help: "How many of the fleet's 256 shards this replica owns.",
      registers: [this.registry],
      collect: () => shards.set(count()),
    });
  }

  private seconds(name: string, help: string, labelNames: string[] = []): Histogram {
    return new Histogram({ name, help, labelNames, buckets: QUICK_SECONDS, registers: [this.registry] });
  }
}
