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

/**
 * Which of a schedule's completed backups should go, now that there is a new good backup.
 * The newest good backup of each cluster and lineage always stays, and so does the newest proven backup.
 * A flagged backup does not count towards `keep`. It goes once it is past `maxAge`, or older than a full set of `keep`
 * good backups, unless it is its lineage's last backup that holds data.
 */
export function expiredBackups<Backup extends RetentionCandidate>(
  backups: Backup[],
  { keep = Infinity, maxAge }: NonNullable<ScheduleSpec['retention']>,
  now: Date,
): Backup[] {
  const oldestAllowed = maxAge ? +now - durationMs(maxAge) : -Infinity;
  const good = backups.filter((backup) => backup.good).sort((a, b) => +b.takenAt - +a.takenAt);
  const staying = good.filter(({ takenAt }, index) => index === 0 || (index < keep && +takenAt >= oldestAllowed));
  if (staying.length === 0) return [];
  const flaggedSince = Math.max(oldestAllowed, staying.length >= keep ? +(staying.at(-1)?.takenAt ?? 0) : -Infinity);
  const lastCopies = [good, backups.filter(({ holdsData }) => holdsData)].flatMap(newestOfEachLineage);
  const stays = new Set([...staying, ...lastCopies, good.find(({ proven }) => proven)]);
  return backups.filter((backup) => !stays.has(backup) && (backup.good || +backup.takenAt < flaggedSince));
}
