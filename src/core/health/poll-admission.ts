import { BUSY_UTILIZATION } from '../../platform/runtime/soft-semaphore.js';

export const TICK_MS = 100;
/** A costly poll that takes longer is probably waiting for something dead, and no longer holds back others. */
export const UNANSWERED_MS = 1000;

/** A poll and the storing of its reading take some ten turns of the event loop, and a tunnel's handshakes as many. */
const SLOWEST_TICK_MS = 250;
/** A factor and a margin on top of the polls that a tick needs, so that a backlog shrinks and early polls fit in. */
const [HEADROOM, SPARE] = [1.5, 10];
/** The regular polls' share of their usual rate during a mass reconnection. Readings stay well short of stale. */
const YIELDING_SHARE = 0.6;
/** Below this event loop utilization, there is enough time for all polls. */
const IDLE_SHARE = 0.6;
const [FEWEST_COSTLY, USUAL_COSTLY] = [1, 10];
/** The handshakes of unanswered polls would all fall due together, once whatever delays them has passed. */
const MOST_UNANSWERED = 50;
/** More reconnections than this slow the regular polls of a busy hub. */
const MASS_RECONNECTION = 50;
const RECENT_MS = 3000;

/**
 * All lanes but `regular` are costly: they may need handshakes, which cost ten times a poll on kept connections.
 * - `suspect` follows a dropped connection or a pod's change.
 * - `resumed` is this hub's first poll of a cluster that has been polled before, as after a restart.
 * - `patient` has the lowest priority: a new cluster's first poll, or an early poll after an edit.
 */
export type PollLane = 'regular' | 'suspect' | 'resumed' | 'patient';

export interface PollCandidate {
  dueAt: number;
  lane: PollLane;
  suspectedAt?: number;
}

export interface PollTick {
  now: number;
  clusters: number;
  pollInterval: number;
  /** The share of the time since the last tick in which the event loop worked. */
  utilization: number;
  /** The costly polls that are still running, and began in the last `UNANSWERED_MS`. */
  unanswered: number;
}

/**
 * Chooses the polls that a tick starts. A hub that is short of CPU starts fewer and polls late. It would otherwise miss
 * its own deadlines, take sound members for dead ones, and add their reconnection to its load.
 */
export class PollAdmission {
  /** Whether the last tick left any poll waiting. */
  hasBacklog = false;
  private budget = SPARE;
  private costlyBudget = USUAL_COSTLY;
  private tickedAt = Infinity;

  /** The longest-waiting polls go first. The costly lanes get the time left over, and each starts at least one poll. */
  choose<One extends PollCandidate>(due: One[], tick: PollTick): One[] {
    const waiting = due.toSorted((a, b) => a.dueAt - b.dueAt);
    const inLane = (name: PollLane): One[] => waiting.filter(({ lane }) => lane === name);
    const [suspects, resumed] = [inLane('suspect'), inLane('resumed')];
    this.adjustBudget(tick, suspects.length + resumed.length);
    this.adjustCostlyBudget(tick);

    let left = this.costlyBudget;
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
    const regular = inLane('regular').slice(0, Math.ceil(this.budget));
    const chosen = [...oldest, ...latest, ...regular, ...takeCostly(resumed), ...takeCostly(inLane('patient'))];
    this.hasBacklog = chosen.length < due.length;
    return chosen;
  }

  private adjustBudget({ now, clusters, pollInterval, utilization }: PollTick, reconnecting: number): void {
    const tickMs = Math.max(TICK_MS, now - this.tickedAt);
    this.tickedAt = now;
    const needed = ((clusters - reconnecting) * tickMs) / pollInterval;
    const yields = reconnecting > MASS_RECONNECTION && utilization > IDLE_SHARE;
    const wanted = yields ? YIELDING_SHARE * needed : SPARE + HEADROOM * needed;
    this.budget = Math.min(tickMs > SLOWEST_TICK_MS ? Math.max(SPARE, this.budget / 2) : this.budget + SPARE, wanted);
  }

  private adjustCostlyBudget({ utilization, unanswered }: PollTick): void {
    // The budget grows past the usual only during a backlog, or a burst after a quiet time would all start at once.
    const most = this.hasBacklog ? Infinity : USUAL_COSTLY;
    this.costlyBudget =
      utilization > BUSY_UTILIZATION || unanswered > MOST_UNANSWERED
        ? Math.max(FEWEST_COSTLY, this.costlyBudget * 0.75)
        : Math.min(this.costlyBudget + 1, most);
  }
}
