import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { describeObject } from '../../clients/kube/objects.js';
import { OwnedObjects, type OwnedObjectsOptions } from '../../clients/kube/owned-objects.js';
import { SharedObjects } from '../../clients/kube/shared-objects.js';
import { batchLoader } from '../../platform/database/batch-loader.js';
import { Cipher } from '../../platform/database/cipher.js';
import type { ClusterScope } from '../contract/provider.js';
import { declaredCluster, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { EventsService } from '../inventory/events/events.service.js';
import { SecretsService } from '../inventory/secrets/secrets.service.js';
import { ClusterVault, readSealedOf, scratchVault } from './cluster-vault.js';
import type { ContextConnection } from './context-connection.js';

/** Builds what a provider's hooks are given. */
@Injectable()
export class ProviderScopeFactory {
  private readonly readSealed = batchLoader((uids: readonly string[]) => readSealedOf(this.dataSource, uids));

  constructor(
    private readonly dataSource: DataSource,
    private readonly cipher: Cipher,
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
    const stored = new ClusterVault(this.dataSource, this.cipher, record.uid, this.readSealed);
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
