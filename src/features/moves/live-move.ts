import { Injectable } from '@nestjs/common';
import { isOneOf, Reason } from '../../api/reason.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { Peer } from '../../core/contract/peer.js';
import type { BridgeNetwork } from '../../core/contract/placement.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { PeerStore } from '../../core/inventory/clusters/peer.store.js';
import { PlacementStore } from '../../core/inventory/clusters/placement.store.js';
import { PAUSE } from '../../core/operations/operation.entity.js';
import { doneWith, type StepContext, type StepResult } from '../../core/operations/procedure.js';
import { Failure } from '../../lib/errors.js';
import { formatSpan, listOf } from '../../lib/words.js';
import { MoveTargetManager } from './move-target-manager.js';
import { PlacementAccess } from './placement-access.js';
import { blockedIfStalled } from './stalls.js';
import type { MoveRequest } from './target-spec.js';

/** If one of these reasons lasts, the target cannot take the cluster. Others, such as a cut link, are waited out. */
const NO_ROOM = [Reason.NoRoom, Reason.HookFailed, Reason.NotOwned, Reason.ContextNotAllowed];

/** For how long a link is tried. A Service takes a moment to forward, and a load balancer minutes. */
const LINK_WAIT_MS: Record<BridgeNetwork['type'], number> = {
  NodePort: 20_000,
  ClusterIP: 20_000,
  LoadBalancer: 900_000,
};

function networkOf({ network = 'NodePort', serviceAnnotations }: MoveRequest): BridgeNetwork {
  return { type: network, annotations: serviceAnnotations };
}

function namesOf(peers: Peer[]): string {
  return listOf(peers.map(({ name }) => name));
}

/** Runs a live move: stores the members' home context, and follows the provider, which takes each step. */
@Injectable()
export class LiveMove {
  constructor(
    private readonly targets: MoveTargetManager,
    private readonly access: PlacementAccess,
    private readonly peers: PeerStore,
    private readonly placements: PlacementStore,
    private readonly providers: ProviderRegistry,
  ) {}

  run(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    return ctx.step.action === 'Probe' ? this.probe(ctx) : this.follow(ctx);
  }

  async isIrreversible(cluster: ClusterRecord, { context }: MoveRequest): Promise<boolean> {
    if (cluster.context !== context) return false;
    return (
      cluster.other?.lost === true || (await this.peers.present(cluster)).every((peer) => peer.context === context)
    );
  }

  async undo(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    const { cluster, request } = ctx;
    const { other } = cluster;
    if (other?.role === 'Target') return this.targets.clear(ctx);
    if (await this.isIrreversible(cluster, request))
      return doneWith(`The cluster stays in context ${cluster.context}, and the hub goes on with the rest`);
    if (other?.role === 'Bridged') {
      const home = (cluster.context === request.context ? other.spec.context : cluster.context) ?? '';
      await this.placements.save(cluster, { ...other, aim: { home, network: other.aim.network, returning: true } });
    }
    const progress = blockedIfStalled(await ctx.followEngine());
    if (!other && progress.outcome !== 'wait') return doneWith(`Every member is in context ${cluster.context}`);
    if (progress.outcome === 'done') return wait('Returning', 'Walking back', 300);
    return { ...progress, message: `The hub is walking back. ${progress.message}` };
  }

  private probe(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    const { cluster, request, step } = ctx;
    const [network, { bridging }] = [networkOf(request), this.providers.get(cluster.provider)];
    return this.targets.prepareWith(ctx, async ({ scope }) => {
      if (!bridging) throw new Error(`The ${cluster.provider} provider moves no cluster live`);
      const link = await bridging.checkLink([await this.access.scopeOf(ctx), scope], network);
      if (typeof link === 'string') return doneWith(link);
      if (link.reason !== Reason.Unreachable) return link;
      if (!step.memo.firstTriedAt) await ctx.remember({ firstTriedAt: Date.now() });
      const [waitMs, what] = [
        LINK_WAIT_MS[network.type],
        network.type === 'LoadBalancer' ? 'load balancers' : 'Services',
      ];
      if (Date.now() < Number(step.memo.firstTriedAt) + waitMs)
        return { ...link, message: `Waiting up to ${formatSpan(waitMs)} for the ${what} to forward. ${link.message}` };
      const remedy = `Open that way, choose another network than ${network.type}, or use the mode Snapshot.`;
      throw new Failure(link.reason, `${link.message}. It was tried for ${formatSpan(waitMs)}. ${remedy}`);
    });
  }

  private async storeHome({ cluster, request, operation }: StepContext<MoveRequest>): Promise<void> {
    const { other } = cluster;
    const home = request.context ?? '';
    if (!other || (other.lost && home === cluster.context)) return;
    if (other.lost) throw new Failure('ContextRemoved', `Context ${home} has been removed.`);
    const network = other.role === 'Bridged' ? other.aim.network : networkOf(request);
    const keepLast = request.pause === true && !operation.resumed;
    await this.placements.save(cluster, {
      id: other.id,
      role: 'Bridged',
      spec: other.spec,
      aim: { home, network, keepLast },
    });
  }

  private async follow(ctx: StepContext<MoveRequest>): Promise<StepResult> {
    await this.storeHome(ctx);
    const progress = await ctx.followEngine();
    const reached = await this.reached(ctx, progress);
    if (reached) return reached;
    if (progress.outcome === 'done') return wait('Moving', 'Moving the members', 300);
    if (await this.isIrreversible(ctx.cluster, ctx.request)) return blockedIfStalled(progress);
    return { ...progress, outcome: isOneOf(progress.reason, NO_ROOM) ? 'blocked' : 'wait', retryInMs: 300 };
  }

  /** Resolves to `undefined` until the provider has got as far as this step. */
  private async reached(ctx: StepContext<MoveRequest>, progress: HookResult): Promise<StepResult | undefined> {
    const { cluster, request, step, operation } = ctx;
    const present = await this.peers.present(cluster);
    const away = present.filter(({ context }) => context !== request.context);
    const arrived = present.filter((peer) => !away.includes(peer) && peer.state === 'Joined');
    const endpoints = listOf(cluster.progress.published.endpoints);
    const tally = doneWith(
      `In context ${request.context}: ${namesOf(arrived)}${away.length > 0 ? `. Yet to leave: ${namesOf(away)}` : ''}`,
    );
    switch (step.action) {
      case 'Bridge':
        return away.length < present.length ? doneWith(`The endpoints are ${endpoints}`) : undefined;
      case 'Replace':
        return away.length <= Number(step.memo.remaining) ? tally : undefined;
      case 'Add':
        return arrived.length >= (cluster.spec.size ?? 0) ? tally : undefined;
      case PAUSE: {
        const next = `Point applications at those in context ${request.context}, and run: etcdhub operation resume ${operation.uid}`;
        return operation.resumed || away.length === 0
          ? done
          : wait('AwaitingResume', `The endpoints are ${endpoints}. ${next}`);
      }
      default:
        if (cluster.other || progress.outcome === 'wait') return undefined;
        return doneWith(
          `The cluster runs in context ${cluster.context}, as ${namesOf(arrived)}. Its endpoints are ${endpoints}`,
        );
    }
  }
}
