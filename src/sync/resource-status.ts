import { memberEssence, type ClusterStatus } from '../resources/cluster-status.js';
import type { EtcdCluster } from '../resources/cluster.js';
import { dateCondition, type Judgement } from '../resources/conditions.js';
import { sameJson } from '../support/json.js';
import type { ClusterResource } from './cluster-resource.js';

/** With no real change, the status is still written this often, so that its age shows that the hub is alive. */
export const HEARTBEAT_MS = 300_000;

/** Why the resource's current spec was not taken. */
export type Rejection = Pick<Judgement, 'reason' | 'message'>;

/** The status for a resource. Generations are the resource's own, which is what `kubectl wait` compares. */
export function statusFor(
  { metadata: { generation }, status: previous }: ClusterResource,
  cluster: EtcdCluster | undefined,
  rejection: Rejection | undefined,
  now: Date,
): Partial<ClusterStatus> {
  const status = cluster?.status ?? { phase: 'Pending', health: 'Unknown', conditions: [] };
  const rejected = ['Ready', 'Synced'].flatMap((type): Judgement[] =>
    rejection ? [{ type, status: 'False', ...rejection }] : [],
  );
  const judgements = [
    ...rejected,
    ...status.conditions.filter(({ type }) => !rejected.some((one) => one.type === type)),
  ];
  const caughtUp = rejection !== undefined || cluster?.status.observedGeneration === cluster?.metadata.generation;
  return {
    ...status,
    observedGeneration: caughtUp ? generation : (previous?.observedGeneration ?? 0),
    conditions: judgements.map((one) =>
      dateCondition({ ...one, observedGeneration: generation }, previous?.conditions, now),
    ),
  };
}

function withoutFigures({ observedAt: _time, members, ...rest }: Partial<ClusterStatus>): object {
  return {
    ...rest,
    members: members?.map(memberEssence),
  };
}

export function isWorthWriting(written: Partial<ClusterStatus> | undefined, next: Partial<ClusterStatus>): boolean {
  if (!written || !sameJson(withoutFigures(written), withoutFigures(next))) return true;
  if (!written.observedAt || !next.observedAt) return written.observedAt !== next.observedAt;
  return Date.parse(next.observedAt) - Date.parse(written.observedAt) >= HEARTBEAT_MS;
}
