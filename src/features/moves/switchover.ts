import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ClusterSpec } from '../../api/cluster.js';
import { qualifiedName } from '../../api/metadata.js';
import { acceptsWrites } from '../../clients/etcd/maintenance.js';
import { clearInheritedSpaceAlarms } from '../../clients/etcd/snapshot.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import { blocked, done, wait, type HookResult } from '../../core/contract/hook-result.js';
import { continuedLineage } from '../../core/inventory/clusters/cluster-lineage.js';
import {
  declarationOf,
  type ClusterProgress,
  type ClusterRecord,
} from '../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import {
  describePlace,
  type OldSidePlacement,
  type SourcePlacement,
  type TargetPlacement,
} from '../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import { EventStore } from '../../core/inventory/events/event.store.js';
import { doneWith, type PlannedStep, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { listOf } from '../../lib/words.js';
import { Inventory } from '../../platform/database/inventory.js';
import { HAND_OVER } from './handover.js';
import { MoveSourceManager } from './move-source-manager.js';
import { MoveTargetManager, type MoveTarget } from './move-target-manager.js';
import { PlacementAccess } from './placement-access.js';
import { blockedIfStalled } from './stalls.js';
import { describeWriteStop, recordWriteStopEnd } from './write-stop.js';

const LOCK_TIMEOUT_MS = 250;
/** By default, kube-proxy applies changes once a second. */
const PROXY_LAG_MS = 2000;

type Source = Pick<SourcePlacement, 'spec' | 'handsOver'>;

/** Makes the copy the cluster, and takes the steps after that, which cannot be undone. */
@Injectable()
export class Switchover {
  constructor(
    private readonly access: PlacementAccess,
    private readonly sources: MoveSourceManager,
    private readonly targets: MoveTargetManager,
    private readonly placements: PlacementStore,
    private readonly clusters: ClusterStore,
    private readonly sessions: EtcdSessionPool,
    private readonly events: EventStore,
    private readonly inventory: Inventory,
  ) {}

  /** Switches in one transaction. The copy takes writes only afterwards, so undoing the move can never lose a write. */
  async commit({ cluster, signal }: StepContext, { placement }: MoveTarget, revision: number): Promise<HookResult> {
    const { published } = cluster.progress;
    const source = {
      ...cluster.home,
      role: 'Source',
      published,
      clusterId: placement.clusterId,
      stoppedAt: placement.stoppedAt,
      handsOver: placement.handsOver,
      revision,
      unfinished: true,
    } as const;
    const swap = (manager: EntityManager): Promise<void> => this.swap(manager, cluster, placement, source);
    // The last check of the source is valid only briefly, so a longer wait for the locks calls for a new check.
    const lockTimeout = AbortSignal.timeout(LOCK_TIMEOUT_MS);
    try {
      await this.inventory.change(cluster, swap, { signal: AbortSignal.any([signal, lockTimeout]) });
      return done;
    } catch (error) {
      if (error !== lockTimeout.reason) throw error;
      return wait('Locked', `Waiting for another change in namespace ${cluster.namespace} to end`, 0);
    }
  }

  /** Makes the target the home, for the engine to look after. `from` is the snapshot that filled it, if that is older. */
  async swap(
    manager: EntityManager,
    cluster: ClusterRecord,
    target: TargetPlacement,
    former: SourcePlacement | OldSidePlacement,
    from?: Parameters<typeof continuedLineage>[1],
  ): Promise<void> {
    const { observedGeneration, synced } = cluster.progress;
    await this.placements.makeHome(cluster, target, former, manager);
    await this.clusters.note(manager, cluster, { lineage: continuedLineage(cluster, from) });
    const progress: ClusterProgress = {
      phase: 'Updating',
      chain: 'update',
      applied: declarationOf(cluster),
      observedGeneration,
      synced,
      published: target.published,
    };
    await this.clusters.saveProgress(cluster, progress, [], manager);
  }

  async stepsAfter(source: Source, target: ClusterSpec): Promise<PlannedStep[]> {
    const sameNamespace = await this.holdsNames(source, target);
    const settle = {
      action: 'Settle',
      description: sameNamespace ? 'Publish the endpoints' : 'See every member healthy',
    };
    const stop = { action: 'StopSource', description: 'Stop the source, and keep its volumes until it is released' };
    const vacate = { action: 'Vacate', description: 'Delete the source, as far as to free its names', exclusive: true };
    const open = { action: 'Open', description: 'Let the new members take writes', exclusive: true, urgent: true };
    if (source.handsOver) return [open, HAND_OVER, settle, { ...stop, description: "See the source's pods end" }];
    if (!this.sources.isManaged(source.spec)) return [open, settle];
    // A pod on a dead node never goes, and must not keep applications from their address.
    return sameNamespace ? [open, vacate, settle, stop] : [open, stop, settle];
  }

  async finish(ctx: StepContext, source: SourcePlacement): Promise<StepResult> {
    const { cluster, operation, step } = ctx;
    const result = await this.takeStep(ctx, source);
    if (result.outcome !== 'done' || step !== operation.steps.at(-1) || cluster.other?.role !== 'Source') return result;
    const { stopped } = cluster.other;
    await this.placements.save(cluster, { ...cluster.other, unfinished: undefined });
    const release = `until you run etcdhub release ${qualifiedName(cluster)}`;
    const isChanged = operation.steps.some(({ memo }) => Number(memo.lastRevision) > source.revision);
    const sentences = [
      `The cluster runs in ${describePlace(cluster.spec)}, at ${listOf(cluster.progress.published.endpoints)}`,
      describeWriteStop(ctx),
      isChanged && 'The source changed after the switch: see the event SourceChanged',
      stopped
        ? `The source is stopped, and ${source.handsOver ? 'stays listed' : 'its data is kept'} ${release}`
        : `The source stays under its alarm, and is watched ${release}`,
    ];
    return doneWith(sentences.filter(Boolean).join('. '));
  }

  /** Whether applications reach the copy only once the source has given way. */
  private async holdsNames({ spec, handsOver }: Source, target: ClusterSpec): Promise<boolean> {
    return handsOver ?? this.access.inSameNamespace(spec, target);
  }

  private async takeStep(ctx: StepContext, source: SourcePlacement): Promise<HookResult> {
    const { step } = ctx;
    if (step.action === 'Switch') return done;
    if (step.action === 'Open') return this.open(ctx, source);
    if (step.action === 'Settle') return this.settle(ctx);
    const isHandover = step.action === HAND_OVER.action;
    const switching = isHandover && (await this.takeService(ctx, source));
    if (switching) return switching;
    await this.noteLateChanges(ctx, source);
    const stopped = await this.sources.stop(ctx, source);
    if (isHandover) return done;
    return step.action === 'Vacate' && (await this.targets.areNamesFree(ctx)) ? done : stopped;
  }

  /** A client that came back to an old member would log in there, and the new members would refuse its token. */
  private async takeService(ctx: StepContext, source: SourcePlacement): Promise<HookResult | undefined> {
    if (ctx.step.memo.takenAt === undefined) {
      await this.targets.takeOver(ctx, source);
      await ctx.remember({ takenAt: Date.now() });
    }
    const leftMs = Number(ctx.step.memo.takenAt) + PROXY_LAG_MS - Date.now();
    return leftMs > 0 ? wait('Switching', 'Waiting for the nodes to follow the Service', leftMs) : undefined;
  }

  private async open(ctx: StepContext, source: SourcePlacement): Promise<HookResult> {
    const { cluster } = ctx;
    const isOpen = await this.access.useEtcd(ctx, async ([leader], { members }) => {
      await clearInheritedSpaceAlarms(
        leader,
        members.map(({ id }) => id),
      );
      return acceptsWrites(leader);
    });
    if (!isOpen)
      return blocked('StillFull', `The new members refuse writes. Run etcdhub reclaim-space ${qualifiedName(cluster)}`);
    if (!(await this.holdsNames(source, cluster.spec))) await recordWriteStopEnd(ctx, this.placements);
    return done;
  }

  private async settle(ctx: StepContext): Promise<HookResult> {
    const progress = blockedIfStalled(await ctx.followEngine());
    if (progress.outcome === 'done') await recordWriteStopEnd(ctx, this.placements);
    return progress;
  }

  /** A delete can still get through between the source's last check and its stop. The hub can only report that. */
  private async noteLateChanges(ctx: StepContext, source: SourcePlacement): Promise<void> {
    const { cluster, operation } = ctx;
    if (operation.steps.some(({ memo }) => memo.lastRevision !== undefined)) return;
    const { members } = await this.sessions.observeAt(cluster, source);
    const lastRevision = Math.max(source.revision, ...members.map(({ revision = 0 }) => revision));
    const message = `The source went from revision ${source.revision} to ${lastRevision} after the switch. The keys that it deleted may still be in the cluster`;
    if (lastRevision > source.revision)
      await this.events.record(cluster, { type: 'Warning', reason: 'SourceChanged', message });
    await ctx.remember({ lastRevision });
  }
}
