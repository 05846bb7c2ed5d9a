import { setTimeout as pause } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { stalledMs } from './stall-clock.js';

it('counts a stall at once, and keeps it', async () => {
  const before = stalledMs();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 510);
  const atOnce = stalledMs();
  expect(atOnce - before).toBeGreaterThan(300);
  await pause(110);
  expect(stalledMs()).toBeGreaterThanOrEqual(atOnce);
});
