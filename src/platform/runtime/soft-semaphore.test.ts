import { performance } from 'node:perf_hooks';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { SoftSemaphore } from './soft-semaphore.js';

beforeEach(() => {
  vi.useFakeTimers();
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** When each piece of work started, behind two permits that are held for 100 ms. */
async function startsOf(lengthsMs: number[], utilization: number): Promise<number[]> {
  vi.spyOn(performance, 'eventLoopUtilization').mockReturnValue({ idle: 0, active: 0, utilization });
  const [semaphore, since, starts] = [new SoftSemaphore(2, 100), Date.now(), [] as number[]];
  for (const ms of lengthsMs)
    void semaphore.run(() => (starts.push(Date.now() - since), new Promise((resolve) => setTimeout(resolve, ms))));
  await vi.advanceTimersByTimeAsync(5000);
  return starts;
}

it('gives a place to the next when work ends', async () => {
  expect(await startsOf([30, 50, 10, 10], 0.2)).toEqual([0, 0, 30, 40]);
});

it('lets others past work that hangs', async () => {
  expect(await startsOf([60_000, 60_000, 10], 0.2)).toEqual([0, 0, 100]);
});

it('keeps the places for longer, and not for ever, while the hub is what is slow', async () => {
  expect(await startsOf([60_000, 60_000, 10], 1)).toEqual([0, 0, 1000]);
});

it('passes on a failure, and frees its place', async () => {
  const semaphore = new SoftSemaphore(1, 100);
  await expect(semaphore.run(() => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect(await semaphore.run(() => Promise.resolve('next'))).toBe('next');
});
