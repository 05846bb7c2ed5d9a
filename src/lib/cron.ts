import { Cron } from 'croner';
import { messageOf } from './errors.js';
import { parseDurationMs } from './time.js';
import { sentence } from './words.js';

const RULE = 'Write five fields, such as "0 2 * * *", or @daily, or "@every 90m".';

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
