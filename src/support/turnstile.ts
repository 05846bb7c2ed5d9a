import { performance } from 'node:perf_hooks';
import pLimit, { type LimitFunction } from 'p-limit';

/** Of the event loop's time. Beyond it, each round trip to Postgres waits for a long turn of the loop. */
export const BUSY_SHARE = 0.9;
const MOST_HOLDS = 10;

/**
 * Lets only so much work compete for the hub's CPU and its connections to Postgres. Work that takes longer than
 * `holdMs` goes on without its place: it is waiting for something remote, and must not hold up the rest. While the hub
 * itself is what is slow, the place is kept for longer, since more work would only slow it further.
 */
export class Turnstile {
  private readonly limit: LimitFunction;

  constructor(
    places: number,
    private readonly holdMs: number,
  ) {
    this.limit = pLimit(places);
  }

  get waiting(): number {
    return this.limit.pendingCount;
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const leave = await new Promise<() => void>((enter) => void this.limit(() => new Promise<void>(enter)));
    const atEntry = performance.eventLoopUtilization();
    let holds = 1;
    const timer = setInterval(() => {
      const isBusy = performance.eventLoopUtilization(atEntry).utilization > BUSY_SHARE;
      if (!isBusy || (holds += 1) > MOST_HOLDS) leave();
    }, this.holdMs);
    try {
      return await work();
    } finally {
      clearInterval(timer);
      leave();
    }
  }
}
