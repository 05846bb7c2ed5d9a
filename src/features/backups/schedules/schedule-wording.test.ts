import { expect, it } from 'vitest';
import type { ScheduleSpec } from '../../../api/backup-schedule.js';
import { describeSchedule, shortRetentionOf } from './schedule-wording.js';

const now = new Date('2026-03-06T12:00Z');
const specOf = (schedule: string, more: object) => ({ schedule, timeZone: 'UTC', ...more }) as ScheduleSpec;

it('says in words when a schedule runs and what it keeps', () => {
  const spec = specOf('30 2 * * 1-5', { timeZone: 'Europe/Berlin', retention: { keep: 14, maxAge: '90d' } });
  expect(describeSchedule(spec, now)).toBe(
    'It next runs on Monday 9 March 2026 at 02:30, Tuesday 10 March 2026 at 02:30, Wednesday 11 March 2026 at 02:30 (Europe/Berlin). It keeps the last 14 good backups for at most 90 days.',
  );
});

it.for([
  ['0 2 * * *', '3m', true],
  ['0 2 * * *', '12h', false],
  ['0 2 * * 1-5', '36h', undefined],
  ['* * * * *', '3m', undefined],
] as const)('reads %j with a maxAge of %s as a mistake: %s', ([schedule, maxAge, isMistake]) => {
  expect(shortRetentionOf(specOf(schedule, { retention: { maxAge } }), now)?.isMistake).toBe(isMistake);
});
