import { Injectable } from '@nestjs/common';
import { memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import type { RequestOf } from '../../../api/operation.js';
import type { MemberPod } from '../../../clients/etcd/dial-target.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import { isReady, POD, type Pod } from '../../../clients/kube/objects.js';
import { describePodState } from '../../../clients/kube/pods.js';
import { withDeadline } from '../../../lib/time.js';
import { count } from '../../../lib/words.js';
import { ProviderScopeFactory } from '../../access/provider-scope-factory.js';
import { blocked, RequeueError, type Requeue } from '../../contract/hook-result.js';
import { ProviderRegistry } from '../../contract/provider-registry.js';
import type { ClusterScope } from '../../contract/scope.js';
import { requireEveryScope } from '../../contract/siblings.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import { findMember, MemberAccess, votersOf } from '../member-access.js';
import type { StoredStep } from '../operation.entity.js';
import { Performs } from '../procedure-registry.js';
import {
  doneWith,
  LOOKUP_MS,
  notSafe,
  RESTART_DOWNTIME_WARNING,
  type Plan,
  type PlannedStep,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../procedure.js';

type Request = RequestOf<'Restart'>;

interface Memo {
  id: string;
  /** The pod at the time of the plan. Once that has gone the member has restarted, whoever ended it. */
  pod: MemberPod;
}

/** A member with a large database takes minutes to start. */
const START_MS = 600_000;

function starting(message: string): Requeue {
  return { ...blocked('Starting', message), retryInMs: 500, patienceMs: START_MS };
}

/** The contexts of a spread cluster may have pods of the same name, so the UID decides. */
async function findPod(scopes: ClusterScope[], pod: MemberPod): Promise<{ kube: KubeClient; live: Pod } | undefined> {
  for (const { kube, signal } of scopes) {
    const live = await kube.get(POD, pod, { signal });
    if (live?.metadata.uid === pod.uid) return { kube, live };
  }
  return undefined;
}

/** Deletes the members' pods one at a time. A provider offers it only if a member's next pod has the same data. */
@Performs('Restart')
@Injectable()
export class RestartProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly scopes: ProviderScopeFactory,
    private readonly providers: ProviderRegistry,
  ) {}

  async plan(cluster: ClusterRecord, { member: given, onlyWatched }: Request): Promise<Plan<Request>> {
    const observation = await this.members.observeOrRefuse(cluster);
    if (await this.wouldLoseData(cluster))
      throw notSafe('The members keep their data in their pods, and a restart would lose it. Move the cluster first.');
    const named = given ? [findMember(observation, given)] : observation.members;
    const chosen = onlyWatched ? await this.members.withOpenWatches(cluster, named) : named;
    const steps = chosen
      .toSorted((a, b) => Number(a.role === 'Leader') - Number(b.role === 'Leader'))
      .map((member) => this.stepFor(cluster, member));
    const warnings = [
      "A member's clients must connect again, and their watches begin anew.",
      ...(votersOf(observation).length < 3 ? [RESTART_DOWNTIME_WARNING] : []),
    ];
    return { steps, warnings: steps.length > 0 ? warnings : [] };
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, step, signal } = ctx;
    const { id, pod } = step.memo as unknown as Memo;
    const scopes = requireEveryScope((await this.scopes.open(cluster)).at(signal));
    const old = await findPod(scopes, pod);
    if (!old) return this.awaitReturn(ctx, scopes);
    const ending = starting(`Waiting for pod ${pod.name} to end`);
    if (old.live.metadata.deletionTimestamp) return ending;

    const observation = await this.members.observeAllServing(cluster, signal);
    const member = observation.members.find((one) => one.id === id);
    const handOver = await this.members.stepDown(cluster, observation, member, signal);
    if (handOver) return handOver;
    await old.kube.delete(POD, old.live, { signal });
    return ending;
  }

  /** An adopted cluster may have no volumes. */
  async wouldLoseData(cluster: ClusterRecord): Promise<boolean> {
    const provider = this.providers.get(cluster.provider);
    if (!provider.lacksVolumes) return false;
    const { at } = await this.scopes.open(cluster);
    return withDeadline(LOOKUP_MS, undefined, async (signal) => (await provider.lacksVolumes?.(at(signal))) === true);
  }

  summarize(steps: StoredStep[]): string {
    return steps.length > 0 ? `Restarted ${count(steps.length, 'member')}` : 'No member has a watch open';
  }

  private stepFor(cluster: ClusterRecord, member: MemberStatus): PlannedStep {
    const [name, pod] = [memberNameOf(member), this.members.podOf(cluster, member)];
    if (!pod) throw notSafe(`${name} does not answer from a pod. Wait until it has joined, or remove it.`);
    const memo = { id: member.id, pod: { ...pod } };
    return { action: 'Restart', description: `Restart ${name}`, member: name, exclusive: true, memo };
  }

  /** The pod must be ready too, since the Service sends it no client before. */
  private async awaitReturn(
    { cluster, step, signal }: StepContext<Request>,
    scopes: ClusterScope[],
  ): Promise<StepResult> {
    const observation = await this.members.observeAllServing(cluster, signal).catch((error: unknown) => {
      throw error instanceof RequeueError
        ? new RequeueError(starting(`Waiting for ${step.member} to serve again`))
        : error;
    });
    const member = observation.members.find(({ id }) => id === step.memo.id);
    if (!member) return doneWith(`${step.member} has left the cluster`);
    const pod = this.members.podOf(cluster, member);
    if (!pod) return starting(`Waiting for ${step.member} to answer`);
    const { live } = (await findPod(scopes, pod)) ?? {};
    if (live && !isReady(live) && member.role !== 'Learner')
      return starting(`Pod ${pod.name} is ${describePodState(live)}, and not ready yet`);
    return doneWith(`${step.member} serves again`);
  }
}
