import { Inject, Injectable } from '@nestjs/common';
import { largestDatabaseOf } from '../../api/cluster-status.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { qualifiedName } from '../../api/metadata.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { ClusterProvider } from '../../core/contract/provider.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { describeOldSide } from '../../core/inventory/clusters/old-side-view.js';
import { describePlace } from '../../core/inventory/clusters/placement.js';
import { OperationBackups } from '../../core/operations/operation-backups.js';
import type { OperationRecord } from '../../core/operations/operation.entity.js';
import { Performs } from '../../core/operations/procedure-registry.js';
import {
  notSafe,
  type Plan,
  type PlanOptions,
  type Procedure,
  type StepContext,
  type StepResult,
} from '../../core/operations/procedure.js';
import { invalid } from '../../lib/errors.js';
import { listOf } from '../../lib/words.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { hasHandover } from './handover.js';
import { LiveMovePlanner } from './live-move-planner.js';
import { LiveMove } from './live-move.js';
import { MoveTargetManager } from './move-target-manager.js';
import { SnapshotMovePlanner } from './snapshot-move-planner.js';
import { SnapshotMove } from './snapshot-move.js';
import { Switchover } from './switchover.js';
import { authorizeTarget, checkMayLeave, inRequestTerms, placementFieldsOf, type MoveRequest } from './target-spec.js';

const FIELDS_OF_MODE = {
  Live: ['network', 'serviceAnnotations', 'pause'],
  Snapshot: ['attempts', 'writeStopLimit', 'allowRestarts'],
} as const;

function checkFieldsOfMode(request: MoveRequest): void {
  const other = request.mode === 'Live' ? 'Snapshot' : 'Live';
  const stray = FIELDS_OF_MODE[other].find((field) => request[field] !== undefined && request[field] !== false);
  if (stray) throw invalid(stray, `Applies only to the mode ${other}, and this move is ${request.mode}. Remove it.`);
}

function checkNotSpread({ spec: { spread }, spreadPlacements: [left] }: ClusterRecord): void {
  if (spread) throw notSafe('Its spec.spread says where its members are. Edit that, and they follow, one at a time.');
  if (left)
    throw notSafe(
      `The hub has yet to clear context ${left.spec.context}, which it was spread to. If that is gone for good, remove it with etcdhub context remove --force.`,
    );
}

/** Moves a cluster. In both modes, changes begin only once there is a backup and a trial pod has run in the target. */
@Performs('Move')
@Injectable()
export class MoveProcedure implements Procedure<MoveRequest> {
  constructor(
    private readonly livePlanner: LiveMovePlanner,
    private readonly snapshotPlanner: SnapshotMovePlanner,
    private readonly live: LiveMove,
    private readonly snapshot: SnapshotMove,
    private readonly switchover: Switchover,
    private readonly targets: MoveTargetManager,
    private readonly backups: OperationBackups,
    private readonly providers: ProviderRegistry,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async plan(cluster: ClusterRecord, asked: MoveRequest, options: PlanOptions): Promise<Plan<MoveRequest>> {
    const { other } = cluster;
    options.authorize(placementFieldsOf(cluster));
    checkNotSpread(cluster);
    const provider = this.providerFor(cluster, asked);
    const request = this.complete(cluster, asked, provider);
    checkFieldsOfMode(request);
    if (other?.role === 'Bridged') return this.livePlanner.redirect(cluster, other, request);
    if (other?.role === 'Source' && other.unfinished && request.context === cluster.context && !request.spec)
      return { steps: await this.switchover.stepsAfter(other, cluster.spec), warnings: [], request };
    if (other) {
      const left = `An earlier move has left something in ${describePlace(other.spec)}`;
      throw notSafe(`${left}. Run etcdhub release ${qualifiedName(cluster)} first.`);
    }
    authorizeTarget(cluster, request, options);
    try {
      const plan = await (request.mode === 'Live' ? this.livePlanner : this.snapshotPlanner).plan(
        cluster,
        request,
        provider,
      );
      // The plan may have filled the spec in from what runs.
      authorizeTarget(cluster, plan.request, options);
      await this.targets.checkRoom(cluster, plan.spec, { handsOver: hasHandover(plan.steps) });
      const [side] = await this.targets.oldSidesInTheWay(cluster, plan.spec);
      if (side) throw notSafe(`${describeOldSide(side)} Wait until it has stopped.`);
      await this.targets.checkAbsentFrom(cluster, plan.spec);
      const first = [
        { action: 'BackUp', description: 'Back the cluster up' },
        { action: 'TryRoom', description: `See that a member's pod runs in ${describePlace(plan.spec)}` },
      ];
      return { steps: [...first, ...plan.steps], warnings: plan.warnings, request: plan.request };
    } catch (error) {
      throw inRequestTerms(error);
    }
  }

  run(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    if (step.action === 'TryRoom') return this.targets.tryRoom(ctx);
    // The database may grow until its snapshot is taken.
    const copy = { sizeBytes: 1.1 * largestDatabaseOf(cluster.reading?.detail.members ?? []), bump: 0 };
    if (step.action === 'Furnish') return this.targets.prepare(ctx, request.mode === 'Snapshot' ? copy : undefined);
    if (step.action !== 'BackUp') return this.modeOf(request).run(ctx);
    return this.backups.take(ctx, {
      purpose: 'move',
      destination: request.destination ?? maintenancePolicyOf(cluster.spec).upgradeDestination,
      explain: (cause) => `No cluster is moved without a backup. ${cause} Check the destination.`,
    });
  }

  undo(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    return this.modeOf(ctx.request).undo(ctx);
  }

  isIrreversible(cluster: ClusterRecord, operation: OperationRecord): Promise<boolean> {
    const request = operation.request as MoveRequest;
    return this.modeOf(request).isIrreversible(cluster, request);
  }

  private modeOf({ mode }: MoveRequest): LiveMove | SnapshotMove {
    return mode === 'Live' ? this.live : this.snapshot;
  }

  private providerFor(cluster: ClusterRecord, asked: MoveRequest): ClusterProvider {
    const able = this.providers.all().filter(({ arrival }) => arrival);
    const wanted = asked.provider ?? cluster.provider;
    const provider = able.find(({ type }) => type === wanted) ?? (asked.provider ? undefined : able[0]);
    if (provider) return provider;
    throw invalid('provider', `A cluster can be moved only to ${listOf(able.map(({ type }) => type))}.`);
  }

  private complete(cluster: ClusterRecord, asked: MoveRequest, provider: ClusterProvider): MoveRequest {
    const context = asked.context ?? cluster.context ?? this.settings.defaultContext;
    if (!context) throw invalid('context', 'Is required. Name the context that the cluster is to run in.');
    checkMayLeave(cluster, context);
    const canGoLive =
      provider.type === cluster.provider && (context !== cluster.context || cluster.other?.role === 'Bridged');
    return { ...asked, context, provider: provider.type, mode: asked.mode ?? (canGoLive ? 'Live' : 'Snapshot') };
  }
}
