import { z } from 'zod';
import { isObject, type JsonObject } from '../lib/json.js';
import { RESPONSE_SCHEMAS } from './components.js';
import { DECLARED_KINDS, resourcePluralOf, type DeclaredKindName } from './kinds.js';
import { API_GROUP } from './metadata.js';
import { jsonSchemaOfOptions } from './provider.js';

/** Kubernetes takes a structural schema: one type per node, and no list of refused keys. */
function toStructural(schema: JsonObject): JsonObject {
  const { properties, items, additionalProperties, propertyNames: _keys, anyOf, ...rest } = schema;
  if (rest.minimum === Number.MIN_SAFE_INTEGER) delete rest.minimum;
  if (rest.maximum === Number.MAX_SAFE_INTEGER) delete rest.maximum;
  // The only union is a quantity. An int-or-string would refuse `cpu: 0.5`, which the HTTP API takes.
  if (anyOf) return { ...rest, 'x-kubernetes-preserve-unknown-fields': true };
  if (isObject(items)) return { ...rest, items: toStructural(items) };
  if (isObject(properties)) {
    const converted = Object.entries(properties).map(([name, field]) => [name, toStructural(field as JsonObject)]);
    const isLoose = isObject(additionalProperties) && { 'x-kubernetes-preserve-unknown-fields': true };
    return { ...rest, properties: Object.fromEntries(converted), ...isLoose };
  }
  if (!isObject(additionalProperties)) return rest;
  return Object.keys(additionalProperties).length === 0
    ? { ...rest, 'x-kubernetes-preserve-unknown-fields': true }
    : { ...rest, additionalProperties: toStructural(additionalProperties) };
}

function structuralSchemaOf(schema: z.ZodType): JsonObject {
  return toStructural(z.toJSONSchema(schema, { target: 'openapi-3.0', io: 'input' }));
}

