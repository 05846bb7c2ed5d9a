import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { RateLimiter } from './rate-limiter.js';

// Fake timers do not reach node:timers/promises.
vi.mock('../../lib/time.js', () => ({ pause: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)) }));

beforeEach(() => {
  vi.useFakeTimers();
});
afterEach(() => {
  vi.useRealTimers();
});

it('keeps to its rate, and changes it for those who are already waiting', async () => {
  let [spacingMs, started] = [20, 0];
  const limiter = new RateLimiter(() => spacingMs);
  for (let caller = 0; caller < 500; caller += 1) void limiter.acquire().then(() => (started += 1));
  await vi.advanceTimersByTimeAsync(2000);
  expect(Math.abs(started - 100)).toBeLessThanOrEqual(10);

  [spacingMs, started] = [200, 0];
  await vi.advanceTimersByTimeAsync(2000);
  expect(Math.abs(started - 10)).toBeLessThanOrEqual(1);
});
