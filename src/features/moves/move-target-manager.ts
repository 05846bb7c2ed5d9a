import { Injectable } from '@nestjs/common';
import type { ClusterSpec } from '../../api/cluster.js';
import { liftWriteStop } from '../../clients/etcd/maintenance.js';
import { isRefusal } from '../../clients/kube/errors.js';
import { NotOwnedError } from '../../clients/kube/owned-objects.js';
import { done, firstRequeue, RequeueError, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ArrivalHooks } from '../../core/contract/move.js';
import type { Peer } from '../../core/contract/peer.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { HookScope, MemberHooks, Published } from '../../core/contract/provider.js';
import { newPeers } from '../../core/engine/membership/new-peers.js';
import { PeerStore } from '../../core/engine/membership/peer.store.js';
import { stopWorkload } from '../../core/engine/membership/workloads.js';
import { declaredCluster, placedAt, type ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { TargetPlacement } from '../../core/inventory/clusters/other-placement.js';
import { PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import { notSafe, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure, messageOf, Refusal } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { Inventory } from '../../platform/database/inventory.js';
import { MoveSideAccess } from './move-side-access.js';
import { targetSpecOf, type MoveRequest } from './target-spec.js';
import { recordWriteStopEnd } from './write-stop.js';

export const NOTHING_PUBLISHED: Published = { endpoints: [], providerStatus: {} };

const CHECK_TIMEOUT_MS = 30_000;
/** A load balancer or a new node may take minutes. */
const PREPARING_LIMIT_MS = 600_000;
const POD_REMOVAL_TIMEOUT_MS = 10_000;

/** The place that a move goes to, until the cluster runs there. */
export interface MoveTarget {
  placement: TargetPlacement;
  side: ClusterRecord;
  scope: HookScope;
  hooks: MemberHooks & { arrival: ArrivalHooks };
  peers: Peer[];
  /** The source is in the same Kubernetes namespace, and holds its object names until it stops. */
  sameNamespace: boolean;
}

/** Reserves the target of a move, prepares it, and removes it again if the move is undone. */
@Injectable()
export class MoveTargetManager {
  constructor(
    private readonly sides: MoveSideAccess,
    private readonly placements: PlacementStore,
    private readonly providers: ProviderRegistry,
    private readonly peers: PeerStore,
    private readonly inventory: Inventory,
  ) {}

  /** Throws a refusal unless the target can take the cluster. It makes no changes. */
  async checkRoom(cluster: ClusterRecord, spec: ClusterSpec): Promise<void> {
    await this.placements.checkFree(cluster, spec);
    const side = placedAt(cluster, { spec, published: NOTHING_PUBLISHED });
    const room = await withDeadline(CHECK_TIMEOUT_MS, undefined, async (signal) => {
      const scope = await this.sides.scopeOf(side, signal, { dryRun: true });
      return this.hooksOf(spec).arrival.checkTarget(scope, await this.sides.inSameNamespace(cluster.spec, spec));
    }).catch((error: unknown) => {
      if (error instanceof NotOwnedError)
        throw notSafe(
          error.message.replace(/ Choose another name.*/, ' Remove it, or give the move another spec.targetNamespace.'),
        );
      throw new Refusal(
        'ContextUnreachable',
        error instanceof RequeueError ? error.message : `Context ${spec.context}: ${messageOf(error)}`,
      );
    });
    if (room.outcome !== 'done') throw notSafe(room.message);
  }

  /** Runs a step that prepares the target. The first such step also reserves the target. */
  async prepareWith(
    ctx: StepContext<MoveRequest>,
    work: (target: MoveTarget) => Promise<StepResult>,
  ): Promise<StepResult> {
    if (!ctx.cluster.other) await this.reserve(ctx);
    try {
      const result = await work(await this.open(ctx));
      const isLate = Date.now() > Date.parse(ctx.step.startTime ?? '') + PREPARING_LIMIT_MS;
      if (result.outcome !== 'done' && isLate) throw new Failure(result.reason, result.message);
      return result;
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof NotOwnedError)) throw error;
      throw new Failure('NoRoom', `Kubernetes refused what the move needs: ${messageOf(error)}`);
    }
  }

  tryRoom(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    return this.prepareWith(ctx, ({ hooks, scope }) => hooks.arrival.runTrialPod(scope));
  }

  /** Makes the objects that the peers will share, and stores the endpoints. */
  async prepareTarget(
    { cluster, signal }: StepContext,
    { placement, side, hooks, sameNamespace }: MoveTarget,
  ): Promise<HookResult> {
    let { published } = placement;
    const scope = await this.sides.scopeOf(side, signal, { publish: (latest) => (published = latest) });
    const result = await hooks.arrival.prepare(scope, sameNamespace);
    await this.placements.setOther(cluster, { ...placement, published });
    return result;
  }

  async open({ cluster, signal }: StepContext): Promise<MoveTarget> {
    const placement = cluster.other;
    if (placement?.role !== 'Target') throw new Error('the move has no target');
    if (placement.lost) throw new Failure('ContextRemoved', `Context ${placement.spec.context} has been removed.`);
    const side = placedAt(cluster, placement);
    return {
      placement,
      side,
      scope: await this.sides.scopeOf(side, signal),
      hooks: this.hooksOf(placement.spec),
      peers: await this.sides.peersOf(cluster, placement),
      sameNamespace: await this.sides.inSameNamespace(cluster.spec, placement.spec),
    };
  }

  /** Whether the cluster's object names are free. A source in the same namespace holds them until it is deleted. */
  async areNamesFree(cluster: ClusterRecord, signal: AbortSignal): Promise<boolean> {
    try {
      await this.hooksOf(cluster.spec).arrival.checkTarget(await this.sides.scopeOf(cluster, signal), false);
      return true;
    } catch (error) {
      if (!(error instanceof NotOwnedError)) throw error;
      return false;
    }
  }

  /** Stops the copy's members, and deletes their volumes. They have never taken a write. */
  async discardCopy({ hooks, scope, peers }: MoveTarget): Promise<HookResult> {
    const stopped: boolean[] = [];
    for (const peer of peers) {
      const workload = await hooks.makeWorkload(scope, peer);
      await scope.objects.abandonPod(workload.pod, POD_REMOVAL_TIMEOUT_MS);
      stopped.push(await stopWorkload(scope.objects, workload));
    }
    return stopped.every(Boolean)
      ? hooks.arrival.abandon(scope, peers)
      : wait('Stopping', 'Waiting for the pods of the copy to go', 500);
  }

  /** Lets the source take writes again, if a move may have stopped them. */
  private async liftStop(ctx: StepContext): Promise<void> {
    const { cluster, signal } = ctx;
    const { other } = cluster;
    if (other?.role !== 'Target' || !other.clusterId) return;
    await this.sides
      .useEtcd(cluster, signal, ([leader]) => liftWriteStop(leader))
      .catch((error: unknown) => {
        throw new Error(`writes are still stopped: ${messageOf(error)}`);
      });
    await recordWriteStopEnd(ctx, this.placements);
    await this.placements.setOther(cluster, { ...other, clusterId: undefined, stoppedAt: undefined });
  }

  /** Undoes a move whose cluster has not run in the target. A wait counts as `blocked`, so it cannot last for ever. */
  async clear(ctx: StepContext): Promise<HookResult> {
    const { cluster, signal } = ctx;
    await this.liftStop(ctx);
    if (cluster.other?.role !== 'Target') return done;
    const { bridging } = this.providers.get(cluster.provider).members ?? {};
    const results = [await bridging?.close(await this.sides.scopeOf(cluster, signal))];
    if (!cluster.other.lost) {
      const target = await this.open(ctx);
      const discarded = await this.discardCopy(target);
      results.push(
        discarded.outcome === 'done'
          ? await target.hooks.arrival.cleanUp(target.scope, target.sameNamespace)
          : discarded,
      );
    }
    const requeue = firstRequeue(...results);
    if (requeue) return { ...requeue, outcome: 'blocked' };
    await this.placements.setOther(cluster, null);
    return done;
  }

  /** A copy's peers are stored as `Gone`, which reserves their names and makes the engine leave them alone. */
  private async reserve({ cluster, request }: StepContext<MoveRequest>): Promise<void> {
    const spec = targetSpecOf(cluster, request, this.providers.get(request.provider ?? ''));
    const earlier = (await this.peers.list(cluster)).map((peer): Peer => ({ ...peer, state: 'Gone' }));
    const amount = request.mode === 'Snapshot' ? (spec.size ?? 0) : 0;
    const peers = newPeers(this.hooksOf(spec), { ...declaredCluster(cluster), spec }, earlier, amount, 'Existing');
    await this.inventory.change(cluster, async (manager) => {
      await this.placements.checkFree(cluster, spec, manager).catch((error: unknown) => {
        throw error instanceof Refusal ? new Failure(error.code, error.message) : error;
      });
      await this.peers.add(
        cluster,
        peers.map((peer) => ({ ...peer, state: 'Gone' })),
        manager,
      );
      const ordinals = peers.map(({ ordinal }) => ordinal);
      await this.placements.setOther(
        cluster,
        { role: 'Target', spec, published: NOTHING_PUBLISHED, ordinals },
        manager,
      );
    });
  }

  private hooksOf({ provider }: ClusterSpec): MoveTarget['hooks'] {
    const { members } = this.providers.get(provider);
    if (!members?.arrival) throw new Error(`No cluster can be moved to the ${provider} provider`);
    return { ...members, arrival: members.arrival };
  }
}
