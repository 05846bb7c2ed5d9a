import { Reason } from '../../../api/reason.js';
import {
  isUp,
  isVoter,
  surplusIn,
  waitForMember,
  type MembershipGoal,
  type PeerWithMember,
  type Step,
} from './steps.js';

/** A member counts as caught up once it is within this many entries of the leader. */
const CAUGHT_UP_ENTRIES = 1000;

function isSteady(pair: PeerWithMember, pairs: PeerWithMember[]): boolean {
  const leaderIndex = pairs.find(({ member }) => member?.role === 'Leader')?.member?.raftIndex ?? 0;
  return isUp(pair) && (pair.member?.raftAppliedIndex ?? 0) >= leaderIndex - CAUGHT_UP_ENTRIES;
}

/** Returns `undefined` only when every voter is healthy and caught up. */
export function waitForUnsteady(pairs: PeerWithMember[]): Step | undefined {
  const unsteady = pairs.find((pair) => isVoter(pair) && !isSteady(pair, pairs));
  return unsteady && waitForMember(unsteady, Reason.MemberNotReady, 'for every voter to be healthy');
}

/** Returns `undefined` only when each placement has its voters, not counting retiring ones. All must be steady. */
export function planGrowth(goal: MembershipGoal, pairs: PeerWithMember[]): Step | undefined {
  const joining = pairs.find((pair) => !isVoter(pair));
  if (joining?.member && !isSteady(joining, pairs))
    return waitForMember(joining, 'LearnerNotReady', 'to promote the learner');
  if (joining) return { action: 'AddMember', peer: joining.peer };
  const staying = pairs.filter(({ peer }) => !peer.retirement);
  const peersIn = (id: string): number => staying.filter(({ peer }) => peer.placementId === id).length;
  // The smallest grows first, so that no context holds more of the voters than it must.
  const [placementId] = [...goal.voters.keys()]
    .filter((id) => surplusIn(id, goal, staying) < 0)
    .sort((a, b) => peersIn(a) - peersIn(b));
  return placementId === undefined ? undefined : { action: 'CreatePeer', placementId };
}
