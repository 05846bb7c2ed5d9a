import { Reason } from '../../../api/reason.js';
import { isUp, isVoter, waitForMember, type PeerWithMember, type Step } from './steps.js';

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

/** Returns `undefined` only when `size` of the peers for which `stays` holds are voters. Every voter must be steady. */
export function planGrowth(
  size: number,
  pairs: PeerWithMember[],
  stays = ({ peer }: PeerWithMember): boolean => !peer.retirement,
): Step | undefined {
  const joining = pairs.find((pair) => !isVoter(pair));
  if (joining?.member && !isSteady(joining, pairs))
    return waitForMember(joining, 'LearnerNotReady', 'to promote the learner');
  if (joining) return { action: 'AddMember', peer: joining.peer };
  return pairs.filter(stays).length < size ? { action: 'CreatePeer' } : undefined;
}
