import { dateCondition, type Condition, type UndatedCondition } from '../../../api/conditions.js';
import { API_GROUP, dnsSubdomain } from '../../../api/metadata.js';
import type { KubeClient } from '../../../clients/kube/client.js';
import type { KubeObject } from '../../../clients/kube/objects.js';
import { valueAt, type JsonObject } from '../../../lib/json.js';

/** Holds the resource until its clean-up is confirmed. */
export const FINALIZER = `${API_GROUP}/cleanup`;

/** Even an unchanged cluster status is written this often, so that its age shows that the hub is alive. */
export const HEARTBEAT_MS = 300_000;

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

/** The parts of a resource that a user wrote. */
export function manifestIn({ apiVersion, kind, metadata, spec }: Resource): JsonObject {
  const { name, namespace, labels, annotations } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec };
}

/** The Secrets that a spec names, at any depth. */
export function secretsNamedIn(spec: unknown): string[] {
  if (typeof spec !== 'object' || spec === null) return [];
  const own = ['secretRef', 'caSecretRef'].flatMap(
    (field) => dnsSubdomain.safeParse(valueAt(spec, [field, 'name'])).data ?? [],
  );
  return [...new Set([...own, ...Object.values(spec).flatMap(secretsNamedIn)])];
}

export function conditionsOn({ status }: Resource): Condition[] | undefined {
  return status?.conditions as Condition[] | undefined;
}

/** The conditions for one of the hub's own resources. Generations are the resource's, which `kubectl wait` compares. */
export function conditionsFor(
  resource: Resource,
  conditions: UndatedCondition[],
  rejection: SpecRejection | undefined,
): Condition[] {
  const rejected = ['Ready', 'Synced'].flatMap((type): UndatedCondition[] =>
    rejection ? [{ type, status: 'False', ...rejection }] : [],
  );
  const judgements = [...rejected, ...conditions.filter(({ type }) => !rejected.some((one) => one.type === type))];
  const now = new Date();
  return judgements.map((one) =>
    dateCondition({ ...one, observedGeneration: resource.metadata.generation }, conditionsOn(resource), now),
  );
}
