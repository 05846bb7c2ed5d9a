import { wouldDowngrade } from './plan-version.js';
import { isVoter, needsWorkload, shortfallWithout, type PeerView, type Seat, type Step } from './steps.js';

/** Deleting the pod that holds a claim which is being deleted would take the data with it. */
function isPending({ peer }: Seat): boolean {
  return needsWorkload(peer) && !peer.volumeLost && (peer.behind || peer.pod?.outdated === true);
}

/** A peer is given the new spec only at its own turn. Until then, Kubernetes restarts it on the one that worked. */
function stepFor({ peer }: Seat): Step {
  return { action: peer.behind ? 'Advance' : 'Restart', peer };
}

/** The new spec has been tried, and has so far only failed. */
function isSuspect(seats: Seat[]): boolean {
  const tried = seats.filter((seat) => seat.peer.state === 'Joined' && !seat.peer.behind);
  const failing = ({ pod }: PeerView): boolean => !pod?.running || pod.restarted || pod.outdated;
  return tried.some(({ peer }) => failing(peer)) && !tried.some(({ peer }) => peer.pod?.ready && !peer.pod.outdated);
}

/**
 * A member that is down may be stuck on the very setting that changed, and restarting it costs nothing.
 * Without quorum, only Kubernetes' word that its pod is not running shows that it is down.
 */
export function planRescue(seats: Seat[], hasQuorum: boolean): Step | undefined {
  const voters = seats.filter(isVoter).length;
  const isDown = (seat: Seat): boolean =>
    !seat.peer.pod?.running || (hasQuorum && !seat.member?.healthy && !shortfallWithout(seat, seats, voters));
  // One that keeps failing on its own spec has nothing to lose by a suspect one.
  const mayChange = ({ peer }: Seat): boolean =>
    peer.state === 'Joining' || !peer.behind || peer.pod?.failed === true || !isSuspect(seats);
  const seat = seats.find((one) => isPending(one) && isDown(one) && mayChange(one));
  return seat && stepFor(seat);
}

/** The next step of a rolling restart. Every member must be healthy. One that has begun goes first, and the leader last. */
export function planRollout(seats: Seat[]): Step | undefined {
  const lateness = ({ peer, member }: Seat): number => (peer.pod?.outdated ? 0 : 2) + Number(member?.role === 'Leader');
  const [seat] = seats
    .filter((one) => isPending(one) && !wouldDowngrade(one, one.peer.target.version, seats))
    .sort((a, b) => lateness(a) - lateness(b));
  return seat && stepFor(seat);
}
