import { blocked } from '../../providers/hook-result.js';
import { hold, isUp, isVoter, shortfallWithout, type Seat, type Step } from './steps.js';

/** Whoever is of least use goes first: no voter, then no data, then not healthy, then the newest. */
function chooseToLeave(seats: Seat[]): Seat | undefined {
  const use = (seat: Seat): number =>
    [isVoter(seat), !seat.peer.volumeLost, isUp(seat), false].findIndex((has) => !has);
  return seats.toSorted((a, b) => use(a) - use(b) || b.peer.ordinal - a.peer.ordinal)[0];
}

/** A founder that has never answered must still be able to start on an empty volume. */
export function stay({ peer }: Seat): Step {
  return { action: 'MarkStaying', peer, state: peer.memberId === null ? 'Joining' : 'Joined' };
}

/** Nothing repairs a peer that is leaving, and without quorum it may be the one that is needed. */
export function planStaying(seats: Seat[]): Step | undefined {
  const seat = seats.find((one) => one.peer.state === 'Leaving' && isVoter(one));
  return seat && stay(seat);
}

/** The next step in removing a member, if one is to go. Quorum must have been proven. */
export function planRemoval(size: number, seats: Seat[]): Step | undefined {
  const staying = seats.filter(({ peer }) => !peer.retirement);
  const surplus = staying.length > size;
  const shortfallOf = (seat: Seat): string | undefined =>
    shortfallWithout(seat, seats, seats.filter(isVoter).length - 1);
  // One that is replaced while it still serves stays until its successor votes.
  const isRelieved = (seat: Seat): boolean =>
    !isUp(seat) || seat.peer.retirement?.removeFirst === true || staying.filter(isVoter).length >= size;
  const seat =
    seats.find(({ peer }) => peer.state === 'Leaving') ??
    seats.find((one) => one.peer.retirement && isRelieved(one) && !shortfallOf(one)) ??
    (surplus ? chooseToLeave(staying) : undefined);
  if (!seat) return undefined;
  const { peer, member } = seat;
  const shortfall = shortfallOf(seat);
  // The choice is taken back if the spec was reverted, or if another member has failed since and should go instead.
  const couldStay = peer.state === 'Leaving' && isVoter(seat);
  if (couldStay && (shortfall || !(surplus || peer.retirement))) return stay(seat);
  if (shortfall) return hold(blocked('QuorumAtRisk', `Cannot remove ${peer.name}: ${shortfall}`));
  if (peer.state !== 'Leaving') return { action: 'MarkLeaving', peer };
  return { action: member ? 'RemoveMember' : 'RecordRemoved', peer };
}
