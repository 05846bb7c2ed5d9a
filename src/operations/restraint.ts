import type { ClusterRecord } from '../clusters/cluster.entity.js';
import type { OperationType } from '../resources/operation.js';
import type { OperationRecord } from './operation.entity.js';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** After one that did not complete. It doubles with each that the hub has started in the last day. */
const FIRST_PAUSE_MS: Partial<Record<OperationType, number>> = {
  ReplaceMember: MINUTE_MS,
  Move: MINUTE_MS,
  Release: MINUTE_MS,
  Upgrade: 10 * MINUTE_MS,
  RotateCertificates: 60 * MINUTE_MS,
  Defragment: 60 * MINUTE_MS,
};

/** After this many in a day, the successors themselves are likely to be failing. */
const REPLACEMENTS_UNPAUSED = 3;

type Earlier = Pick<
  OperationRecord,
  'type' | 'request' | 'automatic' | 'phase' | 'outcome' | 'generation' | 'cancelRequested' | 'completedAt'
>;

/** Whether the hub should hold back from starting another. `earlier` are the cluster's of that type, newest first. */
export function isTooSoon(
  { generation, spec }: Pick<ClusterRecord, 'generation' | 'spec'>,
  earlier: Earlier[],
  now: number,
): boolean {
  const [last] = earlier;
  if (!last?.completedAt) return false;
  const { type, request, phase } = last;
  if (request.type === 'Upgrade' && last.cancelRequested && request.version === spec.version) return true;
  const idleMs = now - +last.completedAt;
  const firstMs = FIRST_PAUSE_MS[type] ?? 0;
  // One that has gained nothing must not be repeated all through the window.
  if (type === 'Defragment') return idleMs < firstMs && (last.automatic || phase !== 'Completed');
  if (last.generation !== generation) return false;
  const tries = earlier.filter(
    (one) => one.automatic && one.generation === generation && now - +(one.completedAt ?? 0) < DAY_MS,
  ).length;
  if (phase !== 'Completed' && last.outcome?.reason !== 'GaveWay')
    return idleMs < firstMs * 2 ** Math.max(0, tries - 1);
  const excess = type === 'ReplaceMember' ? tries - REPLACEMENTS_UNPAUSED : 0;
  return excess > 0 && idleMs < 5 * firstMs * 2 ** excess;
}
