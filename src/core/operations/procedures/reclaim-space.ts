import { Injectable } from '@nestjs/common';
import { largestDatabaseOf, memberNameOf, type MemberStatus } from '../../../api/cluster-status.js';
import type { RequestOf } from '../../../api/operation.js';
import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { acceptsWrites, disarmAlarms, readQuota } from '../../../clients/etcd/maintenance.js';
import { Failure } from '../../../lib/errors.js';
import { formatBytes } from '../../../lib/words.js';
import type { HookResult } from '../../contract/hook-result.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import { HELD_BY_MOVE, PlacementStore } from '../../inventory/clusters/placement.store.js';
import { leaderOf, MemberAccess, votersOf } from '../member-access.js';
import { Performs } from '../procedure-registry.js';
import { doneWith, notSafe, type Plan, type Procedure, type StepContext, type StepResult } from '../procedure.js';
import { COMPACTION_WARNING, CompactProcedure } from './compact.js';
import { DefragmentProcedure, planDefragmentation } from './defragment.js';

type Request = RequestOf<'ReclaimSpace'>;

/** Any closer to its quota, a member would raise the alarm again at once. */
const SAFE_SHARE = 0.9;

function stillFull(member: MemberStatus, quota: string): Failure {
  const found = `${memberNameOf(member)} holds ${formatBytes(member.dbSizeBytes ?? 0)} with no history left, which is ${quota}`;
  const remedy = 'Delete keys, which etcd still allows, or raise --quota-backend-bytes. Then run this again.';
  return new Failure('StillFull', `Writes stay refused: ${found}. ${remedy}`);
}

/** Recovers from the alarm NOSPACE: compacts, defragments each voter, and clears the alarm. */
@Performs('ReclaimSpace')
@Injectable()
export class ReclaimSpaceProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly compact: CompactProcedure,
    private readonly defragment: DefragmentProcedure,
    private readonly placements: PlacementStore,
  ) {}

  async plan(cluster: ClusterRecord): Promise<Plan<Request>> {
    const observation = await this.members.observeOrRefuse(cluster);
    // The same etcd may be imported under another name.
    if (await this.placements.isHeldByMove(observation.clusterId)) throw notSafe(HELD_BY_MOVE);
    await this.defragment.checkAllowed(cluster);
    const { steps, warnings } = planDefragmentation(observation);
    return {
      steps: [
        { action: 'Compact', description: 'Compact all history', exclusive: true },
        ...steps,
        { action: 'Disarm', description: 'Clear any alarm NOSPACE, and try a write on each member', exclusive: true },
      ],
      warnings: [COMPACTION_WARNING, ...warnings],
    };
  }

  run(ctx: StepContext): Promise<StepResult> {
    if (ctx.step.action === 'Compact') return this.compact.compactAt(ctx);
    return ctx.step.action === 'Disarm' ? this.disarm(ctx) : this.defragment.run(ctx);
  }

  undo(ctx: StepContext): Promise<HookResult> {
    return this.defragment.undo(ctx);
  }

  private async disarm({ cluster, signal }: StepContext): Promise<StepResult> {
    const observation = await this.members.observeAllServing(cluster, signal);
    if (await this.placements.isHeldByMove(observation.clusterId)) throw new Failure('HeldByMove', HELD_BY_MOVE);
    const voters = votersOf(observation);
    if (alarmsOf(observation).includes('NOSPACE')) {
      for (const member of voters) {
        const quota = await this.members.withClient(cluster, member, signal, readQuota);
        if (quota && (member.dbSizeBytes ?? 0) > SAFE_SHARE * quota)
          throw stillFull(member, `over ${SAFE_SHARE * 100}% of its quota of ${formatBytes(quota)}`);
      }
      await this.members.withClient(cluster, leaderOf(observation), signal, (leader) =>
        disarmAlarms(leader, (kind) => kind === 'Nospace'),
      );
    }
    for (const member of voters) {
      if (!(await this.members.withClient(cluster, member, signal, acceptsWrites)))
        throw stillFull(member, 'over its quota');
    }
    const largest = largestDatabaseOf(voters);
    return doneWith(`Every member accepts writes, and the largest database is ${formatBytes(largest)}`);
  }
}
