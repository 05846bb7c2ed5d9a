import { Injectable } from '@nestjs/common';
import { maintenancePolicyOf } from '../../../api/maintenance.js';
import { everyKeyOf } from '../../../clients/etcd/key-tree.js';
import { survivorsOf } from '../../../clients/etcd/snapshot.js';
import { EtcdSessionPool } from '../../../core/access/etcd-session-pool.js';
import type { HookScope } from '../../../core/contract/scope.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { mayServe, type OldSidePlacement } from '../../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../../core/inventory/clusters/placement.store.js';
import { messageOf } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../../platform/runtime/control-loop.js';
import { BackupsService, PointReader, StepBackups, type DatabaseFile } from '../../backups/index.js';
import { MoveSourceManager } from '../move-source-manager.js';
import { PlacementAccess, type MoveContext } from '../placement-access.js';
import { OldSideAccess } from './old-side-access.js';
import { isSetAside, readVolumes, removeReaders, setAside } from './old-side-volumes.js';

const PASS_TIMEOUT_MS = 2 * 3_600_000;
const POLL_MS = 1000;
/** Each try may read every volume, or leave a failed backup. */
const RETRY_MS = 300_000;

/** Sets a stopped old side's volumes aside, and backs its data up if it has writes that the cluster lacks. */
@Injectable()
export class OldSideComparer extends ControlLoop {
  constructor(
    runtime: LoopRuntime,
    private readonly clusters: ClusterStore,
    private readonly placements: PlacementStore,
    private readonly sides: OldSideAccess,
    private readonly sources: MoveSourceManager,
    private readonly access: PlacementAccess,
    private readonly sessions: EtcdSessionPool,
    private readonly starter: StepBackups,
    private readonly backups: BackupsService,
    private readonly points: PointReader,
  ) {
    super(runtime, { name: 'comparisons', workersPerGroup: 4 });
  }

  /** `OldSideStopper` calls it for each cluster with such work, on each of its sweeps too. */
  tend(clusterUid: string): void {
    if (!this.has(clusterUid)) this.wake(clusterUid);
  }

  protected override keys(): Promise<LoopKey[]> {
    return Promise.resolve([]);
  }

