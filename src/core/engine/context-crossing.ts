import { deletionSettings, type ClusterSpec } from '../../api/cluster.js';
import { Reason } from '../../api/reason.js';
import { blocked, done, firstRequeue, RequeueError, type HookResult } from '../contract/hook-result.js';
import type { BridgingHooks } from '../contract/move.js';
import type { Peer } from '../contract/peer.js';
import type { ClusterProvider, Published } from '../contract/provider.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { BridgedPlacement } from '../inventory/clusters/other-placement.js';
import type { PlacementStore } from '../inventory/clusters/placement.store.js';
import type { HookRunner } from './hook-runner.js';

export interface CrossingParts {
  record: ClusterRecord;
  other: BridgedPlacement;
  provider: ClusterProvider;
  bridging: BridgingHooks;
  /** Runs hooks in the placement's context. */
  here: HookRunner;
  /** Runs hooks in the other context. `undefined` if that context cannot be used. */
  there: HookRunner | undefined;
  placements: PlacementStore;
  helperImage: string;
}

/** Runs one pass's hooks in the two contexts of a live move. `home` is the context where the members are to end up. */
export class ContextCrossing {
  constructor(readonly parts: CrossingParts) {}

  /** The spec that the members are to run. */
  get homeSpec(): ClusterSpec {
    const { record, other } = this.parts;
    return other.aim.home === record.context ? record.spec : { ...other.spec, ...deletionSettings(record.spec) };
  }

  /** Returns `undefined` if the context cannot be used. */
  findRunner(context: string): HookRunner | undefined {
    const { record, here, there } = this.parts;
    return context === record.context ? here : there;
  }

  runnerIn(context: string): HookRunner {
    const runner = this.findRunner(context);
    if (!runner) throw new RequeueError(blocked(Reason.ContextUnreachable, `Context ${context} cannot be used`));
    return runner;
  }

  isLost(context: string): boolean {
    return this.parts.other.lost === true && context !== this.parts.record.context;
  }

  /** Updates the shared objects in each context that has members or is to get some, and publishes all endpoints. */
  async updateSharedObjects(peers: Peer[]): Promise<HookResult> {
    const { record, provider } = this.parts;
    const contexts = this.contextsOf(peers);
    const publications = new Map<string, Published>();
    for (const context of contexts) {
      const publish = (published: Published): void => void publications.set(context, published);
      const result = await this.findRunner(context)?.run('update', async (scope) =>
        provider.update?.(Object.assign(scope, { publish }), scope.cluster, scope.cluster),
      );
      if (result && result.outcome !== 'done') return result;
    }
    const all = [...publications.values()];
    const own = publications.get(record.context ?? '') ?? all[0];
    if (own && all.length === contexts.length)
      record.progress.published = { ...own, endpoints: [...new Set(all.flatMap(({ endpoints }) => endpoints))] };
    return done;
  }

  /** Checks that each context can dial the peer. A member dials out, so it can look healthy while unreachable. */
  async checkReachable(peer: Peer, peers: Peer[], clusterId = ''): Promise<HookResult> {
    const { bridging, helperImage } = this.parts;
    for (const context of this.contextsOf(peers)) {
      const result = await this.runnerIn(context).run('reach', (scope) =>
        bridging.checkReachable(scope, peer, clusterId, helperImage),
      );
      if (result.outcome !== 'done') return result;
    }
    return done;
  }

  /** Removes what is left of the move in both contexts. Then the cluster has one placement again. */
  async finish(): Promise<HookResult> {
    const { record, other, provider, bridging, here, placements } = this.parts;
    const there = other.lost ? undefined : this.runnerIn(other.spec.context ?? '');
    const requeue = firstRequeue(
      await here.run('closing', (scope) => bridging.close(scope)),
      await there?.run('leaving', async (scope) => provider.members?.arrival?.cleanUp(scope, false)),
    );
    if (!requeue) await placements.setOther(record, null);
    return requeue ?? done;
  }

  /** Home comes last, so that the endpoints which applications know stay first. */
  private contextsOf(peers: Peer[]): string[] {
    const { home } = this.parts.other.aim;
    const away = peers.find(({ context, state }) => context !== home && state !== 'Gone' && state !== 'Removed');
    return away && !this.isLost(away.context) ? [away.context, home] : [home];
  }
}
