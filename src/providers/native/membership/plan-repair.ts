import { blocked } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import { sameJson } from '../../../lib/json.js';
import {
  isUp,
  isVoter,
  mayBeCutOff,
  requeueStep,
  shortfallWithout,
  totalVotersOf,
  type MembershipGoal,
  type PeerWithMember,
  type Step,
} from './steps.js';

interface Loss {
  reason: string;
  cause: string;
}

function settingsOf({ spec: { version, image, pod, args } }: Peer): unknown {
  return { version, image, pod, args };
}

/** The member may be down only because it was the first to get a spec that does not work. */
function failedOnUnprovenSpec({ peer }: PeerWithMember, pairs: PeerWithMember[]): boolean {
  const proves = (other: PeerWithMember): boolean => isUp(other) && sameJson(settingsOf(other.peer), settingsOf(peer));
  return !peer.behind && !pairs.some(proves);
}

/** Kubernetes must agree: the hub alone may be cut off from the member. */
function isDead({ peer, member }: PeerWithMember): boolean {
  return Boolean(peer.overdueSince && member && !member.healthy && !peer.unseen && !peer.pod?.ready);
}

export function lossOf(pair: PeerWithMember, pairs: PeerWithMember[]): Loss | undefined {
  const { peer, member } = pair;
  if (peer.retirement || peer.state === 'Leaving') return undefined;
  if (peer.volumeLost) return { reason: 'VolumeLost', cause: `The data of ${peer.name} has been deleted` };
  if (!member && peer.memberId !== null)
    return { reason: 'MemberMissing', cause: `${peer.name} was removed from etcd by someone else` };
  if (!isDead(pair) || failedOnUnprovenSpec(pair, pairs) || mayBeCutOff(pair, pairs)) return undefined;
  return { reason: 'MemberDead', cause: `${peer.name} has been down since ${peer.overdueSince}` };
}

/** Asks for the replacement of a member that will not come back. Quorum must have been proven. */
export function planRepair(goal: MembershipGoal, pairs: PeerWithMember[]): Step | undefined {
  const { replacesByItself } = goal;
  const voters = pairs.filter(isVoter);
  const staying = voters.filter(({ peer }) => !peer.retirement);
  // A member that still serves gets its successor first. That needs every voter up, and no other successor pending.
  const mayGrow = voters.every(isUp) && (staying.length === voters.length || staying.length >= totalVotersOf(goal));
  for (const pair of pairs) {
    const loss = lossOf(pair, pairs);
    const mustWait = isUp(pair) ? !mayGrow : shortfallWithout(pair, pairs, voters.length - 1);
    if (!loss || mustWait) continue;
    const { name, state } = pair.peer;
    const remedy = replacesByItself ? 'The hub replaces it' : 'Replace it with etcdhub replace-member';
    const requeue = blocked(loss.reason, `${loss.cause}. ${remedy}`);
    // An automatic replacement destroys no data. A learner has no data of its own.
    const wanted = { type: 'ReplaceMember', member: name, keepVolume: state === 'Joined' } as const;
    return { action: 'Requeue', requeue, wanted: replacesByItself ? wanted : undefined };
  }
  return undefined;
}

/** Only a person can tell whether the spec is at fault. A failing pod is left out: its own error says more. */
export function waitForUnprovenSpec(pairs: PeerWithMember[]): Step | undefined {
  const pair = pairs.find((one) => isDead(one) && !one.peer.pod?.failed && failedOnUnprovenSpec(one, pairs));
  if (!pair) return undefined;
  const found = `${pair.peer.name} has been down since ${pair.peer.overdueSince}, on settings that no other member runs`;
  return requeueStep(blocked('RolloutHalted', `${found}. Revert the spec, or replace it with etcdhub replace-member`));
}

/** Some etcd releases bring back an old membership when they restart. Going on would spread that membership. */
export function waitForChangedMember(pairs: PeerWithMember[]): Step | undefined {
  const changed = pairs.find(
    ({ peer, member }) =>
      peer.state === 'Joined' && member && (member.role === 'Learner' || member.id !== peer.memberId),
  );
  if (!changed) return undefined;
  const { peer, member } = changed;
  const found = `${peer.name} joined as voter ${peer.memberId}, and etcd now lists it as ${member?.role === 'Learner' ? 'learner' : 'voter'} ${member?.id}`;
  return requeueStep(blocked('MemberChanged', `${found}. Replace it with etcdhub replace-member`));
}
