import { quorumOf } from '../../etcd/quorum.js';
import type { Observation } from '../../etcd/survey.js';
import { blocked, wait, type Holdup } from '../../providers/hook-result.js';
import type { Peer } from '../../providers/peer.js';
import type { MemberStatus } from '../../resources/cluster-status.js';
import { count } from '../../support/words.js';

/** A peer, and what Kubernetes shows of it. */
export interface PeerView extends Peer {
  /** How its objects differ from what they should be. */
  drift: string[];
  /** The claim of a peer that has joined is gone, or on its way. */
  volumeLost: boolean;
  pod?: { outdated: boolean; running: boolean; ready: boolean; state: string };
}

export type Step =
  | { action: 'FoundCluster' | 'CreatePeer' | 'Finish' }
  | { action: 'ApplyWorkload' | 'DeleteWorkload' | 'AddMember' | 'Restart'; peer: PeerView }
  | { action: 'MarkLeaving' | 'RemoveMember' | 'RecordRemoved'; peer: PeerView }
  | { action: 'RecordLearner' | 'RecordJoined'; peer: PeerView; memberId: string }
  | { action: 'Hold'; holdup: Holdup };

interface Seat {
  peer: PeerView;
  member?: MemberStatus;
}

/** A restarted member counts as back once it is within this many entries of the leader. */
const CAUGHT_UP_ENTRIES = 1000;
const RETRY_MS = 1000;

function hold(holdup: Holdup): Step {
  return { action: 'Hold', holdup };
}

/** A newcomer's pod is made only after etcd knows of it: started earlier, it would be turned away. */
export function needsWorkload({ state, bootstrap, memberId }: Peer): boolean {
  return state === 'Joining' ? bootstrap === 'New' || memberId !== null : state === 'Joined';
}

/** The steps that need no word from etcd. `peers` leaves out those that are gone. */
export function planWorkloads(peers: PeerView[], founded: boolean): Step | undefined {
  if (!founded) return { action: 'FoundCluster' };
  const removed = peers.find(({ state }) => state === 'Removed');
  if (removed) return { action: 'DeleteWorkload', peer: removed };
  const drifted = peers.find((peer) => needsWorkload(peer) && (peer.drift.length > 0 || !peer.provisioned));
  return drifted && { action: 'ApplyWorkload', peer: drifted };
}

function isVoter({ member }: Seat): boolean {
  return member !== undefined && member.role !== 'Learner';
}

function describeTrouble({ peer, member }: Seat): string {
  if (!peer.pod) return `${peer.name} has no pod. If that lasts, see the events of its StatefulSet`;
  if (!peer.pod.running) return `the pod of ${peer.name} is ${peer.pod.state}`;
  return member?.healthy ? `${peer.name} is catching up` : `${peer.name} is not healthy yet`;
}

function holdFor(seat: Seat, reason: string, goal: string): Step {
  return hold(wait(reason, `Waiting ${goal}: ${describeTrouble(seat)}`, RETRY_MS));
}

/** Why the other voters could not carry on without this one, if they could not. */
function shortfallWithout(seat: Seat, seats: Seat[], votersAfterwards: number): string | undefined {
  const others = seats.filter((other) => other !== seat && isVoter(other));
  const healthy = others.filter(({ member }) => member?.healthy).length;
  const needed = quorumOf(votersAfterwards);
  if (!isVoter(seat) || healthy >= needed) return undefined;
  const sick = others.filter(({ member }) => !member?.healthy).map(({ peer }) => peer.name);
  const tally = `${healthy} of the ${count(others.length, 'other voter')} healthy, and ${needed} needed`;
  return `${tally}. Repair ${sick.join(' or ') || 'the cluster'} first`;
}

function planRemoval(seat: Seat, seats: Seat[]): Step {
  const { peer, member } = seat;
  const shortfall = shortfallWithout(seat, seats, seats.filter(isVoter).length - 1);
  if (shortfall) return hold(blocked('QuorumAtRisk', `Cannot remove ${peer.name}: ${shortfall}`));
  if (peer.state !== 'Leaving') return { action: 'MarkLeaving', peer };
  return { action: member ? 'RemoveMember' : 'RecordRemoved', peer };
}

/** Whoever is of least use goes first: no voter, then no data, then not healthy, then the newest. */
function chooseToLeave(seats: Seat[]): Seat | undefined {
  const use = (seat: Seat): number =>
    [isVoter(seat), !seat.peer.volumeLost, seat.member?.healthy, false].findIndex((has) => !has);
  return seats.toSorted((a, b) => use(a) - use(b) || b.peer.ordinal - a.peer.ordinal)[0];
}

/** Catches up with what etcd has already done, perhaps while the hub was away. */
function planRecording({ peer, member }: Seat): Step | undefined {
  if (peer.state !== 'Joining' || !member) return undefined;
  if (peer.bootstrap === 'Existing' && peer.memberId === null)
    return { action: 'RecordLearner', peer, memberId: member.id };
  return member.role !== 'Learner' && member.healthy
    ? { action: 'RecordJoined', peer, memberId: member.id }
    : undefined;
}

