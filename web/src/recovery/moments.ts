import type { Activity, RecoveryWindow } from '../api/types';
import { formatTime } from '../ui/format';

/** The hub waits for a window that has grown this lately to reach the present. */
const LIVE_MS = 30_000;
const TICK_MINUTES = [15, 60, 360, 1440, 7 * 1440];
const MOST_TICKS = 7;

export function isRestorable(windows: RecoveryWindow[], time: number, now: number): boolean {
  return windows.some(({ fromTime, toTime, endCause }) => {
    const end = Date.parse(toTime);
    return Date.parse(fromTime) <= time && time <= (!endCause && now - end < LIVE_MS ? now : end);
  });
}

export function stepStartOf({ stepSeconds }: Pick<Activity, 'stepSeconds'>, time: number): number {
  return time - (time % (1000 * stepSeconds));
}

export function describeStep({ stepSeconds }: Pick<Activity, 'stepSeconds'>, start: string | number): string {
  return `the ${stepSeconds === 60 ? 'minute' : `${stepSeconds / 60} minutes`} from ${formatTime(start)}`;
}

/** The moment before the writes of the step that has `time`: its start, or that of a window which begins within it. */
export function momentBefore(activity: Pick<Activity, 'stepSeconds'>, windows: RecoveryWindow[], time: number): number {
  const start = stepStartOf(activity, time);
  if (isRestorable(windows, start, Infinity)) return start;
  const beginnings = windows.map(({ fromTime }) => Date.parse(fromTime));
  return beginnings.findLast((one) => stepStartOf(activity, one) === start) ?? start;
}

/** Round times of the browser's zone. */
export function ticksBetween(since: number, until: number): { time: number; label: string }[] {
  const minutes = TICK_MINUTES.find((one) => (until - since) / 60_000 / one <= MOST_TICKS + 0.5) ?? 43_200;
  const style: Intl.DateTimeFormatOptions =
    minutes < 1440 ? { timeStyle: 'short', hourCycle: 'h23' } : { month: 'short', day: 'numeric' };
  const ticks = [];
  const tick = new Date(since);
  for (tick.setHours(0, 0, 0, 0); +tick <= until; tick.setMinutes(tick.getMinutes() + minutes))
    if (+tick >= since) ticks.push({ time: +tick, label: tick.toLocaleString(undefined, style) });
  return ticks;
}
