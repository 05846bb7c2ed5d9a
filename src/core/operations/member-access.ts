import { Injectable } from '@nestjs/common';
import { memberNameOf, type MemberStatus } from '../../api/cluster-status.js';
import { Reason } from '../../api/reason.js';
import { checkCorruption, type CorruptionCheck } from '../../clients/etcd/corruption.js';
import type { MemberPod } from '../../clients/etcd/dial-target.js';
import { isDenied } from '../../clients/etcd/errors.js';
import { disarmAlarms, readLinearizably } from '../../clients/etcd/maintenance.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { moveLeader } from '../../clients/etcd/membership.js';
import { gaugeIn } from '../../clients/etcd/metrics.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import { Failure, invalid, messageOf } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { count, listOf, quote, sentence, suggest } from '../../lib/words.js';
import { EtcdSessionPool } from '../access/etcd-session-pool.js';
import {
  blocked,
  done,
  firstRequeue,
  RequeueError,
  wait,
  type HookResult,
  type Requeue,
} from '../contract/hook-result.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { notSafe } from './procedure.js';

const READ_TIMEOUT_MS = 5000;
const USE_TIMEOUT_MS = 3_600_000;

export function votersOf({ members }: Observation): MemberStatus[] {
  return members.filter(({ role }) => role !== 'Learner');
}

export function leaderOf({ members }: Observation): MemberStatus | undefined {
  return members.find(({ role, healthy }) => role === 'Leader' && healthy);
}

/** Finds a member by its ID or its name. Throws a refusal unless exactly one matches. */
export function findMember({ members }: Observation, given: string): MemberStatus {
  const [found, duplicate] = members.filter(({ id, name }) => id === given || name === given);
  if (found && !duplicate) return found;
  const message = found
    ? `Several members are named ${quote(given)}. Give the ID of one.`
    : `There is no member ${quote(given)}. ${suggest(given, members.map(memberNameOf))}`;
  throw invalid('member', message);
}

/** Why no member can be spared now. Returns `undefined` if quorum is proven and every voter is healthy. */
export function whyNoMemberCanBeSpared(observation: Observation): string | undefined {
  if (!hasQuorum(observation)) return `Quorum is not proven. ${sentence(observation.message)}`;
  const voters = votersOf(observation);
  const down = voters.filter(({ healthy }) => !healthy);
  if (down.length === 0) return undefined;
  const causes = listOf(
    down.map((member) => `${memberNameOf(member)} (${member.error})`),
    3,
  );
  return `${voters.length - down.length} of ${count(voters.length, 'voter')} healthy, and all are needed. Not healthy: ${causes}. Bring that back or replace it first.`;
}

/** Observes and calls a cluster's etcd members on behalf of operations. */
@Injectable()
export class MemberAccess {
  constructor(private readonly sessions: EtcdSessionPool) {}

  observe(cluster: ClusterRecord): Promise<Observation> {
    return this.sessions.observe(cluster);
  }

  /** For planning. Throws a refusal without quorum, or with `everyVoter` when a voter is down. */
  async observeOrRefuse(cluster: ClusterRecord, { everyVoter = true } = {}): Promise<Observation> {
    const observation = await this.observe(cluster);
    const trouble = everyVoter || !hasQuorum(observation) ? whyNoMemberCanBeSpared(observation) : undefined;
    const isOutOfSight = observation.reason === 'Unreachable' && cluster.context !== null;
    const advice = isOutOfSight ? ' If the context is lost, see etcdhub failover --help.' : '';
    if (trouble) throw notSafe(trouble + advice);
    return observation;
  }

  /** For a step. Throws a `RequeueError` unless every voter serves a read, which a busy or lagging one cannot. */
  async observeAllServing(cluster: ClusterRecord, signal: AbortSignal): Promise<Observation> {
    const observation = await this.observe(cluster);
    const trouble = whyNoMemberCanBeSpared(observation);
    if (trouble) throw new RequeueError(blocked('MemberDown', trouble));
    for (const member of votersOf(observation)) {
      await this.withClient(cluster, member, signal, (client) => readLinearizably(client, READ_TIMEOUT_MS)).catch(
        (error: unknown) => {
          throw new RequeueError(blocked('MemberBusy', `${memberNameOf(member)} serves no read: ${messageOf(error)}`));
        },
      );
    }
    return observation;
  }

