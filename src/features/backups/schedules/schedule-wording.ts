import type { ScheduleSpec } from '../../../api/backup-schedule.js';
import { nextSlots } from '../../../lib/cron.js';
import { durationMs } from '../../../lib/time.js';
import { count } from '../../../lib/words.js';
import { PERIODS, periodsOf } from './retention.js';

type Timing = Omit<ScheduleSpec, 'backupTemplate'>;

const RUNS_SHOWN = 3;
/** Enough to show the shortest gap of a schedule that runs on some days of the week. */
const RUNS_COMPARED = 8;
const UNITS: Record<string, string> = { ms: 'millisecond', s: 'second', m: 'minute', h: 'hour', d: 'day' };

function inWords(duration: string): string {
  return [...duration.matchAll(/([\d.]+)([a-z]+)/g)]
    .map(([, amount, unit = '']) => count(Number(amount), UNITS[unit] ?? unit))
    .join(' ');
}

function describeRuns(schedule: string, timeZone: string, now: Date): string {
  const slots = nextSlots(schedule, timeZone, now, RUNS_SHOWN);
  const second = slots.some((slot) => slot.getUTCSeconds() > 0) ? '2-digit' : undefined;
  const day = new Intl.DateTimeFormat('en-GB', {
    timeZone,
    weekday: 'long',
    day: 'numeric',
    month: 'long',
    year: 'numeric',
  });
  const time = new Intl.DateTimeFormat('en-GB', { timeZone, hour: '2-digit', minute: '2-digit', second });
  return `${slots.map((slot) => `${day.format(slot).replace(',', '')} at ${time.format(slot)}`).join(', ')} (${timeZone})`;
}

function describeRetention(retention: ScheduleSpec['retention'] = {}): string {
  const { keep, maxAge } = retention;
  const periods = periodsOf(retention).map((period) => count(retention[period] ?? 0, PERIODS[period]));
  const byPeriod = periods.length > 0 && `the last good backup of each of ${periods.join(', ')}`;
  const kept = keep ? `the last ${count(keep, 'good backup')}` : maxAge ? 'each backup' : !byPeriod && 'every backup';
  const recent = kept && `${kept}${maxAge ? ` for ${keep ? 'at most ' : ''}${inWords(maxAge)}` : ''}`;
  return `It keeps ${[recent, byPeriod].filter(Boolean).join(', and ')}.`;
}

/** How the hub has read a schedule, so that its author can see a mistake. */
export function describeSchedule(
  { schedule, timeZone, retention, drill, continuous, paused }: Timing,
  now: Date,
): string {
  const runs = `${paused ? 'It is paused, and would next run' : 'It next runs'} on ${describeRuns(schedule, timeZone, now)}.`;
  const drills = drill?.schedule ? ` It next drills on ${describeRuns(drill.schedule, timeZone, now)}.` : '';
  const log = continuous ? ` It keeps every change for ${inWords(continuous.window)}.` : '';
  return `${runs} ${describeRetention(retention)}${log}${drills}`;
}

/** Set if `maxAge` has passed by the time of each next backup. `isMistake` says that it reads like months. */
export function shortRetentionOf(
  { schedule, timeZone, retention = {} }: Timing,
  now: Date,
): { message: string; isMistake: boolean } | undefined {
  const { maxAge } = retention;
  if (!maxAge) return undefined;
  const slots = nextSlots(schedule, timeZone, now, RUNS_COMPARED);
  if (slots.slice(1).some((slot, index) => +slot - +(slots[index] ?? 0) <= durationMs(maxAge))) return undefined;
  const months = /^(\d+)m$/.exec(maxAge)?.[1];
  if (!months && periodsOf(retention).length > 0) return undefined;
  const remedy = months ? `For ${count(Number(months), 'month')}, write ${31 * Number(months)}d.` : 'Raise it.';
  const message = `${maxAge} is ${inWords(maxAge)}, less than the time between two runs, so only one backup would be kept. ${remedy} To keep one, write keep: 1.`;
  return { message, isMistake: months !== undefined };
}
