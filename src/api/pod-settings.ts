import { z } from 'zod';
import { compareQuantities, quantitySchema } from '../lib/quantity.js';
import { annotationsSchema, dnsLabel, dnsSubdomain, labelKey, labelsSchema } from './metadata.js';

const nodeRequirement = z.strictObject({
  key: z.string(),
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt']),
  values: z.array(z.string()).optional(),
});

const nodeSelectorTerm = z.strictObject({
  matchExpressions: z.array(nodeRequirement).optional(),
  matchFields: z.array(nodeRequirement).optional(),
});

const labelSelector = z.strictObject({
  matchLabels: labelsSchema.optional(),
  matchExpressions: z
    .array(nodeRequirement.extend({ operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']) }))
    .optional(),
});

const podAffinityTerm = z.strictObject({
  topologyKey: labelKey,
  labelSelector: labelSelector.optional(),
  namespaces: z.array(dnsLabel).optional(),
  namespaceSelector: labelSelector.optional(),
  matchLabelKeys: z.array(labelKey).optional(),
  mismatchLabelKeys: z.array(labelKey).optional(),
});

const weight = z.int().min(1).max(100);

const podAffinity = z.strictObject({
  requiredDuringSchedulingIgnoredDuringExecution: z.array(podAffinityTerm).optional(),
  preferredDuringSchedulingIgnoredDuringExecution: z.array(z.strictObject({ weight, podAffinityTerm })).optional(),
});

const affinity = z.strictObject({
  nodeAffinity: z
    .strictObject({
      requiredDuringSchedulingIgnoredDuringExecution: z
        .strictObject({ nodeSelectorTerms: z.array(nodeSelectorTerm).min(1) })
        .optional(),
      preferredDuringSchedulingIgnoredDuringExecution: z
        .array(z.strictObject({ weight, preference: nodeSelectorTerm }))
        .optional(),
    })
    .optional(),
  podAffinity: podAffinity.optional(),
  podAntiAffinity: podAffinity.optional(),
});

const toleration = z
  .strictObject({
    key: z.string().optional(),
    operator: z.enum(['Equal', 'Exists']).optional(),
    value: z.string().optional(),
    effect: z.enum(['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute']).optional(),
    tolerationSeconds: z.int().optional(),
  })
  .refine(({ operator, value }) => operator !== 'Exists' || !value, {
    path: ['value'],
    error: 'Remove it, or use the operator Equal',
  })
  .refine(({ operator, key }) => operator === 'Exists' || key, {
    path: ['key'],
    error: 'Is required, unless the operator is Exists',
  });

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

export const podSettingsSchema = z.strictObject({
  resources: resources.optional(),
  affinity: affinity.optional(),
  tolerations: z.array(toleration).max(100).optional(),
  nodeSelector: labelsSchema.optional(),
  labels: labelsSchema.optional(),
  annotations: annotationsSchema.optional(),
  env: z
    .array(environmentVariable)
    .max(200)
    .refine((env) => new Set(env.map(({ name }) => name)).size === env.length, 'Give each variable once')
    .optional(),
});

export type PodSettings = z.output<typeof podSettingsSchema>;