const ready = '.status.conditions[?(@.type=="Ready")]';
const readyColumn = { name: 'Ready', type: 'string', jsonPath: `${ready}.status` };
const lastColumns = [
  { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  { name: 'Message', type: 'string', jsonPath: `${ready}.message`, priority: 1 },
];

interface Definition {
  description: string;
  /** Other operators also serve a kind named EtcdCluster. */
  shortName: string;
  columns: JsonObject[];
}

const DEFINITIONS: Record<DeclaredKindName, Definition> = {
  EtcdCluster: {
    description: 'An etcd cluster that etcdhub runs or watches.',
    shortName: 'ehc',
    columns: [
      { name: 'Provider', type: 'string', jsonPath: '.status.placement.provider' },
      { name: 'Context', type: 'string', jsonPath: '.status.placement.context' },
      { name: 'Version', type: 'string', jsonPath: '.status.members[0].version' },
      { name: 'Members', type: 'string', jsonPath: '.status.memberSummary' },
      { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
      { name: 'Health', type: 'string', jsonPath: '.status.health' },
      readyColumn,
      { name: 'Backup', type: 'date', jsonPath: '.status.lastBackup.time' },
      { name: 'Observed', type: 'date', jsonPath: '.status.observedAt' },
    ],
  },
  EtcdClusterSet: {
    description: 'One etcd cluster in each context that a selector matches.',
    shortName: 'ehcs',
    columns: [
      { name: 'Provider', type: 'string', jsonPath: '.spec.template.spec.provider' },
      { name: 'Selected', type: 'integer', jsonPath: '.status.counts.selected' },
      { name: 'Updated', type: 'integer', jsonPath: '.status.counts.updated' },
      { name: 'Ready', type: 'integer', jsonPath: '.status.counts.ready' },
      { name: 'Rollout', type: 'string', jsonPath: '.status.rollout.phase' },
    ],
  },
  EtcdBackup: {
    description: 'One snapshot of an etcd cluster, checked and stored.',
    shortName: 'ehb',
    columns: [
      { name: 'Cluster', type: 'string', jsonPath: '.status.cluster' },
      { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
      { name: 'Keys', type: 'integer', jsonPath: '.status.keyCount' },
      { name: 'Flag', type: 'string', jsonPath: '.status.flag.reason' },
      { name: 'Drill', type: 'string', jsonPath: '.status.drill.phase' },
    ],
  },
  EtcdBackupSchedule: {
    description: 'Backups of an etcd cluster at set times, with retention and drills.',
    shortName: 'ehbs',
    columns: [
      { name: 'Schedule', type: 'string', jsonPath: '.spec.schedule' },
      readyColumn,
      { name: 'Last good', type: 'date', jsonPath: '.status.lastSuccessTime' },
      { name: 'Drill', type: 'string', jsonPath: '.status.lastDrill.phase' },
    ],
  },
  EtcdBackupPolicy: {
    description: 'A backup schedule for each etcd cluster that a selector matches.',
    shortName: 'ehbp',
    columns: [
      { name: 'Schedule', type: 'string', jsonPath: '.spec.template.schedule' },
      { name: 'Selected', type: 'integer', jsonPath: '.status.counts.selected' },
      { name: 'Covered', type: 'integer', jsonPath: '.status.counts.covered' },
      readyColumn,
    ],
  },
  EtcdRestore: {
    description: 'A new etcd cluster, made from a backup or from a point in time.',
    shortName: 'ehr',
    columns: [
      { name: 'Cluster', type: 'string', jsonPath: '.spec.clusterTemplate.clusterName' },
      { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
      { name: 'Reason', type: 'string', jsonPath: '.status.reason' },
    ],
  },
  EtcdUser: {
    description: 'A user of an etcd cluster, with its permissions and the Secrets that hold its credentials.',
    shortName: 'ehu',
    columns: [
      { name: 'Cluster', type: 'string', jsonPath: '.spec.cluster' },
      { name: 'Login', type: 'string', jsonPath: '.status.login' },
      readyColumn,
      { name: 'Enforced', type: 'string', jsonPath: '.status.conditions[?(@.type=="Enforced")].status' },
    ],
  },
};

interface NamedProvider {
  type: string;
  options?: z.ZodType;
}

/** Two providers may give one name different types, so an option gets only a description. The hub checks it. */
function optionProperties(providers: NamedProvider[]): JsonObject {
  const meanings = new Map<string, string[]>();
  for (const { type, options } of providers) {
    const { properties = {} } = options ? jsonSchemaOfOptions(options) : {};
    for (const [name, { description }] of Object.entries(properties as Record<string, { description?: string }>))
      meanings.set(name, [...(meanings.get(name) ?? []), description ? `${type}: ${description}` : `For ${type}.`]);
  }
  const fieldOf = (lines: string[]): JsonObject => ({
    description: lines.join(' '),
    'x-kubernetes-preserve-unknown-fields': true,
  });
  return Object.fromEntries([...meanings].map(([name, lines]) => [name, fieldOf(lines)]));
}

/** Names the providers and their options for `kubectl explain`. A hub with other providers takes those too. */
function describeProviders(schema: JsonObject, providers: NamedProvider[]): JsonObject {
  const { properties, items } = schema;
  if (isObject(items)) describeProviders(items, providers);
  if (!isObject(properties)) return schema;
  for (const field of Object.values(properties)) describeProviders(field as JsonObject, providers);
  const { provider, providerOptions } = properties;
  if (isObject(provider) && isObject(providerOptions)) {
    provider.description = `Who runs the cluster: ${providers.map(({ type }) => type).join(', ')}, or another that the hub has loaded.`;
    providerOptions.properties = optionProperties(providers);
  }
  return schema;
}

function definitionOf(kind: DeclaredKindName, providers: NamedProvider[]): JsonObject {
  const { description, shortName, columns } = DEFINITIONS[kind];
  const { spec, status } = RESPONSE_SCHEMAS[kind].shape;
  const singular = kind.toLowerCase();
  const openAPIV3Schema = {
    description,
    type: 'object',
    required: ['spec'],
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      metadata: { type: 'object' },
      spec: describeProviders(structuralSchemaOf(spec), providers),
      status: structuralSchemaOf(status.partial()),
    },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${resourcePluralOf(kind)}.${API_GROUP}` },
    spec: {
      group: API_GROUP,
      scope: 'Namespaced',
      names: {
        kind,
        listKind: `${kind}List`,
        plural: resourcePluralOf(kind),
        singular,
        shortNames: [shortName],
        categories: ['etcdhub'],
      },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [...columns, ...lastColumns],
          schema: { openAPIV3Schema },
        },
      ],
    },
  };
}

export function customResourceDefinitions(providers: NamedProvider[]): JsonObject[] {
  return DECLARED_KINDS.map((kind) => definitionOf(kind, providers));
}
