import { durationMs } from '../../../lib/time.js';
import type { WindowBase, WindowRecord } from './window.entity.js';

/** The window keeps one base for each such part of its length, so that its start can move up in steps of that size. */
const STEPS = 7;

export interface WindowNeeds {
  /** The bases that retention must leave. */
  needed: WindowBase[];
  /** The bases before the first that the window needs. They go, and the segments that only they need. */
  passed: WindowBase[];
  /** The window has ended, and all of it is older than its length. */
  isOver: boolean;
  /** When this will next change by itself. */
  changesAt: number;
}

/** What a window needs to reach back its full length: the last base from before that, and every segment since. */
export function needsOf({ bases, length, ending, toTime }: WindowRecord, now: number): WindowNeeds {
  const lengthMs = durationMs(length);
  const expiryOf = ({ record }: WindowBase): number => Date.parse(record.time) + lengthMs;
  const sound = bases.filter(({ isDamaged }) => !isDamaged);
  const first = sound.findLast((base) => base.isStored && expiryOf(base) <= now) ?? sound[0];
  const kept = first ? sound.slice(sound.indexOf(first)) : [];
  const stepOf = (base?: WindowBase): number => Math.floor((+(base?.takenAt ?? 0) * STEPS) / lengthMs);
  const overAt = ending ? Date.parse(toTime) + lengthMs : Infinity;
  const isNeeded = (base: WindowBase, index: number): boolean =>
    index === 0 || base.record.hasNewUsers || stepOf(base) !== stepOf(kept[index - 1]);
  return {
    needed: overAt <= now ? [] : kept.filter(isNeeded),
    passed: first?.isStored ? bases.slice(0, bases.indexOf(first)) : [],
    isOver: overAt <= now,
    changesAt: Math.min(...[overAt, ...kept.slice(1, 2).map(expiryOf)].filter((time) => time > now)),
  };
}
