import type { MemberStatus } from '../../../api/cluster-status.js';
import type { ClusterSpec } from '../../../api/cluster.js';
import type { OperationRequest } from '../../../api/operation.js';
import { quorumOf } from '../../../clients/etcd/quorum.js';
import { blocked, wait, type Requeue } from '../../../core/contract/hook-result.js';
import type { Peer, Retirement } from '../../../core/contract/peer.js';
import type { BridgeNetwork, LiveMoveGoal } from '../../../core/contract/placement.js';
import { count } from '../../../lib/words.js';
import type { UpgradePath } from './upgrade-path.js';

/** A peer, and what Kubernetes shows of it. */
export interface PeerView extends Peer {
  /** How the peer's objects differ from what they should be. */
  drift: string[];
  /** The claim of a voter is gone, being deleted, or empty. */
  volumeLost: boolean;
  /** `Small`: the claim asks for less than the spec does. `Growing`: the claim has yet to get what it asks for. */
  volume?: 'Small' | 'Growing';
  /** The spec that the peer is to run next. */
  target: ClusterSpec;
  /** `target` asks for another pod than the peer's own spec does. */
  behind: boolean;
  /** The peer's context cannot be used now, so nothing is known of its objects. */
  unseen?: true;
  /** The lasting bridge's nodes, load balancer or annotations are no longer those that it should have. */
  isBridgeOutdated?: boolean;
  /** When the member went down. Set only once it has been down for longer than the cluster allows. */
  overdueSince?: string;
  /** `outdated` compares with the peer's own spec. A pod that has `failed` is unlikely to start without help. */
  pod?: {
    outdated: boolean;
    running: boolean;
    ready: boolean;
    restarted: boolean;
    failed: boolean;
    unscheduled?: boolean;
    node?: string;
    /** Known only of a peer with a lasting bridge. */
    isDraining?: boolean;
    state: string;
  };
}

export interface MembershipGoal {
  /** By placement ID, how many voters it is to have. A placement that is left out is to have none. */
  voters: Map<string, number>;
  upgradePath: UpgradePath;
  replacesByItself: boolean;
  /** Set during a live move. `homeId` is the placement that is the cluster's home now. */
  move?: LiveMoveGoal & { homeId: string; otherId: string };
  /** Set while the cluster has `spec.spread`, or anything is left of that. */
  spread?: SpreadGoal;
}

/** Each string is the ID of a placement. */
export interface SpreadGoal {
  homeId: string;
  network: BridgeNetwork;
  /** Those that have been seen to reach each other, soon enough for the spec's election timeout. */
  linked: string[];
  leaderIn?: string;
  /** Those that are to have no voters, and whose context either answers or has been removed. */
  clearable: string[];
  mayEvictIn?: string;
  /** Rises by one each minute. */
  turn: number;
}

export function totalVotersOf({ voters }: MembershipGoal): number {
  return [...voters.values()].reduce((sum, amount) => sum + amount, 0);
}

/** How many more of these peers a placement has than its goal asks for. It is negative if some are lacking. */
export function surplusIn(placementId: string, { voters }: MembershipGoal, pairs: PeerWithMember[]): number {
  return pairs.filter(({ peer }) => peer.placementId === placementId).length - (voters.get(placementId) ?? 0);
}

/** Every member is healthy, and none is to be touched. The spec may still be unmet, for want of an operation. */
export interface FinishStep {
  action: 'Finish';
  requeue?: Requeue;
  wanted?: OperationRequest;
}

/** The steps that only an etcd in several contexts takes. */
export type BridgeStep =
  | { action: 'TurnPlacement' | 'Land'; placementId: string }
  | { action: 'ProveLinks'; placementIds: string[] }
  | { action: 'AllowEviction'; placementId: string | undefined }
  | { action: 'OpenBridge' | 'CloseBridge' | 'HandOver'; peer: PeerView }
  | { action: 'Readdress'; peer: PeerView; urls: string[] };