  /** Runs `work` on a dedicated connection, which no poll drops. The member must have answered when last observed. */
  async withClient<T>(
    cluster: ClusterRecord,
    member: MemberStatus | undefined,
    signal: AbortSignal | undefined,
    work: (client: MemberClient) => Promise<T>,
  ): Promise<T> {
    const client = member && this.sessions.memberClient(cluster.uid, member.id)?.dedicatedConnection();
    if (!client) throw new Error(`${member ? memberNameOf(member) : 'the leader'} cannot be reached`);
    try {
      return await withDeadline(USE_TIMEOUT_MS, signal, () => work(client));
    } catch (error) {
      if (isDenied(error))
        throw new Failure('PermissionDenied', "etcd does not let the hub's user do this. Grant it the root role.");
      throw error;
    } finally {
      client.close();
    }
  }

  /** The pod from which the member answered when last observed. */
  podOf(cluster: ClusterRecord, { id }: MemberStatus): MemberPod | undefined {
    return this.sessions.memberClient(cluster.uid, id)?.target.pod;
  }

  /** Those members that serve a watch, or cannot say. A learner serves none. */
  async withOpenWatches(cluster: ClusterRecord, members: MemberStatus[]): Promise<MemberStatus[]> {
    const countOn = async (client: MemberClient): Promise<number | undefined> => {
      // After this read the member has every change to the users, and so opens no watch that they forbid.
      await readLinearizably(client, READ_TIMEOUT_MS);
      return gaugeIn(await client.metrics(READ_TIMEOUT_MS), 'etcd_debugging_mvcc_watcher_total');
    };
    const voters = members.filter(({ role }) => role !== 'Learner');
    const counts = await Promise.all(
      voters.map((member) => this.withClient(cluster, member, undefined, countOn).catch(() => undefined)),
    );
    return voters.filter((_member, index) => counts[index] !== 0);
  }

  /** An alarm outlives its member, and goes on blocking writes. etcd raises an alarm again if its cause remains. */
  async disarmFormerMembers(
    cluster: ClusterRecord,
    signal: AbortSignal,
    isStale: Parameters<typeof disarmAlarms>[1],
  ): Promise<void> {
    const { members, clusterAlarms } = await this.observe(cluster);
    const leader = members.find(({ role }) => role === 'Leader');
    if (!leader || !clusterAlarms) return;
    const isFormer = (memberId: string): boolean => !members.some(({ id }) => id === memberId);
    await this.withClient(cluster, leader, signal, (client) =>
      disarmAlarms(client, (kind, id) => isFormer(id) && isStale(kind, id)),
    );
  }

  /** Resolves to `undefined` unless there is a CORRUPT alarm that names no member. */
  suspectsIn(
    cluster: ClusterRecord,
    observation: Observation,
    signal?: AbortSignal,
  ): Promise<CorruptionCheck | undefined> {
    return withDeadline(USE_TIMEOUT_MS, signal, (limited) =>
      checkCorruption(observation, (id) => this.sessions.memberClient(cluster.uid, id), limited),
    );
  }

  /** Clears an alarm CORRUPT that names no member, once every voter is proven to hold the same data. */
  async disarmIfAllAgree(cluster: ClusterRecord, signal: AbortSignal): Promise<void> {
    const observation = await this.observe(cluster);
    const suspects = await this.suspectsIn(cluster, observation, signal);
    if (suspects?.sound.length === votersOf(observation).length)
      await this.disarmFormerMembers(cluster, signal, (kind) => kind === 'Corrupt');
  }

  /** Spares the cluster an election before the member is disturbed. Resolves to a requeue for as long as it leads. */
  async stepDown(
    cluster: ClusterRecord,
    observation: Observation,
    member: MemberStatus | undefined,
    signal: AbortSignal,
  ): Promise<Requeue | undefined> {
    if (member?.role !== 'Leader' || votersOf(observation).length < 2) return undefined;
    const result = await this.transferLeadership(cluster, observation, signal);
    return firstRequeue(result) ?? wait('MovingLeader', `Moving the leadership off ${memberNameOf(member)}`, 0);
  }

  /** Moves the leadership to `successor`, by default the healthy follower that is furthest ahead. */
  async transferLeadership(
    cluster: ClusterRecord,
    observation: Observation,
    signal: AbortSignal,
    successor = furthestFollower(observation),
  ): Promise<HookResult> {
    if (!successor) return blocked('NoSuccessor', 'No follower is healthy');
    const deferral = await this.withClient(cluster, leaderOf(observation), signal, (leader) =>
      moveLeader(leader, successor.id),
    );
    return deferral ? blocked(Reason.EtcdNotReady, `etcd put off moving the leadership: ${deferral}`) : done;
  }
}

export function furthestFollower({ members }: Observation): MemberStatus | undefined {
  return members
    .filter(({ role, healthy }) => role === 'Follower' && healthy)
    .sort((a, b) => (b.raftAppliedIndex ?? 0) - (a.raftAppliedIndex ?? 0))[0];
}
