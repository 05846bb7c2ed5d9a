import { blocked } from '../../../core/contract/hook-result.js';
import {
  isDialledOutside,
  isUp,
  isVoter,
  requeueStep,
  shortfallWithout,
  surplusIn,
  totalVotersOf,
  type MembershipGoal,
  type PeerWithMember,
  type Step,
} from './steps.js';

/** The least useful peer leaves first: a non-voter, then one without data, then an unhealthy one, then the newest of the largest placement. */
function chooseToLeave(candidates: PeerWithMember[], pairs: PeerWithMember[]): PeerWithMember | undefined {
  const crowd = ({ peer }: PeerWithMember): number =>
    pairs.filter((one) => one.peer.placementId === peer.placementId).length;
  const use = (pair: PeerWithMember): number =>
    [isVoter(pair), !pair.peer.volumeLost, isUp(pair), false].findIndex((has) => !has);
  return candidates.toSorted((a, b) => use(a) - use(b) || crowd(b) - crowd(a) || b.peer.ordinal - a.peer.ordinal)[0];
}

/**
 * The peers that their placement has too many of, and that may go now. A voter that is to be made up in another context
 * stays until its successor votes, unless it is of no use. While the hub restarts members for their bridges, that cannot be told.
 */
function surplusOf(goal: MembershipGoal, staying: PeerWithMember[]): PeerWithMember[] {
  const voters = staying.filter(isVoter);
  const isUseless = ({ peer, member }: PeerWithMember): boolean =>
    peer.unseen === true || (!member?.healthy && voters.every(isDialledOutside));
  const mayGo = (pair: PeerWithMember): boolean =>
    !goal.spread || !isVoter(pair) || voters.length > totalVotersOf(goal) || isUseless(pair);
  return staying.filter((pair) => surplusIn(pair.peer.placementId, goal, staying) > 0 && mayGo(pair));
}

/** A founding member that has never answered must still be able to start on an empty volume. */
export function markStaying({ peer }: PeerWithMember): Step {
  return { action: 'MarkStaying', peer, state: peer.memberId === null ? 'Joining' : 'Joined' };
}

/** Keeps a voter that was to leave: no step repairs a leaving peer, and quorum may need it in order to return. */
export function planStaying(pairs: PeerWithMember[]): Step | undefined {
  const pair = pairs.find((one) => one.peer.state === 'Leaving' && isVoter(one));
  return pair && markStaying(pair);
}

/** The next step in removing a member, if one is to go. Quorum must have been proven. */
export function planRemoval(goal: MembershipGoal, pairs: PeerWithMember[]): Step | undefined {
  const staying = pairs.filter(({ peer }) => !peer.retirement);
  const surplus = surplusOf(goal, staying);
  const shortfallOf = (pair: PeerWithMember): string | undefined =>
    shortfallWithout(pair, pairs, pairs.filter(isVoter).length - 1);
  // A member that is replaced while it still serves stays until its successor votes.
  const mayLeaveNow = (pair: PeerWithMember): boolean =>
    !isUp(pair) || pair.peer.retirement?.removeFirst === true || staying.filter(isVoter).length >= totalVotersOf(goal);
  const pair =
    pairs.find(({ peer }) => peer.state === 'Leaving') ??
    pairs.find((one) => one.peer.retirement && mayLeaveNow(one) && !shortfallOf(one)) ??
    chooseToLeave(surplus, staying);
  if (!pair) return undefined;
  const { peer, member } = pair;
  const shortfall = shortfallOf(pair);
  // The choice is taken back if the spec was reverted, or if another member has failed since and should go instead.
  const couldStay = peer.state === 'Leaving' && isVoter(pair);
  if (couldStay && (shortfall || !(surplus.includes(pair) || peer.retirement))) return markStaying(pair);
  if (shortfall) return requeueStep(blocked('QuorumAtRisk', `Cannot remove ${peer.name}: ${shortfall}`));
  if (peer.state !== 'Leaving') return { action: 'MarkLeaving', peer };
  return { action: member ? 'RemoveMember' : 'RecordRemoved', peer };
}
