import type { Health } from '../../../api/cluster-status.js';
import type { Severity } from '../../../api/severity.js';
import { ContextRecord } from '../../../core/inventory/contexts/context.entity.js';
import { sentence } from '../../../lib/words.js';
import type { SubjectState } from './decide.js';

export interface FindingRow {
  uid: string;
  type: string;
  severity: Severity;
  namespace: string;
  cluster: string;
  context: string | null;
  message: string;
  remedy: string;
  since: Date;
  unwellSince: Date | null;
  health: Health | null;
  isFresh: boolean | null;
  /** For `backupcheck`: when the cluster's latest backup that failed was begun. */
  failedAt: Date | null;
}

const DAY_MS = 86_400_000;

function stateOfContext({ name, status, createdAt }: ContextRecord): SubjectState {
  const common = { type: 'context', context: name };
  if (status.reachable) {
    const since = status.reachableSince ?? createdAt.toISOString();
    return { ...common, severity: 'ok', message: 'The context is reachable.', remedy: '', since };
  }
  return {
    ...common,
    severity: 'critical',
    message: `The hub cannot reach the context, and so cannot see the clusters in it: ${sentence(status.message ?? 'no answer')}`,
    remedy: `The clusters may be well. Check the API server, and give the hub new credentials with "etcdhub context add ${name}" if they have expired.`,
    since: status.unreachableSince ?? new Date().toISOString(),
  };
}

/** Backups missed in a context's outage are notified only if a backup fails afterwards too, or a day has passed. */
function awaitsNextSlot({ type, unwellSince, failedAt }: FindingRow, backAt: number): boolean {
  const isFromOutage = type === 'backupcheck' && unwellSince !== null && +unwellSince < backAt;
  return isFromOutage && +(failedAt ?? 0) < backAt && Date.now() < backAt + DAY_MS;
}

/** A cluster's poll can fail before its context's probe does, and succeed only after it. */
function shouldSuppress(row: FindingRow, context: ContextRecord | undefined, settledBefore: number): boolean {
  const { health, isFresh, since } = row;
  if (!isFresh) return true;
  if (!context) return false;
  const { reachable, reachableSince, observedAt } = context.status;
  if (!reachable) return health === 'Unknown';
  const backAt = Date.parse(reachableSince ?? '');
  return (
    backAt > settledBefore ||
    awaitsNextSlot(row, backAt) ||
    (health === 'Unknown' && Date.parse(observedAt ?? '') < +since)
  );
}

/** Returns pairs of subject and state. A subject is a cluster's UID, or `context/NAME`. */
export function subjectStatesOf(
  records: ContextRecord[],
  rows: FindingRow[],
  settledBefore: number,
): [string, SubjectState][] {
  const contexts = new Map(records.map((context) => [context.name, context]));
  return [
    ...records.map((context): [string, SubjectState] => [`context/${context.name}`, stateOfContext(context)]),
    ...rows.map((row): [string, SubjectState] => {
      const { uid, type, severity, namespace, cluster, context, message, remedy, since, unwellSince } = row;
      const times = { since: since.toISOString(), unwellSince: unwellSince?.toISOString() };
      const isSuppressed = shouldSuppress(row, contexts.get(context ?? ''), settledBefore);
      const place = { namespace, cluster, context: context ?? undefined };
      return [uid, { type, severity, ...place, message, remedy, ...times, isSuppressed }];
    }),
  ];
}
