import type { IStatusResponse } from 'etcd3';
import type { Health, MemberStatus } from '../../api/cluster-status.js';
import { parseEndpoint } from '../../lib/address.js';
import { count, listOf } from '../../lib/words.js';
import { alarmsIn, alarmsOf, kindsOf, type RaisedAlarm } from './alarms.js';
import type { DialTarget } from './dial-target.js';
import { ConnectionError, EtcdTaken, ForeignMember, ImplausibleReply, type ConnectionStep } from './errors.js';
import { toHexId } from './protocol.js';
import { faultTolerance, quorumOf, votersAmong } from './quorum.js';
import type { KnownMember } from './route.js';

/** What one target said to a status call. */
export type StatusAnswer = { target: DialTarget } & (
  { status: IStatusResponse; answeredAs: string; latencyMs: number } | { error: Error }
);

/** The raw results of probing a cluster once. */
export interface ClusterSurvey {
  answers: StatusAnswer[];
  members: KnownMember[];
  /** A linearizable read succeeded. */
  hasQuorum: boolean;
  /** The error that stopped the survey, where the cause was not the members' own state. */
  obstacle?: Error;
  /** What is wrong, when no member answered and the members are seen to be down. */
  seenDown?: string;
  /** The survey is to end as soon as a connection breaks during a call, which sets `wasCutShort`. */
  endsWhenCut?: boolean;
  wasCutShort?: boolean;
}

export type HealthReason =
  | 'Healthy'
  | 'Alarm'
  | 'MemberUnhealthy'
  | 'ForeignMember'
  | 'NoQuorum'
  | 'PodsDown'
  | 'NotCreated'
  | 'NotPolled'
  | 'ReadingStale'
  | 'Unreachable'
  | 'EtcdTaken'
  | `${'Address' | 'TCP' | 'TLS' | 'Login'}Failed`;

/** A cluster's health, as judged from a survey. */
export interface Observation {
  health: Health;
  reason: HealthReason;
  message: string;
  clusterId?: string;
  faultTolerance?: number;
  members: MemberStatus[];
  /** The alarms that no present member owns. */
  clusterAlarms?: string[];
}

const STEP_REASONS: Record<ConnectionStep, HealthReason> = {
  address: 'AddressFailed',
  TCP: 'TCPFailed',
  TLS: 'TLSFailed',
  login: 'LoginFailed',
};

export function statusesOf(answers: StatusAnswer[]): IStatusResponse[] {
  return answers.filter((answer) => 'status' in answer).map(({ status }) => status);
}

export function answerOf(
  memberId: string,
  answers: StatusAnswer[],
): Extract<StatusAnswer, { status: unknown }> | undefined {
  return answers.filter((answer) => 'status' in answer).find(({ answeredAs }) => answeredAs === memberId);
}

function leadsTo({ memberId, aliases = [] }: DialTarget, member: KnownMember): boolean {
  if (memberId) return memberId === member.id;
  const hosts = [...member.peerURLs, ...member.clientURLs].map((url) => parseEndpoint(url)?.host);
  return aliases.some((alias) => alias === member.name || hosts.some((host) => `${host}.`.startsWith(`${alias}.`)));
}

function whySilent(member: KnownMember, answers: StatusAnswer[]): string {
  // A member's own address says more than one that it may share.
  const tried = answers.filter(({ target }) => leadsTo(target, member));
  const answer = tried.find(({ target }) => !target.isShared) ?? tried[0];
  if (answer && 'error' in answer) return `${answer.target.label}: ${answer.error.message}`;
  if (member.clientURLs.length === 0) return 'has not started';
  if (answer) return `${answer.target.label} answers as another member`;
  return 'address failed: no pod or usable address leads to it';
}

function judgeMember(member: KnownMember, { answers }: ClusterSurvey, raised: RaisedAlarm[]): MemberStatus {
  const { id, name, peerURLs, clientURLs } = member;
  const alarms = kindsOf(raised.filter(({ memberId }) => memberId === id));
  const answer = answerOf(id, answers);
  const isLearner = member.role === 'Learner';
  if (!answer) {
    const role = isLearner ? 'Learner' : 'Unknown';
    return { id, name, peerURLs, clientURLs, alarms, role, healthy: false, error: whySilent(member, answers) };
  }
  const { status, latencyMs } = answer;
  const role = status.leader === status.header.member_id ? 'Leader' : 'Follower';
  let error = status.leader === '0' ? 'answers, but has no leader' : undefined;
  if (alarms.includes('CORRUPT')) error = 'has the alarm CORRUPT';
  return {
    id,
    name,
    peerURLs,
    clientURLs,
    alarms,
    role: isLearner ? 'Learner' : role,
    healthy: error === undefined,
    error,
    version: status.version,
    dbSizeBytes: Number(status.dbSize),
    dbSizeInUseBytes: Number(status.dbSizeInUse),
    revision: Number(status.header.revision),
    raftTerm: Number(status.raftTerm),
    raftIndex: Number(status.raftIndex),
    raftAppliedIndex: Number(status.raftAppliedIndex),
    latencyMs: Math.round(latencyMs * 10) / 10,
  };
}

