import { Injectable } from '@nestjs/common';
import type { ClusterRecord } from '../../clusters/cluster.entity.js';
import { compact } from '../../etcd/maintenance.js';
import { hasQuorum, type Observation } from '../../etcd/survey.js';
import { blocked } from '../../providers/hook-result.js';
import type { RequestOf } from '../../resources/operation.js';
import { refuse } from '../../support/errors.js';
import { leaderOf, Members, votersOf } from '../members.js';
import { doneWith, type Plan, type Procedure, type StepResult, type Turn } from '../procedure.js';

type Request = RequestOf<'Compact'>;

export const HISTORY_GOES = 'Older revisions can no longer be read, and a watcher that is behind must list again.';

export function revisionOf({ members }: Observation): number {
  return Math.max(...members.map(({ revision = 0 }) => revision));
}

@Injectable()
export class Compact implements Procedure<Request> {
  constructor(private readonly members: Members) {}

  async plan(cluster: ClusterRecord, request: Request): Promise<Plan<Request>> {
    const current = revisionOf(await this.members.observeOrRefuse(cluster, { everyVoter: false }));
    const { revision = current } = request;
    if (revision > current)
      throw refuse('Invalid', [
        { path: 'revision', message: `The cluster is at revision ${current}. Give that, or an earlier one.` },
      ]);
    const steps = [{ action: 'Compact', description: `Compact the history before revision ${revision}` }];
    return { steps, warnings: [HISTORY_GOES], request: { ...request, revision } };
  }

  run(ctx: Turn<Request>): Promise<StepResult> {
    return this.compactAt(ctx, ctx.request.revision);
  }

  /** Compacts at `wanted`, by default the current revision. */
  async compactAt({ cluster, signal }: Turn, wanted?: number): Promise<StepResult> {
    const observation = await this.members.observe(cluster);
    if (!hasQuorum(observation)) return blocked('NoQuorum', observation.message);
    const revision = wanted ?? revisionOf(observation);
    const isNew = await this.members.use(cluster, leaderOf(observation), signal, (leader) => compact(leader, revision));
    // Each member frees its pages in its own time, and a member that is defragmented before that keeps them.
    for (const member of votersOf(observation).filter(({ healthy }) => healthy))
      await this.members.use(cluster, member, signal, (client) => compact(client, revision));
    return doneWith(isNew ? `Compacted at revision ${revision}` : `Revision ${revision} had been compacted already`);
  }
}
