import type { ScheduleSpec } from '../../../api/backup-schedule.js';
import { durationMs } from '../../../lib/time.js';

export interface RetentionCandidate {
  /** The cluster that was backed up. A schedule can be pointed at another cluster. */
  source: string;
  lineage?: string | null;
  takenAt: Date;
  /** The backup is not flagged. */
  good: boolean;
  /** The backup is neither empty nor damaged. */
  holdsData: boolean;
  /** The backup has passed a drill, and the schedule runs drills. */
  proven: boolean;
}

function newestOfEachLineage<Backup extends RetentionCandidate>(backups: Backup[]): Backup[] {
  const oldestFirst = backups.toSorted((a, b) => +a.takenAt - +b.takenAt);
  return [...new Map(oldestFirst.map((backup) => [`${backup.source} ${backup.lineage}`, backup])).values()];
}

type Retention = NonNullable<ScheduleSpec['retention']>;

export const PERIODS = { hourly: 'hour', daily: 'day', weekly: 'week', monthly: 'month' } as const;
export type Period = keyof typeof PERIODS;

export function periodsOf(retention: Retention): Period[] {
  return (Object.keys(PERIODS) as Period[]).filter((period) => retention[period]);
}

/** The newest backup of each of the last periods that have one. So a pause in the backups costs none that are kept. */
function newestOfPeriods<Backup extends RetentionCandidate>(
  newestFirst: Backup[],
  retention: Retention,
  timeZone: string,
): Backup[] {
  // Sweden writes "2026-12-31 14".
  const format = new Intl.DateTimeFormat('sv-SE', {
    timeZone,
    year: 'numeric',
    month: '2-digit',
    day: '2-digit',
    hour: '2-digit',
    timeZoneName: 'longOffset',
  });
  return periodsOf(retention).flatMap((period) => {
    const newest = new Map<string | number, Backup>();
    for (const backup of newestFirst) {
      const hour = format.format(backup.takenAt);
      // The first day of 1970 was a Thursday.
      const week = Math.floor((Date.parse(hour.slice(0, 10)) / 86_400_000 + 3) / 7);
      const key = { hourly: hour, daily: hour.slice(0, 10), weekly: week, monthly: hour.slice(0, 7) }[period];
      if (!newest.has(key) && newest.set(key, backup).size === retention[period]) break;
    }
    return [...newest.values()];
  });
}

/**
 * Which of a schedule's completed backups should go, now that there is a new good backup.
 * The newest good backup of each cluster and lineage always stays, and so does the newest proven backup.
 * A flagged backup does not count towards `keep`. It goes once it is past `maxAge`, or older than a full set of `keep`
 * good backups, unless it is its lineage's last backup that holds data.
 * What the hourly to monthly counts keep stays, whatever `keep` and `maxAge` say. With only those, nothing else does.
 */
export function expiredBackups<Backup extends RetentionCandidate>(
  backups: Backup[],
  retention: Retention,
  now: Date,
  timeZone = 'UTC',
): Backup[] {
  const { maxAge, keep = periodsOf(retention).length > 0 && !maxAge ? 1 : Infinity } = retention;
  const oldestAllowed = maxAge ? +now - durationMs(maxAge) : -Infinity;
  const good = backups.filter((backup) => backup.good).sort((a, b) => +b.takenAt - +a.takenAt);
  const staying = good.filter(({ takenAt }, index) => index === 0 || (index < keep && +takenAt >= oldestAllowed));
  if (staying.length === 0) return [];
  const flaggedSince = Math.max(oldestAllowed, staying.length >= keep ? +(staying.at(-1)?.takenAt ?? 0) : -Infinity);
  const lastCopies = [good, backups.filter(({ holdsData }) => holdsData)].flatMap(newestOfEachLineage);
  const stays = new Set([
    ...staying,
    ...lastCopies,
    ...newestOfPeriods(good, retention, timeZone),
    good.find(({ proven }) => proven),
  ]);
  return backups.filter((backup) => !stays.has(backup) && (backup.good || +backup.takenAt < flaggedSince));
}
