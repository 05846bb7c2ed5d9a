import type { Severity } from '../resources/severity.js';
import type { Alert, Notice } from './notice.js';

/** How one subject and type stands now. */
export interface Standing extends Omit<Alert, 'severity'> {
  severity: Severity;
  /** When it became a warning or critical. */
  unwellSince?: string;
  /** Whatever it shows may be due to its context, which has an alert of its own. */
  isExcused?: boolean;
}

export interface Rules {
  now: number;
  /** How long a change must last. */
  holdMs: number;
  least: Alert['severity'];
}

export type Decision = Omit<Notice, 'id' | 'time'>;

const GONE = 'It is no longer checked: it was deleted, or the inspection was switched off.';

/** What to send, if anything, given what was last sent. `standing` is nothing once the finding itself has gone. */
export function decide(
  open: Alert | undefined,
  standing: Standing | undefined,
  { now, holdMs, least }: Rules,
): Decision | undefined {
  if (!standing) return open && { ...open, event: 'cleared', message: GONE, remedy: '' };
  const { unwellSince, isExcused, severity: found, ...content } = standing;
  const hasLasted = (since: string): boolean => now - Date.parse(since) >= holdMs;
  if (isExcused) return undefined;
  // Not knowing clears nothing. It is news only where the hub has lost sight of a whole cluster.
  if (found === 'unknown' && (open || standing.type !== 'healthy')) return undefined;
  const severity = found === 'unknown' ? 'warning' : found;
  if (severity === 'ok' || (severity === 'warning' && least === 'critical'))
    return open && hasLasted(standing.since)
      ? { ...content, severity: open.severity, since: open.since, event: 'cleared' }
      : undefined;
  if (!open) return hasLasted(unwellSince ?? standing.since) ? { ...content, severity, event: 'opened' } : undefined;
  const isChanged = open.severity !== severity && hasLasted(standing.since);
  return isChanged ? { ...content, severity, event: 'changed', previousSeverity: open.severity } : undefined;
}
