import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { shardOf } from '../../platform/runtime/leases/shards.js';
import { nextDueTime } from './poll-schedule.js';

const uids = Array.from({ length: 2000 }, (_, index) =>
  createHash('md5').update(String(index)).digest('hex').replace(/^.{8}/, '$&-'),
);

it('spreads a fleet over the interval', () => {
  const seconds = uids.map((uid) => Math.ceil(nextDueTime(uid, 10_000, 0) / 1000));
  for (let second = 1; second <= 10; second += 1) {
    expect(Math.abs(seconds.filter((one) => one === second).length - 200)).toBeLessThan(50);
  }
});

it("spreads a replica's share over the whole interval too", () => {
  const dueTimes = uids.filter((uid) => shardOf(uid) < 128).map((uid) => nextDueTime(uid, 10_000, 0));
  expect(dueTimes.filter((dueTime) => dueTime > 5000).length / dueTimes.length).toBeCloseTo(0.5, 1);
});

it('gives a cluster one turn per interval, however late a poll starts', () => {
  const first = nextDueTime(uids[0]!, 10_000, 123_456);
  expect([0, 9_999, 10_000].map((late) => nextDueTime(uids[0]!, 10_000, first + late) - first)).toEqual([
    10_000, 10_000, 20_000,
  ]);
});
