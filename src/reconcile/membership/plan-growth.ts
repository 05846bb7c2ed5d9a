import { holdFor, isUp, isVoter, type Seat, type Step } from './steps.js';

/** A member counts as caught up once it is within this many entries of the leader. */
const CAUGHT_UP_ENTRIES = 1000;

function isSteady(seat: Seat, seats: Seat[]): boolean {
  const leaderIndex = seats.find(({ member }) => member?.role === 'Leader')?.member?.raftIndex ?? 0;
  return isUp(seat) && (seat.member?.raftAppliedIndex ?? 0) >= leaderIndex - CAUGHT_UP_ENTRIES;
}

/** Nothing only when every voter is healthy and caught up. */
export function holdForUnsteady(seats: Seat[]): Step | undefined {
  const unsteady = seats.find((seat) => isVoter(seat) && !isSteady(seat, seats));
  return unsteady && holdFor(unsteady, 'MemberNotReady', 'for every voter to be healthy');
}

/** Nothing only when `size` of those that `stay` are voters. Every voter must be steady. */
export function planGrowth(
  size: number,
  seats: Seat[],
  stays = ({ peer }: Seat): boolean => !peer.retirement,
): Step | undefined {
  const newcomer = seats.find((seat) => !isVoter(seat));
  if (newcomer?.member && !isSteady(newcomer, seats))
    return holdFor(newcomer, 'LearnerNotReady', 'to promote the learner');
  if (newcomer) return { action: 'AddMember', peer: newcomer.peer };
  return seats.filter(stays).length < size ? { action: 'CreatePeer' } : undefined;
}
