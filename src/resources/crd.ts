import { z } from 'zod';
import { isObject, type JsonObject } from '../support/json.js';
import { clusterStatusSchema } from './cluster-status.js';
import { clusterSpecSchema } from './cluster.js';
import { API_GROUP } from './metadata.js';

export const CLUSTER_CRD_NAME = `etcdclusters.${API_GROUP}`;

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
    return { ...rest, properties: Object.fromEntries(converted) };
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

const printerColumns = [
  { name: 'Provider', type: 'string', jsonPath: '.spec.provider' },
  { name: 'Context', type: 'string', jsonPath: '.status.placement.context' },
  { name: 'Version', type: 'string', jsonPath: '.status.members[0].version' },
  { name: 'Members', type: 'string', jsonPath: '.status.memberSummary' },
  { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
  { name: 'Health', type: 'string', jsonPath: '.status.health' },
  { name: 'Ready', type: 'string', jsonPath: `${ready}.status` },
  { name: 'Observed', type: 'date', jsonPath: '.status.observedAt' },
  { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  { name: 'Message', type: 'string', jsonPath: `${ready}.message`, priority: 1 },
];

export function customResourceDefinitions(): JsonObject[] {
  const openAPIV3Schema = {
    description: 'An etcd cluster that etcdhub runs or watches.',
    type: 'object',
    required: ['spec'],
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      metadata: { type: 'object' },
      spec: structuralSchemaOf(clusterSpecSchema),
      status: structuralSchemaOf(clusterStatusSchema.partial()),
    },
  };
  return [
    {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: CLUSTER_CRD_NAME },
      spec: {
        group: API_GROUP,
        scope: 'Namespaced',
        names: {
          kind: 'EtcdCluster',
          listKind: 'EtcdClusterList',
          plural: 'etcdclusters',
          singular: 'etcdcluster',
          // Other operators also serve a kind named EtcdCluster.
          shortNames: ['ehc'],
          categories: ['etcdhub'],
        },
        versions: [
          {
            name: 'v1',
            served: true,
            storage: true,
            subresources: { status: {} },
            additionalPrinterColumns: printerColumns,
            schema: { openAPIV3Schema },
          },
        ],
      },
    },
  ];
}
