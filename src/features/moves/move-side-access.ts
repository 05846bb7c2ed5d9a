import { Injectable } from '@nestjs/common';
import type { ClusterSpec } from '../../api/cluster.js';
import { Reason } from '../../api/reason.js';
import { isDenied } from '../../clients/etcd/errors.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { snapshotSources } from '../../clients/etcd/snapshot.js';
import { hasQuorum, type Observation } from '../../clients/etcd/survey.js';
import { EtcdSessionPool } from '../../core/access/etcd-session-pool.js';
import { ProviderScopeFactory } from '../../core/access/provider-scope-factory.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { Peer } from '../../core/contract/peer.js';
import type { HookScope, Published } from '../../core/contract/provider.js';
import { PeerStore } from '../../core/engine/membership/peer.store.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { ContextStore } from '../../core/inventory/contexts/context.store.js';
import { EventStore } from '../../core/inventory/events/event.store.js';
import { Failure } from '../../lib/errors.js';

interface SideOptions {
  dryRun?: boolean;
  publish?(published: Published): void;
}

/** Reaches the source or the target of a move. A `side` is the cluster's record as it is there: see `placedAt`. */
@Injectable()
export class MoveSideAccess {
  constructor(
    private readonly scopes: ProviderScopeFactory,
    private readonly sessions: EtcdSessionPool,
    private readonly contexts: ContextStore,
    private readonly events: EventStore,
    private readonly peers: PeerStore,
  ) {}

  async scopeOf(side: ClusterRecord, signal: AbortSignal, options: SideOptions = {}): Promise<HookScope> {
    const extras: Pick<HookScope, 'publish' | 'emit' | 'observe' | 'peers'> = {
      publish: (published) => options.publish?.(published),
      emit: (event) => this.events.record(side, event),
      observe: () => this.observe(side),
      peers: () => Promise.resolve([]),
    };
    return Object.assign((await this.scopes.open(side, options)).at(signal), extras);
  }

  observe(side: ClusterRecord): Promise<Observation> {
    return this.sessions.visit(side, ({ observation }) => observation);
  }

  /** `clients` are the healthy voters' clients, the leader first. Throws a `RequeueError` without quorum. */
  useEtcd<T>(
    side: ClusterRecord,
    signal: AbortSignal,
    work: (clients: [MemberClient, ...MemberClient[]], observation: Observation) => Promise<T>,
  ): Promise<T> {
    return this.sessions.visit(side, async (visit) => {
      const { observation } = visit;
      const [first, ...others] = snapshotSources(observation.members)
        .reverse()
        .flatMap(({ id }) => visit.clientOf(id) ?? []);
      if (!first || !hasQuorum(observation)) throw new RequeueError(blocked(Reason.NoQuorum, observation.message));
      const close = (): void => [first, ...others].forEach((client) => client.close());
      signal.addEventListener('abort', close);
      try {
        signal.throwIfAborted();
        return await work([first, ...others], observation);
      } catch (error) {
        if (!isDenied(error)) throw error;
        throw new Failure('PermissionDenied', "etcd does not let the hub's user do this. Grant it the root role.");
      } finally {
        signal.removeEventListener('abort', close);
      }
    });
  }

  /** The other placement's peers are stored as `Gone`. They are returned as `Joined`, since they are voters there. */
  async peersOf(cluster: ClusterRecord, { ordinals }: { ordinals: number[] }): Promise<Peer[]> {
    const stored = (await this.peers.list(cluster)).filter(({ ordinal }) => ordinals.includes(ordinal));
    return stored.map((peer) => ({ ...peer, state: 'Joined' }));
  }

  async inSameKubernetesCluster(a: ClusterSpec, b: ClusterSpec): Promise<boolean> {
    return a.context !== undefined && (await this.contexts.aliasesOf(a.context)).includes(b.context ?? '');
  }

  /** Two placements in one Kubernetes namespace compete for some of the same object names. */
  async inSameNamespace(a: ClusterSpec, b: ClusterSpec): Promise<boolean> {
    return a.targetNamespace === b.targetNamespace && this.inSameKubernetesCluster(a, b);
  }
}
