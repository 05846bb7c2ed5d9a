import type { Severity } from '../../../api/severity.js';
import type { Alert, Notice } from './notice.js';

/** The current state of one finding of a cluster, or of a context's reachability. */
export interface SubjectState extends Omit<Alert, 'severity'> {
  severity: Severity;
  /** When the severity became warning or critical. */
  unwellSince?: string;
  /** Suppresses notices: the reading is stale, or the cause may be the context, which has an alert of its own. */
  isSuppressed?: boolean;
}

export interface NotifyRules {
  now: number;
  /** How long a change must last before it is sent. */
  holdMs: number;
  /** The lowest severity that is sent. */
  least: Alert['severity'];
}

export type NoticeDecision = Omit<Notice, 'id' | 'time'>;

const GONE = 'It is no longer checked: it was deleted, or the inspection was switched off.';

/** The notice to send, if any, given the open alert. `current` is `undefined` once the finding has been deleted. */
export function decide(
  open: Alert | undefined,
  current: SubjectState | undefined,
  { now, holdMs, least }: NotifyRules,
): NoticeDecision | undefined {
  if (!current) return open && { ...open, event: 'cleared', message: GONE, remedy: '' };
  const { unwellSince, isSuppressed, severity: found, ...content } = current;
  const hasLasted = (since: string): boolean => now - Date.parse(since) >= holdMs;
  if (isSuppressed) return undefined;
  // `unknown` clears no alert. It opens one only for `healthy`, where the hub cannot see the whole cluster.
  if (found === 'unknown' && (open || current.type !== 'healthy')) return undefined;
  const severity = found === 'unknown' ? 'warning' : found;
  if (severity === 'ok' || (severity === 'warning' && least === 'critical'))
    return open && hasLasted(current.since)
      ? { ...content, severity: open.severity, since: open.since, event: 'cleared' }
      : undefined;
  if (!open) return hasLasted(unwellSince ?? current.since) ? { ...content, severity, event: 'opened' } : undefined;
  const isChanged = open.severity !== severity && hasLasted(current.since);
  return isChanged ? { ...content, severity, event: 'changed', previousSeverity: open.severity } : undefined;
}
