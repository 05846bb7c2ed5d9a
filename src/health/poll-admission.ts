import { BUSY_SHARE } from '../support/turnstile.js';

export const TICK_MS = 100;
/** A costly poll that takes longer is probably waiting for something dead, and no longer holds back others. */
export const UNANSWERED_MS = 1000;

/** A poll and the storing of its reading take some ten turns of the event loop, and a tunnel's handshakes as many. */
const SLOWEST_TICK_MS = 250;
/** So that a backlog shrinks, and early polls find room. */
const [HEADROOM, SPARE] = [1.5, 10];
/** Of their usual rate, while many clusters wait to be reconnected. Their readings stay well short of going stale. */
const YIELDING_SHARE = 0.6;
/** Of the event loop's time. Below it, there is enough for all. */
const IDLE_SHARE = 0.6;
const [FEWEST_COSTLY, USUAL_COSTLY] = [1, 10];
/** Their handshakes would all fall due together, once whatever holds them up has passed. */
const MOST_UNANSWERED = 50;
/** More reconnections than this are a mass. */
const MASS = 50;
const RECENT_MS = 3000;

/**
 * All but `regular` are costly: they may need handshakes, which cost ten times as much as a poll on kept connections.
 * - `suspect` follows a dropped connection or a pod's change.
 * - `resumed` is this hub's first poll of a cluster that has been polled before, as after a restart.
 * - `patient` is a new cluster's first poll, or only follows an edit.
 */
export type Lane = 'regular' | 'suspect' | 'resumed' | 'patient';

export interface Candidate {
  dueAt: number;
  lane: Lane;
  suspectedAt?: number;
}

export interface Tick {
  now: number;
  clusters: number;
  pollInterval: number;
  /** The share of the time since the last tick in which the event loop worked. */
  utilization: number;
  /** The costly polls that are still running, of those that began in the last `UNANSWERED_MS`. */
  unanswered: number;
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
  choose<One extends Candidate>(due: One[], tick: Tick): One[] {
    const waiting = due.toSorted((a, b) => a.dueAt - b.dueAt);
    const inLane = (name: Lane): One[] => waiting.filter(({ lane }) => lane === name);
    const [suspects, resumed] = [inLane('suspect'), inLane('resumed')];
    this.fitRoom(tick, suspects.length + resumed.length);
    this.fitRoomForCostly(tick);

    let left = this.roomForCostly;
    const takeCostly = (lane: One[]): One[] => {
      const taken = lane.slice(0, Math.max(FEWEST_COSTLY, left));
      left -= taken.length;
      return taken;
    };
    const oldest = takeCostly(suspects);
    // A member that has just died must not wait for the reconnection of a whole fleet.
    const latest = suspects
      .slice(oldest.length)
      .filter(({ suspectedAt = -Infinity }) => tick.now - suspectedAt < RECENT_MS)
      .sort((a, b) => (a.suspectedAt ?? 0) - (b.suspectedAt ?? 0))
      .slice(-1);
    const regular = inLane('regular').slice(0, Math.ceil(this.room));
    const chosen = [...oldest, ...latest, ...regular, ...takeCostly(resumed), ...takeCostly(inLane('patient'))];
    this.hasBacklog = chosen.length < due.length;
    return chosen;
  }

  private fitRoom({ now, clusters, pollInterval, utilization }: Tick, reconnecting: number): void {
    const tickMs = Math.max(TICK_MS, now - this.tickedAt);
    this.tickedAt = now;
    const needed = ((clusters - reconnecting) * tickMs) / pollInterval;
    const yields = reconnecting > MASS && utilization > IDLE_SHARE;
    const wanted = yields ? YIELDING_SHARE * needed : SPARE + HEADROOM * needed;
    this.room = Math.min(tickMs > SLOWEST_TICK_MS ? Math.max(SPARE, this.room / 2) : this.room + SPARE, wanted);
  }

  private fitRoomForCostly({ utilization, unanswered }: Tick): void {
    // It grows past the usual only while it is used, or a burst after a quiet time would all start at once.
    const most = this.hasBacklog ? Infinity : USUAL_COSTLY;
    this.roomForCostly =
      utilization > BUSY_SHARE || unanswered > MOST_UNANSWERED
        ? Math.max(FEWEST_COSTLY, this.roomForCostly * 0.75)
        : Math.min(this.roomForCostly + 1, most);
  }
}
