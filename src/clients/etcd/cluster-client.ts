import type { IMember, IStatusResponse } from 'etcd3';
import type { SecureContext } from 'node:tls';
import { messageOf } from '../../lib/errors.js';
import { pause } from '../../lib/time.js';
import { secureContextFor } from '../../lib/trust.js';
import { listOf } from '../../lib/words.js';
import type { EtcdCredentials } from './credentials.js';
import type { DialTarget } from './dial-target.js';
import { AnotherMember, ConnectionError, ConnectionLost, ForeignMember, GrpcProxy, isDenied } from './errors.js';
import { readLinearizably } from './maintenance.js';
import { CONNECT_TIMEOUT_MS, MemberClient, type MemberClientHooks } from './member-client.js';
import { toHexId } from './protocol.js';
import { quorumOf, votersAmong } from './quorum.js';
import type { KnownMember, Route } from './route.js';
import {
  answerOf,
  observationFrom,
  statusesOf,
  type ClusterSurvey,
  type Observation,
  type StatusAnswer,
} from './survey.js';

/** With etcd's default timing, an election is over in about two seconds. */
const ELECTION_WAIT_MS = 3000;
const ELECTION_RETRY_MS = 250;
const MAX_TARGETS = 64;
const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });

function toKnownMember({ ID, name, peerURLs, clientURLs, isLearner }: IMember): KnownMember {
  return { id: toHexId(ID), name, peerURLs, clientURLs, role: isLearner ? 'Learner' : 'Unknown' };
}

export interface ClusterClientOptions extends MemberClientHooks {
  /** The last member list that was seen, so that members which are down stay in view. */
  members?: KnownMember[];
  /** The cluster ID that the members last reported. */
  clusterId?: string;
}

/** Persistent connections to the members of one etcd cluster. */
export class ClusterClient {
  private readonly clients = new Map<string, MemberClient>();
  private readonly failing = new WeakSet<MemberClient>();
  private secureContext?: SecureContext;
  private lastAnswers: StatusAnswer[] = [];
  private lastList?: { text: string; members: KnownMember[] };
  private members: KnownMember[];
  private clusterId?: string;
  /** The IDs of the other clusters that answered when this cluster last did. */
  private knownForeignIds = new Set<string>();
  private readonly hooks: MemberClientHooks;
  private closed = false;

  constructor(
    private readonly route: Route,
    private readonly credentials: EtcdCredentials,
    { members = [], clusterId, ...hooks }: ClusterClientOptions = {},
  ) {
    [this.members, this.clusterId, this.hooks] = [members, clusterId, hooks];
  }

  close(): void {
    this.closed = true;
    for (const client of this.clients.values()) client.close();
  }

  /** The connection on which a member answered in the last survey. */
  memberClient(memberId: string): MemberClient | undefined {
    const answer = answerOf(memberId, this.lastAnswers);
    const client = answer && this.clients.get(answer.target.key);
    return client?.isOf(memberId) ? client : undefined;
  }

  /** Asks every member for its status and proves quorum. Each step has `timeoutMs`. Never rejects. */
  async observe(timeoutMs: number): Promise<Observation> {
    return observationFrom(await this.surveyPastElection(timeoutMs, false));
  }

  /** Returns `undefined` if a connection breaks meanwhile, so that the caller decides when to pay for reconnecting. */
  async observeUnlessDisconnected(timeoutMs: number): Promise<Observation | undefined> {
    const survey = await this.surveyPastElection(timeoutMs, true);
    return survey.wasCutShort ? undefined : observationFrom(survey);
  }

  private async surveyPastElection(timeoutMs: number, endsWhenCut: boolean): Promise<ClusterSurvey> {
    const giveUpAt = Date.now() + ELECTION_WAIT_MS;
    for (;;) {
      const survey = await this.survey(timeoutMs, endsWhenCut);
      if (survey.wasCutShort) return survey;
      this.lastAnswers = survey.answers;
      if (!isElecting(survey) || Date.now() >= giveUpAt) return survey;
      await pause(ELECTION_RETRY_MS);
    }
  }

