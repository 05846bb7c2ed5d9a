import type { EntityManager } from 'typeorm';
import type { ObjectChange } from '../database/change-feed.js';
import type { DeclaredObject, Edit, Source } from '../database/stored-object.js';
import type { KubeClient } from '../kube/client.js';
import type { Kind, KubeObject } from '../kube/objects.js';
import type { WriteOutcome } from '../resources/apply-result.js';
import type { Judgement } from '../resources/conditions.js';
import { API_GROUP, dnsSubdomain, type ObjectName } from '../resources/metadata.js';
import { valueAt, type JsonObject } from '../support/json.js';

/** Holds the resource until its clean-up is confirmed. */
export const FINALIZER = `${API_GROUP}/cleanup`;

/** A resource in the hub cluster. Its spec has passed its CRD's schema, and no more. */
export interface Resource extends KubeObject {
  spec?: JsonObject;
  status?: JsonObject;
}

/** Why the resource's current spec was not accepted. */
export type Rejection = Pick<Judgement, 'reason' | 'message'>;

export interface StatusReport<Stored> {
  client: KubeClient;
  signal: AbortSignal;
  resource: Resource;
  record: Stored | undefined;
  rejection: Rejection | undefined;
}

/** One kind of custom resource that the hub follows, and the records that it is kept in. */
export interface FollowedKind<Stored extends DeclaredObject = DeclaredObject> {
  readonly kind: Kind<Resource>;
  /** The change feed's topic for this kind's records. It is also their events' topic, but a set has no events. */
  readonly topic: 'cluster' | ObjectChange['topic'];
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
  holdBack?(client: KubeClient, resource: Resource, signal: AbortSignal): Promise<Rejection | 'Settling' | undefined>;
  /** Stores the resource, with the same checks as the HTTP API. Throws a refusal. */
  declare(manager: EntityManager, resource: Resource, stored: Stored | null, source: Source): Promise<WriteOutcome>;
  /** The stored spec with the deleted resource's deletion settings, even if the rest of its spec was never accepted. */
  specOnDeletion(resource: Resource, stored: Stored): Stored['spec'];
  /** Runs just before the finalizer comes off, after which Kubernetes collects what the resource owns. */
  beforeLettingGo?(client: KubeClient, resource: Resource, signal: AbortSignal): Promise<void>;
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
