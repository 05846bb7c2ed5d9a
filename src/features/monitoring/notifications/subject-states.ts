import type { EntityManager } from 'typeorm';
import type { Health } from '../../../api/cluster-status.js';
import type { Severity } from '../../../api/severity.js';
import { ContextRecord } from '../../../core/inventory/contexts/context.entity.js';
import { sentence } from '../../../lib/words.js';
import type { SubjectState } from './decide.js';

interface Row {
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

// Selects only the findings that may need a notice, so none whose alert already has the same severity.
const FINDINGS = `
  SELECT uid, findings.type, findings.severity, namespace, name AS cluster, context, message, remedy, since,
    unwell_since AS "unwellSince", health, stale_at >= $1 AS "isFresh",
    CASE WHEN findings.type = 'backupcheck'
      THEN (SELECT max(created_at) FROM backups WHERE backups.cluster_uid = clusters.uid AND phase = 'Failed') END AS "failedAt"
  FROM findings
  JOIN clusters ON uid = findings.cluster_uid
  LEFT JOIN readings ON readings.cluster_uid = uid
  LEFT JOIN alerts ON alerts.subject = uid::text AND alerts.type = findings.type
  WHERE findings.severity <> coalesce(alerts.severity, 'ok') AND (findings.severity <> 'unknown' OR findings.type = 'healthy')`;

export function contextSubject(name: string): string {
  return `context/${name}`;
}

function stateOfContext({ name, status, createdAt }: ContextRecord): SubjectState {
  const common = { type: 'context', context: name };
  if (status.reachable)
    return {
      ...common,
      severity: 'ok',
      message: 'The context is reachable.',
      remedy: '',
      since: status.reachableSince ?? createdAt.toISOString(),
    };
  return {
    ...common,
    severity: 'critical',
    message: `The hub cannot reach the context, and so cannot see the clusters in it: ${sentence(status.message ?? 'no answer')}`,
    remedy: `The clusters may be well. Check the API server, and give the hub new credentials with "etcdhub context add ${name}" if they have expired.`,
    since: status.unreachableSince ?? new Date().toISOString(),
  };
}

/** Backups missed in a context's outage are notified only if a backup fails afterwards too, or a day has passed. */
function awaitsNextSlot({ type, unwellSince, failedAt }: Row, backAt: number): boolean {
  const isFromOutage = type === 'backupcheck' && unwellSince !== null && +unwellSince < backAt;
  return isFromOutage && +(failedAt ?? 0) < backAt && Date.now() < backAt + DAY_MS;
}

/** A cluster's poll can fail before its context's probe does, and succeed only after it. */
function shouldSuppress(row: Row, context: ContextRecord | undefined, settledBefore: number): boolean {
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
export async function readSubjectStates(
  manager: EntityManager,
  settledBefore: number,
): Promise<[string, SubjectState][]> {
  const select = { name: true, status: true, createdAt: true } as const;
  const contexts = new Map((await manager.find(ContextRecord, { select })).map((context) => [context.name, context]));
  const rows = await manager.query<Row[]>(FINDINGS, [new Date()]);
  return [
    ...[...contexts.values()].map((context): [string, SubjectState] => [
      contextSubject(context.name),
      stateOfContext(context),
    ]),
    ...rows.map((row): [string, SubjectState] => {
      const { uid, type, severity, namespace, cluster, context, message, remedy, since, unwellSince } = row;
      const times = { since: since.toISOString(), unwellSince: unwellSince?.toISOString() };
      const suppressed = shouldSuppress(row, contexts.get(context ?? ''), settledBefore);
      return [
        uid,
        {
          type,
          severity,
          namespace,
          cluster,
          context: context ?? undefined,
          message,
          remedy,
          ...times,
          isSuppressed: suppressed,
        },
      ];
    }),
  ];
}
