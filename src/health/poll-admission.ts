export const TICK_MS = 100;

/** A turn of the event loop that takes this long puts the deadlines of the polls in danger. */
const SLOWEST_TICK_MS = 500;
/** Of the event loop's time. Beyond it, each round trip to Postgres waits for a long turn of the loop. */
const BUSY_SHARE = 0.9;
/** So that a backlog shrinks, and early polls find room. */
const [HEADROOM, SPARE] = [1.5, 10];
const [FEWEST_PATIENT, MOST_PATIENT] = [1, 10];

export interface Candidate {
  dueAt: number;
  /** A first poll, whose handshakes cost ten times as much as a later one, or one that only follows an edit. */
  mayWait: boolean;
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
  private roomForPatient = MOST_PATIENT;
  private tickedAt = Infinity;

  /** Those that have waited longest go first. Those that may wait get the time that is left over, and at least one starts. */
  choose<One extends Candidate>(due: One[], { now, pollsPerMs, utilization }: Tick): One[] {
    const tickMs = Math.max(TICK_MS, now - this.tickedAt);
    this.tickedAt = now;
    const waiting = due.toSorted((a, b) => a.dueAt - b.dueAt);
    const pressing = waiting.filter(({ mayWait }) => !mayWait);
    const patient = waiting.filter(({ mayWait }) => mayWait);

    const wanted = SPARE + HEADROOM * pollsPerMs * tickMs;
    this.room = tickMs > SLOWEST_TICK_MS ? Math.max(SPARE, this.room / 2) : Math.min(this.room + SPARE, wanted);
    this.roomForPatient =
      utilization > BUSY_SHARE
        ? Math.max(FEWEST_PATIENT, this.roomForPatient * 0.75)
        : Math.min(this.roomForPatient + 1, MOST_PATIENT);
    const chosen = [...pressing.slice(0, this.room), ...patient.slice(0, this.roomForPatient)];
    this.hasBacklog = chosen.length < due.length;
    return chosen;
  }
}
