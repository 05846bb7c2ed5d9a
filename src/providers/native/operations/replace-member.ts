import { Injectable } from '@nestjs/common';
import { memberNameOf } from '../../../api/cluster-status.js';
import { MAX_MEMBERS } from '../../../api/spread.js';
import type { RequestOf } from '../../../api/operation.js';
import { quorumOf } from '../../../clients/etcd/quorum.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { done, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import { reportOf } from '../../../core/engine/orders.js';
import { FindingStore } from '../../../core/findings/finding.store.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { MemberAccess, votersOf } from '../../../core/operations/member-access.js';
import { Performs } from '../../../core/operations/procedure-registry.js';
import {
  doneWith,
  notSafe,
  Superseded,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { count, listOf, sentence } from '../../../lib/words.js';
import { memberOf } from '../../operator-kit/member-hooks.js';
import { findPeer } from './find-peer.js';

type Request = RequestOf<'ReplaceMember'>;

/** Marks the peer for retirement, and follows the update hook, which takes each step by the rules of scaling. */
@Performs('ReplaceMember')
@Injectable()
export class ReplaceMemberProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
    private readonly findings: FindingStore,
  ) {}

  async plan(cluster: ClusterRecord, request: Request): Promise<Plan<Request>> {
    const peer = findPeer(await this.peers.present(cluster), request.member);
    const observation = await this.members.observe(cluster);
    if (!hasQuorum(observation)) {
      const remedy = 'Bring members back, or see what is left with etcdhub recover-quorum --dry-run.';
      throw notSafe(`A member is replaced only while quorum holds. ${sentence(observation.message)} ${remedy}`);
    }
    const { name } = peer;
    const member = memberOf(peer, observation.members);
    const others = votersOf(observation).filter((other) => other !== member);
    const down = others.filter(({ healthy }) => !healthy);
    const serves = member?.healthy === true && member.role !== 'Learner';
    const tally = `${others.length - down.length} of the ${count(others.length, 'other voter')} healthy`;
    if (serves && down.length > 0)
      throw notSafe(
        `${name} is healthy and is needed, with ${tally}. Bring back or replace ${listOf(down.map(memberNameOf))} first.`,
      );
    // A successor copies its data from the leader, which may be the corrupt member.
    const suspects = await this.members.suspectsIn(cluster, observation);
    const odd = suspects?.odd.length ? suspects.odd : await this.findings.divergedMembersOf(cluster);
    const isOdd = odd.includes(member?.id ?? '');
    if (serves && suspects?.odd.length && !isOdd) {
      const corrupt = listOf(others.filter(({ id }) => odd.includes(id)).map(memberNameOf));
      throw notSafe(`${name} holds the same data as the majority, and ${corrupt} does not. Replace that first.`);
    }
    const removeFirst = request.removeFirst === true || !serves || isOdd || others.length + 1 >= MAX_MEMBERS;
    if (removeFirst && others.length - down.length < quorumOf(others.length))
      throw notSafe(
        `${name} cannot go before its successor has joined: ${tally}, and ${quorumOf(others.length)} needed. Leave out removeFirst.`,
      );

    const remove = { action: 'Remove', member: name, description: `Remove ${name} from etcd, and delete its pod` };
    const add = { action: 'Add', description: 'Add a new member as a learner, and promote it once it has caught up' };
    return {
      steps: removeFirst ? [remove, add] : [add, remove],
      warnings: [
        `The volume claim of ${name} is ${request.keepVolume ? 'set aside' : 'deleted'} once etcd has let it go.`,
      ],
      request: { ...request, member: name, removeFirst },
    };
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, operation, request, step } = ctx;
    const peer = findPeer(await this.peers.all(cluster), request.member);
    if (!peer.retirement && peer.state !== 'Gone') await this.retire(ctx, peer);
    if (peer.state === 'Removed' || peer.state === 'Gone') {
      await this.members.disarmFormerMembers(cluster, ctx.signal, (_kind, id) => id === peer.memberId);
      await this.members.disarmIfAllAgree(cluster, ctx.signal);
    }
    const progress = await ctx.followEngine();
    const voters = (await this.peers.list(cluster)).filter(
      ({ state, retirement }) => state === 'Joined' && !retirement,
    );
    const isReached = step.action === 'Remove' ? peer.state === 'Gone' : voters.length >= (cluster.spec.size ?? 0);
    if (step !== operation.steps.at(-1)) return isReached ? done : progress;
    // The planner never finishes while another member waits to be replaced.
    const isNextDue = isReached && reportOf(cluster).wanted?.type === 'ReplaceMember';
    return progress.outcome === 'done' || isNextDue
      ? doneWith(`${peer.name} has been replaced. The members are ${listOf(voters.map(({ name }) => name))}`)
      : progress;
  }

  /** Cancels the retirement, unless the member has begun to leave. Then the update hook finishes the removal. */
  async undo({ cluster, request }: StepContext<Request>): Promise<HookResult> {
    const peer = findPeer(await this.peers.all(cluster), request.member);
    if (peer.retirement && (peer.state === 'Joined' || peer.state === 'Joining'))
      await this.peers.update(cluster, peer, { retirement: null }, 'PeerStaying', `${peer.name} will stay after all`);
    return done;
  }

  private async retire({ cluster, operation, request }: StepContext<Request>, peer: Peer): Promise<void> {
    const { wanted } = reportOf(cluster);
    const isStillWanted = wanted?.type === 'ReplaceMember' && wanted.member === peer.name;
    if (operation.automatic && !isStillWanted && memberOf(peer, (await this.members.observe(cluster)).members)?.healthy)
      throw new Superseded(`${peer.name} has come back.`);
    const retirement = { removeFirst: request.removeFirst === true, keepVolume: request.keepVolume === true };
    await this.peers.update(cluster, peer, { retirement }, 'ReplacingMember', `${peer.name} will be replaced`);
  }
}
