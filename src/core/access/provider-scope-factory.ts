import { Injectable } from '@nestjs/common';
import { deletionSettings, type ClusterSpec } from '../../api/cluster.js';
import { storageClassIn } from '../../api/spread.js';
import { describeObject } from '../../clients/kube/objects.js';
import { OwnedObjects, type OwnedObjectsOptions } from '../../clients/kube/owned-objects.js';
import { SharedObjects } from '../../clients/kube/shared-objects.js';
import { ContextUnreachable, unlessUnreachable } from '../contract/hook-result.js';
import type { Placement } from '../contract/placement.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterScope } from '../contract/provider.js';
import {
  declaredCluster,
  hasBegun,
  placementsOfEtcd,
  type ClusterRecord,
} from '../inventory/clusters/cluster.entity.js';
import { PeerStore } from '../inventory/clusters/peer.store.js';
import { isSeparate } from '../inventory/clusters/placement.js';
import { EventStore } from '../inventory/events/event.store.js';
import { SecretsService } from '../inventory/secrets/secrets.service.js';
import { ClusterVaultStore, scratchVault } from './cluster-vault.store.js';
import { ContextConnectionPool } from './context-connection-pool.js';
import type { ContextConnection } from './context-connection.js';

/** Made once, since every poll of an import may open a scope. */
const NO_CONTEXT = new Error('The cluster has no context');

export type UnstoredSecrets = Map<string, Record<string, string> | undefined>;

export interface ScopeOptions {
  /** `required` rejects with `ContextUnreachable` at once. Otherwise only a hook that uses Kubernetes fails. */
  context?: 'required' | 'optional' | 'unused';
  dryRun?: boolean;
  wakeAt?: ClusterScope['wakeAt'];
  /** For a dry run: by name, the values of Secrets that it has not stored. */
  secrets?: UnstoredSecrets;
  /** By default the home, with its siblings. While a spread cluster's home is away, a sibling stands in. */
  placement?: Placement;
  /** The hooks take the placement apart under this policy, which says whether its volumes stay. */
  deletionPolicy?: ClusterSpec['deletionPolicy'];
}

/** The scopes of one pass or poll. */
export interface ScopeSource<Scope = ClusterScope> {
  /** `undefined` if the context is not required, and is not used or cannot be. */
  connection?: ContextConnection;
  siblingConnections?: ContextConnection[];
  /** Each hook gets its own scope, under its own deadline. */
  at: (signal: AbortSignal) => Scope;
}

/** One placement of an etcd. It has no connection while its context cannot be used. */
interface Place {
  placement: Placement;
  connection?: ContextConnection;
}

function specIn({ spec }: Placement): ClusterSpec {
  if (!spec.spread) return spec;
  return { ...spec, storage: { ...spec.storage, storageClassName: storageClassIn(spec, spec.context) } };
}

/** Opens what a provider's hooks are given. `HookScopeFactory` adds what the hooks that write need. */
@Injectable()
export class ProviderScopeFactory {
  constructor(
    private readonly vaults: ClusterVaultStore,
    private readonly secrets: SecretsService,
    private readonly events: EventStore,
    private readonly peers: PeerStore,
    private readonly connections: ContextConnectionPool,
    private readonly providers: ProviderRegistry,
  ) {}

  async open(record: ClusterRecord, options: ScopeOptions = {}): Promise<ScopeSource> {
    const { context = 'required', placement = record.home } = options;
    if (context === 'unused' || (context === 'optional' && !placement.spec.context))
      return this.sourceFor(record, NO_CONTEXT, options);
    const others = options.placement ? [] : placementsOfEtcd(record).slice(1);
    const [connection, ...siblings] = await Promise.all([
      this.connections.get(placement.spec.context ?? null).catch((error: unknown) => {
        if (!(error instanceof ContextUnreachable)) throw error;
        return error;
      }),
      ...others.map((other) => this.placeOf(record, other, options)),
    ]);
    if (!(connection instanceof Error)) return this.withSiblings(record, { placement, connection }, siblings, options);
    const standIn = hasBegun(record) && siblings.find((one) => one.connection && one.placement.role === 'Spread');
    if (standIn)
      return this.withSiblings(record, standIn, [{ placement }, ...siblings.filter((one) => one !== standIn)], options);
    if (context === 'required') throw connection;
    return this.sourceFor(record, connection, options);
  }

