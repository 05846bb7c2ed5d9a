import { Reason } from '../../../api/reason.js';
import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { quorumOf } from '../../../clients/etcd/quorum.js';
import { hasQuorum, type Observation } from '../../../clients/etcd/survey.js';
import { blocked, wait } from '../../../core/contract/hook-result.js';
import { memberOf } from '../../operator-kit/member-hooks.js';
import { planGrowth, waitForUnsteady } from './plan-growth.js';
import { planMove } from './plan-move.js';
import { planRemoval, planStaying } from './plan-removal.js';
import { planRepair, waitForChangedMember, waitForUnprovenSpec } from './plan-repair.js';
import { planRescue, planRestartForLearner, planRollout } from './plan-rollout.js';
import {
  planAddressUpkeep,
  planBridging,
  planClearing,
  planFirstBridge,
  planGathering,
  planLeader,
  waitForContext,
  withEvictions,
} from './plan-spread.js';
import { planSettling, waitForVersion } from './plan-version.js';
import {
  needsWorkload,
  requeueStep,
  RETRY_MS,
  waitForMember,
  type MembershipGoal,
  type PeerView,
  type PeerWithMember,
  type Step,
} from './steps.js';

/** Plans the steps that need no observation of etcd. `peers` leaves out the peers that are gone. */
export function planWorkloads(goal: MembershipGoal, peers: PeerView[], founded: boolean): Step | undefined {
  if (!founded) return { action: 'FoundCluster' };
  const seen = peers.filter(({ unseen }) => !unseen);
  const removed = seen.find(({ state }) => state === 'Removed');
  if (removed) return { action: 'DeleteWorkload', peer: removed };
  // A context may refuse the objects of a peer whose namespace is being deleted, and must not hold the others up.
  const isWorthRepair = (peer: PeerView): boolean => needsWorkload(peer) && !(goal.spread && peer.volumeLost);
  const drifted = seen.filter((peer) => isWorthRepair(peer) && (peer.drift.length > 0 || !peer.provisioned));
  // Peers on an older spec go first: Kubernetes may be refusing the new spec, and that must not delay their repair.
  const peer = drifted.find(({ behind }) => behind) ?? drifted[0];
  return planFirstBridge(goal, peers) ?? (peer && { action: 'ApplyWorkload', peer });
}

/**
 * The next step towards the goal's healthy voters on the current spec, once `planWorkloads` has none.
 * One change at a time, a learner first, and no step that relies on a member which was not seen.
 */
export function planMembers(goal: MembershipGoal, peers: PeerView[], observation: Observation): Step {
  // One member's alarm CORRUPT fails every pod's readiness, which must not block that member's replacement.
  const isAlarmed = alarmsOf(observation).includes('CORRUPT');
  const present = peers.filter(({ state }) => state !== 'Removed');
  const pairs = present.map((peer): PeerWithMember => ({
    peer: isAlarmed && peer.pod ? { ...peer, pod: { ...peer.pod, ready: peer.pod.running } } : peer,
    member: memberOf(peer, observation.members),
  }));
  return withEvictions(goal, pairs, nextStep(goal, peers, pairs, observation));
}

function nextStep(goal: MembershipGoal, peers: PeerView[], pairs: PeerWithMember[], observation: Observation): Step {
  if (!hasQuorum(observation))
    return planStaying(pairs) ?? planRescue(pairs, false) ?? holdWithoutQuorum(pairs, observation);
  const first = pairs.map(planRecording).find(Boolean) ?? waitForUnknownMember(goal, pairs, observation);
  if (first) return first;
  const leftOver = peers.find(({ state }) => state === 'Removed');
  if (goal.move) return planMove({ ...goal, move: goal.move }, pairs, leftOver);
  const removal = planRemoval(goal, pairs);
  return (
    planSettling(goal.upgradePath, pairs) ??
    // A removal that is not safe yet may become so by a repair.
    (removal?.action === 'Requeue' ? undefined : removal) ??
    planRescue(pairs, true) ??
    planRepair(goal, pairs) ??
    planClearing(goal, peers) ??
    planAddressUpkeep(goal, pairs) ??
    removal ??
    waitForContext(goal, pairs) ??
    waitForUnprovenSpec(pairs) ??
    waitForChangedMember(pairs) ??
    waitForUnsteady(pairs) ??
    planBridging(goal, pairs) ??
    planRestartForLearner(pairs) ??
    planGrowth(goal, pairs) ??
    planGathering(goal, pairs) ??
    planRollout(pairs) ??
    planLeader(goal, pairs) ??
    waitForVersion(goal.upgradePath, pairs) ??
    planVolumes(peers) ?? { action: 'Finish' }
  );
}

