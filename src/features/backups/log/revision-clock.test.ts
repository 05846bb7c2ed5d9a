import { expect, it } from 'vitest';
import { encodeRevisionHeader, Segment } from '../../../clients/snapshots/log/segment.js';
import { checkpointOf } from './checkpoint.js';
import { RevisionClock } from './revision-clock.js';

const beat = (askedAt: number, revision: number) => ({ askedAt, answeredAt: askedAt + 10, revision });

it('dates a revision by its arrival while the watch keeps up, and never goes back', () => {
  const clock = new RevisionClock(beat(1000, 5), 1000);
  expect([clock.stamp(6, 2000), clock.stamp(7, 1900)]).toEqual([
    { time: 2000, uncertaintyMs: 0 },
    { time: 2000, uncertaintyMs: 0 },
  ]);
});

it('bounds a revision that was held up by the heartbeats on either side of it', () => {
  const clock = new RevisionClock(beat(1000, 5), 1000);
  for (const one of [beat(6000, 5), beat(11_000, 7), beat(16_000, 8)]) clock.note(one);
  expect([clock.stamp(6, 30_000), clock.stamp(8, 30_000), clock.stamp(9, 30_000)]).toEqual([
    { time: 11_010, uncertaintyMs: 5010 },
    { time: 16_010, uncertaintyMs: 5010 },
    { time: 30_000, uncertaintyMs: 0 },
  ]);
});

it('does not let a window claim the time of an outage for a part of its backlog', () => {
  const clock = new RevisionClock(beat(3_600_000, 900), 1000);
  const header = { window: 'w', index: 2, previous: '', fromRevision: 6, toRevision: 6, leases: {} };
  const { toTime, head } = checkpointOf(Segment.seal(header, [encodeRevisionHeader(6, clock.stamp(6, 3_600_050), 0)]));
  expect([Date.parse(toTime), head.time]).toEqual([1000, 3_600_010]);
});
