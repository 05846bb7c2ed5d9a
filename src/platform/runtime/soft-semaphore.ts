import { performance } from 'node:perf_hooks';
import pLimit, { type LimitFunction } from 'p-limit';

/** The event loop utilization beyond which each round trip to Postgres waits for a long turn of the loop. */
export const BUSY_UTILIZATION = 0.9;
const MOST_HOLDS = 10;

/**
 * Limits how much work competes for the hub's CPU and its connections to Postgres. Work that takes longer than `holdMs`
 * continues without its permit: it is waiting for a remote, and must not delay the rest. While the hub itself is slow,
 * the permit is kept for longer, since more work would only slow the hub further.
 */
export class SoftSemaphore {
  private readonly limit: LimitFunction;

  constructor(
    permits: number,
    private readonly holdMs: number,
  ) {
    this.limit = pLimit(permits);
  }

  get waiting(): number {
    return this.limit.pendingCount;
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const release = await new Promise<() => void>((grant) => void this.limit(() => new Promise<void>(grant)));
    const atEntry = performance.eventLoopUtilization();
    let holds = 1;
    const timer = setInterval(() => {
      const isBusy = performance.eventLoopUtilization(atEntry).utilization > BUSY_UTILIZATION;
      if (!isBusy || (holds += 1) > MOST_HOLDS) release();
    }, this.holdMs);
    try {
      return await work();
    } finally {
      clearInterval(timer);
      release();
    }
  }
}
