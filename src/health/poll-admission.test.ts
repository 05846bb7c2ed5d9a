import { expect, it } from 'vitest';
import { PollAdmission, TICK_MS, type Candidate } from './poll-admission.js';

const waiting = (count: number, lane: Candidate['lane']): Candidate[] =>
  Array.from({ length: count }, (_, index) => ({ dueAt: -index, lane }));

/** What the last of so many ticks starts, in a fleet that needs 30 polls a tick. */
function afterTicks(admission: PollAdmission, due: Candidate[], tickMs: number, utilization: number): Candidate[] {
  const ticks = Array.from({ length: 20 }, (_, tick) => ({ now: tick * tickMs, pollsPerMs: 0.3, utilization }));
  return ticks.map((tick) => admission.choose(due, tick)).at(-1)!;
}

function countsOf(started: Candidate[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { lane } of started) counts[lane] = (counts[lane] ?? 0) + 1;
  return counts;
}

it('starts every poll of a hub that keeps up', () => {
  const admission = new PollAdmission();
  expect(afterTicks(admission, [...waiting(40, 'regular'), ...waiting(5, 'patient')], TICK_MS, 0.7)).toHaveLength(45);
  expect(admission.hasBacklog).toBe(false);
});

it('holds back first polls while the hub is busy, but never all of them', () => {
  const admission = new PollAdmission();
  const started = afterTicks(admission, [...waiting(500, 'patient'), ...waiting(60, 'regular')], 2 * TICK_MS, 1);
  expect(countsOf(started)).toEqual({ regular: 60, patient: 1 });
  expect(admission.hasBacklog).toBe(true);
});

it('starts more first polls for as long as they leave the hub idle, but not at a burst after a quiet time', () => {
  expect(afterTicks(new PollAdmission(), waiting(500, 'patient'), TICK_MS, 0.5).length).toBeGreaterThan(25);
  const rested = new PollAdmission();
  afterTicks(rested, [], TICK_MS, 0);
  expect(rested.choose(waiting(500, 'patient'), { now: 2000, pollsPerMs: 0.3, utilization: 0 })).toHaveLength(10);
});

it('starts a suspect ahead of any backlog, and lets a mass of them hold up nothing', () => {
  const backlog = [...waiting(3000, 'regular'), ...waiting(500, 'patient')];
  const suspect: Candidate = { dueAt: 1, lane: 'suspect' };
  expect(afterTicks(new PollAdmission(), [...backlog, suspect], 1000, 1)[0]).toBe(suspect);
  const mass = [...waiting(3000, 'suspect'), ...waiting(30, 'regular'), ...waiting(5, 'patient')];
  expect(countsOf(afterTicks(new PollAdmission(), mass, TICK_MS, 1))).toEqual({ suspect: 1, regular: 30, patient: 1 });
});

it('starts only the most overdue when its deadlines are in danger', () => {
  const started = afterTicks(new PollAdmission(), waiting(3000, 'regular'), 1000, 1);
  expect(started.length).toBeLessThan(30);
  expect(started[0]!.dueAt).toBe(-2999);
});

it('works off a backlog faster than it grows, and not all at once', () => {
  const { length } = afterTicks(new PollAdmission(), waiting(3000, 'regular'), TICK_MS, 0.8);
  expect([length > 40, length < 100]).toEqual([true, true]);
});
