import type { HookScope } from '../../../core/contract/scope.js';
import { memberOf } from '../../operator-kit/member-hooks.js';
import {
  planBridging,
  planClearing,
  planGathering,
  planLeader,
  placementToEvictIn,
  planAddressUpkeep,
} from './plan-spread.js';
import { surplusIn, totalVotersOf, type MembershipGoal, type PeerView, type PeerWithMember } from './steps.js';

/** The members' part goes by the last poll, so it can be late, and then costs one pass that finds nothing to do. */
function spreadDifferencesIn(
  views: PeerView[],
  goal: MembershipGoal,
  pairs: PeerWithMember[],
  isHealthy: boolean,
): unknown[] {
  const away = pairs.find(({ peer }) => peer.unseen)?.peer;
  return [
    away && `context ${away.context} cannot be used`,
    [...goal.voters.keys()].some((id) => surplusIn(id, goal, pairs) !== 0) && 'the peers are not where the spec asks',
    planClearing(goal, views) && 'a context has been left',
    (planAddressUpkeep(goal, pairs) ?? planBridging(goal, pairs) ?? planGathering(goal, pairs)) &&
      "the members' outside addresses are out of date",
    isHealthy && planLeader(goal, pairs) && 'the leader is not in the preferred context',
    placementToEvictIn(goal, pairs) !== goal.spread?.mayEvictIn && 'a drain has begun or ended',
  ];
}

/** Why a member step is needed, one line each. */
export function differencesIn(all: PeerView[], goal: MembershipGoal, { lastPoll }: HookScope): string[] {
  // What a removed peer has left in a context that is away must wait, and harms nothing.
  const views = all.filter(({ state, unseen }) => !(state === 'Removed' && unseen && goal.spread));
  const size = totalVotersOf(goal);
  const [members, isHealthy] = [lastPoll?.detail.members ?? [], lastPoll?.health === 'Healthy'];
  const isUnlisted = (peer: PeerView): boolean => isHealthy && !memberOf(peer, members) && !peer.pod?.ready;
  const pairs = views.map((peer) => ({ peer, member: memberOf(peer, members) }));
  const lines = views.flatMap((peer) => [
    peer.state !== 'Joined' && `${peer.name} is ${peer.state.toLowerCase()}`,
    peer.retirement && `${peer.name} is to be replaced`,
    ...peer.drift,
    peer.volumeLost && `the data of ${peer.name} is gone`,
    peer.volume && `the volume of ${peer.name} is too small`,
    peer.overdueSince && `${peer.name} has been down since ${peer.overdueSince}`,
    peer.state === 'Joined' && isUnlisted(peer) && `etcd does not list ${peer.name}`,
    (peer.behind || peer.pod?.outdated) && `the pod of ${peer.name} is out of date`,
  ]);
  return [
    views.length !== size && `the spec asks for ${size} peers, and there are ${views.length}`,
    goal.upgradePath.way !== 'Open' && `the members run ${goal.upgradePath.settledVersion}`,
    ...(goal.spread ? spreadDifferencesIn(all, goal, pairs, isHealthy) : []),
    ...lines,
  ].filter((line) => typeof line === 'string');
}
