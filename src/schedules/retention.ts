import type { ScheduleSpec } from '../resources/backup-schedule.js';
import { durationMs } from '../support/time.js';

export interface Kept {
  /** The cluster that it is of. A schedule can be pointed at another. */
  source: string;
  takenAt: Date;
  /** A flagged one is not. */
  good: boolean;
  /** It has passed a drill, and the schedule runs drills. */
  proven: boolean;
}

/**
 * Which of a schedule's completed backups should go, now that a good one has come.
 * Each cluster's newest good one always stays, and so does the newest proven one.
 * A flagged one takes no place, and goes only once it is older than all that have one.
 */
export function expired<Backup extends Kept>(
  backups: Backup[],
  { keep = Infinity, maxAge }: NonNullable<ScheduleSpec['retention']>,
  now: Date,
): Backup[] {
  const oldestAllowed = maxAge ? +now - durationMs(maxAge) : -Infinity;
  const good = backups.filter((backup) => backup.good).sort((a, b) => +b.takenAt - +a.takenAt);
  const staying = good.filter(({ takenAt }, index) => index === 0 || (index < keep && +takenAt >= oldestAllowed));
  if (staying.length === 0) return [];
  const flaggedSince = Math.max(oldestAllowed, staying.length >= keep ? +(staying.at(-1)?.takenAt ?? 0) : -Infinity);
  const newestOfEach = new Map(good.toReversed().map((backup) => [backup.source, backup])).values();
  const stays = new Set([...staying, ...newestOfEach, good.find(({ proven }) => proven)]);
  return backups.filter((backup) => (backup.good ? !stays.has(backup) : +backup.takenAt < flaggedSince));
}
