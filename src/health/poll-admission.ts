import { BUSY_SHARE } from '../support/turnstile.js';

export const TICK_MS = 100;

/** A turn of the event loop that takes this long puts the deadlines of the polls in danger. */
const SLOWEST_TICK_MS = 500;
/** So that a backlog shrinks, and early polls find room. */
const [HEADROOM, SPARE] = [1.5, 10];
const [FEWEST_COSTLY, USUAL_COSTLY] = [1, 10];

export interface Candidate {
  dueAt: number;
  /**
   * - `regular` runs on kept connections.
   * - `suspect` follows a dropped connection or a pod's change, and may need handshakes, which cost ten times as much.
   * - `patient` is a first poll, which needs them too, or only follows an edit.
   */
  lane: 'regular' | 'suspect' | 'patient';
}

export interface Tick {
  now: number;
  /** What the fleet needs on average. */
  pollsPerMs: number;
  /** The share of the time since the last tick in which the event loop worked. */
  utilization: number;
}

/**
 * Chooses the polls that a tick starts. A hub that is short of CPU starts fewer and polls late. It would otherwise miss
 * its own deadlines, take sound members for dead ones, and add their reconnection to its load.
 */
export class PollAdmission {
  /** Whether the last tick left any poll waiting. */
  hasBacklog = false;
  private room = SPARE;
  private roomForCostly = USUAL_COSTLY;
  private tickedAt = Infinity;

  /** Those that have waited longest go first. The costly lanes get the time that is left over, and each starts at least one. */
  choose<One extends Candidate>(due: One[], { now, pollsPerMs, utilization }: Tick): One[] {
    const tickMs = Math.max(TICK_MS, now - this.tickedAt);
    this.tickedAt = now;
    const waiting = due.toSorted((a, b) => a.dueAt - b.dueAt);
    const inLane = (name: Candidate['lane']): One[] => waiting.filter(({ lane }) => lane === name);

    const wanted = SPARE + HEADROOM * pollsPerMs * tickMs;
    this.room = tickMs > SLOWEST_TICK_MS ? Math.max(SPARE, this.room / 2) : Math.min(this.room + SPARE, wanted);
    // It grows past the usual only while it is used, or a burst after a quiet time would all start at once.
    const most = this.hasBacklog ? Infinity : USUAL_COSTLY;
    this.roomForCostly =
      utilization > BUSY_SHARE
        ? Math.max(FEWEST_COSTLY, this.roomForCostly * 0.75)
        : Math.min(this.roomForCostly + 1, most);

    const suspects = inLane('suspect').slice(0, this.roomForCostly);
    const patient = inLane('patient').slice(0, Math.max(FEWEST_COSTLY, this.roomForCostly - suspects.length));
    const chosen = [...suspects, ...inLane('regular').slice(0, this.room), ...patient];
    this.hasBacklog = chosen.length < due.length;
    return chosen;
  }
}
