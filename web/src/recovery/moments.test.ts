import { describe, expect, it } from 'vitest';
import { formatTime } from '../ui/format';
import { isRestorable, momentBefore } from './moments';

const iso = (clock: string) => `2026-12-31T${clock}Z`;
const at = (clock: string) => Date.parse(iso(clock));
const revisions = { fromRevision: 1, toRevision: 2 };
const windows = [
  { ...revisions, fromTime: iso('14:20:30'), toTime: iso('14:40:00') },
  { ...revisions, fromTime: iso('13:00:00'), toTime: iso('14:10:00'), endCause: 'etcd compacted its history.' },
];

describe('a moment on the timeline', () => {
  it.each([
    ['13:00:00', '14:40:05', true],
    ['14:10:01', '14:10:05', false],
    ['14:40:03', '14:40:05', true],
    ['14:40:03', '14:50:00', false],
    ['14:40:09', '14:40:05', false],
  ])('%s can be restored at %s: %s', (time, now, expected) => {
    expect(isRestorable(windows, at(time), at(now))).toBe(expected);
  });

  it.each([
    ['14:32:40', '14:32:00'],
    ['14:20:10', '14:20:30'],
    ['14:15:10', '14:15:00'],
  ])('a click at %s chooses %s', (time, expected) => {
    expect(momentBefore({ stepSeconds: 60 }, windows, at(time))).toBe(at(expected));
  });

  it('is written with its zone', () => {
    expect(formatTime(iso('23:31:00'), 0)).toBe('2026-12-31 23:31:00 UTC');
    expect(formatTime(iso('23:31:00.250'), 330)).toBe('2027-01-01 05:01:00.250 UTC+05:30');
    expect(formatTime(iso('23:31:00'), -210)).toBe('2026-12-31 20:01:00 UTC-03:30');
  });
});
