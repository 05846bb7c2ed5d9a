import { Injectable } from '@nestjs/common';
import { memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import type { RequestOf } from '../../../api/operation.js';
import { removeMember } from '../../../clients/etcd/membership.js';
import { hasQuorum, type Observation } from '../../../clients/etcd/survey.js';
import { VOLUME_CLAIM, type ObjectWithKind, type VolumeClaim } from '../../../clients/kube/objects.js';
import { restoreReclaimPolicy } from '../../../clients/kube/reclaim-policy.js';
import { invalid } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { count, listOf } from '../../../lib/words.js';
import { ProviderScopeFactory } from '../../access/provider-scope-factory.js';
import { blocked, type Requeue } from '../../contract/hook-result.js';
import type { ReplacementPlan } from '../../contract/maintenance.js';
import { ProviderRegistry } from '../../contract/provider-registry.js';
import type { ClusterScope } from '../../contract/scope.js';
import { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import { findMember, leaderOf, MemberAccess, votersOf } from '../member-access.js';
import { Performs } from '../procedure-registry.js';
import {
  doneWith,
  LOOKUP_MS,
  notSafe,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../procedure.js';
import { ReplacementChecker } from '../replacement-checker.js';

type Request = RequestOf<'ReplaceMember'>;

interface Memo {
  id: string;
  /** The IDs of the members at the time of the plan. */
  known: string[];
  /** The member's claim, unless its volume is to stay. */
  claim?: VolumeClaim;
  /** Stored before anything is deleted. From then on the plan is not made again, lest it name the successor. */
  plan?: Pick<ReplacementPlan, 'deletes' | 'leavesEtcd'>;
}

/** A successor must be scheduled, and copy the whole database. */
const PATIENCE_MS = 900_000;

function awaitingOperator(message: string): Requeue {
  return { ...blocked('AwaitingOperator', message), retryInMs: 1000, patienceMs: PATIENCE_MS };
}

function identityOf({ kind, object }: ObjectWithKind): ObjectWithKind {
  const { name, namespace, uid } = object.metadata;
  return { kind, object: { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name, namespace, uid } } };
}

function bindingOf(claim: VolumeClaim): VolumeClaim {
  return { ...identityOf({ kind: VOLUME_CLAIM, object: claim }).object, spec: { volumeName: claim.spec?.volumeName } };
}

/** Asks an operator to replace a member, in the way that its provider names, and follows it in etcd. */
@Performs('ReplaceMember')
@Injectable()
export class OperatorReplacementProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly checks: ReplacementChecker,
    private readonly providers: ProviderRegistry,
    private readonly scopes: ProviderScopeFactory,
  ) {}

  async plan(cluster: ClusterRecord, request: Request): Promise<Plan<Request>> {
    if (request.keepVolume && (cluster.spec.deletionPolicy === 'Delete' || cluster.progress.volumes?.refusal)) {
      const cause = 'The operator deletes the claim, and the hub does not have its volume on Retain';
      throw invalid('keepVolume', `${cause}. Use the deletionPolicy RetainData, or leave this out.`);
    }
    const observation = await this.checks.observe(cluster);
    const member = findMember(observation, request.member);
    const name = memberNameOf(member);
    await this.checkCanGo(cluster, observation, member);
    const { description, claim } = await withDeadline(LOOKUP_MS, undefined, async (signal) =>
      this.planOf((await this.scopes.open(cluster)).at(signal), member),
    );
    const memo = { id: member.id, known: observation.members.map(({ id }) => id) };
    return {
      steps: [
        { action: 'Remove', member: name, description: `Remove ${name}: ${description}`, exclusive: true, memo },
        {
          action: 'Add',
          description: 'Wait for the operator to add a new member',
          memo: { ...memo, claim: claim && !request.keepVolume ? bindingOf(claim) : undefined },
        },
      ],
      warnings: [
        `The operator removes ${name} first, so the cluster has one voter less until the new member has joined.`,
        `The volume claim of ${name} is deleted${request.keepVolume ? ', and its PersistentVolume stays' : ''}.`,
      ],
      request: { ...request, member: name, removeFirst: true },
    };
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    const { id, known, claim } = step.memo as unknown as Memo;
    const observation = await this.members.observe(cluster);
    if (!hasQuorum(observation)) return awaitingOperator(observation.message);
    if (step.action === 'Remove') {
      const member = observation.members.find((one) => one.id === id);
      return member ? this.remove(ctx, observation, member) : doneWith(`${request.member} has left etcd`);
    }
    await this.checks.disarmAfter(ctx, id);
    const { size = known.length } = cluster.spec;
    const healthy = votersOf(observation).filter((member) => member.healthy);
    // Another member may have been down all along.
    const isWhole = votersOf(observation).length >= size;
    if (!isWhole || healthy.every((member) => known.includes(member.id)))
      return awaitingOperator(`${healthy.length} of ${count(size, 'voter')} healthy. Waiting for the operator`);
    if (claim && !(await this.dropVolume(ctx, claim)))
      return awaitingOperator(`Deleting the claim of ${request.member}`);
    return doneWith(
      `${request.member} has been replaced. The members are ${listOf(observation.members.map(memberNameOf))}`,
    );
  }

  /** Resolves to true once the old volume may go. While its claim stands, each pass would put it on `Retain` again. */
  private async dropVolume({ cluster, signal }: StepContext, claim: VolumeClaim): Promise<boolean> {
    const { kube } = (await this.scopes.open(cluster)).at(signal);
    const live = await kube.get(VOLUME_CLAIM, claim.metadata, { signal });
    if (live && live.metadata.uid === claim.metadata.uid && !live.metadata.deletionTimestamp) {
      await kube.delete(VOLUME_CLAIM, live, { signal });
      return false;
    }
    await restoreReclaimPolicy(kube, claim, signal);
    return true;
  }

  private async remove(ctx: StepContext<Request>, observation: Observation, member: MemberStatus): Promise<StepResult> {
    const { cluster, step, signal } = ctx;
    const scope = (await this.scopes.open(cluster)).at(signal);
    if (!step.memo.plan) {
      await this.checkCanGo(cluster, observation, member);
      const handOver = await this.members.stepDown(cluster, observation, member, signal);
      if (handOver) return handOver;
      const { deletes = [], leavesEtcd } = await this.planOf(scope, member);
      await ctx.remember({ plan: { deletes: deletes.map(identityOf), leavesEtcd } });
    }
    const { deletes = [], leavesEtcd } = (step.memo as unknown as Memo).plan ?? {};
    for (const { kind, object } of deletes) {
      const live = await scope.kube.get(kind, object.metadata, { signal });
      if (live && live.metadata.uid === object.metadata.uid) await scope.kube.delete(kind, live, { signal });
    }
    const deferral =
      leavesEtcd &&
      (await this.members.withClient(cluster, leaderOf(observation), signal, (leader) =>
        removeMember(leader, member.id),
      ));
    return awaitingOperator(deferral ? `etcd put off the removal: ${deferral}` : `Waiting for ${step.member} to leave`);
  }

  private async checkCanGo(cluster: ClusterRecord, observation: Observation, member: MemberStatus): Promise<void> {
    const { others, whyNotFirst } = await this.checks.assess(cluster, observation, memberNameOf(member), member);
    if (others < 2)
      throw notSafe(
        'The operator removes a member before it adds one, which needs three voters. Raise spec.size first.',
      );
    if (whyNotFirst) throw notSafe(whyNotFirst);
  }

  private planOf(scope: ClusterScope, member: MemberStatus): Promise<ReplacementPlan> {
    const provider = this.providers.get(scope.cluster.spec.provider);
    if (!provider.planReplacement) throw new Error(`The ${provider.type} provider has no planReplacement`);
    return provider.planReplacement(scope, member);
  }
}
