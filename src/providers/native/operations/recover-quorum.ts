import { Injectable } from '@nestjs/common';
import type { RequestOf } from '../../../api/operation.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { blocked, done, type HookResult } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { ClusterScope } from '../../../core/contract/scope.js';
import type { Seed } from '../../../core/contract/seed.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import { OperationBackups } from '../../../core/operations/operation-backups.js';
import { bumpPast, checkConfirmed } from '../../../core/operations/going-back.js';
import { Performs } from '../../../core/operations/procedure-registry.js';
import {
  Superseded,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { drain } from '../../../lib/streams.js';
import { restorer } from '../restorer.js';
import { fillClaims } from '../seeding.js';
import { findPeer } from './find-peer.js';
import { RecoveryPlanner, whyNotToRecover } from './recovery-planner.js';
import { copyMemoOf, Reseeder, stepsAfterCopy } from './reseeder.js';

type Request = RequestOf<'RecoverQuorum'>;

@Performs('RecoverQuorum')
@Injectable()
export class RecoverQuorumProcedure implements Procedure<Request> {
  constructor(
    private readonly planner: RecoveryPlanner,
    private readonly reseeder: Reseeder,
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
    private readonly backups: OperationBackups,
  ) {}

  async plan(cluster: ClusterRecord, request: Request, { dryRun }: { dryRun: boolean }): Promise<Plan<Request>> {
    const { survivor, backup, version, highestRevision, warnings } = await this.planner.chooseSource(cluster, request);
    const unseen = await this.reseeder.checkStoppable(cluster);
    checkConfirmed(cluster, request.confirm, dryRun, warnings[0]);
    const { bump, warnings: unbumped } = bumpPast(highestRevision, { ...cluster.spec, version }, restorer);
    const memo = { backupUid: backup?.uid, version, bump };
    const member = survivor?.name;
    const copy = member
      ? `Copy the data of ${member} to a new volume, and keep its own as it is`
      : `Restore ${backup?.name} to a new volume`;
    const steps = [
      ...(backup ? [{ action: 'Verify', description: `Read the backup ${backup.name} whole, and check it` }] : []),
      {
        action: 'Stop',
        description: member ? `Stop the other members, and then ${member}` : 'Stop every member',
        exclusive: true,
      },
      { action: 'Copy', description: copy, member, exclusive: true, memo },
      ...stepsAfterCopy(cluster),
    ];
    return { steps, warnings: [...warnings, ...unseen, ...unbumped], request: { ...request, member } };
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { action } = ctx.step;
    if (action === 'Verify') return this.withBackup(ctx, (seed) => drain(seed.read('Verifying')).then(() => done));
    if (action === 'Stop') return this.stop(ctx);
    if (action === 'Copy') return this.copy(ctx);
    if (action === 'Grow') return this.reseeder.grow(ctx, 'Quorum is back', ctx.request.member);
    const { backupUid } = copyMemoOf(ctx);
    return this.reseeder.switchOver(ctx, backupUid ? await this.backups.factsOf(backupUid) : undefined);
  }

  undo(ctx: StepContext): Promise<HookResult> {
    return this.reseeder.undo(ctx);
  }

  private async stop(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    // Checked on every run: the hub may have been down since the last one, and the members may be taking writes again.
    const observation = await this.members.observe(cluster);
    if (hasQuorum(observation)) throw new Superseded('Quorum has come back, and no data was replaced.');
    if (!step.memo.begun) {
      const doubt = whyNotToRecover(observation) ?? (await this.planner.whyMayStillServe(cluster, observation));
      if (doubt) return blocked('MayHaveQuorum', doubt);
      await ctx.remember({ begun: true });
    }
    return this.reseeder.stop(ctx, request.member);
  }

  private async copy(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request } = ctx;
    const survivor = request.member ? findPeer(await this.peers.present(cluster), request.member) : undefined;
    const fill = (scope: ClusterScope, recovered: Peer): Promise<HookResult> =>
      survivor
        ? fillClaims(scope, [recovered], { survivor, bump: copyMemoOf(ctx).bump })
        : this.withBackup(ctx, (seed) => fillClaims(scope, [recovered], seed));
    return this.reseeder.copy(ctx, fill, survivor);
  }

  private withBackup<T>(ctx: StepContext, work: (seed: Seed) => Promise<T>): Promise<T> {
    const { backupUid = '', bump } = copyMemoOf(ctx);
    return this.backups.withSeed(ctx, backupUid, bump, work);
  }
}
