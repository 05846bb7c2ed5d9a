import { versionParts } from '../../../api/version.js';
import { durationMs } from '../../../lib/time.js';
import { formatSpan } from '../../../lib/words.js';
import type { BackupState, ScheduleRecord, WindowState } from '../../backups/index.js';
import type { CheckContext, InspectionResult } from '../inspection.js';

const [BEHIND_MS, FAR_BEHIND_MS] = [60_000, 900_000];
const GAP_SHOWN_MS = 86_400_000;
/** By minor version, the first patch level that has none of the known bugs of watches. */
const SOUND_WATCHES: Record<number, number> = { 4: 38, 5: 22, 6: 2 };

function lagOf(schedule: ScheduleRecord, [newest]: WindowState[], { cluster, now }: CheckContext): InspectionResult[] {
  const { namespace, name, logTrouble, createdAt, retimedAt } = schedule;
  const since = newest
    ? Date.parse(newest.hasBase ? newest.toTime : newest.createdAt)
    : Math.max(+createdAt, +cluster.createdAt);
  const behindMs = now - Math.max(since, +(retimedAt ?? 0));
  // A large database's first base takes its time, and a failed one shows as the schedule's own fault.
  const awaitsBase =
    newest && !newest.hasBase && !newest.ending && behindMs < durationMs(schedule.spec.backupTemplate.timeout);
  if (!logTrouble && (behindMs < BEHIND_MS || awaitsBase)) return [];
  const state = newest?.hasBase ? `ends ${formatSpan(now - since)} ago` : 'has no open recovery window';
  const message = `The log of the schedule ${name} ${state}. ${logTrouble ?? ''}`.trim();
  const remedy = `Remove the cause, which "etcdhub status schedule ${namespace}/${name}" shows. The log catches up unless etcd compacts first.`;
  return [{ severity: behindMs < FAR_BEHIND_MS ? 'warning' : 'critical', message, remedy }];
}

function breaksOf(
  { name, spec }: ScheduleRecord,
  windows: WindowState[],
  { cluster, now }: CheckContext,
): InspectionResult[] {
  const shownMs = Math.min(GAP_SHOWN_MS, durationMs(spec.continuous?.window ?? ''));
  const recent = windows.flatMap(({ ending, toTime }) =>
    ending?.fault && now - Date.parse(ending.time) < shownMs ? { ...ending, toTime } : [],
  );
  const worst = recent.find(({ fault }) => fault === 'Unsound') ?? recent[0];
  if (!worst) return [];
  if (worst.fault === 'Gap') {
    const remedy =
      'A new window begins by itself. If compaction was the cause, let etcd keep more history than the hub or the store is ever away.';
    return [
      {
        severity: 'warning',
        message: `The log of the schedule ${name} has a gap after ${worst.toTime}. ${worst.cause}`,
        remedy,
      },
    ];
  }
  const hasBugs = cluster.reading?.detail.members.some(({ version }) => {
    const [, minor, patch] = versionParts(version);
    return patch < (SOUND_WATCHES[minor] ?? 0);
  });
  const cause = hasBugs
    ? 'Upgrade etcd: before 3.4.38, 3.5.22 and 3.6.2 its watches can lose changes.'
    : 'Find out what else writes to the store, and whether the members agree.';
  const message = `A recovery window of the schedule ${name} has failed its check. ${worst.cause}`;
  return [
    {
      severity: 'critical',
      message,
      remedy: `Trust that window only up to its verifiedRevision. A new one begins by itself. ${cause}`,
    },
  ];
}

/** What `backupcheck` finds wrong with a cluster's continuous backups. */
export function logFaults({ schedules, windows }: BackupState, check: CheckContext): InspectionResult[] {
  return schedules
    .filter(({ spec }) => spec.continuous && !spec.paused)
    .flatMap((schedule) => {
      const own = windows.filter(({ scheduleUid }) => scheduleUid === schedule.uid);
      return [...lagOf(schedule, own, check), ...breaksOf(schedule, own, check)];
    });
}
