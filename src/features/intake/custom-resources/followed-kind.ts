import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../../api/apply-result.js';
import type { UndatedCondition } from '../../../api/conditions.js';
import { API_GROUP, dnsSubdomain, type ObjectName } from '../../../api/metadata.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import type { Kind, KubeObject } from '../../../clients/kube/objects.js';
import type { DeclarationSource, DeclaredObject, Edit } from '../../../core/inventory/stored-object.js';
import { valueAt, type JsonObject } from '../../../lib/json.js';
import type { ObjectNotice } from '../../../platform/database/change-feed.js';

/** Holds the resource until its clean-up is confirmed. */
export const FINALIZER = `${API_GROUP}/cleanup`;

/** A resource in the hub cluster. Its spec has passed its CRD's schema, and no more. */
export interface Resource extends KubeObject {
  spec?: JsonObject;
  status?: JsonObject;
}

/** Why the resource's current spec was not accepted. */
export type SpecRejection = Pick<UndatedCondition, 'reason' | 'message'>;

export interface StatusReport<Stored> {
  client: KubeClient;
  signal: AbortSignal;
  resource: Resource;
  record: Stored | undefined;
  rejection: SpecRejection | undefined;
}

/** One kind of custom resource that the hub follows, and the records that it is kept in. */
export interface FollowedKind<Stored extends DeclaredObject = DeclaredObject> {
  readonly kind: Kind<Resource>;
  /** The change feed's topic for this kind's records. It is also their events' topic, but a set has no events. */
  readonly topic: 'cluster' | ObjectNotice['topic'];
  /** Advice for the user when the hub cluster does not serve this kind. */
  readonly remedy: string;
  /** For a kind that may be served in one of several versions. Called at the start, and while its watch fails. */
  chooseVersion?(client: KubeClient): Promise<void>;

  find(name: ObjectName, manager?: EntityManager): Promise<Stored | null>;
  namesFrom(resourceKind: string): Promise<ObjectName[]>;
  edit(manager: EntityManager, stored: Stored, edit: Edit<Stored>): Promise<void>;

  /** Whatever the resource declares, in the hub's form and unchecked. Throws a refusal if it cannot be read at all. */
  specOf(resource: Resource): unknown;
  /** Why a resource that has no record must not get one yet. Resolves to `undefined` if it may. */
  holdBack?(
    client: KubeClient,
    resource: Resource,
    signal: AbortSignal,
  ): Promise<SpecRejection | 'Settling' | undefined>;
  /** Stores the resource, with the same checks as the HTTP API. Throws a refusal. */
  declare(
    manager: EntityManager,
    resource: Resource,
    stored: Stored | null,
    source: DeclarationSource,
  ): Promise<WriteOutcome>;
  /** The stored spec with the deleted resource's deletion settings, even if the rest of its spec was never accepted. */
  specOnDeletion(resource: Resource, stored: Stored): Stored['spec'];
  /** Runs just before the finalizer comes off, after which Kubernetes collects what the resource owns. */
  beforeFinalizerRemoval?(client: KubeClient, resource: Resource, signal: AbortSignal): Promise<void>;
  /** The message of the rejection that the resource's status already reports, if any. */
  reportedRejection(resource: Resource): string | undefined;
  /** Writes only a real change, or a heartbeat. */
  writeStatus(report: StatusReport<Stored>): Promise<void>;
}

/** The parts of a resource that a user wrote. */
export function manifestIn({
  apiVersion,
  kind,
  metadata: { name, namespace, labels, annotations },
  spec,
}: Resource): JsonObject {
  return { apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec };
}

/** The Secrets that a spec names, at any depth. */
export function secretsNamedIn(spec: unknown): string[] {
  if (typeof spec !== 'object' || spec === null) return [];
  const own = dnsSubdomain.safeParse(valueAt(spec, ['secretRef', 'name'])).data;
  return [...new Set([...(own ? [own] : []), ...Object.values(spec).flatMap(secretsNamedIn)])];
}
