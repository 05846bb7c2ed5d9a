import { z } from 'zod';
import { compareQuantities, quantitySchema } from '../lib/quantity.js';
import { imageSchema } from './image.js';
import { annotationsSchema, dnsLabel, dnsSubdomain, labelsSchema } from './metadata.js';
import { affinitySchema, spreadConstraintSchema, tolerationSchema } from './pod-scheduling.js';
import { containerSecurityContextSchema, podSecurityContextSchema } from './security-context.js';

const keyReference = z.strictObject({ name: dnsSubdomain, key: z.string().min(1), optional: z.boolean().optional() });

const resourceReference = z.strictObject({
  containerName: z.string().optional(),
  resource: z.string(),
  divisor: quantitySchema.optional(),
});

const environmentVariable = z
  .strictObject({
    name: z
      .string()
      .regex(/^[-._a-zA-Z][-._a-zA-Z0-9]*$/, 'Use letters, digits, "_", "-" and ".", and no leading digit'),
    value: z.string().optional(),
    valueFrom: z
      .strictObject({
        secretKeyRef: keyReference.optional(),
        configMapKeyRef: keyReference.optional(),
        fieldRef: z.strictObject({ apiVersion: z.string().optional(), fieldPath: z.string() }).optional(),
        resourceFieldRef: resourceReference.optional(),
      })
      .optional(),
  })
  .refine(({ value, valueFrom }) => !(value && valueFrom), 'Give value or valueFrom, not both');

const RESOURCE_RULE = 'Use cpu, memory, ephemeral-storage, or the full name of an extended resource';
const resourceName = z
  .string()
  .regex(/^(cpu|memory|ephemeral-storage|hugepages-\w+|[-a-z0-9.]+\/[-\w.]+)$/, RESOURCE_RULE);

const resources = z
  .strictObject({
    requests: z.record(resourceName, quantitySchema).optional(),
    limits: z.record(resourceName, quantitySchema).optional(),
  })
  .superRefine(({ requests = {}, limits = {} }, context) => {
    for (const [name, request] of Object.entries(requests)) {
      const limit = limits[name];
      if (limit === undefined || compareQuantities(request, limit) <= 0) continue;
      context.addIssue({ code: 'custom', path: ['requests', name], message: `Must not exceed the limit of ${limit}` });
    }
  });

const volumeMount = z.looseObject({ name: dnsLabel, mountPath: z.string().max(4096) });

// Kubernetes checks the other fields of a container and of a volume.
const sidecar = z.looseObject({
  name: dnsLabel,
  image: imageSchema,
  restartPolicy: z.literal('Always').optional().describe('Starts it before etcd, and stops it after.'),
  securityContext: containerSecurityContextSchema.optional(),
  volumeMounts: z.array(volumeMount).max(50).optional(),
});

function namedOnce<Item extends z.ZodType<{ name: string }>>(item: Item, most: number, noun: string): z.ZodArray<Item> {
  const isUnique = (items: { name: string }[]): boolean => new Set(items.map(({ name }) => name)).size === items.length;
  return z.array(item).max(most).refine(isUnique, `Give each ${noun} once`);
}

export const podSettingsSchema = z.strictObject({
  resources: resources.optional(),
  affinity: affinitySchema.optional(),
  tolerations: z.array(tolerationSchema).max(100).optional(),
  nodeSelector: labelsSchema.optional(),
  labels: labelsSchema.optional(),
  annotations: annotationsSchema.optional(),
  env: namedOnce(environmentVariable, 200, 'variable').optional(),
  securityContext: podSecurityContextSchema.optional().describe('Each field replaces its default.'),
  containerSecurityContext: containerSecurityContextSchema.optional().describe("Of etcd's container."),
  imagePullSecrets: z
    .array(z.strictObject({ name: dnsSubdomain }))
    .max(20)
    .optional()
    .describe('In the target namespace.'),
  priorityClassName: dnsSubdomain.optional(),
  serviceAccountName: dnsSubdomain.optional(),
  runtimeClassName: dnsSubdomain.optional(),
  topologySpreadConstraints: z
    .array(spreadConstraintSchema)
    .max(10)
    .optional()
    .describe('Default: over zones, where that is possible.'),
  sidecars: namedOnce(sidecar, 10, 'sidecar').optional().describe('Further containers, as in Kubernetes.'),
  volumes: namedOnce(z.looseObject({ name: dnsLabel }), 20, 'volume')
    .optional()
    .describe('Further volumes, as in Kubernetes.'),
  volumeMounts: z.array(volumeMount).max(50).optional().describe("In etcd's container."),
});

export type PodSettings = z.output<typeof podSettingsSchema>;
