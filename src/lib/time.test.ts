import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Deadline, pause, withDeadline } from './time.js';

const clock = vi.hoisted(() => ({ stalledMs: 7000 }));
vi.mock('./stall-clock.js', () => ({ stalledMs: () => clock.stalledMs }));

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }));
afterEach(() => void vi.useRealTimers());

it('gives each step what the earlier ones have left of a deadline', () => {
  const [deadline, expired] = [new Deadline(1000), vi.fn<() => void>()];
  vi.advanceTimersByTime(600);
  deadline.onExpiry(expired);
  vi.advanceTimersByTime(399);
  expect(expired).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(expired).toHaveBeenCalledOnce();
});

it.each([
  { timeoutMs: 1000, stallsMs: [300, 200], lastsMs: 1500 },
  { timeoutMs: 1000, stallsMs: [60_000, 60_000], lastsMs: 2000 },
  { timeoutMs: 60_000, stallsMs: [60_000, 0], lastsMs: 65_000 },
])('gives back what the hub has stalled for, up to a limit: %j', async ({ timeoutMs, stallsMs, lastsMs }) => {
  let signal!: AbortSignal;
  const work = withDeadline(timeoutMs, undefined, (given) => new Promise(() => (signal = given)));
  clock.stalledMs += stallsMs[0]!;
  vi.advanceTimersByTime(timeoutMs);
  clock.stalledMs += stallsMs[1]!;
  vi.advanceTimersByTime(lastsMs - timeoutMs - 1);
  expect(signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  await expect(work).rejects.toThrow(`no answer within ${timeoutMs / 1000}s`);
});

it('waits for drained work to end, and then fails with the given error', async () => {
  vi.useRealTimers();
  const [timeout, seen] = [new Error('late'), [] as string[]];
  const work = async (signal: AbortSignal) => {
    await pause(60_000, signal);
    await pause(5);
    seen.push('ended');
    throw new Error('aborted');
  };
  await expect(withDeadline(5, undefined, work, { timeout, drain: true })).rejects.toBe(timeout);
  expect(seen).toEqual(['ended']);
});
