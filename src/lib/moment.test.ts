import { expect, it } from 'vitest';
import { readMoment } from './moment.js';

const NOW = new Date('2026-12-31T14:51:00Z');

it.for([
  '2026-12-31T14:31:00Z',
  '2026-12-31t14:31:00.000000000z',
  ' 2026-12-31  14:31 UTC\n',
  '2026/12/31 14:31:00 GMT',
  '2026-12-31T15:31:00+01:00',
  '2026-12-31T15:31:00 01:00',
  '2026-12-31 20:01+0530',
  '2026-12-31 09:31:00\u221205',
  '2026-12-31 15:31:00 +0100 CET',
  '2026-12-31 15:31 UTC+1',
  '2026-12-31 15:31 Europe/Berlin',
  '2027-01-01 01:31 Australia/Sydney',
  '14:31 UTC',
  '2:31 PM UTC',
  '9:31am America/New_York',
  'Thu Dec 31 14:31:00 UTC 2026',
  'Thu Dec 31 15:31:00 CET 2026',
  'Thu Dec 31 09:31:00 AM EST 2026',
  '20261231T143100Z',
  'Thu, 31 Dec 2026 14:31:00 GMT',
  '20m ago',
  '20 minutes ago',
  '19 min 60 s ago',
  '-20m',
  'now-20m',
  '20m',
])('reads %j', (text) => {
  expect(readMoment(text, NOW)).toEqual({ time: new Date('2026-12-31T14:31:00Z') });
});

it('takes a time of day that is yet to come as that of yesterday', () => {
  expect(readMoment('23:50 UTC', NOW)).toEqual({ time: new Date('2026-12-30T23:50:00Z') });
});

it.for([
  ['2026-12-31 14:31', /no time zone/],
  ['14:31', /no time zone/],
  ['2026-12-31 14:31 IST', /time zone must be/],
  ['2026-12-31 14:31 Mars/Olympus', /time zone must be/],
  ['2026-02-30T10:00:00Z', /no such day/],
  ['2026-12-31T25:00:00Z', /no such day/],
  ['2026-10-25 02:30 Europe/Berlin', /twice/],
  ['2026-03-29 02:30 Europe/Berlin', /skipped/],
  ['2026-12-31', /not a time/],
  ['12/31/2026 14:31 UTC', /not a time/],
  ['1798727460', /not a time/],
  ['99999999999999999999d ago', /before 1970/],
  ['1M ago', /minutes or months/],
  ['', /not a time/],
] as const)('refuses %j', ([text, fault]) => {
  expect(readMoment(text, NOW)).toEqual({ fault: expect.stringMatching(fault) });
});
