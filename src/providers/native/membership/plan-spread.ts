import { Reason } from '../../../api/reason.js';
import { blocked } from '../../../core/contract/hook-result.js';
import { outsideUrlsOf } from '../../operator-kit/member-hooks.js';
import { planReaddress } from './plan-bridges.js';
import { planRollout } from './plan-rollout.js';
import {
  isDialledOutside,
  isUp,
  isVoter,
  mayBeCutOff,
  requeueStep,
  shortfallWithout,
  type MembershipGoal,
  type PeerView,
  type PeerWithMember,
  type Step,
} from './steps.js';

// The steps that `spec.spread` adds to those of scaling. For any other cluster, each returns `undefined`.

/** The placements that have members, or are to get some. */
function placementsToLink({ voters }: MembershipGoal, peers: Pick<PeerView, 'placementId' | 'state'>[]): string[] {
  const present = peers.filter(({ state }) => state !== 'Removed');
  return [...new Set([...present.map(({ placementId }) => placementId), ...voters.keys()])];
}

function needsBridges(goal: MembershipGoal, peers: PeerView[]): boolean {
  return goal.spread !== undefined && placementsToLink(goal, peers).length > 1;
}

function peersOf(pairs: PeerWithMember[]): PeerView[] {
  return pairs.map(({ peer }) => peer);
}

/** A peer that gets its bridge before its first start needs no restart for it. */
export function planFirstBridge(goal: MembershipGoal, peers: PeerView[]): Step | undefined {
  const isNew = ({ provisioned, bridge, state, unseen }: PeerView): boolean =>
    !provisioned && !bridge && !unseen && (state === 'Joining' || state === 'Joined');
  const peer = needsBridges(goal, peers) ? peers.find(isNew) : undefined;
  return peer && { action: 'OpenBridge', peer };
}

/** Lets go of a placement that is to have no voters, and has none. `peers` includes those that have been removed. */
export function planClearing({ spread, voters }: MembershipGoal, peers: PeerView[]): Step | undefined {
  if (!spread) return undefined;
  const present = peers.filter(({ state }) => state !== 'Removed');
  const heir = present.find(({ placementId }) => voters.has(placementId));
  const isHomeLeft = !voters.has(spread.homeId) && present.every(({ placementId }) => placementId !== spread.homeId);
  if (isHomeLeft && heir) return { action: 'TurnPlacement', placementId: heir.placementId };
  const placementId = spread.clearable.find(
    (id) => id !== spread.homeId && peers.every((peer) => peer.placementId !== id),
  );
  return placementId === undefined ? undefined : { action: 'Land', placementId };
}

/** Follows the nodes and load balancers. It needs only quorum: nodes also come and go while a context is away. */
export function planAddressUpkeep(goal: MembershipGoal, pairs: PeerWithMember[]): Step | undefined {
  if (!needsBridges(goal, peersOf(pairs))) return undefined;
  const upkeepOf = (some: PeerWithMember[]): Step | undefined => {
    const outdated = some.find(({ peer }) => peer.isBridgeOutdated);
    return planReaddress(some, outsideUrlsOf) ?? (outdated && { action: 'OpenBridge', peer: outdated.peer });
  };
  const running = pairs.filter((pair) => pair.peer.pod?.running && isDialledOutside(pair));
  // A member may be down for want of its address. If it is for another cause, it must not hold the others up.
  return upkeepOf(running.filter(isUp)) ?? upkeepOf(running);
}

/** Only a person can tell a context that is gone from one that will be back. */
export function waitForContext({ spread }: MembershipGoal, pairs: PeerWithMember[]): Step | undefined {
  if (!spread) return undefined;
  const remedy = 'If it is gone for good, give its voters to other contexts in spec.spread';
  const away = pairs.find(({ peer }) => peer.unseen)?.peer;
  const cutOff = pairs.find((pair) => pair.peer.overdueSince && mayBeCutOff(pair, pairs))?.peer;
  if (away)
    return requeueStep(
      blocked(
        Reason.ContextUnreachable,
        `Context ${away.context} cannot be used, so ${away.name} is left as it is. ${remedy}`,
      ),
    );
  if (!cutOff) return undefined;
  const found = `No member in context ${cutOff.context} has been healthy since ${cutOff.overdueSince}, although the pod of ${cutOff.name} runs`;
  return requeueStep(blocked('ContextCutOff', `${found}. Check the links between the contexts. ${remedy}`));
}

/**
 * Makes every member reachable from every context, before one is added in another. A member gets its outside address
 * only once all have restarted to accept peers that come through NAT. Every voter must be healthy.
 */
export function planBridging(goal: MembershipGoal, pairs: PeerWithMember[]): Step | undefined {
  const peers = peersOf(pairs);
  if (!needsBridges(goal, peers)) return undefined;
  const placementIds = placementsToLink(goal, peers);
  if (!placementIds.every((id) => goal.spread?.linked.includes(id))) return { action: 'ProveLinks', placementIds };
  const unbridged = peers.find(({ bridge }) => !bridge);
  if (unbridged) return { action: 'OpenBridge', peer: unbridged };
  if (pairs.filter(isVoter).every(isDialledOutside)) return undefined;
  return planRollout(pairs) ?? planReaddress(pairs, outsideUrlsOf);
}

/** The way back, once every member is in one context to stay. Every member must be healthy. */
export function planGathering(goal: MembershipGoal, pairs: PeerWithMember[]): Step | undefined {
  const bridged = pairs.find(({ peer }) => peer.bridge);
  if (!goal.spread || !bridged || needsBridges(goal, peersOf(pairs))) return undefined;
  return planReaddress(pairs, ({ peerUrl }) => [peerUrl]) ?? { action: 'CloseBridge', peer: bridged.peer };
}

/** Every member must be healthy. */
export function planLeader({ spread }: MembershipGoal, pairs: PeerWithMember[]): Step | undefined {
  const preferred = pairs.filter((pair) => isVoter(pair) && pair.peer.placementId === spread?.leaderIn);
  const [successor] = preferred.filter(({ peer }) => !peer.pod?.isDraining);
  const isLed = preferred.some(({ member }) => member?.role === 'Leader');
  return successor && !isLed ? { action: 'HandOver', peer: successor.peer } : undefined;
}

/** The placement whose budget is to allow one eviction: it has a member on a draining node, and all are healthy. */
export function placementToEvictIn({ spread }: MembershipGoal, pairs: PeerWithMember[]): string | undefined {
  const mayGo = (pair: PeerWithMember): boolean =>
    pair.peer.pod?.isDraining === true && !shortfallWithout(pair, pairs, pairs.length);
  const waiting = pairs.every(isUp) ? [...new Set(pairs.filter(mayGo).map(({ peer }) => peer.placementId))] : [];
  // They take turns, since a node may be cordoned and never drained.
  return waiting[(spread?.turn ?? 0) % waiting.length];
}

/**
 * Budgets in separate contexts know nothing of each other, so all are closed but one. That one is closed again before
 * any other step, and before another opens: the next pass writes the budgets first, and then looks at the members.
 */
export function withEvictions(goal: MembershipGoal, pairs: PeerWithMember[], step: Step): Step {
  const open = goal.spread?.mayEvictIn;
  const due = goal.spread && step.action === 'Finish' ? placementToEvictIn(goal, pairs) : undefined;
  return due === open ? step : { action: 'AllowEviction', placementId: open ? undefined : due };
}
