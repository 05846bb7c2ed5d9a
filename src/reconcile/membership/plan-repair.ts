import { blocked } from '../../providers/hook-result.js';
import type { Peer } from '../../providers/peer.js';
import { sameJson } from '../../support/json.js';
import { hold, isUp, isVoter, shortfallWithout, type Goal, type Seat, type Step } from './steps.js';

interface Loss {
  reason: string;
  cause: string;
}

function settingsOf({ spec: { version, image, pod, args } }: Peer): unknown {
  return { version, image, pod, args };
}

/** The member may be down only because it was the first to get a spec that does not work. */
function failedOnUnprovenSpec({ peer }: Seat, seats: Seat[]): boolean {
  const proves = (other: Seat): boolean => isUp(other) && sameJson(settingsOf(other.peer), settingsOf(peer));
  return !peer.behind && !seats.some(proves);
}

/** Kubernetes must agree: the hub alone may be cut off from the member. */
function isDead({ peer, member }: Seat): boolean {
  return Boolean(peer.overdueSince && member && !member.healthy && !peer.unseen && !peer.pod?.ready);
}

export function lossOf(seat: Seat, seats: Seat[]): Loss | undefined {
  const { peer, member } = seat;
  if (peer.retirement || peer.state === 'Leaving') return undefined;
  if (peer.volumeLost) return { reason: 'VolumeLost', cause: `The data of ${peer.name} has been deleted` };
  if (!member && peer.memberId !== null)
    return { reason: 'MemberMissing', cause: `${peer.name} was removed from etcd by someone else` };
  if (!isDead(seat) || failedOnUnprovenSpec(seat, seats)) return undefined;
  return { reason: 'MemberDead', cause: `${peer.name} has been down since ${peer.overdueSince}` };
}

/** Asks for the replacement of a member that will not come back. Quorum must have been proven. */
export function planRepair({ size, replacesByItself }: Goal, seats: Seat[]): Step | undefined {
  const voters = seats.filter(isVoter);
  const staying = voters.filter(({ peer }) => !peer.retirement);
  // One that still serves gets its successor first. That takes every other voter, and no other successor on its way.
  const mayGrow = voters.every(isUp) && (staying.length === voters.length || staying.length >= size);
  for (const seat of seats) {
    const loss = lossOf(seat, seats);
    const mustWait = isUp(seat) ? !mayGrow : shortfallWithout(seat, seats, voters.length - 1);
    if (!loss || mustWait) continue;
    const { name, state } = seat.peer;
    const remedy = replacesByItself ? 'The hub replaces it' : 'Replace it with etcdhub replace-member';
    const holdup = blocked(loss.reason, `${loss.cause}. ${remedy}`);
    // What the hub does unasked destroys no data. A learner has none of its own.
    const wanted = { type: 'ReplaceMember', member: name, keepVolume: state === 'Joined' } as const;
    return { action: 'Hold', holdup, wanted: replacesByItself ? wanted : undefined };
  }
  return undefined;
}

/** Only a person can tell whether the spec is at fault. A pod that fails says more by itself. */
export function holdForUnprovenSpec(seats: Seat[]): Step | undefined {
  const seat = seats.find((one) => isDead(one) && !one.peer.pod?.failed && failedOnUnprovenSpec(one, seats));
  if (!seat) return undefined;
  const found = `${seat.peer.name} has been down since ${seat.peer.overdueSince}, on settings that no other member runs`;
  return hold(blocked('RolloutHalted', `${found}. Revert the spec, or replace it with etcdhub replace-member`));
}

/** Some releases bring back an old membership when they restart. Going on would spread it. */
export function holdForChangedMember(seats: Seat[]): Step | undefined {
  const changed = seats.find(
    ({ peer, member }) =>
      peer.state === 'Joined' && member && (member.role === 'Learner' || member.id !== peer.memberId),
  );
  if (!changed) return undefined;
  const { peer, member } = changed;
  const found = `${peer.name} joined as voter ${peer.memberId}, and etcd now lists it as ${member?.role === 'Learner' ? 'learner' : 'voter'} ${member?.id}`;
  return hold(blocked('MemberChanged', `${found}. Replace it with etcdhub replace-member`));
}
