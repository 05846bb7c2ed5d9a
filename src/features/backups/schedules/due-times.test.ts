import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { nextDue } from './due-times.js';

const uids = Array.from({ length: 600 }, (_, index) => createHash('sha256').update(String(index)).digest('hex'));
const now = new Date('2026-01-01T00:00:30Z');
const secondsLate = (schedule: string, slot: string, jitter?: string) =>
  uids.map(
    (uid) =>
      (+nextDue({ uid, spec: { timeZone: 'UTC', paused: false, jitter } }, schedule, now)! - Date.parse(slot)) / 1000,
  );

it('spreads a fleet that asks for one time evenly over five minutes', () => {
  const late = secondsLate('0 2 * * *', '2026-01-01T02:00Z');
  const perMinute = [0, 1, 2, 3, 4].map((minute) => late.filter((one) => Math.floor(one / 60) === minute).length);
  expect([perMinute.reduce((a, b) => a + b), Math.max(...perMinute) < 150]).toEqual([600, true]);
});

it.each([
  [undefined, 5],
  ['0s', 0],
  ['1h', 59],
])('with the jitter %s, starts a minutely run at most %i s late', (jitter, latest) => {
  expect(Math.max(...secondsLate('* * * * *', '2026-01-01T00:01Z', jitter))).toBe(latest);
});
