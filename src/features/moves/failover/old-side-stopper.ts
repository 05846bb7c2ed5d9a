import { Injectable } from '@nestjs/common';
import { alarmsOf } from '../../../clients/etcd/alarms.js';
import { stopWrites } from '../../../clients/etcd/maintenance.js';
import { survivorsOf } from '../../../clients/etcd/snapshot.js';
import { hasQuorum } from '../../../clients/etcd/survey.js';
import { readerSettingsOf } from '../../../clients/kube/volume-reader.js';
import { ContextConnectionPool } from '../../../core/access/context-connection-pool.js';
import { EtcdSessionPool } from '../../../core/access/etcd-session-pool.js';
import { StaleDatabaseGuard } from '../../../core/engine/stale-database-guard.js';
import { isDatabaseBehind, type ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { mayServe, type OldSidePlacement } from '../../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../../core/inventory/clusters/placement.store.js';
import { messageOf } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../../platform/runtime/control-loop.js';
import { MoveSourceManager } from '../move-source-manager.js';
import { PlacementAccess, type MoveContext } from '../placement-access.js';
import { OldSideAccess } from './old-side-access.js';
import { OldSideComparer } from './old-side-comparer.js';

const PASS_TIMEOUT_MS = 60_000;
/** An import has no context whose return would wake the loop. */
const WATCH_MS = 5000;
const RETRY_MS = 2000;
const STOPPED = { type: 'Normal', reason: 'OldSideStopped' } as const;

type Fence = 'Refusing' | keyof typeof TROUBLES;

const TROUBLES = {
  Silent: 'None of its members answers',
  NoLeader: 'A member answers, but its leader does not, so its writes cannot be stopped',
  OtherEtcd: 'Another etcd answers in its place',
};

/**
 * Stops each old side once it answers. It takes no mutex and heeds no pause: while an old side serves, two clusters
 * take writes. One that cannot be stopped without losing its data gets the alarm NOSPACE instead.
 */
@Injectable()
export class OldSideStopper extends ControlLoop {
  constructor(
    runtime: LoopRuntime,
    connections: ContextConnectionPool,
    private readonly clusters: ClusterStore,
    private readonly placements: PlacementStore,
    private readonly sides: OldSideAccess,
    private readonly sources: MoveSourceManager,
    private readonly access: PlacementAccess,
    private readonly sessions: EtcdSessionPool,
    private readonly marks: StaleDatabaseGuard,
    private readonly comparer: OldSideComparer,
  ) {
    super(runtime, { name: 'old sides', workersPerGroup: 32, sweepMs: 30_000 });
    connections.on('changed', () => void this.wakeAll());
  }

  /** Call it at the cluster's owner, once the cluster has a new old side. */
  tend(clusterUid: string): void {
    this.wake(clusterUid);
  }

  protected override async keys(): Promise<LoopKey[]> {
    return (await this.placements.withOldSidesToTend()).map((uid) => [uid]);
  }

  protected async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const cluster = await this.clusters.find({ uid });
    if (!cluster || isDatabaseBehind(cluster)) return undefined;
    const delays: number[] = [];
    for (const side of cluster.oldSides) {
      if (!(mayServe(side) || side.isReadLive) || !(await this.sides.isInReach(cluster, side))) continue;
      const pass = withDeadline(PASS_TIMEOUT_MS, leaseSignal, (signal) => this.stop({ cluster, signal }, side));
      const delay = await pass.catch(async (error: unknown) => {
        leaseSignal.throwIfAborted();
        await this.sides.noteTrouble(cluster, side, messageOf(error));
        return RETRY_MS;
      });
      if (delay !== undefined) delays.push(delay);
    }
    if (cluster.oldSides.some(({ phase }) => phase === 'Comparing')) this.comparer.tend(uid);
    return delays.length > 0 ? Math.min(...delays) : undefined;
  }

  /** Resolves to the delay before the side needs another pass. */
  private async stop(ctx: MoveContext, side: OldSidePlacement): Promise<number | undefined> {
    const { cluster } = ctx;
    const isManaged = this.sources.isManaged(side.spec);
    if (isManaged && !mayServe(side) && side.later) return undefined;
    if (isManaged && (await this.marks.isAheadAt(cluster, await this.access.scopeOf(ctx, { placement: side }))))
      return undefined;
    if (side.isReadLive === undefined) await this.survey(ctx, side, isManaged);
    const keepsRunning =
      side.isReadLive && (!isManaged || (!side.later && (await this.sources.lacksVolumes(ctx, side))));
    // Without volumes, an etcd of another ID shows that the data has gone with the pods.
    if (keepsRunning && ((await this.refuseWrites(cluster, side)) !== 'OtherEtcd' || !isManaged)) return WATCH_MS;
    const result = await this.sources.dismantle(ctx, side);
    if (result.outcome !== 'done') {
      await this.sides.noteTrouble(cluster, side, result.outcome === 'blocked' ? result.message : undefined);
      return Math.max(result.retryInMs, RETRY_MS / 4);
    }
    await this.sides.advance(
      cluster,
      side,
      { phase: side.later ? 'Stopped' : 'Comparing', isReadLive: false },
      STOPPED,
    );
    return undefined;
  }

  /** The members' pods show how their files can be read, and are about to go. */
  private async survey(ctx: MoveContext, side: OldSidePlacement, isManaged: boolean): Promise<void> {
    const { cluster, signal } = ctx;
    if (!isManaged) return this.placements.updateOldSide(cluster, side, { isReadLive: true });
    const [[pod], lacksVolumes] = await Promise.all([
      this.sources.podsOf(cluster, signal, side),
      this.sources.lacksVolumes(ctx, side),
    ]);
    const isReadLive = lacksVolumes && side.fork !== undefined;
    await this.placements.updateOldSide(cluster, side, {
      phase: 'Stopping',
      isReadLive,
      reader: pod && readerSettingsOf(pod),
    });
  }

  /** The old address may lead to the new cluster by now, so only the old etcd's ID is touched. */
  private async refuseWrites(cluster: ClusterRecord, side: OldSidePlacement): Promise<Fence> {
    const fence = await this.sessions.visit(
      cluster,
      async ({ observation, clientOf }): Promise<Fence> => {
        if (survivorsOf(observation.members).length === 0) return 'Silent';
        if (!side.clusterId || observation.clusterId !== side.clusterId) return 'OtherEtcd';
        if (alarmsOf(observation).includes('NOSPACE')) return 'Refusing';
        const leader = clientOf(observation.members.find(({ role }) => role === 'Leader')?.id ?? '');
        if (!leader || !hasQuorum(observation)) return 'NoLeader';
        await stopWrites(leader);
        return 'Refusing';
      },
      side,
    );
    if (!mayServe(side)) return fence;
    if (fence === 'Refusing') await this.sides.advance(cluster, side, { phase: 'Comparing' }, STOPPED);
    else await this.sides.noteTrouble(cluster, side, TROUBLES[fence]);
    return fence;
  }
}
