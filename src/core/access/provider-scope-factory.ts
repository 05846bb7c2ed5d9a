import { Injectable } from '@nestjs/common';
import { deletionSettings, type ClusterSpec } from '../../api/cluster.js';
import { describeObject } from '../../clients/kube/objects.js';
import { OwnedObjects, type OwnedObjectsOptions } from '../../clients/kube/owned-objects.js';
import { SharedObjects } from '../../clients/kube/shared-objects.js';
import { ContextUnreachable } from '../contract/hook-result.js';
import type { Placement } from '../contract/placement.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterScope } from '../contract/provider.js';
import { declaredCluster, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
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
  /** For a dry run: by name, the values of Secrets that it has not stored. */
  secrets?: UnstoredSecrets;
  /** By default, the home. */
  placement?: Placement;
  /** The hooks take the placement apart under this policy, which says whether its volumes stay. */
  deletionPolicy?: ClusterSpec['deletionPolicy'];
}

/** The scopes of one pass or poll. */
export interface ScopeSource<Scope = ClusterScope> {
  /** `undefined` if the context is not required, and is not used or cannot be. */
  connection?: ContextConnection;
  /** Each hook gets its own scope, under its own deadline. */
  at: (signal: AbortSignal) => Scope;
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
    const connection = await this.connections.get(placement.spec.context ?? null).catch((error: unknown) => {
      if (context === 'required' || !(error instanceof ContextUnreachable)) throw error;
      return error;
    });
    return this.sourceFor(record, connection, options);
  }

  private sourceFor(record: ClusterRecord, connection: ContextConnection | Error, given: ScopeOptions): ScopeSource {
    const { dryRun, placement = record.home, deletionPolicy } = given;
    const spec = { ...placement.spec, ...deletionSettings(record.spec), ...(deletionPolicy && { deletionPolicy }) };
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
          const message = `${action} ${describeObject(kind, object)}`;
          return this.events.record(record, { type: 'Normal', reason: kind.kind + action, message });
        },
      };
      return {
        cluster,
        placement,
        peers: this.peers.at(record, placement, signal),
        vault,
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
