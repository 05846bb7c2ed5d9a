import { Injectable } from '@nestjs/common';
import { memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import { describeFault, knownFaultOf } from '../../../api/etcd-releases.js';
import { isWindowOpen } from '../../../api/maintenance.js';
import type { RequestOf } from '../../../api/operation.js';
import { EtcdError } from '../../../clients/etcd/errors.js';
import { defragment } from '../../../clients/etcd/maintenance.js';
import type { Observation } from '../../../clients/etcd/survey.js';
import { Failure, messageOf } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { count, formatBytes } from '../../../lib/words.js';
import { ProviderScopeFactory } from '../../access/provider-scope-factory.js';
import { RequeueError, wait } from '../../contract/hook-result.js';
import { ProviderRegistry } from '../../contract/provider-registry.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import { unusedBytesOf } from '../fragmentation.js';
import { findMember, MemberAccess, votersOf } from '../member-access.js';
import type { StoredStep } from '../operation.entity.js';
import { Performs } from '../procedure-registry.js';
import {
  doneWith,
  LOOKUP_MS,
  notSafe,
  Superseded,
  type Plan,
  type PlannedStep,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../procedure.js';

type Request = RequestOf<'Defragment'>;

/** Stored before each call, since the member goes on whether or not the hub hears the answer. */
interface Memo {
  id: string;
  calls?: number;
  calledAt?: number;
  sizeBefore?: number;
  answered?: boolean;
  lastError?: string;
  freed?: number;
}

const MAX_CALLS = 3;
/** How long after a call the member may stay busy before that counts as a fault. */
const BUSY_MS = 15 * 60_000;

function stepFor(member: MemberStatus): PlannedStep {
  const sizes = `${formatBytes(member.dbSizeBytes ?? 0)}, of which ${formatBytes(unusedBytesOf(member))} unused`;
  const name = memberNameOf(member);
  return {
    action: 'Defragment',
    description: `Defragment ${name} (${sizes})`,
    member: name,
    exclusive: true,
    memo: { id: member.id },
  };
}

/** Plans the followers first. Throws a refusal for an etcd release on which defragmenting is not safe. */
export function planDefragmentation(observation: Observation, chosen = votersOf(observation)): Plan<never> {
  for (const member of chosen) {
    const known = knownFaultOf(member.version);
    if (known?.corrupts)
      throw notSafe(`Upgrade ${memberNameOf(member)} first: ${describeFault(member.version ?? '', known)}`);
  }
  const voters = votersOf(observation).length;
  const leader = chosen.find(({ role }) => role === 'Leader');
  const steps = chosen.filter((member) => member !== leader).map(stepFor);
  if (leader && voters > 1) {
    const description = `Move the leadership off ${memberNameOf(leader)}`;
    steps.push({ ...stepFor(leader), action: 'MoveLeader', description });
  }
  if (leader) steps.push(stepFor(leader));
  const warning =
    voters < 3
      ? 'With fewer than three voters, the cluster may stall while one is defragmented.'
      : 'A member answers no request while it is defragmented.';
  return { steps, warnings: [warning] };
}

@Performs('Defragment')
@Injectable()
export class DefragmentProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,
  ) {}

  async plan(cluster: ClusterRecord, { member: given }: Request): Promise<Plan<Request>> {
    const observation = await this.members.observeOrRefuse(cluster);
    const member = given ? findMember(observation, given) : undefined;
    if (member?.role === 'Learner')
      throw notSafe(`${memberNameOf(member)} is a learner, which may be catching up. Promote it first.`);
    await this.checkAllowed(cluster);
    return planDefragmentation(observation, member && [member]);
  }

  /** Throws a refusal while an operator may be defragmenting too. Two stalled members would cost the quorum. */
  async checkAllowed(cluster: ClusterRecord): Promise<void> {
    const objection = await this.objectionOf(cluster);
    if (objection) throw notSafe(objection);
  }

  async run(ctx: StepContext): Promise<StepResult> {
    const { cluster, operation, step, signal } = ctx;
    const memo = step.memo as unknown as Memo;
    const observation = await this.observe(ctx, memo);
    const member = observation.members.find(({ id }) => id === memo.id);
    if (!member) return doneWith(`${step.member} has left the cluster`);
    const { dbSizeBytes: size = 0 } = member;
    const { sizeBefore = 0 } = memo;
    if (memo.answered || size < sizeBefore) {
      await ctx.remember({ freed: Math.max(0, sizeBefore - size) });
      return doneWith(`${step.member} went from ${formatBytes(sizeBefore)} to ${formatBytes(size)}`);
    }
    if (operation.automatic && !isWindowOpen(cluster.spec.maintenance?.window, new Date()))
      throw new Superseded('The maintenance window has closed.');

    const objection = await this.objectionOf(cluster, signal);
    if (objection && operation.automatic) throw new Superseded(objection);
    if (objection) return wait('OperatorDefragments', objection, 10_000);

    // An election may have made any member the leader since the plan was made.
    const handOver = await this.members.stepDown(cluster, observation, member, signal);
    if (handOver) return handOver;
    if (step.action === 'MoveLeader') return doneWith(`${step.member} is a follower`);

    const { calls = 0, lastError = 'the hub stopped' } = memo;
    if (calls >= MAX_CALLS)
      throw new Failure('DefragmentFailed', `${step.member} did not finish in ${calls} tries: ${lastError}`);
    await ctx.remember({ calls: calls + 1, calledAt: Date.now(), sizeBefore: size });
    try {
      await this.members.withClient(cluster, member, signal, defragment);
      await ctx.remember({ answered: true });
    } catch (error) {
      if (error instanceof Failure || signal.aborted) throw error;
      const advice = error instanceof EtcdError ? '. It needs room on its disk for a second copy of its data' : '';
      await ctx.remember({ lastError: messageOf(error) + advice });
    }
    return wait('Checking', `Checking the members after ${step.member}`, 0);
  }

  summarize(steps: StoredStep[]): string {
    const freed = steps.flatMap(({ memo }) => (memo as unknown as Memo).freed ?? []);
    return `Freed ${formatBytes(freed.reduce((sum, bytes) => sum + bytes, 0))} on ${count(freed.length, 'member')}`;
  }

  /** The provider must not restart another member while this one may still be blocked. */
  async undo(ctx: StepContext): Promise<StepResult> {
    const memo = ctx.step.memo as unknown as Memo;
    if (memo.calls && !memo.answered && ctx.operation.outcome?.phase === 'Cancelled') await this.observe(ctx, memo);
    return { outcome: 'done' };
  }

  private async objectionOf(cluster: ClusterRecord, signal?: AbortSignal): Promise<string | undefined> {
    const provider = this.providers.get(cluster.provider);
    if (!provider.whyNotDefragment) return undefined;
    return withDeadline(LOOKUP_MS, signal, async (limited) =>
      provider.whyNotDefragment?.((await this.scopes.open(cluster)).at(limited)),
    );
  }

  /** A call without an answer has an unknown outcome. No other member is touched until this one serves again. */
  private async observe(
    { cluster, step, signal }: StepContext,
    { calledAt = 0, answered }: Memo,
  ): Promise<Observation> {
    try {
      return await this.members.observeAllServing(cluster, signal);
    } catch (error) {
      if (!(error instanceof RequeueError) || answered || Date.now() > calledAt + BUSY_MS) throw error;
      throw new RequeueError(wait('MemberBusy', `${step.member} may still be defragmenting. ${error.message}`));
    }
  }
}
