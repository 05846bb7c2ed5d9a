import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { ClusterStore } from '../clusters/cluster-store.js';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import { ClustersService } from '../clusters/clusters.service.js';
import { Inventory } from '../database/inventory.js';
import { EventsService } from '../events/events.service.js';
import type { KubeObject, Secret } from '../kube/objects.js';
import { clusterSpecSchema } from '../resources/cluster.js';
import { findUnstorable } from '../resources/input-limits.js';
import { parseClusterManifest, parseSecretManifest } from '../resources/manifest.js';
import { qualifiedName, type ObjectName } from '../resources/metadata.js';
import type { SecretManifest } from '../resources/secret.js';
import { SecretsService } from '../secrets/secrets.service.js';
import { refuse, Refusal } from '../support/errors.js';
import { sameJson } from '../support/json.js';
import type { ClusterResource } from './cluster-resource.js';

const deletionFieldsSchema = clusterSpecSchema.pick({ deletionPolicy: true, paused: true }).strip();

function userFields({ apiVersion, kind, metadata: { name, namespace, labels, annotations } }: KubeObject): object {
  return { apiVersion, kind, metadata: { name, namespace, labels, annotations } };
}

function secretManifestOf({ metadata: { namespace, name }, type, data }: Secret): SecretManifest {
  return parseSecretManifest({ apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name }, type, data });
}

/** Carries what a custom resource says into the inventory, by the same checks as the HTTP API. */
@Injectable()
export class ResourceIntake {
  constructor(
    private readonly inventory: Inventory,
    private readonly clusters: ClustersService,
    private readonly store: ClusterStore,
    private readonly secrets: SecretsService,
    private readonly events: EventsService,
  ) {}

  /** Stores the resource and the Secret that it names, both or neither. Throws a refusal. */
  async accept(resource: ClusterResource, secret: Secret | undefined): Promise<void> {
    const value = { ...userFields(resource), spec: resource.spec };
    const unstorable = findUnstorable(value);
    if (unstorable) throw refuse('Invalid', [unstorable]);
    const manifest = parseClusterManifest(value);
    const { namespace, name } = manifest.metadata;
    await this.inventory.change(async (manager) => {
      const stored = await this.store.find({ namespace, name }, manager);
      if (stored?.origin === 'api') {
        const clash = `A cluster ${qualifiedName(stored)} was declared through the HTTP API, and is left as it is`;
        throw new Refusal('AlreadyExists', `${clash}. Delete that one, or rename this resource.`);
      }
      if (secret) await this.secrets.mirror(manager, secretManifestOf(secret));
      const source = { origin: 'resource', resourceUid: resource.metadata.uid ?? null } as const;
      const { action } = await this.clusters.declare(manager, manifest, stored, source);
      if (action === 'configured') await this.settleSecrets(manager, namespace);
    });
  }

  /** Follows the Secret of a cluster that is already stored, whatever becomes of its resource's latest spec. */
  followSecret(name: ObjectName, secret: Secret | undefined): Promise<void> {
    return this.inventory.change((manager) =>
      secret ? this.secrets.mirror(manager, secretManifestOf(secret)) : this.secrets.dropMirror(manager, name),
    );
  }

  /** The policy is the one that the resource was deleted with, even if the rest of its spec was never accepted. */
  async requestDeletion({ uid }: ClusterRecord, resource: ClusterResource): Promise<void> {
    const fields = deletionFieldsSchema.parse(resource.spec ?? {});
    await this.inventory.change(async (manager) => {
      const stored = await this.store.find({ uid }, manager);
      if (!stored) return;
      const spec = { ...stored.spec, ...fields };
      if (stored.deletionRequestedAt && sameJson(spec, stored.spec)) return;
      await this.clusters.edit(manager, stored, {
        spec,
        deletionRequestedAt: stored.deletionRequestedAt ?? new Date(),
      });
    });
  }

  /** Hands a cluster to the HTTP API, running as it is. A resource that vanishes is no request to delete anything. */
  async release({ uid }: ClusterRecord, cause: string): Promise<void> {
    await this.inventory.change(async (manager) => {
      const stored = await this.store.find({ uid }, manager);
      if (!stored) return;
      await this.clusters.edit(manager, stored, { origin: 'released', resourceUid: null });
      const message = `${cause}. The cluster is kept, and can be edited through the HTTP API until a resource of its name returns`;
      await this.events.record(stored, { type: 'Warning', reason: 'ResourceGone', message }, manager);
      await this.settleSecrets(manager, stored.namespace);
    });
  }

  dropUnusedSecrets(namespace: string): Promise<void> {
    return this.inventory.change((manager) => this.settleSecrets(manager, namespace));
  }

  private async settleSecrets(manager: EntityManager, namespace: string): Promise<void> {
    await this.secrets.settleMirrors(manager, namespace, await this.store.secretsNamed(manager, namespace));
  }
}
