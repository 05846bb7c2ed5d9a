import { z } from 'zod';

import { clusterSpecSchema } from './cluster.js';
import { conditionSchema } from './conditions.js';
import { annotationsSchema, hasLabels, labelsSchema, manifestSchemaOf, type Labels } from './metadata.js';
import { durationText } from './validation.js';

const MAX_OVERRIDES = 1000;

const selectorSchema = z.strictObject({
  matchLabels: labelsSchema.describe('A context must have all of these. With none, every context matches.'),
});

// Each cluster's context comes from the selector.
const templateSpecSchema = clusterSpecSchema.omit({ context: true, spread: true, peerNetwork: true });

// An override has no defaults, since they would replace the template's values.
export const overrideSpecSchema = templateSpecSchema
  .extend({
    deletionPolicy: templateSpecSchema.shape.deletionPolicy.unwrap(),
    paused: templateSpecSchema.shape.paused.unwrap(),
  })
  .partial();

const rolloutSchema = z.strictObject({
  maxConcurrent: z.int().min(1).max(1000).default(1).describe('Clusters that may be changing at one time.'),
  canarySelector: selectorSchema.optional().describe('These contexts go first, and the others wait for them.'),
  progressDeadline: durationText('1s', '365d')
    .default('15m')
    .describe('A changed cluster that is not Ready after this long halts the rollout.'),
});

export const clusterSetSpecSchema = z.strictObject({
  contextSelector: selectorSchema.describe('The contexts that get a cluster.'),
  template: z.strictObject({
    metadata: z.strictObject({ labels: labelsSchema.optional(), annotations: annotationsSchema.optional() }).optional(),
    spec: templateSpecSchema,
  }),
  overrides: z
    .array(z.strictObject({ contextSelector: selectorSchema, spec: overrideSpecSchema }))
    .max(MAX_OVERRIDES)
    .default([])
    .describe("Merged into the template's spec, in order. A list replaces the whole list."),
  rollout: rolloutSchema.prefault({}),
});

const memberStateSchema = z.enum([
  'Ready',
  'NotReady',
  'Deferred',
  'Creating',
  'Waiting',
  'Updating',
  'Failed',
  'Refused',
  'Paused',
  'Unreachable',
  'Unselected',
  'Deleting',
]);

export const clusterSetStatusSchema = z.object({
  observedGeneration: z.int(),
  counts: z.object({
    selected: z.int().describe('Contexts that match.'),
    created: z.int().describe('Those that have their cluster.'),
    updated: z.int().describe('Those whose cluster has the current template, with no part of it deferred.'),
    ready: z.int().describe('Those whose cluster is Ready.'),
    unselected: z.int().describe('Clusters whose context no longer matches. They keep running.'),
  }),
  rollout: z.object({
    phase: z
      .enum(['Complete', 'Progressing', 'Halted', 'Degraded', 'Deferred', 'Empty'])
      .describe('Complete only while every selected context has a Ready cluster that runs the current template.'),
    message: z.string(),
  }),
  clusters: z.array(
    z.object({ context: z.string(), name: z.string(), state: memberStateSchema, message: z.string().optional() }),
  ),
  conditions: z.array(conditionSchema),
});

export const clusterSetManifestSchema = manifestSchemaOf('EtcdClusterSet', clusterSetSpecSchema);

export const clusterSetSchema = clusterSetManifestSchema.extend({ status: clusterSetStatusSchema });

export type ContextSelector = z.output<typeof selectorSchema>;
export type ClusterSetSpec = z.output<typeof clusterSetSpecSchema>;
export type ClusterSetStatus = z.output<typeof clusterSetStatusSchema>;
export type SetMemberState = z.output<typeof memberStateSchema>;
export type ClusterSetManifest = z.output<typeof clusterSetManifestSchema>;
export type EtcdClusterSet = z.output<typeof clusterSetSchema>;

export function selects({ matchLabels }: ContextSelector, labels: Labels): boolean {
  return hasLabels(labels, matchLabels);
}
