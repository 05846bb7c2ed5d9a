import type { Aim } from '../../clusters/other-placement.js';
import { quorumOf } from '../../etcd/quorum.js';
import { blocked, wait, type Holdup } from '../../providers/hook-result.js';
import type { Peer, Retirement } from '../../providers/peer.js';
import type { MemberStatus } from '../../resources/cluster-status.js';
import type { ClusterSpec } from '../../resources/cluster.js';
import type { OperationRequest } from '../../resources/operation.js';
import { count } from '../../support/words.js';
import type { Course } from './course.js';

/** A peer, and what Kubernetes shows of it. */
export interface PeerView extends Peer {
  /** How its objects differ from what they should be. */
  drift: string[];
  /** The claim of a voter is gone, on its way, or empty. */
  volumeLost: boolean;
  /** Its claim asks for less than the spec does, or has yet to get what it asks for. */
  volume?: 'Small' | 'Growing';
  /** The spec that it is to run next. */
  target: ClusterSpec;
  /** `target` asks for another pod than the peer's own spec does. */
  behind: boolean;
  /** Its context cannot be asked now, so nothing is known of its objects. */
  unseen?: true;
  /** It has been down since then, which is longer than the cluster allows. */
  overdueSince?: string;
  /** `outdated` is against the peer's own spec. A pod that has `failed` is unlikely to start without help. */
  pod?: { outdated: boolean; running: boolean; ready: boolean; restarted: boolean; failed: boolean; state: string };
}

export interface Goal {
  size: number;
  course: Course;
  replacesByItself: boolean;
  /** While members may be in two contexts. `placement` is the one that the cluster is said to be in. */
  move?: Aim & { placement: string };
}

/** Every member is healthy, and none is to be touched. The spec may still be unmet, for want of an operation. */
export interface Finish {
  action: 'Finish';
  holdup?: Holdup;
  wanted?: OperationRequest;
}

/** The steps that only a live move takes. */
export type MoveStep =
  | { action: 'TurnPlacement' | 'Land' }
  | { action: 'OpenBridge' | 'CloseBridge' | 'HandOver'; peer: PeerView }
  | { action: 'Readdress'; peer: PeerView; url: string };

export type Step =
  | Finish
  | MoveStep
  | { action: 'FoundCluster' | 'CreatePeer' }
  | { action: 'RecordVersion'; version: string }
  | { action: 'GrowVolume'; peer: PeerView }
  | { action: 'ApplyWorkload' | 'DeleteWorkload' | 'AddMember' | 'Advance' | 'Restart'; peer: PeerView }
  | { action: 'MarkStaying'; peer: PeerView; state: 'Joining' | 'Joined' }
  | { action: 'MarkLeaving'; peer: PeerView; retirement?: Retirement }
  | { action: 'RemoveMember' | 'RecordRemoved'; peer: PeerView }
  | { action: 'RecordLearner' | 'RecordJoined'; peer: PeerView; memberId: string }
  | { action: 'Hold'; holdup: Holdup; wanted?: OperationRequest };

/** A peer, and the member that etcd lists for it. */
export interface Seat {
  peer: PeerView;
  member?: MemberStatus;
}

export const RETRY_MS = 1000;

export function hold(holdup: Holdup): Step {
  return { action: 'Hold', holdup };
}

/** A newcomer's pod is made only after etcd knows of it: started earlier, it would be turned away. */
export function needsWorkload({ state, bootstrap, memberId }: Peer): boolean {
  return state === 'Joining' ? bootstrap === 'New' || memberId !== null : state === 'Joined';
}

export function isVoter({ member }: Seat): boolean {
  return member !== undefined && member.role !== 'Learner';
}

/** By both views: a member goes on answering for a moment after its pod has been deleted. */
export function isUp({ peer, member }: Seat): boolean {
  return Boolean(member?.healthy && peer.pod?.ready);
}

function describeTrouble({ peer, member }: Seat): string {
  if (peer.unseen) return `context ${peer.context} of ${peer.name} cannot be asked`;
  if (!peer.pod) return `${peer.name} has no pod. If that lasts, see the events of its StatefulSet`;
  if (!peer.pod.running) return `the pod of ${peer.name} is ${peer.pod.state}`;
  return member?.healthy ? `${peer.name} is catching up` : `${peer.name} is not healthy yet`;
}

export function holdFor(seat: Seat, reason: string, goal: string): Step {
  const { name, pod } = seat.peer;
  if (pod?.failed) return hold(blocked('PodFailing', `The pod of ${name} is ${pod.state}`));
  return hold(wait(reason, `Waiting ${goal}: ${describeTrouble(seat)}`, RETRY_MS));
}

/** Why the other voters could not carry on without this one, if they could not. */
export function shortfallWithout(seat: Seat, seats: Seat[], votersAfterwards: number): string | undefined {
  const others = seats.filter((other) => other !== seat && isVoter(other));
  // One whose claim is being deleted is gone with its next restart, so no sound member is given up for it.
  const isSoundItself = seat.member?.healthy && !seat.peer.volumeLost;
  const isSound = (other: Seat): boolean => isUp(other) && !(other.peer.volumeLost && isSoundItself);
  const healthy = others.filter(isSound).length;
  const needed = quorumOf(votersAfterwards);
  if (!isVoter(seat) || healthy >= needed) return undefined;
  const sick = others.filter((other) => !isSound(other)).map(({ peer }) => peer.name);
  const tally = `${healthy} of the ${count(others.length, 'other voter')} healthy, and ${needed} needed`;
  return `${tally}. Repair ${sick.join(' or ') || 'the cluster'} first`;
}
