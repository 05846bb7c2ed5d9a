import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { minorOf, upgradePath } from '../../../api/etcd-releases.js';
import { maintenancePolicyOf } from '../../../api/maintenance.js';
import type { RequestOf } from '../../../api/operation.js';
import { presentCluster } from '../../../core/inventory/clusters/cluster-view.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { PeerStore } from '../../../core/inventory/clusters/peer.store.js';
import { MemberAccess, votersOf } from '../../../core/operations/member-access.js';
import { OperationBackups } from '../../../core/operations/operation-backups.js';
import { Performs } from '../../../core/operations/procedure-registry.js';
import {
  doneWith,
  RESTART_DOWNTIME_WARNING,
  Superseded,
  type Plan,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../../core/operations/procedure.js';
import { Failure, invalid, withPaths } from '../../../lib/errors.js';
import { mergePatch } from '../../../lib/json.js';
import { upgradePathOf } from '../membership/upgrade-path.js';

type Request = RequestOf<'Upgrade'>;

function inRequestTerms(error: unknown): unknown {
  return withPaths(error, (path) => (path === 'spec.version' ? 'version' : path));
}

/** Takes a backup before each version on the upgrade path, and only then lets the update hook roll it out. */
@Performs('Upgrade')
@Injectable()
export class UpgradeProcedure implements Procedure<Request> {
  constructor(
    private readonly members: MemberAccess,
    private readonly peers: PeerStore,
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
    const { settledVersion: from = version } = upgradePathOf(spec, await this.peers.present(cluster), progress.members);
    const stops = upgradePath(from, version, maintenancePolicyOf(spec).upgradeVia) ?? [];
    if (stops.length === 0) throw invalid('version', `The members run ${from}. Give a later version.`);
    const observation = await this.members.observeOrRefuse(cluster);
    const steps = stops.flatMap((stop, index) => [
      { action: 'BackUp', description: `Back the cluster up on ${stops[index - 1] ?? from}`, memo: { stop } },
      { action: 'Roll', description: `Restart each member on ${stop}, the leader last`, memo: { stop } },
    ]);
    const warnings = [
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
    const { spec, progress } = cluster;
    const stop = String(step.memo.stop);
    if (spec.version !== request.version) throw new Superseded(`spec.version was changed to ${spec.version}.`);
    const { settledVersion, nextVersion } = upgradePathOf(spec, await this.peers.present(cluster), progress.members);
    if (stop !== nextVersion && stop !== settledVersion) throw new Superseded('The stops on the way were changed.');
    if (step.action === 'BackUp') return this.backUp(ctx);
    const rolled = await ctx.followEngine({ clearedVersion: stop });
    if (rolled.outcome === 'blocked') {
      return {
        ...rolled,
        message: `The upgrade has halted. ${rolled.message}. Correct the spec, or set spec.version to ${settledVersion}`,
      };
    }
    if (rolled.outcome === 'wait') return rolled;
    if (settledVersion !== stop)
      throw new Failure('NotUpgraded', progress.synced?.message ?? `Not every member runs ${stop}`);
    return doneWith(`Every member runs ${stop}`);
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
