import { z } from 'zod';
import { dnsLabel, labelKey, labelsSchema } from './metadata.js';

const nodeRequirement = z.strictObject({
  key: z.string(),
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt']),
  values: z.array(z.string()).optional(),
});

const nodeSelectorTerm = z.strictObject({
  matchExpressions: z.array(nodeRequirement).optional(),
  matchFields: z.array(nodeRequirement).optional(),
});

export const labelSelectorSchema = z.strictObject({
  matchLabels: labelsSchema.optional(),
  matchExpressions: z
    .array(nodeRequirement.extend({ operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']) }))
    .optional(),
});

const podAffinityTerm = z.strictObject({
  topologyKey: labelKey,
  labelSelector: labelSelectorSchema.optional(),
  namespaces: z.array(dnsLabel).optional(),
  namespaceSelector: labelSelectorSchema.optional(),
  matchLabelKeys: z.array(labelKey).optional(),
  mismatchLabelKeys: z.array(labelKey).optional(),
});

const weight = z.int().min(1).max(100);

const podAffinity = z.strictObject({
  requiredDuringSchedulingIgnoredDuringExecution: z.array(podAffinityTerm).optional(),
  preferredDuringSchedulingIgnoredDuringExecution: z.array(z.strictObject({ weight, podAffinityTerm })).optional(),
});

export const affinitySchema = z.strictObject({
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

export const tolerationSchema = z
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

const inclusionPolicy = z.enum(['Honor', 'Ignore']);

export const spreadConstraintSchema = z.strictObject({
  topologyKey: labelKey,
  maxSkew: z.int().min(1),
  whenUnsatisfiable: z.enum(['DoNotSchedule', 'ScheduleAnyway']),
  labelSelector: labelSelectorSchema.optional().describe("Default: the cluster's members."),
  minDomains: z.int().min(1).optional(),
  matchLabelKeys: z.array(labelKey).optional(),
  nodeAffinityPolicy: inclusionPolicy.optional(),
  nodeTaintsPolicy: inclusionPolicy.optional(),
});

interface Scheduling {
  affinity?: z.output<typeof affinitySchema>;
  topologySpreadConstraints?: z.output<typeof spreadConstraintSchema>[];
}

/** The labels by which these settings keep pods apart. Another pod that had one could keep a member off a node. */
export function spreadingLabelsOf({ affinity, topologySpreadConstraints = [] }: Scheduling): string[] {
  const required = affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  return [...required, ...topologySpreadConstraints].flatMap(({ labelSelector }) => [
    ...Object.keys(labelSelector?.matchLabels ?? {}),
    ...(labelSelector?.matchExpressions ?? []).map(({ key }) => key),
  ]);
}
