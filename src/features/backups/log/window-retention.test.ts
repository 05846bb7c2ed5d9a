import { expect, it } from 'vitest';
import { needsOf } from './window-retention.js';
import type { WindowRecord } from './window.entity.js';

const [NOW, HOUR] = [Date.parse('2026-01-31T00:00Z'), 3_600_000];
const hoursAgo = (hours: number) => new Date(NOW - hours * HOUR);

/** A window of 7 days. Each base is its age in hours, then `d` if it is damaged and `u` if it has new users. */
function needs(bases: string, endedHoursAgo?: number) {
  const window = {
    length: '7d',
    toTime: hoursAgo(endedHoursAgo ?? 0).toISOString(),
    ending: endedHoursAgo && {},
    bases: bases.split(' ').map((name) => ({
      backupUid: name,
      takenAt: hoursAgo(parseInt(name)),
      record: { time: hoursAgo(parseInt(name)).toISOString(), hasNewUsers: name.includes('u') },
      isStored: true,
      isDamaged: name.includes('d'),
    })),
  };
  const { needed, passed, changesAt, isOver } = needsOf(window as unknown as WindowRecord, NOW);
  const names = (some: typeof needed) => some.map(({ backupUid }) => backupUid).join(' ');
  return { needed: names(needed), passed: names(passed), changesInHours: (changesAt - NOW) / HOUR, isOver };
}

it.each([
  ['48 1', '48 1', '', 120],
  ['300 200 160 1', '200 160 1', '300', 8],
  ['200 20 15 10u 5', '200 20 10u', '', 148],
  ['48d 1', '48d 1', '', 167],
  ['300 200d 100', '300 200d 100', '', 68],
  ['300d 200 100', '200 100', '300d', 68],
  ['20d 15 10', '20d 15', '', 153],
])('of the bases %s needs %j, and lets %j go', (bases, needed, passed, changesInHours) => {
  expect(needs(bases)).toEqual({ needed, passed, changesInHours, isOver: false });
});

it('needs nothing once all of a window that has ended is older than its length', () => {
  expect(needs('300', 167)).toMatchObject({ needed: '300', isOver: false, changesInHours: 1 });
  expect(needs('300', 168)).toMatchObject({ needed: '', isOver: true });
});
