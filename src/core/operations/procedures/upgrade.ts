import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { minorOf, stopsBetween } from '../../../api/etcd-releases.js';
import { maintenancePolicyOf } from '../../../api/maintenance.js';
import type { RequestOf } from '../../../api/operation.js';
import { compareVersions, versionsOf } from '../../../api/version.js';
import { Failure, invalid, withPaths } from '../../../lib/errors.js';
import { mergePatch } from '../../../lib/json.js';
import { count } from '../../../lib/words.js';
import { blocked, wait } from '../../contract/hook-result.js';
import { ProviderRegistry } from '../../contract/provider-registry.js';
import { presentCluster } from '../../inventory/clusters/cluster-view.js';
import type { ClusterRecord } from '../../inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../inventory/clusters/clusters.service.js';
import { MemberAccess, votersOf } from '../member-access.js';
import { OperationBackups } from '../operation-backups.js';
import { Performs } from '../procedure-registry.js';
import {
  doneWith,
  RESTART_DOWNTIME_WARNING,
  Superseded,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../procedure.js';

type Request = RequestOf<'Upgrade'>;

/** An operator takes one member at a time, and a member with a large database takes minutes to start. */
const MEMBER_MS = 600_000;

function inRequestTerms(error: unknown): unknown {
  return withPaths(error, (path) => (path === 'spec.version' ? 'version' : path));
}

/** Takes a backup before each version on the upgrade path, and only then lets the update hook roll it out. */
@Performs('Upgrade')
@Injectable()
export class UpgradeProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly providers: ProviderRegistry,
    private readonly clusters: ClustersService,
    private readonly backups: OperationBackups,
  ) {}

  async plan(cluster: ClusterRecord, request: Request): Promise<Plan<Request>> {
    const { spec, progress } = cluster;
    const { version = spec.version ?? '' } = request;
    try {
      const declared = presentCluster(cluster);
      if (version !== spec.version) this.clusters.admit({ ...declared, spec: { ...declared.spec, version } }, cluster);
    } catch (error) {
      throw inRequestTerms(error);
    }
    const observation = await this.members.observeOrRefuse(cluster);
    const from = progress.members?.settledVersion ?? versionsOf(observation.members)[0] ?? version;
    const stops = stopsBetween(from, version, maintenancePolicyOf(spec).upgradeVia);
    if (stops.length === 0) throw invalid('version', `The members run ${from}. Give a later version.`);
    const { supports, upgradeRemark } = this.providers.get(cluster.provider);
    const roll = (stop: string): string =>
      supports.managesMembers ? `Restart each member on ${stop}, the leader last` : `Give the operator ${stop}`;
    const steps = stops.flatMap((stop, index) => {
      const memo = { from: stops[index - 1] ?? from, stop };
      return [
        { action: 'BackUp', description: `Back the cluster up on ${memo.from}`, memo },
        { action: 'Roll', description: roll(stop), memo: { ...memo } },
      ];
    });
    const warnings = [
      upgradeRemark !== undefined && `${upgradeRemark}.`,
      minorOf(version) > minorOf(from) && 'Once every member runs a new minor version, the only way back is a backup.',
      votersOf(observation).length < 3 && RESTART_DOWNTIME_WARNING,
    ];
    return { steps, warnings: warnings.filter((warning) => warning !== false), request: { ...request, version } };
  }

  async begin(manager: EntityManager, cluster: ClusterRecord, { version }: Request): Promise<void> {
    if (version === cluster.spec.version) return;
    await this.clusters.patch(manager, cluster, (current) => mergePatch(current, { spec: { version } }));
  }

  async run(ctx: StepContext<Request>): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    const { spec } = cluster;
    const stop = String(step.memo.stop);
    const from = cluster.progress.members?.settledVersion ?? String(step.memo.from);
    if (spec.version !== request.version) throw new Superseded(`spec.version was changed to ${spec.version}.`);
    const [next = stop] = stopsBetween(from, spec.version ?? '', maintenancePolicyOf(spec).upgradeVia);
    if (next !== stop && from !== stop) throw new Superseded('The stops on the way were changed.');
    if (step.action === 'BackUp') return this.backUp(ctx);
    const followed = await ctx.followEngine({ clearedVersion: stop });
    const rolled = followed.outcome === 'done' ? await this.awaitMembers(ctx, stop) : followed;
    if (rolled.outcome !== 'blocked' || rolled.reason === 'Upgrading') return rolled;
    const message = `The upgrade has halted. ${rolled.message}. Correct the spec, or set spec.version to ${from}`;
    return { ...rolled, message };
  }

  /** The provider has done its part. An operator may still be at work. */
  private async awaitMembers(ctx: StepContext, stop: string): Promise<StepResult> {
    const { cluster, step } = ctx;
    const { supports, upgradeRemark } = this.providers.get(cluster.provider);
    const reached = doneWith(`Every member runs ${stop}`);
    if (supports.managesMembers) {
      if (cluster.progress.members?.settledVersion === stop) return reached;
      throw new Failure('NotUpgraded', cluster.progress.synced?.message ?? `Not every member runs ${stop}`);
    }
    const { members } = await this.members.observe(cluster);
    const upgraded = members.filter(({ healthy, version }) => healthy && compareVersions(version, stop) === 0).length;
    if (upgraded > 0 && upgraded === members.length) return reached;
    if (upgradeRemark) return doneWith(`The operator has been given ${stop}. ${upgradeRemark}`);
    const message = `${upgraded} of ${count(members.length, 'member')} serve on ${stop}. To go back, set spec.version to ${String(step.memo.from)}`;
    if (upgraded <= Number(step.memo.upgraded ?? 0))
      return { ...blocked('Upgrading', message), retryInMs: 1000, patienceMs: MEMBER_MS };
    await ctx.remember({ upgraded });
    return wait('Upgrading', message);
  }

  private async backUp(ctx: StepContext): Promise<StepResult> {
    const { cluster, step, signal } = ctx;
    if (!step.memo.backup) await this.members.observeAllServing(cluster, signal);
    return this.backups.take(ctx, {
      purpose: 'upgrade',
      destination: maintenancePolicyOf(cluster.spec).upgradeDestination,
      explain: (cause) =>
        `No member is upgraded without a backup. ${cause} Check spec.maintenance.upgrade.destination.`,
    });
  }
}
