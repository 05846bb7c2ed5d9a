import { compareSeverities } from '../../../api/severity.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { nextSlot } from '../../../lib/cron.js';
import { durationMs } from '../../../lib/time.js';
import { count, formatSpan, sentence } from '../../../lib/words.js';
import { nextDue, type BackupState, type ScheduleRecord } from '../../backups/index.js';
import { regionFaults } from './backup-region.js';
import { logFaults } from './log-faults.js';
import { ok, type CheckContext, type Inspection, type InspectionResult } from '../inspection.js';

const UNSCHEDULED_MAX_AGE = '24h';
const NO_BACKUP = 'The cluster has no good backup.';
const MOST_COUNTED = 10;
const CRITICAL_MISSES = 3;
/** A backup of any size needs some time, however short the period. */
const SHORTEST_ALLOWANCE_MS = 10_000;
const LOG_CHECKS_PER_ROUND = 6;

/** Counts the overdue slots since the last good backup. A slot has until the next slot, or the backup's timeout. */
export function missedSlots(schedule: ScheduleRecord, now: number): number {
  const { spec, lastGood, createdAt, retimedAt } = schedule;
  const after = (time: Date): Date | undefined => nextSlot(spec.schedule, spec.timeZone, time);
  const since = new Date(Math.max(+(retimedAt ?? createdAt), lastGood ? Date.parse(lastGood.time) : 0));
  let slot = after(since);
  const due = nextDue(schedule, spec.schedule, since);
  if (!slot || !due) return 0;
  const jitterMs = +due - +slot;
  let missed = 0;
  for (; slot && missed < MOST_COUNTED; missed += 1) {
    const next = after(slot);
    const allowedMs = Math.min(+(next ?? Infinity) - +slot, durationMs(spec.backupTemplate.timeout));
    if (+slot + jitterMs + Math.max(allowedMs, SHORTEST_ALLOWANCE_MS) > now) break;
    slot = next;
  }
  return missed;
}

function scheduleFaults({ namespace, name, spec, lastRun }: ScheduleRecord, missed: number): InspectionResult[] {
  if (spec.paused || (missed === 0 && !lastRun?.trouble)) return [];
  const slots =
    missed > 0
      ? `has missed ${missed === MOST_COUNTED ? 'at least ' : ''}${count(missed, 'slot')}`
      : 'made no good backup';
  const cause = lastRun?.trouble ? `: ${sentence(lastRun.trouble.message)}` : '.';
  const remedy = `Remove the cause, which "etcdhub status schedule ${namespace}/${name}" shows. Until its next slot, take a backup by hand.`;
  const severity = missed >= CRITICAL_MISSES ? 'critical' : 'warning';
  return [{ severity, message: `The schedule ${name} ${slots}${cause}`, remedy }];
}

function drillFaults({ schedules, lastDrill }: BackupState, { cluster }: CheckContext): InspectionResult[] {
  const drills = [lastDrill, ...schedules.map((one) => one.spec.drill && one.lastDrill)].filter((one) => !!one);
  const latest = drills.sort((a, b) => (a.completionTime ?? '').localeCompare(b.completionTime ?? '')).at(-1);
  if (latest?.phase !== 'Failed') return [];
  const remedy = `Until a drill passes, assume that the backups do not restore. Remove the cause, and run "etcdhub backup verify ${cluster.namespace}/${cluster.lastBackup?.name ?? latest.backup}".`;
  const message = `The drill of ${latest.backup} failed: ${sentence(latest.message)}`;
  return [{ severity: 'critical', message, remedy }];
}

function ageFaults(
  { schedules, latestFlag }: BackupState,
  { cluster: { spec, lastBackup }, name, now }: CheckContext,
): InspectionResult[] {
  const isScheduled = schedules.some((schedule) => !schedule.spec.paused);
  const maxAge = spec.inspections?.backupcheck?.maxAge ?? (isScheduled ? undefined : UNSCHEDULED_MAX_AGE);
  if (!maxAge || (lastBackup && now - Date.parse(lastBackup.time) <= durationMs(maxAge))) return [];
  const schedule = schedules.length > 0 ? 'Its schedule is paused.' : 'It has no schedule.';
  const lastingRemedy = schedules.length > 0 ? 'resume the schedule' : 'declare an EtcdBackupSchedule';
  const wanted = lastBackup && `A backup is wanted every ${maxAge}.`;
  const message = [wanted, !isScheduled && schedule, latestFlag && sentence(latestFlag)].filter(Boolean).join(' ');
  const remedy = `Run "etcdhub backup create ${name}", and ${isScheduled ? 'let the schedule run more often' : lastingRemedy}.`;
  return [{ severity: 'warning', message, remedy }];
}

function memoryOf(check: CheckContext): { hasLogFault: boolean } {
  return check.recall(() => ({ hasLogFault: false }));
}

export const backupcheck: Inspection = {
  cost: 'light',
  // The finding must not deny a first backup, or a log that has caught up, which the status already shows.
  intervalMs(check) {
    const { previous, cluster, reading, roundMs } = check;
    if (cluster.lastBackup && previous?.message.startsWith(NO_BACKUP)) return 0;
    return memoryOf(check).hasLogFault && hasQuorum(reading) ? roundMs / LOG_CHECKS_PER_ROUND : roundMs;
  },
  async inspect(check) {
    const state = await check.backups();
    const { lastBackup } = check.cluster;
    const missed = state.schedules.map((schedule) => missedSlots(schedule, check.now));
    const details = { missedSlots: Math.max(0, ...missed), backupsInLastDay: state.goodInLastDay };
    const age = lastBackup
      ? `The last good backup is ${formatSpan(check.now - Date.parse(lastBackup.time))} old.`
      : NO_BACKUP;
    const ofLog = logFaults(state, check);
    memoryOf(check).hasLogFault = ofLog.length > 0;
    const faults = [
      ...drillFaults(state, check),
      ...state.schedules.flatMap((schedule, index) => scheduleFaults(schedule, missed[index] ?? 0)),
      ...ofLog,
      ...ageFaults(state, check),
      ...regionFaults(state, check.contextLabels),
    ].sort((a, b) => compareSeverities(a.severity, b.severity));
    const [worst] = faults;
    if (worst) return { ...worst, message: [age, ...faults.map(({ message }) => message)].join(' ').trim(), details };
    return ok(lastBackup ? age : "The schedule's first backup is yet to come.", details);
  },
};
