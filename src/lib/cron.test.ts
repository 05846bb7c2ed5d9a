import { expect, it } from 'vitest';
import { faultInSchedule, misreadingOfSchedule, nextSlot } from './cron.js';

function slots(schedule: string, timeZone: string, from: string, amount: number): string[] {
  let time = new Date(from);
  return Array.from({ length: amount }, () => (time = nextSlot(schedule, timeZone, time)!).toISOString().slice(5, 16));
}

it('runs a daily slot once on each day that the clocks change', () => {
  expect(slots('30 2 * * *', 'Europe/Berlin', '2026-03-28T00:00Z', 3)).toEqual([
    '03-28T01:30',
    '03-29T01:00',
    '03-30T00:30',
  ]);
  expect(slots('30 2 * * *', 'Europe/Berlin', '2026-10-24T00:00Z', 3).map((slot) => slot.slice(0, 5))).toEqual([
    '10-24',
    '10-25',
    '10-26',
  ]);
});

it('reads what other crons read', () => {
  expect(slots('5/20 * * * ?', 'UTC', '2026-01-01T00:06Z', 2)).toEqual(['01-01T00:25', '01-01T00:45']);
  expect(slots('@daily', 'Asia/Kolkata', '2026-01-01T00:00Z', 1)).toEqual(['01-01T18:30']);
  expect(slots('@every 90m', 'UTC', '2026-01-01T00:10Z', 2)).toEqual(['01-01T01:30', '01-01T03:00']);
});

it.each([
  '',
  '* *',
  '61 * * * *',
  '0 0 31 2 *',
  '2030-01-01T00:00:00',
  '@every 0s',
  '@every 1.5s',
  '@every 5',
  '@reboot',
  'TZ=UTC 0 0 * * *',
])('refuses %j', (schedule) => expect(faultInSchedule(schedule)).toMatch(/\.$/));

it.each([
  ['0 2 * * ? *', '0 2 * * *'],
  ['cron(15 10 ? * 2-6 *)', '15 10 * * MON-FRI'],
  ['0 8 1 * ? 2030', '0 8 1 * *'],
])("refuses AWS's %j, and offers %j", (aws, five) => expect(misreadingOfSchedule(aws)).toContain(`Write "${five}".`));

it("takes six fields with the seconds first, in Quartz's form too", () => {
  expect(slots('0 0 2 * * ?', 'UTC', '2026-01-01T00:00Z', 2)).toEqual(['01-01T02:00', '01-02T02:00']);
  expect(['0 0 2 * * ?', '0 0 2 ? * MON'].map(misreadingOfSchedule)).toEqual([undefined, undefined]);
});
