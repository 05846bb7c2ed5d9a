import { expect, it } from 'vitest';
import { PollAdmission, TICK_MS, type Candidate } from './poll-admission.js';

const waiting = (count: number, mayWait: boolean): Candidate[] =>
  Array.from({ length: count }, (_, index) => ({ dueAt: -index, mayWait }));

/** What the last of so many ticks starts, in a fleet that needs 30 polls a tick. */
function afterTicks(admission: PollAdmission, due: Candidate[], tickMs: number, utilization: number): Candidate[] {
  const ticks = Array.from({ length: 20 }, (_, tick) => ({ now: tick * tickMs, pollsPerMs: 0.3, utilization }));
  return ticks.map((tick) => admission.choose(due, tick)).at(-1)!;
}

it('starts every poll of a hub that keeps up', () => {
  const admission = new PollAdmission();
  expect(afterTicks(admission, [...waiting(40, false), ...waiting(5, true)], TICK_MS, 0.7)).toHaveLength(45);
  expect(admission.hasBacklog).toBe(false);
});

it('holds back first polls while the hub is busy, but never all of them', () => {
  const admission = new PollAdmission();
  const started = afterTicks(admission, [...waiting(500, true), ...waiting(60, false)], 2 * TICK_MS, 1);
  expect([false, true].map((kind) => started.filter(({ mayWait }) => mayWait === kind).length)).toEqual([60, 1]);
  expect(admission.hasBacklog).toBe(true);
});

it('starts only the most overdue when its deadlines are in danger', () => {
  const started = afterTicks(new PollAdmission(), waiting(3000, false), 1000, 1);
  expect(started.length).toBeLessThan(30);
  expect(started[0]!.dueAt).toBe(-2999);
});

it('works off a backlog faster than it grows, and not all at once', () => {
  const { length } = afterTicks(new PollAdmission(), waiting(3000, false), TICK_MS, 0.8);
  expect([length > 40, length < 100]).toEqual([true, true]);
});