  private async placeOf(record: ClusterRecord, placement: Placement, options: ScopeOptions): Promise<Place> {
    const { context = '' } = placement.spec;
    const connection = placement.lost ? undefined : await this.connections.get(context).catch(unlessUnreachable);
    if (placement.role !== 'Spread') return { placement, connection };
    // A spread placement is lost only for as long as no context has its name.
    if (!this.connections.isRegistered(context)) return { placement: { ...placement, lost: true } };
    const isShutOut = !options.deletionPolicy && this.connections.excludes(context, record.namespace);
    return { placement, connection: isShutOut ? undefined : connection };
  }

  private withSiblings(record: ClusterRecord, own: Place, others: Place[], options: ScopeOptions): ScopeSource {
    const sourceAt = ({ placement, connection }: Place): ScopeSource =>
      this.sourceFor(record, connection ?? NO_CONTEXT, { ...options, placement });
    const source = sourceAt(own);
    if (others.length === 0) return source;
    const sources = others.map((other) => ({
      placement: other.placement,
      source: other.connection && sourceAt(other),
    }));
    const siblingsAt = (signal: AbortSignal): ClusterScope['siblings'] =>
      sources.map((other) => ({ placement: other.placement, scope: other.source?.at(signal) }));
    return {
      ...source,
      siblingConnections: others.flatMap(({ connection }) => connection ?? []),
      at: (signal) => Object.assign(source.at(signal), { siblings: siblingsAt(signal) }),
    };
  }

  private sourceFor(record: ClusterRecord, connection: ContextConnection | Error, given: ScopeOptions): ScopeSource {
    const { dryRun, placement = record.home, deletionPolicy } = given;
    const spec = { ...specIn(placement), ...deletionSettings(record.spec), ...(deletionPolicy && { deletionPolicy }) };
    const keepVolumes = deletionPolicy !== undefined && deletionPolicy !== 'Delete';
    const cluster = { ...declaredCluster(record), spec };
    const stored = this.vaults.open(record.uid);
    const vault = dryRun ? scratchVault(stored) : stored;

    const connected = (): ContextConnection => {
      if (connection instanceof Error) throw connection;
      return connection;
    };
    const at = (signal: AbortSignal): ClusterScope => {
      const options: OwnedObjectsOptions = {
        get client() {
          return connected().client;
        },
        owner: cluster,
        signal,
        keepVolumes,
        informerFor: (kind) => connected().informerFor(kind),
        mutations: () => connected().mutations,
        onWrite: (action, kind, object) => {
          const place = record.spreadPlacements.length > 0 ? ` in context ${spec.context}` : '';
          const message = `${action} ${describeObject(kind, object)}${place}`;
          return this.events.record(record, { type: 'Normal', reason: kind.kind + action, message });
        },
      };
      return {
        cluster,
        placement,
        siblings: [],
        peers: this.peers.at(record, placement, signal),
        vault,
        isDryRun: dryRun,
        wakeAt: given.wakeAt,
        signal,
        contextName: spec.context ?? '',
        get published() {
          return isSeparate(placement) ? placement.published : record.progress.published;
        },
        get kube() {
          return connected().client;
        },
        objects: new OwnedObjects(options),
        shared: new SharedObjects(options, (kind) => connected().watch([kind])),
        follow: (feed) =>
          connected().follow(feed, { namespace: spec.targetNamespace ?? record.namespace, name: record.name }, signal),
        readSecret: async (name) =>
          given.secrets?.get(name) ?? this.secrets.readValues({ namespace: record.namespace, name }),
        secretKeys: this.providers.secretKeys,
      };
    };
    return { connection: connection instanceof Error ? undefined : connection, at };
  }
}
