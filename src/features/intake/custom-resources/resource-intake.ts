import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { parseManifestOf } from '../../../api/manifest.js';
import { API_VERSION, qualifiedName, type ObjectName } from '../../../api/metadata.js';
import type { SecretManifest } from '../../../api/secret.js';
import { resourceName, type KubeSecret } from '../../../clients/kube/objects.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { ReachGuard } from '../../../core/inventory/reach-guard.js';
import { SecretsService } from '../../../core/inventory/secrets/secrets.service.js';
import { FROM_API, type DeclaredObject } from '../../../core/inventory/stored-object.js';
import { Refusal, refuse } from '../../../lib/errors.js';
import { findUnstorable } from '../../../lib/input-limits.js';
import { sameJson } from '../../../lib/json.js';
import { AuditStore, SUCCEEDED } from '../../../platform/auth/audit.store.js';
import { Inventory } from '../../../platform/database/inventory.js';
import type { ResourceAdapter } from './resource-adapter.js';
import { manifestIn, type Resource } from './resource.js';

function secretManifestOf({ metadata: { namespace, name }, type, data }: KubeSecret): SecretManifest {
  return parseManifestOf('Secret', { apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name }, type, data });
}

/** Says who else owns the name and what to do, or returns `undefined` if the resource may take the name. */
function ownershipConflictOf(
  { kind }: ResourceAdapter,
  resource: Resource,
  { origin, resourceKind, spec }: DeclaredObject,
): string | undefined {
  const remedy = 'and is left as it is. Delete that one, or rename this resource.';
  if (origin === 'api') return `was declared through the HTTP API, ${remedy}`;
  if (origin === 'set') return `belongs to an EtcdClusterSet, ${remedy}`;
  if (origin === 'policy') return `belongs to an EtcdBackupPolicy, ${remedy}`;
  if (origin === 'released' || resourceKind === resourceName(kind)) return undefined;
  const ownedBy = `comes from a resource of ${resourceKind}`;
  if (kind.apiVersion !== API_VERSION) return `${ownedBy}. This one has no effect, and can be deleted.`;
  // This is how a cluster moves on from kstone's resource to the hub's own. An import has nothing to adopt.
  const takesOver = resource.spec?.adopt || (resource.spec?.connection && 'connection' in spec);
  return takesOver ? undefined : `${ownedBy}. To take it over, set spec.adopt.`;
}

/** Stores what a custom resource declares in the inventory, with the same checks as the HTTP API. */
@Injectable()
export class ResourceIntake {
  constructor(
    private readonly inventory: Inventory,
    private readonly secrets: SecretsService,
    private readonly events: EventStore,
    private readonly reach: ReachGuard,
    private readonly audit: AuditStore,
  ) {}

  /** Stores the resource and the Secrets that it names, all or none. Throws a refusal. */
  async accept(followed: ResourceAdapter, name: ObjectName, resource: Resource, secrets: KubeSecret[]): Promise<void> {
    const unstorable = findUnstorable(manifestIn(resource));
    if (unstorable) throw refuse('Invalid', [unstorable]);
    await this.inventory.change(name, async (manager) => {
      const stored = await followed.service.store.findNamed(name, manager);
      const conflict = stored && ownershipConflictOf(followed, resource, stored);
      if (conflict) throw new Refusal('AlreadyExists', `A ${followed.topic} ${qualifiedName(name)} ${conflict}`);
      const caller = this.reach.callerOfResourcesIn(name.namespace);
      const declared = { spec: followed.specOf(resource), status: resource.status };
      const source = {
        origin: 'resource',
        resourceUid: resource.metadata.uid ?? null,
        resourceKind: resourceName(followed.kind),
      } as const;
      const target = { kind: followed.kind.kind, ...name };
      const outcome = await this.reach.guardWrite(
        { manager, caller, target, declared, findStored: () => Promise.resolve(stored) },
        async () => {
          for (const secret of secrets) await this.mirror(manager, secret);
          return followed.declare(manager, resource, stored, source);
        },
      );
      await this.audit.recordWrites(manager, caller, [{ ...target, ...outcome }]);
      if (outcome.action === 'configured') await this.secrets.pruneMirrors(manager, name.namespace);
    });
  }

  /** Updates or drops the copy of a Secret that a stored record uses, even if the latest spec is rejected. */
  followSecret(name: ObjectName, secret: KubeSecret | undefined): Promise<void> {
    return this.inventory.change(name, (manager) =>
      secret ? this.mirror(manager, secret) : this.secrets.dropMirror(manager, name),
    );
  }

  /** Throws a refusal if a final backup would reach where the resource may not. */
  requestDeletion(followed: ResourceAdapter, record: DeclaredObject, resource: Resource): Promise<void> {
    return this.changeIfStillOwned(followed, record, async (manager, stored) => {
      const spec = followed.specOnDeletion(resource, stored);
      if (stored.deletionRequestedAt && sameJson(spec, stored.spec)) return;
      const { namespace, name } = stored;
      const caller = this.reach.callerOfResourcesIn(namespace);
      await this.reach.checkManifest(caller, namespace, { spec }, () => Promise.resolve(stored));
      const entry = { action: 'delete', kind: followed.kind.kind, namespace, name };
      await this.audit.record(caller, entry, SUCCEEDED, manager);
      const deletionRequestedAt = stored.deletionRequestedAt ?? new Date();
      await followed.service.edit(manager, stored, { spec, deletionRequestedAt });
    });
  }

  /** Hands a record to the HTTP API and leaves it running. A vanished resource is no request to delete anything. */
  release(followed: ResourceAdapter, record: DeclaredObject, cause: string): Promise<void> {
    return this.changeIfStillOwned(followed, record, async (manager, stored) => {
      await followed.service.edit(manager, stored, { ...FROM_API, origin: 'released' });
      const message = `${cause}. The cluster is kept, and can be edited through the HTTP API until a resource of its name returns`;
      if (followed.topic === 'cluster')
        await this.events.record(stored, { type: 'Warning', reason: 'ResourceGone', message }, manager);
      await this.secrets.pruneMirrors(manager, stored.namespace);
    });
  }

  dropUnusedSecrets(namespace: string): Promise<void> {
    return this.inventory.change({ namespace }, (manager) => this.secrets.pruneMirrors(manager, namespace));
  }

  async noteDenial({ kind }: ResourceAdapter, name: ObjectName, detail: string): Promise<void> {
    const entry = { action: 'request', kind: kind.kind, ...name, detail };
    await this.audit.record(this.reach.callerOfResourcesIn(name.namespace), entry, 'Forbidden');
  }

  private async mirror(manager: EntityManager, secret: KubeSecret): Promise<void> {
    const manifest = secretManifestOf(secret);
    const { namespace, name } = manifest.metadata;
    const written = { kind: 'Secret', namespace, name, ...(await this.secrets.mirror(manager, manifest)) };
    await this.audit.recordWrites(manager, this.reach.callerOfResourcesIn(namespace), [written]);
  }

  /** Does nothing if the record has gone, or passed to another resource, since it was read. */
  private changeIfStillOwned(
    followed: ResourceAdapter,
    record: DeclaredObject,
    change: (manager: EntityManager, stored: DeclaredObject) => Promise<void>,
  ): Promise<void> {
    return this.inventory.change(record, async (manager) => {
      const stored = await followed.service.store.findNamed(record, manager);
      if (stored?.uid === record.uid && stored.resourceUid === record.resourceUid) await change(manager, stored);
    });
  }
}
