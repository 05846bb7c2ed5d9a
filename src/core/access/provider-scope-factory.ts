import { Injectable } from '@nestjs/common';
import { describeObject } from '../../clients/kube/objects.js';
import { OwnedObjects, type OwnedObjectsOptions } from '../../clients/kube/owned-objects.js';
import { SharedObjects } from '../../clients/kube/shared-objects.js';
import type { ClusterScope } from '../contract/provider.js';
import { declaredCluster, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { EventsService } from '../inventory/events/event.store.js';
import { SecretsService } from '../inventory/secrets/secrets.service.js';
import { ClusterVaultStore, scratchVault } from './cluster-vault.store.js';
import type { ContextConnection } from './context-connection.js';

/** Builds what a provider's hooks are given. */
@Injectable()
export class ProviderScopeFactory {
  constructor(
    private readonly vaults: ClusterVaultStore,
    private readonly secrets: SecretsService,
    private readonly events: EventsService,
  ) {}

  /**
   * Returns a scope factory for one pass or poll: each hook gets its own scope, under its own deadline. A string as
   * `connection` says why the context cannot be used.
   */
  open(
    record: ClusterRecord,
    connection: ContextConnection | string,
    { dryRun = false } = {},
  ): (signal: AbortSignal) => ClusterScope {
    const cluster = declaredCluster(record);
    const stored = this.vaults.open(record.uid);
    const vault = dryRun ? scratchVault(stored) : stored;
    const keepVolumes = record.deletionRequestedAt !== null && record.spec.deletionPolicy !== 'Delete';
    const connected = (): ContextConnection => {
      if (typeof connection === 'string') throw new Error(connection);
      return connection;
    };
    return (signal) => {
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
        vault,
        signal,
        contextName: record.context ?? '',
        get published() {
          return record.progress.published;
        },
        get kube() {
          return connected().client;
        },
        objects: new OwnedObjects(options),
        shared: new SharedObjects(options, (kind) => connected().watch([kind])),
        follow: (feed) =>
          connected().follow(
            feed,
            { namespace: record.targetNamespace ?? record.namespace, name: record.name },
            signal,
          ),
        readSecret: (name) => this.secrets.readValues({ namespace: record.namespace, name }),
      };
    };
  }
}