function planLoss(seats: Seat[], size: number): Step | undefined {
  const lost = seats.find(({ peer, member }) => peer.state === 'Joined' && (peer.volumeLost || !member));
  if (!lost) return undefined;
  const { name, volumeLost } = lost.peer;
  const cause = volumeLost
    ? `The volume claim of ${name} has been deleted`
    : `${name} was removed from etcd by someone else`;
  const remedy =
    size > 1
      ? `To replace it, lower spec.size to ${size - 1}, wait until it is removed, and raise it again`
      : 'It is the only member: take a snapshot now if it still runs';
  return hold(blocked(volumeLost ? 'VolumeLost' : 'MemberMissing', `${cause}. ${remedy}`));
}

function planWithoutQuorum(seats: Seat[], observation: Observation, size: number): Step {
  const founding = seats.every(({ peer }) => peer.state === 'Joining');
  const stuck = seats.find(({ peer }) => needsWorkload(peer) && !peer.pod?.running);
  if (founding && stuck) return holdFor(stuck, 'Starting', 'for the members to start');
  if (founding) return hold(wait('Starting', 'Waiting for the members to elect a leader', RETRY_MS / 2));
  const lost = seats.filter(({ peer }) => peer.volumeLost).map(({ peer }) => peer.name);
  if (lost.length > size - quorumOf(size)) {
    const message = `The volume claims of ${lost.join(', ')} have been deleted, so quorum cannot return. The hub starts no empty cluster in its place`;
    return hold(blocked('VolumeLost', message));
  }
  return hold(wait('NoQuorum', `Members are changed only while quorum is proven. ${observation.message}`, RETRY_MS));
}

/**
 * The next step towards `size` healthy voters on current workloads, once `planWorkloads` has none.
 * One change at a time, a learner first, and nothing that rests on a member which was not seen.
 */
export function planMembers(size: number, peers: PeerView[], observation: Observation): Step {
  const seats = peers.map((peer): Seat => ({
    peer,
    member: observation.members.find(({ peerURLs }) => peerURLs.includes(peer.peerUrl)),
  }));

  // A pod that Kubernetes says is not running counts for nothing, and may be stuck on the very setting that changed.
  const stuck = seats.find(({ peer }) => needsWorkload(peer) && peer.pod?.outdated && !peer.pod.running);
  if (stuck) return { action: 'Restart', peer: stuck.peer };
  if (observation.health !== 'Healthy' && observation.health !== 'Degraded')
    return planWithoutQuorum(seats, observation, size);

  const recording = seats.map(planRecording).find(Boolean);
  if (recording) return recording;
  const stranger = observation.members.find((member) => !seats.some((seat) => seat.member === member));
  if (stranger) {
    const message = `etcd has a member that the hub did not add: ${stranger.id} at ${stranger.peerURLs.join(', ')}. Remove it with etcdctl`;
    return hold(blocked('UnknownMember', message));
  }

  const leaving =
    seats.find(({ peer }) => peer.state === 'Leaving') ?? (seats.length > size ? chooseToLeave(seats) : undefined);
  if (leaving) return planRemoval(leaving, seats);
  return planLoss(seats, size) ?? planGrowthAndRestarts(size, seats);
}

function planGrowthAndRestarts(size: number, seats: Seat[]): Step {
  const voters = seats.filter(isVoter);
  const ailing = seats.find(({ peer, member }) => peer.pod?.outdated && !member?.healthy);
  if (ailing && !shortfallWithout(ailing, seats, voters.length)) return { action: 'Restart', peer: ailing.peer };

  const leaderIndex = voters.find(({ member }) => member?.role === 'Leader')?.member?.raftIndex ?? 0;
  const isSteady = ({ peer, member }: Seat): boolean =>
    Boolean(member?.healthy && peer.pod?.ready) && (member?.raftAppliedIndex ?? 0) >= leaderIndex - CAUGHT_UP_ENTRIES;
  const unsteady = voters.find((seat) => !isSteady(seat));
  if (unsteady) return holdFor(unsteady, 'MemberNotReady', 'for every voter to be healthy');

  const newcomer = seats.find((seat) => !isVoter(seat));
  if (newcomer?.member && !isSteady(newcomer)) return holdFor(newcomer, 'LearnerNotReady', 'to promote the learner');
  if (newcomer) return { action: 'AddMember', peer: newcomer.peer };
  if (seats.length < size) return { action: 'CreatePeer' };

  const outdated = seats.filter(({ peer }) => peer.pod?.outdated);
  const next = outdated.find(({ member }) => member?.role !== 'Leader') ?? outdated[0];
  return next ? { action: 'Restart', peer: next.peer } : { action: 'Finish' };
}
