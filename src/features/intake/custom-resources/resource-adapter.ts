import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import { findCondition, type Condition } from '../../../api/conditions.js';
import { KINDS, resourcePluralOf, type DeclaredKindName, type DeclaredTopic } from '../../../api/kinds.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { API_VERSION } from '../../../api/metadata.js';
import { stableWindowFields, type RecoveryWindow } from '../../../api/recovery-window.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import type { Kind } from '../../../clients/kube/objects.js';
import type { DeclaredKindService } from '../../../core/inventory/declared-kind-service.js';
import type { DeclarationSource, DeclaredObject } from '../../../core/inventory/stored-object.js';
import { sameJson, type JsonObject } from '../../../lib/json.js';
import {
  conditionsFor,
  conditionsOn,
  manifestIn,
  type Resource,
  type SpecRejection,
  type StatusReport,
} from './resource.js';

type Presented = { status: { conditions: Condition[] } };

/** `progress` changes several times a second, and each write of a status starts another pass. */
function withoutProgress(status: JsonObject | undefined): unknown {
  return { ...status, progress: undefined };
}

function withoutFigures(status: JsonObject | undefined): unknown {
  const windows = status?.recoveryWindows as RecoveryWindow[] | undefined;
  return { ...status, progress: undefined, recoveryWindows: windows?.map(stableWindowFields) };
}

/** One kind of custom resource that the hub follows, and the records that it is kept in. */
export class ResourceAdapter<Stored extends DeclaredObject = DeclaredObject> {
  readonly kind: Kind<Resource>;
  /** The change feed's topic for this kind's records. It is also their events' topic, but a set and a policy have none. */
  readonly topic: DeclaredTopic;
  /** Advice for the user when the hub cluster does not serve this kind. */
  readonly remedy: string = 'Install the CRD: etcdhub crds | kubectl apply -f -';

  constructor(
    readonly service: DeclaredKindService<DeclaredKindName, Stored, Presented>,
    private readonly withDeletionSettings?: ResourceAdapter<Stored>['specOnDeletion'],
  ) {
    this.kind = { apiVersion: API_VERSION, kind: service.kind, plural: resourcePluralOf(service.kind) };
    this.topic = KINDS[service.kind].topic;
  }

  /** For a kind that may be served in one of several versions. Called at the start, and while its watch fails. */
  chooseVersion?(client: KubeClient): Promise<void>;
  /** Why a resource that has no record must not get one yet. Resolves to `undefined` if it may. */
  holdBack?(
    client: KubeClient,
    resource: Resource,
    signal: AbortSignal,
  ): Promise<SpecRejection | 'Settling' | undefined>;
  /** Runs just before the finalizer comes off, after which Kubernetes collects what the resource owns. */
  beforeFinalizerRemoval?(client: KubeClient, resource: Resource, signal: AbortSignal): Promise<void>;

  /** Whatever the resource declares, in the hub's form and unchecked. Throws a refusal if it cannot be read at all. */
  specOf(resource: Resource): unknown {
    return resource.spec;
  }

  /** The stored spec with the deleted resource's deletion settings, even if the rest of its spec was never accepted. */
  specOnDeletion(resource: Resource, stored: Stored): Stored['spec'] {
    return this.withDeletionSettings?.(resource, stored) ?? stored.spec;
  }

  /** Stores the resource, with the same checks as the HTTP API. Throws a refusal. */
  declare(
    manager: EntityManager,
    resource: Resource,
    stored: Stored | null,
    source: DeclarationSource,
  ): Promise<WriteOutcome> {
    // The status says whether one-off work, such as a backup, is already done.
    const manifest = parseManifestOf(this.service.kind, { ...manifestIn(resource), status: resource.status });
    return this.service.declare(manager, manifest, stored, source);
  }

  /** The message of the rejection that the resource's status already reports, if any. */
  reportedRejection(resource: Resource): string | undefined {
    return findCondition(conditionsOn(resource), 'Synced')?.message;
  }

  /** Writes only a real change, or a heartbeat. */
  async writeStatus({ client, signal, resource, record, rejection }: StatusReport<Stored>): Promise<void> {
    // Without a record, the status that an earlier hub wrote is the only proof that the work is done, so it is kept.
    const found = record ? (await this.service.present(record)).status : { ...resource.status, conditions: [] };
    const status = {
      ...found,
      ...('observedGeneration' in found && { observedGeneration: resource.metadata.generation }),
      conditions: conditionsFor(resource, found.conditions, rejection),
    };
    if (!sameJson(withoutFigures(status), withoutFigures(resource.status)))
      await client.replaceStatus(this.kind, { ...resource, status: withoutProgress(status) as JsonObject }, { signal });
  }
}
