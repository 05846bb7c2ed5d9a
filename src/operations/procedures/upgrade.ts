import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { presentCluster } from '../../clusters/cluster-view.js';
import type { ClusterRecord } from '../../clusters/cluster.entity.js';
import { ClustersService } from '../../clusters/clusters.service.js';
import { courseOf } from '../../reconcile/membership/course.js';
import { minorOf, upgradePath } from '../../resources/etcd-releases.js';
import { policyOf } from '../../resources/maintenance.js';
import type { RequestOf } from '../../resources/operation.js';
import { Failure, refuse, withPaths } from '../../support/errors.js';
import { mergePatch } from '../../support/json.js';
import { ManagedPeers } from '../managed-peers.js';
import { Members, votersOf } from '../members.js';
import { doneWith, Superseded, type Plan, type Procedure, type StepResult, type Turn } from '../procedure.js';
import { StepBackups } from '../step-backups.js';

type Request = RequestOf<'Upgrade'>;

export const RESTARTS_INTERRUPT = 'With fewer than three members, the cluster is down during each restart.';

function inRequestTerms(error: unknown): unknown {
  return withPaths(error, (path) => (path === 'spec.version' ? 'version' : path));
}

/** Takes a backup before each version on the upgrade path, and only then lets the engine roll that version out. */
@Injectable()
export class Upgrade implements Procedure<Request> {
  constructor(
    private readonly members: Members,
    private readonly peers: ManagedPeers,
    private readonly clusters: ClustersService,
    private readonly backups: StepBackups,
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
    const { settledVersion: from = version } = courseOf(spec, await this.peers.present(cluster), progress.members);
    const stops = upgradePath(from, version, policyOf(spec).upgradeVia) ?? [];
    if (stops.length === 0)
      throw refuse('Invalid', [{ path: 'version', message: `The members run ${from}. Give a later version.` }]);
    const observation = await this.members.observeOrRefuse(cluster);
    const steps = stops.flatMap((stop, index) => [
      { action: 'BackUp', description: `Back the cluster up on ${stops[index - 1] ?? from}`, memo: { stop } },
      { action: 'Roll', description: `Restart each member on ${stop}, the leader last`, memo: { stop } },
    ]);
    const warnings = [
      minorOf(version) > minorOf(from) && 'Once every member runs a new minor version, the only way back is a backup.',
      votersOf(observation).length < 3 && RESTARTS_INTERRUPT,
    ];
    return { steps, warnings: warnings.filter((warning) => warning !== false), request: { ...request, version } };
  }

  async begin(manager: EntityManager, cluster: ClusterRecord, { version }: Request): Promise<void> {
    if (version === cluster.spec.version) return;
    await this.clusters.patch(manager, cluster, (current) => mergePatch(current, { spec: { version } }));
  }

  async run(ctx: Turn<Request>): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    const { spec, progress } = cluster;
    const stop = String(step.memo.stop);
    if (spec.version !== request.version) throw new Superseded(`spec.version was changed to ${spec.version}.`);
    const { settledVersion, nextVersion } = courseOf(spec, await this.peers.present(cluster), progress.members);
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

  private async backUp(ctx: Turn): Promise<StepResult> {
    const { cluster, step, signal } = ctx;
    if (!step.memo.backup) await this.members.observeAllServing(cluster, signal);
    return this.backups.take(ctx, {
      purpose: 'upgrade',
      destination: policyOf(cluster.spec).upgradeDestination,
      explain: (cause) =>
        `No member is upgraded without a backup. ${cause} Check spec.maintenance.upgrade.destination.`,
    });
  }
}
