import type { OperationType } from '../../api/operation.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { GAVE_WAY, type OperationRecord } from './operation.entity.js';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** The backoff after an operation that did not complete. It doubles with each automatic try in the last day. */
const FIRST_BACKOFF_MS: Partial<Record<OperationType, number>> = {
  ReplaceMember: MINUTE_MS,
  Restart: MINUTE_MS,
  Move: MINUTE_MS,
  Release: MINUTE_MS,
  Upgrade: 10 * MINUTE_MS,
  RotateCertificates: 60 * MINUTE_MS,
  Defragment: 60 * MINUTE_MS,
};

/** After this many replacements in a day, the successors themselves are likely to be failing. */
const REPLACEMENTS_BEFORE_BACKOFF = 3;

type PastOperation = Pick<
  OperationRecord,
  'type' | 'request' | 'automatic' | 'phase' | 'outcome' | 'generation' | 'cancelRequested' | 'completedAt'
>;

/** Whether to put off an automatic operation. `earlier` holds the cluster's operations of that type, newest first. */
export function isTooSoon(
  { generation, spec }: Pick<ClusterRecord, 'generation' | 'spec'>,
  earlier: PastOperation[],
  now: number,
): boolean {
  const [last] = earlier;
  if (!last?.completedAt) return false;
  const { type, request, phase } = last;
  if (request.type === 'Upgrade' && last.cancelRequested && request.version === spec.version) return true;
  const idleMs = now - +last.completedAt;
  const firstMs = FIRST_BACKOFF_MS[type] ?? 0;
  // A defragmentation that has freed no space must not be repeated all through the window.
  if (type === 'Defragment') return idleMs < firstMs && (last.automatic || phase !== 'Completed');
  if (last.generation !== generation) return false;
  const tries = earlier.filter(
    (one) => one.automatic && one.generation === generation && now - +(one.completedAt ?? 0) < DAY_MS,
  ).length;
  if (phase !== 'Completed' && last.outcome?.reason !== GAVE_WAY) return idleMs < firstMs * 2 ** Math.max(0, tries - 1);
  const excess = type === 'ReplaceMember' ? tries - REPLACEMENTS_BEFORE_BACKOFF : 0;
  return excess > 0 && idleMs < 5 * firstMs * 2 ** excess;
}
