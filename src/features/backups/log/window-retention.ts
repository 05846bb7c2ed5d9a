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
  const stepOf = (base?: WindowBase): number => Math.floor((+(base?.takenAt ?? 0) * STEPS) / lengthMs);
  // A damaged base may be the store's passing fault. It takes nobody's place, and nobody takes its place early.
  const start = bases.findLastIndex((base) => !base.isDamaged && base.isStored && expiryOf(base) <= now);
  const kept = bases.slice(Math.max(start, 0));
  const sound = kept.filter(({ isDamaged }) => !isDamaged);
  const isNeeded = (base: WindowBase, index: number, among: WindowBase[]): boolean =>
    index === 0 || base.record.hasNewUsers || stepOf(base) !== stepOf(among[index - 1]);
  const overAt = ending ? Date.parse(toTime) + lengthMs : Infinity;
  return {
    needed: overAt <= now ? [] : [...new Set([...kept.filter(isNeeded), ...sound.filter(isNeeded)])],
    passed: bases.slice(0, Math.max(start, 0)),
    isOver: overAt <= now,
    changesAt: Math.min(...[overAt, ...sound.slice(0, 2).map(expiryOf)].filter((time) => time > now)),
  };
}
