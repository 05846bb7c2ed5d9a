import { z } from 'zod';
import { clusterStatusSchema, healthSchema } from './cluster-status.js';
import { clusterSpecSchema } from './cluster.js';
import { findingSchema } from './inspection.js';
import { metadataSchema } from './metadata.js';

const memberSchema = clusterStatusSchema.shape.members.element;

/** What a list shows of an EtcdCluster, in the same shape, so that an object from the watch can take its place. */
export const clusterSummarySchema = z.object({
  metadata: metadataSchema.pick({ namespace: true, name: true, uid: true, labels: true }).strip(),
  spec: clusterSpecSchema.pick({ version: true, paused: true }).strip(),
  status: clusterStatusSchema
    .pick({
      phase: true,
      health: true,
      placement: true,
      observedAt: true,
      clusterId: true,
      faultTolerance: true,
      lastBackup: true,
      lastDrill: true,
      operation: true,
    })
    .extend({
      members: z.array(memberSchema.pick({ role: true, healthy: true, version: true })),
      conditions: z
        .array(clusterStatusSchema.shape.conditions.element.pick({ type: true, status: true, message: true }))
        .describe('Only Ready, and only while it is not True.'),
    }),
});

export const readingSchema = z.object({
  uid: z.string().describe("The cluster's."),
  observedAt: z.string().describe('When its members were last polled.'),
  health: healthSchema,
  message: z.string().optional().describe('Why it is not Healthy.'),
  finding: findingSchema
    .pick({ type: true, severity: true, message: true })
    .optional()
    .describe(
      'Its worst warning or critical finding, unless the hub cannot see it. Among equals: healthy, then the latest.',
    ),
});

export const hubSchema = z.object({
  version: z.string(),
  staleAfterSeconds: z.number().describe('A reading that is older than this says nothing of health.'),
  defaultContext: z.string().optional(),
});

export const downstreamObjectSchema = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  context: z.string().optional().describe('If the cluster is spread.'),
  namespace: z.string().optional(),
  name: z.string(),
  state: z.string().optional().describe('In a word or two, where its kind has one.'),
  creationTimestamp: z.string().optional(),
  object: z.record(z.string(), z.unknown()).optional().describe("For operators only. A Secret's values are hidden."),
});

export type ClusterSummary = z.output<typeof clusterSummarySchema>;
export type Reading = z.output<typeof readingSchema>;
export type HubFacts = z.output<typeof hubSchema>;
export type DownstreamObject = z.output<typeof downstreamObjectSchema>;
