import { Injectable } from '@nestjs/common';
import { maintenancePolicyOf } from '../../../api/maintenance.js';
import { qualifiedName } from '../../../api/metadata.js';
import type { RequestOf } from '../../../api/operation.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import type { HookResult } from '../../../core/contract/hook-result.js';
import { refusalOfVersion } from '../../../core/contract/seed.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { bumpPast, checkConfirmed, tried } from '../../../core/operations/going-back.js';
import { MemberAccess } from '../../../core/operations/member-access.js';
import { OperationBackups, type PastData } from '../../../core/operations/operation-backups.js';
import type { StoredStep } from '../../../core/operations/operation.entity.js';
import { Performs } from '../../../core/operations/procedure-registry.js';
import {
  doneWith,
  notSafe,
  type Plan,
  type PlanOptions,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { highestRevisionOf } from '../../../core/operations/procedures/compact.js';
import { Failure } from '../../../lib/errors.js';
import { count, sentence } from '../../../lib/words.js';
import { upgradePathOf } from '../membership/upgrade-path.js';
import { restorer } from '../restorer.js';
import { fillClaims } from '../seeding.js';
import { copyMemoOf, Reseeder, stepsAfterCopy } from './reseeder.js';

type Request = RequestOf<'Rewind'>;

/** The memo of the step `Verify`. */
function dataOf({ operation }: StepContext): PastData {
  return operation.steps[0]?.memo as unknown as PastData;
}

function describeLoss(
  cluster: ClusterRecord,
  { time, revision, clusterId, lineage, facts }: PastData,
  current: number,
): string[] {
  const isSameEtcd = clusterId === cluster.reading?.detail.clusterId;
  const keys = facts ? `, with ${count(facts.keyCount, 'key')}` : '';
  const lost = isSameEtcd ? `: ${count(Math.max(0, current - revision), 'revision')} so far` : '';
  const other =
    lineage === lineageOf(cluster).id ? [] : ['That is not the data that the cluster has now, but of another lineage.'];
  return [
    `The data goes back to ${time}, at revision ${revision}${keys}. Every later write is undone${lost}.`,
    ...other,
  ];
}

/** Takes a cluster back to an earlier point, at its own address and with its own certificates. */
@Performs('Rewind')
@Injectable()
export class RewindProcedure implements Procedure<Request> {
  constructor(
    private readonly reseeder: Reseeder,
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
    private readonly backups: OperationBackups,
  ) {}

  async plan(cluster: ClusterRecord, request: Request, options: PlanOptions): Promise<Plan<Request>> {
    options.authorize({ destination: request.destination });
    const observation = await this.members.observe(cluster);
    if (observation.health === 'Unknown')
      throw notSafe(`The hub cannot see the members. ${sentence(observation.message)} Repair that first.`);
    const unseen = await this.reseeder.checkStoppable(cluster);
    const target = await tried(this.backups, await this.backups.findPast(cluster, request));
    const { spec, progress, reading } = cluster;
    const { settledVersion: version = spec.version } = upgradePathOf(
      spec,
      await this.peers.present(cluster),
      progress.members,
    );
    const unfit =
      refusalOfVersion(version, target.etcdVersion) ??
      (target.facts && this.backups.whyNoRoomFor(target.facts.snapshotSizeBytes, spec));
    if (unfit) throw notSafe(unfit);
    const highest = Math.max(highestRevisionOf(observation), reading?.detail.lastQuorum?.revision ?? 0);
    const loss = describeLoss(cluster, target, highest);
    checkConfirmed(cluster, request.confirm, options.dryRun, loss[0]);
    const { bump, warnings: unbumped } = bumpPast(highest, { ...spec, version }, restorer);
    const { point, time, revision } = target;
    const verify = point
      ? `Rebuild revision ${revision} from the log, and check it`
      : `Read the backup ${request.backup} whole, and check it`;
    const steps = [
      { action: 'Verify', description: verify, interruptible: true, memo: { ...target } },
      ...(hasQuorum(observation) ? [{ action: 'Backup', description: 'Back the cluster up as it is now' }] : []),
      { action: 'Stop', description: 'Stop every member', exclusive: true },
      {
        action: 'Copy',
        description: `Restore revision ${revision} to a new volume`,
        exclusive: true,
        memo: { version, bump },
      },
      ...stepsAfterCopy(cluster),
    ];
    const warnings = [
      ...loss,
      ...target.warnings,
      'The cluster is down until its new member runs. It keeps its address and certificates, and gets a new ID. Watchers must list again.',
      "Each lease starts its time again. Users, roles and passwords go back too. If the hub's own has changed since, put the earlier one in its Secret.",
      hasQuorum(observation)
        ? 'To undo it, rewind to the backup that is taken first. The old volume claims are set aside, with any writes after that backup.'
        : 'Without quorum no backup is taken first. The old volume claims are set aside.',
      ...unseen,
      ...unbumped,
    ];
    return { steps, warnings, request: { ...request, time: request.time && time } };
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, step } = ctx;
    const { time, lineage } = dataOf(ctx);
    switch (step.action) {
      case 'Verify':
        return this.verify(ctx);
      case 'Backup':
        return this.backUp(ctx);
      case 'Stop':
        return this.reseeder.stop(ctx);
      case 'Copy':
        return this.reseeder.copy(ctx, (scope, peer) =>
          this.backups.withSeedOf(ctx, dataOf(ctx), copyMemoOf(ctx).bump, (seed) => fillClaims(scope, [peer], seed)),
        );
      case 'Switch':
        return this.reseeder.switchOver(ctx, { lineage, snapshotTime: time });
      default:
        return this.reseeder.grow(ctx, `${qualifiedName(cluster)} is as it was at ${time}`);
    }
  }

  summarize(steps: StoredStep[]): string {
    const backup = steps.find(({ action }) => action === 'Backup')?.message;
    return [steps.at(-1)?.message, backup && `${backup}. To undo this, rewind to it`].filter(Boolean).join('. ');
  }

  undo(ctx: StepContext): Promise<HookResult> {
    return this.reseeder.undo(ctx);
  }

  private async verify(ctx: StepContext): Promise<StepResult> {
    const data = dataOf(ctx);
    const facts = await this.backups.verifyPast(data, ctx.signal);
    const unfit = this.backups.whyNoRoomFor(facts.snapshotSizeBytes, ctx.cluster.spec);
    if (unfit) throw new Failure('Unsuitable', unfit);
    await ctx.remember({ facts });
    return doneWith(`Revision ${data.revision} has ${count(facts.keyCount, 'key')}`);
  }

  private async backUp(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request, signal } = ctx;
    const result = await this.backups.take(ctx, {
      purpose: 'before-rewind',
      destination: request.destination ?? maintenancePolicyOf(cluster.spec).upgradeDestination,
      prefersSchedule: !request.destination,
      explain: (cause) =>
        `The backup before the rewind failed, so nothing was changed. ${sentence(cause)} Give another destination`,
    });
    // Then a time just before the rewind is in the window, and can undo it.
    if (result.outcome === 'done') await this.backups.flushLog(cluster, signal);
    return result;
  }
}
