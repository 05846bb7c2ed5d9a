import type { RevisionTime } from '../../../clients/snapshots/log/segment.js';

/** A linearizable read. Its revision was written before it was answered, and every later one after it was asked. */
export interface Heartbeat {
  askedAt: number;
  answeredAt: number;
  revision: number;
}

/** A revision that arrives this long after a heartbeat has shown it was held up on its way. */
const LATE_MS = 1000;

/**
 * Dates revisions, since etcd keeps no times. A revision's time is when it arrived. While the watch catches up, that
 * says little, and the heartbeats on either side of the revision bound it instead.
 */
export class RevisionClock {
  /** The heartbeats that the watch has yet to pass. */
  private readonly ahead: Heartbeat[];

  /** Every revision that is yet to come was written after `notBefore`. */
  constructor(
    private readonly first: Heartbeat,
    private notBefore: number,
    private lastTime = notBefore,
  ) {
    this.ahead = [first];
  }

  note(beat: Heartbeat): void {
    const last = this.ahead.at(-1);
    if (last?.revision === beat.revision) last.askedAt = beat.askedAt;
    else this.ahead.push({ ...beat });
  }

  /** Call it for each revision in turn. Times never go back. */
  stamp(revision: number, now: number): RevisionTime {
    while (this.ahead[0] && this.ahead[0].revision < revision)
      this.notBefore = Math.max(this.notBefore, this.ahead.shift()?.askedAt ?? 0);
    const [shownBy] = this.ahead;
    const isLate = shownBy && (shownBy === this.first || now - shownBy.answeredAt > LATE_MS);
    const time = (this.lastTime = Math.max(this.lastTime, this.notBefore + 1, isLate ? shownBy.answeredAt : now));
    return { time, uncertaintyMs: isLate ? time - this.notBefore : 0 };
  }
}
