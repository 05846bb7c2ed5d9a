import { Cron } from 'croner';
import { messageOf } from './errors.js';
import { parseDurationMs } from './time.js';
import { sentence } from './words.js';

const RULE = 'Write five fields, such as "0 2 * * *", or @daily, or "@every 90m".';

const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];

function intervalOf(schedule: string): number | undefined {
  return parseDurationMs(/^@every +(\S+)$/.exec(schedule)?.[1] ?? '');
}

/** The first slot after `time`, on a whole second. An interval counts from 1970, so that no restart shifts it. */
export function nextSlot(schedule: string, timeZone: string, time: Date): Date | undefined {
  const intervalMs = intervalOf(schedule);
  if (intervalMs) return new Date((Math.floor(+time / intervalMs) + 1) * intervalMs);
  // In cron, "?" is another way to write "*".
  const cron = new Cron(schedule.replaceAll('?', '*'), {
    timezone: timeZone,
    mode: '5-or-6-parts',
    sloppyRanges: true,
  });
  // In the hour that comes twice when clocks go back, the next slot by the wall clock can be one that has passed.
  let slot = cron.nextRun(time);
  while (slot && slot <= time) slot = cron.nextRun(slot);
  return slot ?? undefined;
}

/** AWS wants a ? for one of the two days. With the seconds first, those places are the hour and the month. */
function isAwsForm(schedule: string): boolean {
  const fields = schedule.trim().split(/\s+/);
  return (
    schedule.startsWith('cron(') ||
    (fields.length === 6 && (fields[2] === '?' || fields[4] === '?' || /^\d{4}/.test(fields[5] ?? '')))
  );
}

/** AWS counts the days of the week from Sunday as 1, and cron from 0, so they are given by name. */
function fiveFieldsOf(aws: string): string {
  const [minute, hour, day, month, weekday = '*'] = aws
    .replace(/^cron\(|\)$/g, '')
    .replaceAll('?', '*')
    .trim()
    .split(/\s+/);
  const named = weekday.replace(/(?<![#/])[1-7]/g, (number) => WEEKDAYS[Number(number) - 1] ?? number);
  return `Write "${[minute, hour, day, month, named].join(' ')}".`;
}

/** The next slots after `time`. */
export function nextSlots(schedule: string, timeZone: string, time: Date, amount: number): Date[] {
  const slot = amount > 0 ? nextSlot(schedule, timeZone, time) : undefined;
  return slot ? [slot, ...nextSlots(schedule, timeZone, slot, amount - 1)] : [];
}

/** For a schedule that may be valid, and would run at other times than its author means. */
export function misreadingOfSchedule(schedule: string): string | undefined {
  if (!isAwsForm(schedule)) return undefined;
  return `Is in AWS's form, which ends in a year. Here a sixth field is the seconds, and comes first. ${fiveFieldsOf(schedule)}`;
}

/** Intl takes BST for Dhaka, and EST for a zone with no summer time. */
export function misreadingOfTimeZone(name: string): string | undefined {
  const isAbbreviation = /^(?!UTC|UCT|GMT|CET|EET|MET|WET)[a-z]{3}$/i.test(name);
  return isAbbreviation ? 'Is ambiguous. Give the name of a place, such as America/New_York.' : undefined;
}

export function faultInSchedule(schedule: string): string | undefined {
  if (/^(CRON_)?TZ=/.test(schedule)) return 'Put the time zone in timeZone.';
  if (schedule.startsWith('@every')) {
    const intervalMs = intervalOf(schedule) ?? 0;
    const usable = intervalMs > 0 && intervalMs % 1000 === 0 && intervalMs <= 366 * 86_400_000;
    return usable ? undefined : 'Must give whole seconds with a unit, up to 366d, such as "@every 90m".';
  }
  // The library would read text with a colon as one date.
  if (schedule.includes(':')) return `Is not a cron schedule. ${RULE}`;
  try {
    return nextSlot(schedule, 'UTC', new Date()) ? undefined : 'Names a date that never comes.';
  } catch (error) {
    return `Is not a cron schedule: ${sentence(messageOf(error).replace(/^CronPattern: /, ''))} ${RULE}`;
  }
}

export function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}
