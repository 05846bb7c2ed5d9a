import { Mutex } from '../../lib/mutex.js';
import { pause } from '../../lib/time.js';

/** Starts are grouped into steps of this length, so that they can share a query and a wake-up. */
const STEP_MS = 100;

/** Spaces out the starts of some work. Callers start in the order of asking, and work that hangs delays no other. */
export class RateLimiter {
  private readonly mutex = new Mutex();
  private readonly stopping = new AbortController();
  private nextAt = 0;

  /** `spacingMs` is read at each start, so that a change applies to callers that are already waiting. */
  constructor(private readonly spacingMs: () => number) {}

  acquire(): Promise<void> {
    return this.mutex.run(async () => {
      const waitMs = this.nextAt - (this.nextAt % STEP_MS) - performance.now();
      if (waitMs > 0) await pause(waitMs, this.stopping.signal);
      // A timer that fires late must not delay every later start.
      this.nextAt = Math.max(this.nextAt, performance.now() - STEP_MS) + this.spacingMs();
    });
  }

  /** Releases the waiting callers, and lets later ones through at once. */
  stop(): void {
    this.stopping.abort();
  }
}
