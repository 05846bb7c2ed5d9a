import { Injectable } from '@nestjs/common';
import { memberNameOf } from '../../../api/cluster-status.js';
import type { RequestOf } from '../../../api/operation.js';
import { Reason } from '../../../api/reason.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { blocked, wait } from '../../contract/hook-result.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import { findMember, furthestFollower, leaderOf, MemberAccess, votersOf } from '../member-access.js';
import { Performs } from '../procedure-registry.js';
import { doneWith, notSafe, type Plan, type Procedure, type StepContext, type StepResult } from '../procedure.js';

type Request = RequestOf<'MoveLeader'>;

@Performs('MoveLeader')
@Injectable()
export class MoveLeaderProcedure implements Procedure<Request> {
  constructor(private readonly members: MemberAccess) {}

  async plan(cluster: ClusterRecord, { member: given }: Request): Promise<Plan<Request>> {
    const observation = await this.members.observeOrRefuse(cluster, { everyVoter: false });
    const leader = leaderOf(observation);
    if (!leader)
      throw notSafe(`Only the leader can hand over, and it does not answer the hub. ${observation.message}.`);
    const successor = given ? findMember(observation, given) : furthestFollower(observation);
    if (!successor)
      throw notSafe(
        `${memberNameOf(leader)} is the only healthy voter of ${votersOf(observation).length}. Add or repair a follower first.`,
      );
    const member = memberNameOf(successor);
    if (successor.role === 'Learner' || !successor.healthy)
      throw notSafe(`${member} cannot lead: ${successor.error ?? 'it is a learner'}. Choose a healthy follower.`);
    const description =
      successor === leader
        ? `Leave the leadership with ${member}`
        : `Move the leadership from ${memberNameOf(leader)} to ${member}`;
    return {
      steps: [{ action: 'MoveLeader', description, member, exclusive: true, memo: { id: successor.id } }],
      warnings: [],
    };
  }

  async run({ cluster, step, signal }: StepContext<Request>): Promise<StepResult> {
    const observation = await this.members.observe(cluster);
    if (!hasQuorum(observation)) return blocked(Reason.NoQuorum, observation.message);
    const successor = observation.members.find(({ id }) => id === step.memo.id);
    if (!successor?.healthy) return blocked('MemberDown', `${step.member} is not healthy`);
    if (successor.role === 'Leader') return doneWith(`${step.member} is the leader`);
    const result = await this.members.transferLeadership(cluster, observation, signal, successor);
    return result.outcome === 'done' ? wait('Confirming', `Confirming that ${step.member} leads`, 0) : result;
  }
}
