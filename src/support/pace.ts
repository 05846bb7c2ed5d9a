import pLimit from 'p-limit';
import { pause } from './time.js';

/** Starts come in steps of this length, so that they can share a query and a wake-up. */
const STEP_MS = 100;

/** Spaces out the starts of some work. Callers go on in the order of asking, and work that hangs holds up no other. */
export class Pace {
  private readonly inTurn = pLimit(1);
  private readonly stopping = new AbortController();
  private nextAt = 0;

  /** It is asked at each start, so that a change holds for those who are already waiting. */
  constructor(private readonly spacingMs: () => number) {}

  turn(): Promise<void> {
    return this.inTurn(async () => {
      const waitMs = this.nextAt - (this.nextAt % STEP_MS) - performance.now();
      if (waitMs > 0) await pause(waitMs, this.stopping.signal);
      // A timer that fires late must not slow all that follow.
      this.nextAt = Math.max(this.nextAt, performance.now() - STEP_MS) + this.spacingMs();
    });
  }

  /** Nobody waits any more. */
  stop(): void {
    this.stopping.abort();
  }
}
