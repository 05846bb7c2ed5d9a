import { Injectable } from '@nestjs/common';
import type { RequestOf } from '../../../api/operation.js';
import { Reason } from '../../../api/reason.js';
import { compact } from '../../../clients/etcd/maintenance.js';
import { hasQuorum, type Observation } from '../../../clients/etcd/survey.js';
import { invalid } from '../../../lib/errors.js';
import { blocked } from '../../contract/hook-result.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import { leaderOf, MemberAccess, votersOf } from '../member-access.js';
import { Performs } from '../procedure-registry.js';
import { doneWith, type Plan, type Procedure, type StepContext, type StepResult } from '../procedure.js';

type Request = RequestOf<'Compact'>;

export const COMPACTION_WARNING =
  'Older revisions can no longer be read, and a watcher that is behind must list again.';

export function highestRevisionOf({ members }: Observation): number {
  return Math.max(...members.map(({ revision = 0 }) => revision));
}

@Performs('Compact')
@Injectable()
export class CompactProcedure implements Procedure<Request> {
  constructor(private readonly members: MemberAccess) {}

  async plan(cluster: ClusterRecord, request: Request): Promise<Plan<Request>> {
    const current = highestRevisionOf(await this.members.observeOrRefuse(cluster, { everyVoter: false }));
    const { revision = current } = request;
    if (revision > current)
      throw invalid('revision', `The cluster is at revision ${current}. Give that, or an earlier one.`);
    const steps = [{ action: 'Compact', description: `Compact the history before revision ${revision}` }];
    return { steps, warnings: [COMPACTION_WARNING], request: { ...request, revision } };
  }

  run(ctx: StepContext<Request>): Promise<StepResult> {
    return this.compactAt(ctx, ctx.request.revision);
  }

  /** Compacts at `wanted`, by default the current revision. */
  async compactAt({ cluster, signal }: StepContext, wanted?: number): Promise<StepResult> {
    const observation = await this.members.observe(cluster);
    if (!hasQuorum(observation)) return blocked(Reason.NoQuorum, observation.message);
    const revision = wanted ?? highestRevisionOf(observation);
    const isNew = await this.members.withClient(cluster, leaderOf(observation), signal, (leader) =>
      compact(leader, revision),
    );
    // Each member frees its pages in its own time, and a member that is defragmented before that keeps them.
    for (const member of votersOf(observation).filter(({ healthy }) => healthy))
      await this.members.withClient(cluster, member, signal, (client) => compact(client, revision));
    return doneWith(isNew ? `Compacted at revision ${revision}` : `Revision ${revision} had been compacted already`);
  }
}
