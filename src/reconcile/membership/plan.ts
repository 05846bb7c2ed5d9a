import { alarmsOf } from '../../etcd/alarms.js';
import { quorumOf } from '../../etcd/quorum.js';
import { hasQuorum, type Observation } from '../../etcd/survey.js';
import { blocked, wait } from '../../providers/hook-result.js';
import { memberOf } from '../../providers/peer.js';
import { holdForUnsteady, planGrowth } from './plan-growth.js';
import { planMove } from './plan-move.js';
import { planRemoval, planStaying } from './plan-removal.js';
import { holdForChangedMember, holdForUnprovenSpec, planRepair } from './plan-repair.js';
import { planRescue, planRollout } from './plan-rollout.js';
import { holdForVersion, planSettling } from './plan-version.js';
import { hold, holdFor, needsWorkload, RETRY_MS, type Goal, type PeerView, type Seat, type Step } from './steps.js';

/** The steps that need no word from etcd. `peers` leaves out those that are gone. */
export function planWorkloads(peers: PeerView[], founded: boolean): Step | undefined {
  if (!founded) return { action: 'FoundCluster' };
  const seen = peers.filter(({ unseen }) => !unseen);
  const removed = seen.find(({ state }) => state === 'Removed');
  if (removed) return { action: 'DeleteWorkload', peer: removed };
  const drifted = seen.filter((peer) => needsWorkload(peer) && (peer.drift.length > 0 || !peer.provisioned));
  // Those on an older spec go first: Kubernetes may be refusing the new one, and that must not hold up their repair.
  const peer = drifted.find(({ behind }) => behind) ?? drifted[0];
  return peer && { action: 'ApplyWorkload', peer };
}

/**
 * The next step towards `size` healthy voters on the current spec, once `planWorkloads` has none.
 * One change at a time, a learner first, and nothing that rests on a member which was not seen.
 */
export function planMembers(goal: Goal, peers: PeerView[], observation: Observation): Step {
  const { size, course } = goal;
  // One member's alarm CORRUPT fails the readiness of all, and must not keep that one from being replaced.
  const isAlarmed = alarmsOf(observation).includes('CORRUPT');
  const present = peers.filter(({ state }) => state !== 'Removed');
  const seats = present.map((peer): Seat => ({
    peer: isAlarmed && peer.pod ? { ...peer, pod: { ...peer.pod, ready: peer.pod.running } } : peer,
    member: memberOf(peer, observation.members),
  }));
  if (!hasQuorum(observation))
    return planStaying(seats) ?? planRescue(seats, false) ?? holdWithoutQuorum(seats, observation);
  const first = seats.map(planRecording).find(Boolean) ?? holdForStranger(seats, observation);
  if (first) return first;
  if (goal.move)
    return planMove(
      size,
      goal.move,
      seats,
      peers.find(({ state }) => state === 'Removed'),
    );
  const removal = planRemoval(size, seats);
  return (
    planSettling(course, seats) ??
    // A removal that is not safe yet may become so by a repair.
    (removal?.action === 'Hold' ? undefined : removal) ??
    planRescue(seats, true) ??
    planRepair(goal, seats) ??
    removal ??
    holdForUnprovenSpec(seats) ??
    holdForChangedMember(seats) ??
    holdForUnsteady(seats) ??
    planGrowth(size, seats) ??
    planRollout(seats) ??
    holdForVersion(course, seats) ??
    planVolumes(peers) ?? { action: 'Finish' }
  );
}

function planVolumes(peers: PeerView[]): Step | undefined {
  const peer = peers.find(({ volume }) => volume === 'Small');
  if (peer) return { action: 'GrowVolume', peer };
  const growing = peers.filter(({ volume }) => volume === 'Growing').map(({ name }) => name);
  const message = `Waiting for the volumes of ${growing.join(', ')} to grow. If that lasts, see the events of their claims`;
  return growing.length > 0 ? { action: 'Finish', holdup: wait('VolumeGrowing', message) } : undefined;
}

/** Catches up with what etcd has already done, perhaps while the hub was away. */
function planRecording({ peer, member }: Seat): Step | undefined {
  if (!member) return undefined;
  const memberId = member.id;
  // A peer that was adopted on its volume alone.
  if (peer.state === 'Joined' && peer.memberId === null) return { action: 'RecordJoined', peer, memberId };
  if (peer.state !== 'Joining') return undefined;
  if (peer.bootstrap === 'Existing' && peer.memberId === null) return { action: 'RecordLearner', peer, memberId };
  return member.role !== 'Learner' && member.healthy ? { action: 'RecordJoined', peer, memberId } : undefined;
}

function holdForStranger(seats: Seat[], { members }: Observation): Step | undefined {
  const stranger = members.find((member) => !seats.some((seat) => seat.member === member));
  if (!stranger) return undefined;
  const found = `etcd has a member that the hub did not add: ${stranger.id} at ${stranger.peerURLs.join(', ')}`;
  return hold(blocked('UnknownMember', `${found}. Remove it with etcdctl`));
}

function holdWithoutQuorum(seats: Seat[], observation: Observation): Step {
  if (seats.every(({ peer }) => peer.state === 'Joining')) {
    const stuck = seats.find(({ peer }) => peer.pod?.failed) ?? seats.find(({ peer }) => !peer.pod?.running);
    if (stuck) return holdFor(stuck, 'Starting', 'for the members to start');
    return hold(wait('Starting', 'Waiting for the members to elect a leader', RETRY_MS / 2));
  }
  const voters = seats.filter(({ peer }) => peer.state !== 'Joining').length;
  const lost = seats.filter(({ peer }) => peer.volumeLost).map(({ peer }) => peer.name);
  if (voters - lost.length < quorumOf(voters)) {
    const cause = `The claim or the data of ${lost.join(', ')} has been deleted, so quorum cannot return by itself`;
    return hold(
      blocked(
        'VolumeLost',
        `${cause}. The hub starts no empty cluster in its place. If the inspection volumes lists their volumes, set spec.adopt to start on those again. Otherwise see what is left with etcdhub recover-quorum --dry-run`,
      ),
    );
  }
  const failing = seats.find(({ peer }) => peer.pod?.failed);
  if (failing) return holdFor(failing, 'NoQuorum', 'for quorum');
  return hold(wait('NoQuorum', `Members are changed only while quorum is proven. ${observation.message}`, RETRY_MS));
}
