import type { ScheduleSpec } from '../../../api/backup-schedule.js';
import { nextSlot } from '../../../lib/cron.js';
import { durationMs } from '../../../lib/time.js';

const LONGEST_DEFAULT_JITTER_MS = 300_000;

interface Timed {
  uid: string;
  spec: Pick<ScheduleSpec, 'timeZone' | 'jitter' | 'paused'>;
}

/**
 * When the first slot after `now` is due. Each schedule starts a fixed part of its jitter late, taken from its random
 * UID, so that a fleet which all asks for 02:00 is spread out. It is never as late as the slot that follows.
 */
export function nextDue({ uid, spec }: Timed, schedule: string | undefined, now: Date): Date | null {
  const slot = schedule && !spec.paused ? nextSlot(schedule, spec.timeZone, now) : undefined;
  if (!schedule || !slot) return null;
  const periodMs = +(nextSlot(schedule, spec.timeZone, slot) ?? Infinity) - +slot;
  const jitterMs = spec.jitter ? durationMs(spec.jitter) : Math.min(periodMs / 10, LONGEST_DEFAULT_JITTER_MS);
  const share = parseInt(uid.slice(0, 8), 16) / 2 ** 32;
  return new Date(+slot + Math.floor((share * Math.min(jitterMs, periodMs)) / 1000) * 1000);
}