export function unknownObservation(cause: Error, members: MemberStatus[], prefix = ''): Observation {
  const step = cause instanceof ConnectionError ? STEP_REASONS[cause.step] : 'Unreachable';
  const reason = cause instanceof EtcdTaken ? 'EtcdTaken' : step;
  return { health: 'Unknown', reason, message: prefix + cause.message, members };
}

function judgeSilence({ answers, seenDown }: ClusterSurvey, members: MemberStatus[]): Observation {
  const failures = answers.filter((answer) => 'error' in answer);
  // The failure that got furthest says the most.
  const order = Object.keys(STEP_REASONS);
  const depth = ({ error }: { error: Error }): number =>
    error instanceof EtcdTaken || error instanceof ForeignMember || error instanceof ImplausibleReply
      ? order.length
      : order.indexOf((error as ConnectionError).step);
  const [furthest] = failures.toSorted((a, b) => depth(b) - depth(a));
  // A failure at TLS or login shows that a server is up.
  const somethingIsUp = furthest && depth(furthest) > order.indexOf('TCP');
  if (seenDown && !somethingIsUp)
    return { health: 'Unavailable', reason: 'PodsDown', message: seenDown, faultTolerance: 0, members };
  if (!furthest) return unknownObservation(new ConnectionError('address', 'no pod matches the selector'), members);
  return unknownObservation(furthest.error, members, `${furthest.target.label}: `);
}

/** A learner that has yet to start is a change in progress, not a fault. */
function isFaulty({ healthy, role, clientURLs }: MemberStatus): boolean {
  return !healthy && (role !== 'Learner' || clientURLs.length > 0);
}

/** The tunnel to a pod that is stopping opens and is then hung up on, which looks like a failure of TLS. */
function explainTerminating(answer: StatusAnswer): StatusAnswer {
  const { target } = answer;
  return 'error' in answer && target.terminating
    ? { target, error: new ConnectionError('TCP', 'the pod is terminating') }
    : answer;
}

export function observationFrom(raw: ClusterSurvey): Observation {
  const survey = { ...raw, answers: raw.answers.map(explainTerminating) };
  const raised = alarmsIn(statusesOf(survey.answers));
  const members = survey.members.map((member) => judgeMember(member, survey, raised));
  // An alarm outlives the member that raised it, and goes on blocking everyone's writes.
  const unowned = kindsOf(raised.filter(({ memberId }) => !members.some(({ id }) => id === memberId)));
  const clusterAlarms = unowned.length > 0 ? unowned : undefined;
  if (survey.obstacle) {
    const unproven = members.map((member) => ({ ...member, healthy: false }));
    return unknownObservation(survey.obstacle, unproven);
  }
  const [first] = statusesOf(survey.answers);
  if (!first) return judgeSilence(survey, members);

  // A learner serves no linearizable read. While it has a leader, silent voters do not show that quorum is lost.
  if (statusesOf(survey.answers).every(({ isLearner, leader }) => isLearner && leader !== '0')) {
    const cause = new ConnectionError('address', 'only a learner answers. The hub must reach a voting member');
    return unknownObservation(cause, members);
  }

  const clusterId = toHexId(first.header.cluster_id);
  const voters = votersAmong(members);
  const tolerance = faultTolerance(voters.length, voters.filter(({ healthy }) => healthy).length);
  const found = (health: Health, reason: HealthReason, message: string): Observation => ({
    health,
    reason,
    message,
    clusterId,
    clusterAlarms,
    faultTolerance: tolerance,
    members,
  });
  if (!survey.hasQuorum) {
    const answering = voters.filter(({ version }) => version !== undefined).length;
    const tally = `${answering} of ${count(voters.length, 'voter')} answering, ${quorumOf(voters.length)} needed`;
    const message = `No quorum: a linearizable read failed${voters.length > 0 ? ` (${tally})` : ''}`;
    const cutOff = members.map((one) => ({ ...one, healthy: false, error: one.error ?? 'answers, but has no quorum' }));
    return { ...found('Unavailable', 'NoQuorum', message), faultTolerance: 0, members: cutOff };
  }

  const faults = members.filter(isFaulty).map(({ name, id, error }) => `${name || id} (${error})`);
  if (faults.length > 0) return found('Degraded', 'MemberUnhealthy', `Not healthy: ${listOf(faults, 3)}`);
  const alarms = alarmsOf({ members, clusterAlarms });
  if (alarms.length > 0) return found('Degraded', 'Alarm', `Writes are refused: alarm ${alarms.join(', ')}`);
  const failures = survey.answers.filter((answer) => 'error' in answer);
  const foreign = failures.find(({ error }) => error instanceof ForeignMember);
  if (foreign) return found('Degraded', 'ForeignMember', `${foreign.target.label}: ${foreign.error.message}`);
  const message = voters.length === 1 ? 'The only voter is healthy' : `All ${voters.length} voters are healthy`;
  return found('Healthy', 'Healthy', message);
}

export function hasQuorum({ health }: Pick<Observation, 'health'>): boolean {
  return health === 'Healthy' || health === 'Degraded';
}
