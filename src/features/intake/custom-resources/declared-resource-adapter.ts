import type { EntityManager, FindOptionsWhere } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import type { Condition } from '../../../api/conditions.js';
import { KINDS, type DeclaredKindName } from '../../../api/kinds.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { API_VERSION, type ObjectName } from '../../../api/metadata.js';
import type { Kind } from '../../../clients/kube/objects.js';
import type { DeclaredKindService } from '../../../core/inventory/declared-kind-service.js';
import type { DeclarationSource, DeclaredObject, Edit } from '../../../core/inventory/stored-object.js';
import { sameJson, type JsonObject } from '../../../lib/json.js';
import { manifestIn, type FollowedKind, type Resource, type StatusReport } from './followed-kind.js';
import { conditionsFor, INSTALL_CRDS, syncedMessageOf } from './resource-status.js';

type Presented = { status: { conditions: Condition[] } };

/** `progress` changes several times a second, and each write of a status starts another pass. */
function withoutProgress(status: JsonObject | undefined): unknown {
  return { ...status, progress: undefined };
}

/** Adapts a kind whose resource's status is simply its record's: sets, backups, schedules and restores. */
export class DeclaredResourceAdapter<Stored extends DeclaredObject> implements FollowedKind<Stored> {
  readonly kind: Kind<Resource>;
  readonly topic: FollowedKind['topic'];
  readonly remedy = INSTALL_CRDS;
  readonly reportedRejection = syncedMessageOf;

  constructor(
    private readonly service: DeclaredKindService<DeclaredKindName, Stored, Presented>,
    readonly specOnDeletion: FollowedKind<Stored>['specOnDeletion'] = (_resource, stored) => stored.spec,
  ) {
    this.kind = { apiVersion: API_VERSION, kind: service.kind, plural: `${service.kind.toLowerCase()}s` };
    this.topic = KINDS[service.kind].topic;
  }

  find(name: ObjectName, manager?: EntityManager): Promise<Stored | null> {
    return this.service.store.findNamed(name, manager);
  }

  namesFrom(resourceKind: string): Promise<ObjectName[]> {
    return this.service.store.keys({ resourceKind } as FindOptionsWhere<Stored>);
  }

  edit(manager: EntityManager, stored: Stored, edit: Edit<Stored>): Promise<void> {
    return this.service.edit(manager, stored, edit);
  }

  specOf(resource: Resource): unknown {
    return resource.spec;
  }

  /** The manifest includes the status, which says whether one-off work, such as a backup, is already done. */
  declare(
    manager: EntityManager,
    resource: Resource,
    stored: Stored | null,
    source: DeclarationSource,
  ): Promise<WriteOutcome> {
    const manifest = parseManifestOf(this.service.kind, { ...manifestIn(resource), status: resource.status });
    return this.service.declare(manager, manifest, stored, source);
  }

  async writeStatus({ client, signal, resource, record, rejection }: StatusReport<Stored>): Promise<void> {
    // Without a record, the status that an earlier hub wrote is the only proof that the work is done, so it is kept.
    const found = record ? (await this.service.present(record)).status : { ...resource.status, conditions: [] };
    const status = {
      ...found,
      ...('observedGeneration' in found && { observedGeneration: resource.metadata.generation }),
      conditions: conditionsFor(resource, found.conditions, rejection),
    };
    if (!sameJson(withoutProgress(status), withoutProgress(resource.status)))
      await client.replaceStatus(this.kind, { ...resource, status: withoutProgress(status) as JsonObject }, { signal });
  }
}