  private async survey(timeoutMs: number, endsWhenCut: boolean): Promise<ClusterSurvey> {
    const survey: ClusterSurvey = { answers: [], members: this.members, hasQuorum: false, endsWhenCut };
    try {
      await this.probeTargets(survey, timeoutMs);
      if (survey.wasCutShort) return survey;
      // The member list may have shown a new member, or a pod may have been replaced.
      if (lacksAnswer(survey)) this.route.invalidate();
      // The last round is for a member that turns out not to answer at its own address.
      for (let round = 0; round < 2 && lacksAnswer(survey) && !survey.wasCutShort; round += 1) {
        await this.probeTargets(survey, timeoutMs).catch((error: unknown) => {
          if (statusesOf(survey.answers).length === 0) throw error;
        });
      }
      if (survey.wasCutShort) return survey;
      if (this.clusterId && isClusterReplaced(survey, this.knownForeignIds)) {
        this.clusterId = undefined;
        return await this.survey(timeoutMs, endsWhenCut);
      }
      this.remember(survey);
    } catch (error) {
      survey.obstacle = error as Error;
    }
    return survey;
  }

  private remember(survey: ClusterSurvey): void {
    const ids = [...new Set(statusesOf(survey.answers).map(({ header }) => toHexId(header.cluster_id)))];
    if (ids.length > 1) {
      // The hub cannot tell which cluster is meant, so it reads none of them.
      Object.assign(survey, { answers: [], members: this.members });
      const found = `members of different clusters answer (${listOf(ids.sort())})`;
      throw new ConnectionError('address', `${found}. Narrow the endpoints or the selector to one cluster`);
    }
    if (ids.length === 0) survey.seenDown = this.route.seenDown(this.members.length > 0);
    else [this.clusterId, this.knownForeignIds] = [ids[0], new Set(foreignIdsIn(survey))];
    this.members = survey.members;
  }

  /** Probes each target that has not been tried in this survey. */
  private async probeTargets(survey: ClusterSurvey, timeoutMs: number): Promise<void> {
    const targets = (await this.route.targets(survey.members, timeoutMs)).slice(0, MAX_TARGETS);
    const current = new Map(targets.map((target) => [target.key, target]));
    for (const [key, client] of this.clients) {
      if (current.has(key)) continue;
      client.close();
      this.clients.delete(key);
    }
    survey.answers = survey.answers.flatMap((answer) => {
      const target = current.get(answer.target.key);
      return target ? [{ ...answer, target }] : [];
    });
    const untried = targets.filter(
      ({ key, memberId }) =>
        !survey.answers.some(({ target }) => target.key === key) && !(memberId && answerOf(memberId, survey.answers)),
    );

    // Quorum is proven at once through the first voter to answer, so that waiting for a hung member adds no time.
    let firstProof: Promise<void> | undefined;
    const voters: [MemberClient, IStatusResponse][] = [];
    const answers = await Promise.all(
      untried.map(async (target) => {
        const answer = await this.probe(target, timeoutMs);
        if ('error' in answer) noteConnectionLoss(survey, answer.error);
        const client = this.clients.get(target.key);
        if (!client || !('status' in answer) || answer.status.isLearner || survey.hasQuorum) return answer;
        if (firstProof) voters.push([client, answer.status]);
        else firstProof = this.proveQuorum(client, answer.status, survey, timeoutMs);
        return answer;
      }),
    );
    survey.answers.push(...answers);
    const answered = survey.answers.filter((answer) => 'status' in answer).toReversed();
    this.route.noteAnswers?.(new Map(answered.map(({ answeredAs, target }) => [answeredAs, target.key])));
    await firstProof;
    if (survey.hasQuorum || survey.wasCutShort || survey.obstacle instanceof ConnectionError) return;
    await Promise.all(voters.map(([client, status]) => this.proveQuorum(client, status, survey, timeoutMs)));
  }

  private async probe(target: DialTarget, timeoutMs: number): Promise<StatusAnswer> {
    if (this.closed) return { target, error: new ConnectionError('TCP', 'the connection was closed') };
    const client =
      this.clients.get(target.key) ?? new MemberClient(target, this.credentials, () => this.tlsContext(), this.hooks);
    this.clients.set(target.key, client);
    try {
      // A client that has not failed gets the full dial time, so that a slow tunnel is not taken for a dead member.
      await client.connect(this.failing.has(client) ? timeoutMs : Math.max(timeoutMs, CONNECT_TIMEOUT_MS));
      const { status, latencyMs } = await client.identify(timeoutMs, this.clusterId);
      this.failing.delete(client);
      return { target, status, answeredAs: toHexId(status.header.member_id), latencyMs };
    } catch (error) {
      if (error instanceof AnotherMember && !target.isShared) {
        // A new client takes whichever member answers.
        client.close();
        this.clients.delete(target.key);
        return this.probe(target, timeoutMs);
      }
      if (!(error instanceof ConnectionLost)) this.failing.add(client);
      if (error instanceof ConnectionError && error.step === 'TCP') client.reset();
      const denied = new ConnectionError('login', "the user may not ask for a member's status. Grant it the root role");
      return { target, error: isDenied(error) ? denied : (error as Error) };
    }
  }

