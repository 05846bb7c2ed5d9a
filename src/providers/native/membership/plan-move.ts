import { Reason } from '../../../api/reason.js';
import { blocked, wait } from '../../../core/contract/hook-result.js';
import { outsideUrlsOf } from '../../operator-kit/member-hooks.js';
import { planReaddress } from './plan-bridges.js';
import { planGrowth, waitForUnsteady } from './plan-growth.js';
import { markStaying } from './plan-removal.js';
import { lossOf } from './plan-repair.js';
import { planRescue, planRollout } from './plan-rollout.js';
import {
  isUp,
  isVoter,
  requeueStep,
  RETRY_MS,
  shortfallWithout,
  totalVotersOf,
  type MembershipGoal,
  type PeerView,
  type PeerWithMember,
  type Step,
} from './steps.js';

type MoveGoal = MembershipGoal & Required<Pick<MembershipGoal, 'move'>>;

/** Whether the peer is in a placement that is to have no voters. */
function isAway({ peer }: PeerWithMember, { voters }: MoveGoal): boolean {
  return !voters.get(peer.placementId);
}

function isWithMajority({ peer: { placementId } }: PeerWithMember, pairs: PeerWithMember[]): boolean {
  const voters = pairs.filter(isVoter);
  return voters.filter(({ peer }) => peer.placementId === placementId).length > voters.length / 2;
}

function planPlacement({ move }: MoveGoal, pairs: PeerWithMember[]): Step | undefined {
  const due = pairs.find((pair) => pair.peer.placementId !== move.homeId && isWithMajority(pair, pairs));
  return due && { action: 'TurnPlacement', placementId: due.peer.placementId };
}

/** Whether the peer leaves without waiting for a successor. */
function needsNoSuccessor(pair: PeerWithMember, pairs: PeerWithMember[], goal: MoveGoal): boolean {
  const isGivenUp = isAway(pair, goal) && (!isVoter(pair) || (goal.move.returning === true && !pair.member?.healthy));
  return (
    isGivenUp || lossOf({ ...pair, peer: { ...pair.peer, state: 'Joined', retirement: null } }, pairs) !== undefined
  );
}

/**
 * Chooses a voter whose successor already votes. With the voters split evenly, a cut link would stop the writes. So an
 * even split is ended at once, and no removal may cause one: it would last while the next learner catches up.
 */
function chooseReplaced(pairs: PeerWithMember[], goal: MoveGoal): PeerWithMember | undefined {
  const voters = pairs.filter(isVoter);
  const away = voters.filter((pair) => isAway(pair, goal));
  const wouldSplitEvenly = 2 * (away.length - 1) === voters.length - 1;
  if (
    voters.length <= totalVotersOf(goal) ||
    wouldSplitEvenly ||
    !voters.every((pair) => isUp(pair) || pair.peer.state === 'Leaving')
  )
    return undefined;
  return (
    away.find(({ peer }) => peer.state === 'Leaving') ??
    away.findLast(({ member }) => member?.role !== 'Leader') ??
    away[0]
  );
}

function planLeaving(pairs: PeerWithMember[], goal: MoveGoal): Step | undefined {
  const voters = pairs.filter(isVoter);
  const away = voters.filter((pair) => isAway(pair, goal));
  const mayGo = (pair: PeerWithMember): boolean =>
    !(goal.move.keepLast && away.length === 1 && away[0] === pair) && !shortfallWithout(pair, pairs, voters.length - 1);
  const leaving = pairs.find(({ peer }) => peer.state === 'Leaving');
  const expendable = (leaving ? [leaving] : pairs).find((pair) => needsNoSuccessor(pair, pairs, goal) && mayGo(pair));
  const pair = expendable ?? chooseReplaced(pairs, goal);
  const isChosen = pair !== undefined && mayGo(pair);
  if (leaving && isVoter(leaving) && !(isChosen && pair === leaving)) return markStaying(leaving);
  if (leaving) return { action: leaving.member ? 'RemoveMember' : 'RecordRemoved', peer: leaving.peer };
  if (!isChosen) return undefined;
  // The data of a voter that has failed is not the hub's to destroy.
  const retirement =
    expendable && isVoter(expendable)
      ? { removeFirst: true, keepVolume: !(goal.move.returning && isAway(expendable, goal)) }
      : undefined;
  return { action: 'MarkLeaving', peer: pair.peer, retirement };
}

/** A leader on the side of the minority would cost an election if the link were cut. */
function planHandOver(pairs: PeerWithMember[], goal: MoveGoal): Step | undefined {
  const leader = pairs.find(({ member }) => member?.role === 'Leader');
  const successor = pairs.find((pair) => isVoter(pair) && !isAway(pair, goal));
  const isDue = leader && successor && isAway(leader, goal) && isWithMajority(successor, pairs);
  return isDue ? { action: 'HandOver', peer: successor.peer } : undefined;
}

/** A pod that has started and then fails may only be cut off from the others. */
function waitForUnstartedPod(pairs: PeerWithMember[]): Step | undefined {
  const peer = pairs.find((pair) => pair.member && !isVoter(pair))?.peer;
  const { name, pod, context } = peer ?? {};
  if (!name || (pod && (!pod.failed || pod.restarted))) return undefined;
  const state = pod ? `is ${pod.state}` : 'has not been made. If that lasts, see the events of its StatefulSet';
  return requeueStep(wait(Reason.NoRoom, `The pod of ${name} in context ${context} ${state}`, RETRY_MS), peer);
}

/** A member gets its outside address only once all members have restarted to accept peers that come through NAT. */
function planCrossing(pairs: PeerWithMember[], goal: MoveGoal): Step {
  const unbridged = pairs.find(({ peer }) => !peer.bridge);
  if (unbridged) return { action: 'OpenBridge', peer: unbridged.peer };
  const last = pairs.find((pair) => isAway(pair, goal))?.peer.name;
  return (
    planRollout(pairs) ??
    planReaddress(pairs, outsideUrlsOf) ??
    planHandOver(pairs, goal) ??
    waitForUnstartedPod(pairs) ??
    planGrowth(goal, pairs) ??
    requeueStep(wait('AwaitingResume', `Only ${last} has yet to leave, and waits for the move to be resumed`))
  );
}

/** The way back to members that know only their own context, which is `planCrossing` in reverse. */
function planCleanup(goal: MoveGoal, pairs: PeerWithMember[], leftOver: PeerView | undefined): Step {
  const bridged = pairs.find(({ peer }) => peer.bridge);
  const message = `Waiting for context ${leftOver?.context}, to remove what is left of ${leftOver?.name}`;
  return (
    planGrowth(goal, pairs) ??
    planReaddress(pairs, ({ peerUrl }) => [peerUrl]) ??
    (bridged && { action: 'CloseBridge', peer: bridged.peer }) ??
    planRollout(pairs) ??
    (leftOver
      ? requeueStep(blocked(Reason.ContextUnreachable, message))
      : { action: 'Land', placementId: goal.move.otherId })
  );
}

/**
 * The next step towards the goal's voters while members can be in two contexts. Cancelling a move only changes
 * the goal. Quorum must have been proven. `leftOver` is a removed peer whose objects cannot be reached.
 */
export function planMove(goal: MoveGoal, pairs: PeerWithMember[], leftOver: PeerView | undefined): Step {
  return (
    planLeaving(pairs, goal) ??
    planPlacement(goal, pairs) ??
    planRescue(pairs, true) ??
    waitForUnsteady(pairs) ??
    (pairs.some((pair) => isAway(pair, goal)) ? planCrossing(pairs, goal) : planCleanup(goal, pairs, leftOver))
  );
}
