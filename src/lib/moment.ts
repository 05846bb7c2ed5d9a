import { isTimeZone, misreadingOfTimeZone } from './cron.js';
import { parseDurationMs } from './time.js';

/** A time as people type it, or what is wrong with the text. */
export type MomentReading = { time: Date } | { fault: string };

const FORMS = 'Write it as 2026-12-31T14:31:00Z, "2026-12-31 15:31 Europe/Berlin", "14:31 UTC" or "20m ago".';
const DAY_MS = 86_400_000;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const UNITS = { s: 'sec(ond)?s?', m: 'min(ute)?s?', h: 'h(ou)?rs?', d: 'days?' };
const ABSOLUTE =
  /^(?:(?<date>\d{4}[-/]\d\d[-/]\d\d)[T ])?(?<hours>\d\d?):(?<minutes>\d\d)(?::(?<seconds>\d\d)(?:[.,](?<part>\d{1,9}))?)? ?(?<half>[ap]m\b)? ?(?<zone>.*)$/i;
/** A plus sign that was not escaped arrives in a query as a space. Go prints the zone's name after the offset. */
const OFFSET = /^(?:UTC|GMT)?([-+]?)(\d\d?)(?::?(\d\d))?(?: [A-Z]{3,5})?$/i;
/** In hours, the short names that stand for one offset in the tz database. CST, IST and PST each stand for several. */
const SHORT_ZONES = new Map(
  Object.entries({
    Z: 0,
    UTC: 0,
    GMT: 0,
    WET: 0,
    WEST: 1,
    CET: 1,
    CEST: 2,
    EET: 2,
    EEST: 3,
    JST: 9,
    KST: 9,
    AEST: 10,
    AEDT: 11,
    EST: -5,
    EDT: -4,
    MST: -7,
    MDT: -6,
    PDT: -7,
  }),
);
/** As the names of backups have it. */
const COMPACT = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/;
/** As `date` prints it, and as HTTP and mail do. */
const WITH_MONTH_NAME = [
  /^\w{3},? (?<month>[a-z]{3}) (?<day>\d\d?) (?<clock>[\d:]+(?: [ap]m)?) (?<zone>\S+) (?<year>\d{4})$/i,
  /^(?:\w{3},? )?(?<day>\d\d?) (?<month>[a-z]{3}),? (?<year>\d{4}),? (?<clock>[\d:]+(?: [ap]m)?) ?(?<zone>.*)$/i,
];

function spanIn(text: string): number | undefined {
  const short = Object.entries(UNITS).reduce(
    (rest, [unit, word]) => rest.replace(new RegExp(`(?<=\\d ?)${word}\\b`, 'g'), unit),
    text.toLowerCase(),
  );
  return parseDurationMs(short.replaceAll(' ', ''));
}

function withNumericDate(text: string): string {
  const {
    year,
    month = '',
    day = '',
    clock,
    zone,
  } = WITH_MONTH_NAME.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
  if (!year) return text;
  return `${year}-${String(MONTHS.indexOf(month.toLowerCase()) + 1).padStart(2, '0')}-${day.padStart(2, '0')} ${clock} ${zone}`;
}

function offsetIn(text: string): number | undefined {
  const named = SHORT_ZONES.get(text.toUpperCase());
  if (named !== undefined) return named * 3_600_000;
  const [, sign, hours, minutes = '0'] = OFFSET.exec(text) ?? [];
  if (!hours || Number(hours) > 14 || Number(minutes) > 59) return undefined;
  return (sign === '-' ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
}

/** Gives the zone's offset at a time. */
function offsetsOf(zone: string): ((time: number) => number) | undefined {
  const fixed = offsetIn(zone);
  if (fixed !== undefined) return () => fixed;
  if (!zone.includes('/') || !isTimeZone(zone) || misreadingOfTimeZone(zone)) return undefined;
  const format = new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
  return (time) => offsetIn(format.formatToParts(time).at(-1)?.value ?? '') ?? 0;
}

function readAbsolute(text: string, now: number): MomentReading {
  const { date, hours, minutes, seconds = '00', part = '', half, zone = '' } = ABSOLUTE.exec(text)?.groups ?? {};
  if (!hours) return { fault: `Is not a time. ${FORMS}` };
  if (!zone)
    return { fault: 'Has no time zone. Add Z or UTC, an offset such as +01:00, or a name such as Europe/Berlin.' };
  const offsetAt = offsetsOf(zone);
  if (!offsetAt)
    return { fault: 'Its time zone must be Z or UTC, an offset such as +01:00, or a name such as Europe/Berlin.' };
  const hour = half && Number(hours) <= 12 ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const clock = `${String(hour).padStart(2, '0')}:${minutes}:${seconds}.${part.padEnd(3, '0').slice(0, 3)}Z`;
  const here = new Date(now + offsetAt(now)).toISOString();
  // A time with no date is the last one that has passed.
  const latestDay = new Date(Date.parse(here) - (clock > here.slice(11) ? DAY_MS : 0)).toISOString().slice(0, 10);
  const typed = `${date?.replaceAll('/', '-') ?? latestDay}T${clock}`;
  const wall = Date.parse(typed);
  if (Number.isNaN(wall) || new Date(wall).toISOString() !== typed) return { fault: 'There is no such day or time.' };
  const offsets = [...new Set([offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)])];
  const [offset, other] = offsets.filter((one) => offsetAt(wall - one) === one);
  if (offset !== undefined && other === undefined) return { time: new Date(wall - offset) };
  const change = offset === undefined ? 'skipped that time' : 'showed that time twice';
  return { fault: `The clocks in ${zone} ${change}. Give an offset, such as +01:00.` };
}

/** Reads a time with its zone, or one such as `20m ago`. A bare `20m` means the same. */
export function readMoment(given: string, now = new Date()): MomentReading {
  const text = given.trim().replace(/\s+/g, ' ').replaceAll('\u2212', '-');
  if (/^now$/i.test(text)) return { time: now };
  if (/\d ?M\b/.test(text)) return { fault: 'M could be minutes or months. Write m for minutes, or give days.' };
  const spanMs = spanIn(text.replace(/^(now ?)?- ?| ago$/gi, ''));
  if (spanMs === undefined) return readAbsolute(withNumericDate(text.replace(COMPACT, '$1-$2-$3T$4:$5:$6Z')), +now);
  return spanMs <= +now ? { time: new Date(+now - spanMs) } : { fault: 'Is before 1970.' };
}

export function faultInMoment(text: string): string | undefined {
  const reading = readMoment(text);
  return 'fault' in reading ? reading.fault : undefined;
}

/** For text that has been checked. */
export function momentOf(text: string, now = new Date()): Date {
  const reading = readMoment(text, now);
  if ('fault' in reading) throw new Error(reading.fault);
  return reading.time;
}
