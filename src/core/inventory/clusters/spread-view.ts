import type { ClusterStatus, MemberStatus } from '../../../api/cluster-status.js';
import { sharesOf } from '../../../api/spread.js';
import { contextFaultTolerance, votersAmong } from '../../../clients/etcd/quorum.js';
import { placementsOfEtcd, type ClusterRecord } from './cluster.entity.js';

type SpreadFields = Pick<ClusterStatus, 'members' | 'spread' | 'contextFaultTolerance'>;

/** The part of a cluster's status that says in which contexts its members are. */
export function presentSpread(record: ClusterRecord, observed: MemberStatus[], isKnown: boolean): SpreadFields {
  if (record.spreadPlacements.length === 0) return { members: observed };
  const { members: progress, published } = record.progress;
  const { contextOf = {}, roundTripMs } = progress?.spread ?? {};
  const members = observed.map((member) => ({ ...member, context: contextOf[member.name] }));
  const shares = sharesOf(record.spec);
  const names = [...shares, ...placementsOfEtcd(record).map(({ spec }) => spec)].map(({ context = '' }) => context);
  const contexts = [...new Set(names)].map((context) => {
    const voters = votersAmong(members).filter((member) => member.context === context);
    return {
      context,
      size: shares.find((share) => share.context === context)?.size ?? 0,
      voters: voters.length,
      healthy: voters.filter(({ healthy }) => healthy).length,
      endpoints: published.endpointsIn?.[context] ?? (voters.length > 0 ? published.endpoints : []),
    };
  });
  const healthy = contexts.map((one) => one.healthy);
  return {
    members,
    spread: { contexts, roundTripMs },
    contextFaultTolerance: isKnown ? contextFaultTolerance(votersAmong(members).length, healthy) : undefined,
  };
}
