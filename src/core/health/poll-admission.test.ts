import { expect, it } from 'vitest';
import { PollAdmission, TICK_MS, type PollCandidate, type PollTick } from './poll-admission.js';

const waiting = (count: number, lane: PollCandidate['lane']): PollCandidate[] =>
  Array.from({ length: count }, (_, index) => ({ dueAt: -index, lane }));

/** This fleet needs 30 polls a tick. */
const FLEET = { clusters: 3000, pollInterval: 10_000, unanswered: 0 };

/** The polls that the last of 20 ticks starts. */
function afterTicks(
  admission: PollAdmission,
  due: PollCandidate[],
  tickMs: number,
  utilization: number,
  more?: Partial<PollTick>,
): PollCandidate[] {
  const ticks = Array.from({ length: 20 }, (_, tick) => ({ ...FLEET, now: tick * tickMs, utilization, ...more }));
  return ticks.map((tick) => admission.choose(due, tick)).at(-1)!;
}

function countsOf(started: PollCandidate[]): Record<string, number> {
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
  expect(rested.choose(waiting(500, 'patient'), { ...FLEET, now: 2000, utilization: 0 })).toHaveLength(10);
});

it('starts no more first polls while many are unanswered, however idle the hub is', () => {
  expect(afterTicks(new PollAdmission(), waiting(500, 'resumed'), TICK_MS, 0.1, { unanswered: 60 })).toHaveLength(1);
});

it('starts a suspect ahead of any backlog', () => {
  const backlog = [...waiting(2000, 'regular'), ...waiting(500, 'resumed'), ...waiting(500, 'patient')];
  const suspect: PollCandidate = { dueAt: 1, lane: 'suspect' };
  expect(afterTicks(new PollAdmission(), [...backlog, suspect], 1000, 1)[0]).toBe(suspect);
});

it('lets a mass of suspects hold up neither a new one nor any other lane', () => {
  const mass = [...waiting(1000, 'suspect'), ...waiting(5, 'resumed'), ...waiting(5, 'patient')];
  expect(countsOf(afterTicks(new PollAdmission(), mass, 1000, 1))).toEqual({ suspect: 1, resumed: 1, patient: 1 });
  // Its cluster was already overdue when the member died.
  const latest: PollCandidate = { dueAt: -500, lane: 'suspect', suspectedAt: 19_000 };
  const earlier: PollCandidate = { dueAt: 18_000, lane: 'suspect', suspectedAt: 18_000 };
  expect(afterTicks(new PollAdmission(), [...mass, latest, earlier], 1000, 1)).toContain(latest);
});

it.each(['suspect', 'resumed'] as const)('slows the regular polls of a busy hub for a mass of %s ones', (lane) => {
  const mass = [...waiting(1000, lane), ...waiting(20, 'regular'), ...waiting(5, 'patient')];
  const costly = { [lane]: 1, patient: 1 };
  expect(countsOf(afterTicks(new PollAdmission(), mass, TICK_MS, 1))).toEqual({ ...costly, regular: 12 });
  expect(countsOf(afterTicks(new PollAdmission(), mass, TICK_MS, 0.3)).regular).toBe(20);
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
