import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { WorkQueue } from './work-queue.js';

beforeEach(() => {
  vi.useFakeTimers();
});
afterEach(() => {
  vi.useRealTimers();
});

function queueOf(work: (key: string) => Promise<number | undefined>, workersPerGroup = 2) {
  const runs: { key: string; at: number }[] = [];
  const startedAt = Date.now();
  const record = (key: string) => (runs.push({ key, at: Date.now() - startedAt }), work(key));
  return { runs, queue: new WorkQueue({ workersPerGroup, work: record, onError: () => undefined }) };
}

const taking = (ms: number) => () => new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), ms));

it('merges the wake-ups that come during a run into one more run', async () => {
  const { queue, runs } = queueOf(taking(100));
  for (let wake = 0; wake < 5; wake += 1) queue.wake('a');
  await vi.advanceTimersByTimeAsync(1000);
  expect(runs.map(({ at }) => at)).toEqual([0, 100]);
  expect(queue.has('a')).toBe(false);
});

it('lets a group that hangs hold up only itself', async () => {
  const { queue, runs } = queueOf((key) => taking(key.startsWith('dark') ? 60_000 : 10)());
  for (const key of ['dark1', 'dark2', 'dark3']) queue.wake(key, 'dark');
  for (const key of ['lit1', 'lit2', 'lit3']) queue.wake(key, 'lit');
  await vi.advanceTimersByTimeAsync(100);
  expect(runs.map(({ key }) => key)).toEqual(['dark1', 'dark2', 'lit1', 'lit2', 'lit3']);
});

it('backs off with jitter up to a ceiling, and a wake-up cuts that short', async () => {
  const { queue, runs } = queueOf(() => Promise.reject(new Error('no')));
  queue.wake('a');
  await vi.advanceTimersByTimeAsync(600_000);
  const gaps = runs.slice(1).map(({ at }, index) => at - runs[index]!.at);
  for (const [index, gap] of gaps.entries()) {
    const ceiling = Math.min(30_000, 500 * 2 ** index);
    expect(gap).toBeGreaterThanOrEqual(ceiling / 2);
    expect(gap).toBeLessThanOrEqual(ceiling);
  }
  expect(new Set(gaps.slice(8)).size).toBeGreaterThan(1);
  queue.wake('a');
  expect(runs.at(-1)!.at).toBe(600_000);
});

it('runs again after the delay asked for, until it is stopped', async () => {
  const { queue, runs } = queueOf(() => Promise.resolve(1000));
  queue.wake('a');
  await vi.advanceTimersByTimeAsync(2500);
  await queue.stop();
  queue.wake('a');
  await vi.advanceTimersByTimeAsync(5000);
  expect(runs.map(({ at }) => at)).toEqual([0, 1000, 2000]);
});

it('runs an urgent key while its group has no free worker', async () => {
  const started: string[] = [];
  const queue = new WorkQueue({
    workersPerGroup: 1,
    work: (key) => new Promise(() => started.push(key)),
    onError: () => undefined,
    isUrgent: (key) => key === 'urgent',
  });
  for (const key of ['hanging', 'waiting', 'urgent']) queue.wake(key, 'shop');
  expect(started).toEqual(['hanging', 'urgent']);
});
