import { Injectable } from '@nestjs/common';
import type { ClusterRecord } from '../../clusters/cluster.entity.js';
import { ProviderScopes } from '../../clusters/provider-scopes.js';
import { ContextsService } from '../../contexts/contexts.service.js';
import { isDenied } from '../../etcd/errors.js';
import type { MemberClient } from '../../etcd/member-client.js';
import { snapshotSources } from '../../etcd/snapshot.js';
import { hasQuorum, type Observation } from '../../etcd/survey.js';
import { EventsService } from '../../events/events.service.js';
import { EtcdSessions } from '../../health/etcd-sessions.js';
import { blocked, HeldUp } from '../../providers/hook-result.js';
import type { Peer } from '../../providers/peer.js';
import type { HookScope, Published } from '../../providers/provider.js';
import { PeerStore } from '../../reconcile/membership/peer-store.js';
import type { ClusterSpec } from '../../resources/cluster.js';
import { Failure } from '../../support/errors.js';

interface ScopeOptions {
  dryRun?: boolean;
  publish?(published: Published): void;
}

/** Reaches the source or the target of a move. A `side` is the cluster's record as it is there: see `placedAt`. */
@Injectable()
export class Sides {
  constructor(
    private readonly scopes: ProviderScopes,
    private readonly sessions: EtcdSessions,
    private readonly contexts: ContextsService,
    private readonly events: EventsService,
    private readonly peers: PeerStore,
  ) {}

  async scopeOf(side: ClusterRecord, signal: AbortSignal, options: ScopeOptions = {}): Promise<HookScope> {
    const connection = await this.sessions.contextOf(side);
    if (typeof connection === 'string') throw new HeldUp(blocked('ContextUnreachable', connection));
    const extras: Pick<HookScope, 'publish' | 'emit' | 'observe' | 'peers'> = {
      publish: (published) => options.publish?.(published),
      emit: (event) => this.events.record(side, event),
      observe: () => this.observe(side),
      peers: () => Promise.resolve([]),
    };
    return Object.assign(this.scopes.open(side, connection, options)(signal), extras);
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
      if (!first || !hasQuorum(observation)) throw new HeldUp(blocked('NoQuorum', observation.message));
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

  async inOneKubernetes(a: ClusterSpec, b: ClusterSpec): Promise<boolean> {
    return a.context !== undefined && (await this.contexts.aliasesOf(a.context)).includes(b.context ?? '');
  }

  /** Two placements in one Kubernetes namespace compete for some of the same object names. */
  async areBeside(a: ClusterSpec, b: ClusterSpec): Promise<boolean> {
    return a.targetNamespace === b.targetNamespace && this.inOneKubernetes(a, b);
  }
}