  protected async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const cluster = await this.clusters.find({ uid });
    // Two sides can share a namespace, where the claims go to the first that asks. That must be the one with a fork.
    const due = (cluster?.oldSides ?? []).filter(
      (side) =>
        side.phase === 'Comparing' &&
        Date.now() >= (side.retryAt ?? 0) &&
        !cluster?.oldSides.some(
          (other) => mayServe(other) && other.spec.context === side.spec.context && !side.isReadLive,
        ),
    );
    for (const side of due.sort((a, b) => Number(!a.fork) - Number(!b.fork))) {
      if (!cluster || !(await this.sides.isInReach(cluster, side))) continue;
      try {
        if (!(await withDeadline(PASS_TIMEOUT_MS, leaseSignal, (signal) => this.compare({ cluster, signal }, side))))
          return POLL_MS;
      } catch (error) {
        leaseSignal.throwIfAborted();
        await this.sides.noteTrouble(cluster, side, messageOf(error));
        await this.placements.updateOldSide(cluster, side, { retryAt: Date.now() + RETRY_MS });
      }
    }
    return undefined;
  }

  /** Resolves to whether the comparison has ended. */
  private async compare(ctx: MoveContext, side: OldSidePlacement): Promise<boolean> {
    const { cluster } = ctx;
    const scope = side.isReadLive ? undefined : await this.access.scopeOf(ctx, { placement: side });
    if (scope) await this.setAside(cluster, side, scope);
    const { fork, backup } = side;
    if (backup) return this.count(ctx, side, scope);
    if (!fork) return this.finish(cluster, side, scope, {});
    if (scope && !side.claims?.length) return this.finish(cluster, side, scope, { trouble: 'It has left no volume' });

    const found = scope ? await readVolumes(scope, side) : { files: [], faults: [] };
    if (!found) return false;
    const [[file], [trouble]] = [found.files, found.faults];
    if (scope && !file) await removeReaders(scope, side);
    const revision = scope ? file?.revision : await this.liveRevisionOf(cluster, side);
    if (revision === undefined) throw new Error(trouble ?? 'None of its members answers');
    // Only a majority is sure to have every write that was acknowledged.
    if (revision <= fork.revision && scope && found.files.length <= found.faults.length) {
      await removeReaders(scope, side);
      throw new Error(trouble);
    }
    if (revision <= fork.revision)
      return this.finish(cluster, side, scope, { later: { revisions: 0, keys: 0 }, trouble });
    await this.backUp(cluster, side, file, trouble);
    return false;
  }

  /** The names are stored first, since a claim that has been set aside no longer shows whose it was. */
  private async setAside(cluster: ClusterRecord, side: OldSidePlacement, scope: HookScope): Promise<void> {
    if (side.backup) return;
    const retained = await this.sources.retainedClaimsIn(scope);
    const claims = retained.filter((claim) => !isSetAside(claim)).map(({ metadata }) => metadata.name);
    if (!side.claims) await this.placements.updateOldSide(cluster, side, { claims });
    for (const claim of retained)
      if (isSetAside(claim) || side.claims?.includes(claim.metadata.name)) await setAside(scope, claim);
  }

  private async liveRevisionOf(cluster: ClusterRecord, side: OldSidePlacement): Promise<number | undefined> {
    const { clusterId, members } = await this.sessions.observeAt(cluster, side);
    return clusterId === side.clusterId ? survivorsOf(members)[0]?.revision : undefined;
  }

  private backUp(
    cluster: ClusterRecord,
    side: OldSidePlacement,
    file: DatabaseFile | undefined,
    trouble: string | undefined,
  ): Promise<void> {
    const destination = maintenancePolicyOf(cluster.spec).upgradeDestination;
    return this.placements.updateOldSide(cluster, side, async (manager) => {
      const order = { purpose: 'old-side', destination, prefersSchedule: true };
      const { uid, name } = await this.starter.start(manager, cluster, order, {
        oldSide: { placementId: side.id, file },
      });
      return { backup: { uid, name }, trouble };
    });
  }

  private async count({ cluster, signal }: MoveContext, side: OldSidePlacement, scope?: HookScope): Promise<boolean> {
    const backup = await this.backups.store.find({ uid: side.backup?.uid ?? '' });
    if (backup?.phase === 'BackingUp') return false;
    if (backup?.phase !== 'Completed') {
      await this.placements.updateOldSide(cluster, side, { backup: undefined });
      throw new Error(`Its backup has failed. ${backup?.work.message ?? 'It was deleted'}`);
    }
    const fork = side.fork?.revision ?? 0;
    const later = await this.points.useBackup(backup, signal, async ({ reader }, { revision }) => {
      let keys = 0;
      for await (const key of everyKeyOf(reader)) keys += Number(Number(key.mod_revision) > fork);
      return { revisions: revision - fork, keys };
    });
    return this.finish(cluster, side, scope, { later, trouble: side.trouble });
  }

  /** A side that has kept running only for the sake of its data is stopped now. */
  private async finish(
    cluster: ClusterRecord,
    side: OldSidePlacement,
    scope: HookScope | undefined,
    found: Pick<OldSidePlacement, 'later' | 'trouble'>,
  ): Promise<true> {
    if (scope) await removeReaders(scope, side);
    const phase = side.isReadLive && this.sources.isManaged(side.spec) ? 'Stopping' : 'Stopped';
    const type = found.later?.revisions || found.trouble ? 'Warning' : 'Normal';
    await this.sides.advance(cluster, side, { ...found, phase }, { type, reason: 'OldSideCompared' });
    return true;
  }
}
