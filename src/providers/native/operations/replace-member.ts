import { Injectable } from '@nestjs/common';
import type { RequestOf } from '../../../api/operation.js';
import { MAX_MEMBERS } from '../../../api/spread.js';
import { done, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import { reportOf } from '../../../core/engine/orders.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import { OwnOfProvider, Performs } from '../../../core/operations/procedure-registry.js';
import {
  doneWith,
  notSafe,
  Superseded,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { ReplacementChecker } from '../../../core/operations/replacement-checker.js';
import { listOf } from '../../../lib/words.js';
import { memberOf } from '../../operator-kit/member-hooks.js';
import { findPeer } from './find-peer.js';

type Request = RequestOf<'ReplaceMember'>;

/** Marks the peer for retirement, and follows the update hook, which takes each step by the rules of scaling. */
@Performs('ReplaceMember')
@OwnOfProvider('native')
@Injectable()
export class ReplaceMemberProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
    private readonly checks: ReplacementChecker,
  ) {}

  async plan(cluster: ClusterRecord, request: Request): Promise<Plan<Request>> {
    const peer = findPeer(await this.peers.present(cluster), request.member);
    const observation = await this.checks.observe(cluster);
    const { name } = peer;
    const member = memberOf(peer, observation.members);
    const { isSound, others, whyNotFirst } = await this.checks.assess(cluster, observation, name, member);
    const removeFirst = request.removeFirst === true || !isSound || others + 1 >= MAX_MEMBERS;
    if (removeFirst && whyNotFirst) throw notSafe(`${whyNotFirst} Leave out removeFirst.`);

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
    if (peer.state === 'Removed' || peer.state === 'Gone') await this.checks.disarmAfter(ctx, peer.memberId);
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
