import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Deadline } from './time.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] }));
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

it('gives a hub that has stalled the time once more, and only once', () => {
  const expired = vi.fn<() => void>();
  new Deadline(1000).onExpiry(expired);
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
  vi.advanceTimersByTime(1999);
  expect(expired).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(expired).toHaveBeenCalledOnce();
});
