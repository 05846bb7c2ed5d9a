import { blocked } from '../../providers/hook-result.js';
import { hold, isVoter, shortfallWithout, type Seat, type Step } from './steps.js';

/** Whoever is of least use goes first: no voter, then no data, then not healthy, then the newest. */
function chooseToLeave(seats: Seat[]): Seat | undefined {
  const use = (seat: Seat): number =>
    [isVoter(seat), !seat.peer.volumeLost, seat.member?.healthy, false].findIndex((has) => !has);
  return seats.toSorted((a, b) => use(a) - use(b) || b.peer.ordinal - a.peer.ordinal)[0];
}

/** The next step in removing a member, if one is to go. Quorum must have been proven. */
export function planRemoval(size: number, seats: Seat[]): Step | undefined {
  const surplus = seats.length > size;
  const seat = seats.find(({ peer }) => peer.state === 'Leaving') ?? (surplus ? chooseToLeave(seats) : undefined);
  if (!seat) return undefined;
  const { peer, member } = seat;
  const shortfall = shortfallWithout(seat, seats, seats.filter(isVoter).length - 1);
  // The choice is taken back if the spec was reverted, or if another member has failed since and should go instead.
  const couldStay = peer.state === 'Leaving' && isVoter(seat) && peer.memberId !== null;
  if (couldStay && (shortfall || !surplus)) return { action: 'MarkStaying', peer };
  if (shortfall) return hold(blocked('QuorumAtRisk', `Cannot remove ${peer.name}: ${shortfall}`));
  if (peer.state !== 'Leaving') return { action: 'MarkLeaving', peer };
  return { action: member ? 'RemoveMember' : 'RecordRemoved', peer };
}