  /** Proves quorum through one voter, and takes its member list. */
  private async proveQuorum(
    client: MemberClient,
    status: IStatusResponse,
    survey: ClusterSurvey,
    timeoutMs: number,
  ): Promise<void> {
    const noteFailure = (error: unknown): undefined => {
      noteConnectionLoss(survey, error);
      if (error instanceof GrpcProxy || (error instanceof ConnectionError && error.step === 'login'))
        survey.obstacle = error;
    };
    const read =
      status.leader !== '0' && (await readLinearizably(client.lean, timeoutMs).then(() => true, noteFailure));
    if (survey.wasCutShort) return;
    try {
      // Listed after the read, a member has applied every change that was committed before it.
      const { members } = await client.lean.call('Cluster/MemberList', {}, timeoutMs);
      if (survey.hasQuorum && !read) return;
      survey.members = this.knownMembersFrom(members);
      if (read) Object.assign(survey, { hasQuorum: true, obstacle: undefined });
    } catch (error) {
      noteFailure(error);
      // The read proved quorum, so this must not be reported as NoQuorum. But a survey needs the member list.
      if (read && !survey.hasQuorum) survey.obstacle ??= new Error(`cannot list the members: ${messageOf(error)}`);
    }
  }

  /** Returns the same array for as long as the list stays the same, so that a route can cache its targets. */
  private knownMembersFrom(listed: IMember[]): KnownMember[] {
    const text = JSON.stringify(listed);
    if (this.lastList?.text !== text) {
      const members = listed.map(toKnownMember).sort((a, b) => NATURAL_ORDER.compare(a.name, b.name));
      this.lastList = { text, members };
    }
    return this.lastList.members;
  }

  private tlsContext(): SecureContext {
    const { ca, cert, key } = this.credentials;
    return (this.secureContext ??= secureContextFor({ ca, cert, key }));
  }
}

function lacksAnswer({ members, answers }: ClusterSurvey): boolean {
  return members.length === 0 || members.some(({ id }) => !answerOf(id, answers));
}

function noteConnectionLoss(survey: ClusterSurvey, error: unknown): void {
  if (survey.endsWhenCut && error instanceof ConnectionLost) survey.wasCutShort = true;
}

/** Enough voters answer to form a quorum, so the lack of quorum should be brief. */
function isElecting({ hasQuorum, obstacle, members, answers }: ClusterSurvey): boolean {
  const voters = votersAmong(members);
  return !hasQuorum && !obstacle && voters.filter(({ id }) => answerOf(id, answers)).length >= quorumOf(voters.length);
}

function foreignIdsIn({ answers }: ClusterSurvey): string[] {
  return answers.flatMap((answer) =>
    'error' in answer && answer.error instanceof ForeignMember && !answer.target.isShared ? answer.error.clusterId : [],
  );
}

/**
 * Whether another etcd has replaced the whole cluster, and not just a member. No member of the old cluster may answer.
 * `knownForeignIds` are the clusters that answered alongside the old one: a foreign etcd at the only endpoint must not
 * take over when the other members miss a poll.
 */
function isClusterReplaced(survey: ClusterSurvey, knownForeignIds: ReadonlySet<string>): boolean {
  const { answers, members } = survey;
  const foreign = foreignIdsIn(survey);
  if (foreign.length === 0 || answers.some((answer) => 'status' in answer)) return false;
  if (foreign.length >= quorumOf(votersAmong(members).length)) return true;
  const silent = answers.filter((answer) => 'error' in answer && !(answer.error instanceof ForeignMember));
  const wasSeenBefore = foreign.some((id) => knownForeignIds.has(id));
  return silent.every(({ target }) => target.terminating || (target.isOnlyAdvertised && !wasSeenBefore));
}
