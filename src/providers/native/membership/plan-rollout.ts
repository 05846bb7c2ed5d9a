import { wouldDowngrade } from './plan-version.js';
import { isVoter, needsWorkload, shortfallWithout, type PeerView, type PeerWithMember, type Step } from './steps.js';

/** Deleting the pod that holds a claim which is being deleted would take the data with it. */
function isPending({ peer }: PeerWithMember): boolean {
  return needsWorkload(peer) && !peer.volumeLost && (peer.behind || peer.pod?.outdated === true);
}

/** A peer is given the new spec only when it is next. Until then, Kubernetes restarts it on the spec that worked. */
function stepFor({ peer }: PeerWithMember): Step {
  return { action: peer.behind ? 'Advance' : 'Restart', peer };
}

/** The new spec has been tried, and has so far only failed. */
function isSuspect(pairs: PeerWithMember[]): boolean {
  const tried = pairs.filter((pair) => pair.peer.state === 'Joined' && !pair.peer.behind);
  const failing = ({ pod }: PeerView): boolean => !pod?.running || pod.restarted || pod.outdated;
  return tried.some(({ peer }) => failing(peer)) && !tried.some(({ peer }) => peer.pod?.ready && !peer.pod.outdated);
}

/**
 * A member that is down may be stuck on the very setting that changed, and restarting it costs nothing.
 * Without quorum, only Kubernetes' word that its pod is not running shows that it is down.
 */
export function planRescue(pairs: PeerWithMember[], hasQuorum: boolean): Step | undefined {
  const voters = pairs.filter(isVoter).length;
  const isDown = (pair: PeerWithMember): boolean =>
    !pair.peer.pod?.running || (hasQuorum && !pair.member?.healthy && !shortfallWithout(pair, pairs, voters));
  // A peer that keeps failing on its own spec has nothing to lose by a suspect spec.
  const mayChange = ({ peer }: PeerWithMember): boolean =>
    peer.state === 'Joining' || !peer.behind || peer.pod?.failed === true || !isSuspect(pairs);
  const pair = pairs.find((one) => isPending(one) && isDown(one) && mayChange(one));
  return pair && stepFor(pair);
}

/**
 * The next step of a rolling restart. Every member must be healthy. A peer that already has the new spec goes first,
 * and the leader last.
 */
export function planRollout(pairs: PeerWithMember[]): Step | undefined {
  const lateness = ({ peer, member }: PeerWithMember): number =>
    (peer.pod?.outdated ? 0 : 2) + Number(member?.role === 'Leader');
  const [pair] = pairs
    .filter((one) => isPending(one) && !wouldDowngrade(one, one.peer.target.version, pairs))
    .sort((a, b) => lateness(a) - lateness(b));
  return pair && stepFor(pair);
}

/**
 * An issuer may sign a learner's certificate with a new CA, which the voters trust only after a restart. Every voter
 * must be healthy. None is given a new spec.
 */
export function planRestartForLearner(pairs: PeerWithMember[]): Step | undefined {
  const isShutOut = pairs.some(({ member }) => member?.role === 'Learner' && !member.healthy);
  return isShutOut ? planRollout(pairs.filter((pair) => isVoter(pair) && !pair.peer.behind)) : undefined;
}