export type Step =
  | FinishStep
  | BridgeStep
  | { action: 'FoundCluster' }
  | { action: 'CreatePeer'; placementId: string }
  | { action: 'RecordVersion'; version: string }
  | { action: 'GrowVolume'; peer: PeerView }
  | { action: 'ApplyWorkload' | 'DeleteWorkload' | 'AddMember' | 'Advance' | 'Restart'; peer: PeerView }
  | { action: 'MarkStaying'; peer: PeerView; state: 'Joining' | 'Joined' }
  | { action: 'MarkLeaving'; peer: PeerView; retirement?: Retirement }
  | { action: 'RemoveMember' | 'RecordRemoved'; peer: PeerView }
  | { action: 'RecordLearner' | 'RecordJoined'; peer: PeerView; memberId: string }
  | { action: 'Requeue'; requeue: Requeue; wanted?: OperationRequest; awaited?: PeerView };

/** A peer, and the member that etcd lists for it. */
export interface PeerWithMember {
  peer: PeerView;
  member?: MemberStatus;
}

export const RETRY_MS = 1000;

/** `awaited` is the peer whose pod is waited for. */
export function requeueStep(requeue: Requeue, awaited?: PeerView): Step {
  return { action: 'Requeue', requeue, awaited };
}

/** A new peer's pod is made only after etcd lists the member: started earlier, it would be rejected. */
export function needsWorkload({ state, bootstrap, memberId }: Peer): boolean {
  return state === 'Joining' ? bootstrap === 'New' || memberId !== null : state === 'Joined';
}

export function isVoter({ member }: PeerWithMember): boolean {
  return member !== undefined && member.role !== 'Learner';
}

/** Both etcd and Kubernetes must say so: a member goes on answering for a moment after its pod has been deleted. */
export function isUp({ peer, member }: PeerWithMember): boolean {
  return Boolean(member?.healthy && peer.pod?.ready);
}

export function isDialledOutside({ peer, member }: PeerWithMember): boolean {
  return member !== undefined && peer.bridge !== null && !member.peerURLs.includes(peer.peerUrl);
}

/** The link may have failed, and not the member. Its successor would be cut off just the same. */
export function mayBeCutOff({ peer }: PeerWithMember, pairs: PeerWithMember[]): boolean {
  const neighbours = pairs.filter((other) => other.peer.placementId === peer.placementId);
  return Boolean(peer.bridge?.isLasting && peer.pod?.running) && !neighbours.some(({ member }) => member?.healthy);
}

function describeTrouble({ peer, member }: PeerWithMember): string {
  if (peer.unseen) return `context ${peer.context} of ${peer.name} cannot be asked`;
  if (!peer.pod) return `${peer.name} has no pod. If that lasts, see the events of its StatefulSet`;
  if (!peer.pod.running) return `the pod of ${peer.name} is ${peer.pod.state}`;
  return member?.healthy ? `${peer.name} is catching up` : `${peer.name} is not healthy yet`;
}

export function waitForMember(pair: PeerWithMember, reason: string, goal: string): Step {
  const { name, pod } = pair.peer;
  if (pod?.failed) return requeueStep(blocked('PodFailing', `The pod of ${name} is ${pod.state}`), pair.peer);
  return requeueStep(wait(reason, `Waiting ${goal}: ${describeTrouble(pair)}`, RETRY_MS), pair.peer);
}

/** Why the other voters could not carry on without this member, or `undefined` if they could. */
export function shortfallWithout(
  pair: PeerWithMember,
  pairs: PeerWithMember[],
  votersAfterwards: number,
): string | undefined {
  const others = pairs.filter((other) => other !== pair && isVoter(other));
  // A member whose claim is being deleted is lost at its next restart, so no sound member is given up for it.
  const isSoundItself = pair.member?.healthy && !pair.peer.volumeLost;
  const isSound = (other: PeerWithMember): boolean => isUp(other) && !(other.peer.volumeLost && isSoundItself);
  const healthy = others.filter(isSound).length;
  const needed = quorumOf(votersAfterwards);
  if (!isVoter(pair) || healthy >= needed) return undefined;
  const sick = others.filter((other) => !isSound(other)).map(({ peer }) => peer.name);
  const tally = `${healthy} of the ${count(others.length, 'other voter')} healthy, and ${needed} needed`;
  return `${tally}. Repair ${sick.join(' or ') || 'the cluster'} first`;
}
