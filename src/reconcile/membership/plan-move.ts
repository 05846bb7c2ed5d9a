import { blocked, wait } from '../../providers/hook-result.js';
import { holdForUnsteady, planGrowth } from './plan-growth.js';
import { stay } from './plan-removal.js';
import { lossOf } from './plan-repair.js';
import { planRescue, planRollout } from './plan-rollout.js';
import {
  hold,
  isUp,
  isVoter,
  RETRY_MS,
  shortfallWithout,
  type Goal,
  type PeerView,
  type Seat,
  type Step,
} from './steps.js';

type Move = NonNullable<Goal['move']>;

function isAway({ peer }: Seat, { home }: Move): boolean {
  return peer.context !== home;
}

function hasMajority(context: string, seats: Seat[]): boolean {
  const voters = seats.filter(isVoter);
  return voters.filter(({ peer }) => peer.context === context).length > voters.length / 2;
}

function planPlacement({ placement }: Move, seats: Seat[]): Step | undefined {
  const elsewhere = seats.find(({ peer }) => peer.context !== placement);
  return elsewhere && hasMajority(elsewhere.peer.context, seats) ? { action: 'TurnPlacement' } : undefined;
}

/** Whether it goes without waiting for a successor. */
function isSpent(seat: Seat, seats: Seat[], move: Move): boolean {
  const isGivenUp = isAway(seat, move) && (!isVoter(seat) || (move.returning === true && !seat.member?.healthy));
  return (
    isGivenUp || lossOf({ ...seat, peer: { ...seat.peer, state: 'Joined', retirement: null } }, seats) !== undefined
  );
}

/**
 * A voter that has its successor. With the voters split evenly, a cut link would stop the writes. So that state is
 * left at once, and is never entered by a removal, after which it would last while a learner catches up.
 */
function chooseRelieved(size: number, seats: Seat[], move: Move): Seat | undefined {
  const voters = seats.filter(isVoter);
  const away = voters.filter((seat) => isAway(seat, move));
  const wouldSplitEvenly = 2 * (away.length - 1) === voters.length - 1;
  if (voters.length <= size || wouldSplitEvenly || !voters.every((seat) => isUp(seat) || seat.peer.state === 'Leaving'))
    return undefined;
  return (
    away.find(({ peer }) => peer.state === 'Leaving') ??
    away.findLast(({ member }) => member?.role !== 'Leader') ??
    away[0]
  );
}

function planLeaving(size: number, seats: Seat[], move: Move): Step | undefined {
  const voters = seats.filter(isVoter);
  const away = voters.filter((seat) => isAway(seat, move));
  const mayGo = (seat: Seat): boolean =>
    !(move.keepLast && away.length === 1 && away[0] === seat) && !shortfallWithout(seat, seats, voters.length - 1);
  const leaving = seats.find(({ peer }) => peer.state === 'Leaving');
  const spent = (leaving ? [leaving] : seats).find((seat) => isSpent(seat, seats, move) && mayGo(seat));
  const seat = spent ?? chooseRelieved(size, seats, move);
  const isChosen = seat !== undefined && mayGo(seat);
  if (leaving && isVoter(leaving) && !(isChosen && seat === leaving)) return stay(leaving);
  if (leaving) return { action: leaving.member ? 'RemoveMember' : 'RecordRemoved', peer: leaving.peer };
  if (!isChosen) return undefined;
  // The data of a voter that has failed is not the hub's to destroy.
  const retirement =
    spent && isVoter(spent) ? { removeFirst: true, keepVolume: !(move.returning && isAway(spent, move)) } : undefined;
  return { action: 'MarkLeaving', peer: seat.peer, retirement };
}

function planReaddress(seats: Seat[], urlOf: (peer: PeerView) => string | undefined): Step | undefined {
  for (const { peer, member } of seats.filter(isVoter)) {
    const url = urlOf(peer);
    if (url && !member?.peerURLs.includes(url)) return { action: 'Readdress', peer, url };
  }
  return undefined;
}

/** A leader on the side of the minority would cost an election if the link were cut. */
function planHandOver(seats: Seat[], move: Move): Step | undefined {
  const leader = seats.find(({ member }) => member?.role === 'Leader');
  const successor = seats.find((seat) => isVoter(seat) && !isAway(seat, move));
  const isDue = leader && successor && isAway(leader, move) && hasMajority(move.home, seats);
  return isDue ? { action: 'HandOver', peer: successor.peer } : undefined;
}

/** A pod that has started and then fails may only be cut off from the others. */
function holdForRoom(seats: Seat[]): Step | undefined {
  const { name, pod, context } = seats.find((seat) => seat.member && !isVoter(seat))?.peer ?? {};
  if (!name || (pod && (!pod.failed || pod.restarted))) return undefined;
  const state = pod ? `is ${pod.state}` : 'has not been made. If that lasts, see the events of its StatefulSet';
  return hold(wait('NoRoom', `The pod of ${name} in context ${context} ${state}`, RETRY_MS));
}

/** A member gets its outside address only once all have restarted to accept peers that come through NAT. */
function planCrossing(size: number, seats: Seat[], move: Move): Step {
  const unbridged = seats.find(({ peer }) => !peer.bridge);
  if (unbridged) return { action: 'OpenBridge', peer: unbridged.peer };
  const last = seats.find((seat) => isAway(seat, move))?.peer.name;
  return (
    planRollout(seats) ??
    planReaddress(seats, ({ bridge }) => bridge?.url) ??
    planHandOver(seats, move) ??
    holdForRoom(seats) ??
    planGrowth(size, seats, (seat) => !isAway(seat, move)) ??
    hold(wait('AwaitingResume', `Only ${last} has yet to leave, and waits for the move to be resumed`))
  );
}

/** The way back to members that know only their own context, which is `planCrossing` in reverse. */
function planLanding(size: number, seats: Seat[], leftOver: PeerView | undefined): Step {
  const bridged = seats.find(({ peer }) => peer.bridge);
  const message = `Waiting for context ${leftOver?.context}, to remove what is left of ${leftOver?.name}`;
  return (
    planGrowth(size, seats, () => true) ??
    planReaddress(seats, ({ peerUrl }) => peerUrl) ??
    (bridged && { action: 'CloseBridge', peer: bridged.peer }) ??
    planRollout(seats) ??
    (leftOver ? hold(blocked('ContextUnreachable', message)) : { action: 'Land' })
  );
}

/**
 * The next step towards `size` voters in the context `move.home`, and none elsewhere. Calling a move off only changes
 * that context. Quorum must have been proven. `leftOver` is a removed peer whose objects cannot be reached.
 */
export function planMove(size: number, move: Move, seats: Seat[], leftOver: PeerView | undefined): Step {
  return (
    planLeaving(size, seats, move) ??
    planPlacement(move, seats) ??
    planRescue(seats, true) ??
    holdForUnsteady(seats) ??
    (seats.some((seat) => isAway(seat, move)) ? planCrossing(size, seats, move) : planLanding(size, seats, leftOver))
  );
}