function planVolumes(peers: PeerView[]): Step | undefined {
  const peer = peers.find(({ volume }) => volume === 'Small');
  if (peer) return { action: 'GrowVolume', peer };
  const growing = peers.filter(({ volume }) => volume === 'Growing').map(({ name }) => name);
  const message = `Waiting for the volumes of ${growing.join(', ')} to grow. If that lasts, see the events of their claims`;
  return growing.length > 0 ? { action: 'Finish', requeue: wait('VolumeGrowing', message) } : undefined;
}

/** Catches up with what etcd has already done, perhaps while the hub was away. */
function planRecording({ peer, member }: PeerWithMember): Step | undefined {
  if (!member) return undefined;
  const memberId = member.id;
  // A peer that was adopted on its volume alone.
  if (peer.state === 'Joined' && peer.memberId === null) return { action: 'RecordJoined', peer, memberId };
  if (peer.state !== 'Joining') return undefined;
  if (peer.bootstrap === 'Existing' && peer.memberId === null) return { action: 'RecordLearner', peer, memberId };
  return member.role !== 'Learner' && member.healthy ? { action: 'RecordJoined', peer, memberId } : undefined;
}

function waitForUnknownMember(
  goal: MembershipGoal,
  pairs: PeerWithMember[],
  { members }: Observation,
): Step | undefined {
  const unknownMember = members.find((member) => !pairs.some((pair) => pair.member === member));
  if (!unknownMember) return undefined;
  const found = `etcd has a member that the hub did not add: ${unknownMember.id} at ${unknownMember.peerURLs.join(', ')}`;
  const remedy = goal.spread
    ? 'If it runs in a context that spec.spread leaves out, delete the cluster under Orphan, and adopt it with that context too. Otherwise remove it'
    : 'Remove it';
  return requeueStep(blocked('UnknownMember', `${found}. ${remedy} with etcdctl`));
}

function holdWithoutQuorum(pairs: PeerWithMember[], observation: Observation): Step {
  if (observation.reason === 'LoginFailed') return requeueStep(blocked(observation.reason, observation.message));
  if (pairs.every(({ peer }) => peer.state === 'Joining')) {
    const stuck = pairs.find(({ peer }) => peer.pod?.failed) ?? pairs.find(({ peer }) => !peer.pod?.running);
    if (stuck) return waitForMember(stuck, 'Starting', 'for the members to start');
    return requeueStep(wait('Starting', 'Waiting for the members to elect a leader', RETRY_MS / 2));
  }
  const voters = pairs.filter(({ peer }) => peer.state !== 'Joining').length;
  const lost = pairs.filter(({ peer }) => peer.volumeLost).map(({ peer }) => peer.name);
  if (voters - lost.length < quorumOf(voters)) {
    const cause = `The claim or the data of ${lost.join(', ')} has been deleted, so quorum cannot return by itself`;
    return requeueStep(
      blocked(
        'VolumeLost',
        `${cause}. The hub starts no empty cluster in its place. If the inspection volumes lists their volumes, set spec.adopt to start on those again. Otherwise see what is left with etcdhub recover-quorum --dry-run`,
      ),
    );
  }
  const failing = pairs.find(({ peer }) => peer.pod?.failed);
  if (failing) return waitForMember(failing, Reason.NoQuorum, 'for quorum');
  return requeueStep(
    wait(Reason.NoQuorum, `Members are changed only while quorum is proven. ${observation.message}`, RETRY_MS),
    pairs.find(({ peer }) => needsWorkload(peer) && !peer.pod?.running)?.peer,
  );
}
