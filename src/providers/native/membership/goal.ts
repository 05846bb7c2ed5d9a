import type { ClusterSpec } from '../../../api/cluster.js';
import { maintenancePolicyOf } from '../../../api/maintenance.js';
import { peerNetworkOf } from '../../../api/spread.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { BridgeNetwork } from '../../../core/contract/placement.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { placesOf } from '../../../core/contract/siblings.js';
import { isFastEnough } from './link-timing.js';
import { destinationOf, homeOf, wantedVotersOf } from './placements.js';
import type { MembershipGoal, SpreadGoal } from './steps.js';
import { upgradePathOf } from './upgrade-path.js';

/** Bridges keep their type, or they would lose their addresses. While the members gather, they keep their annotations too. */
function networkOf(spec: ClusterSpec, peers: Peer[]): BridgeNetwork {
  const [{ spread = [] }, asked] = [spec, peerNetworkOf(spec)];
  const used = peers.find(({ bridge, state }) => bridge?.isLasting && state !== 'Removed')?.bridge?.network;
  return used && (spread.length < 2 || used.type !== asked.type) ? used : asked;
}

function spreadGoalOf(lead: HookScope, voters: Map<string, number>, peers: Peer[]): SpreadGoal | undefined {
  const [{ spread }, progress] = [lead.cluster.spec, lead.progress().spread];
  if (!spread && !progress && lead.siblings.length === 0 && !peers.some(({ bridge }) => bridge?.isLasting))
    return undefined;
  const { linked = [], roundTripMs = 0, mayEvictIn } = progress ?? {};
  const places = placesOf(lead);
  const preferred = spread?.find(({ preferLeader }) => preferLeader)?.context;
  return {
    homeId: homeOf(lead).id,
    network: networkOf(lead.cluster.spec, peers),
    linked: isFastEnough(roundTripMs, [lead.cluster]) ? linked : [],
    leaderIn: preferred && places.find(({ placement }) => placement.spec.context === preferred)?.placement.id,
    clearable: places.flatMap(({ placement: { id, lost }, scope }) => (!voters.has(id) && (scope ?? lost) ? id : [])),
    mayEvictIn,
    turn: Math.floor(Date.now() / 60_000),
  };
}

export function goalOf(lead: HookScope, peers: Peer[]): MembershipGoal {
  const { aim, order } = lead;
  const { id, spec } = aim ? destinationOf(lead) : { id: lead.placement.id, spec: lead.cluster.spec };
  const voters = aim ? new Map([[id, spec.size ?? 0]]) : wantedVotersOf(lead);
  return {
    voters,
    upgradePath: upgradePathOf(spec, peers, lead.progress(), order.clearedVersion),
    replacesByItself: maintenancePolicyOf(spec).replaceAfterMs !== undefined,
    move: aim && { ...aim, homeId: lead.placement.id, otherId: lead.siblings[0]?.placement.id ?? '' },
    spread: aim ? undefined : spreadGoalOf(lead, voters, peers),
  };
}
