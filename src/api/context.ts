import { z } from 'zod';
import { dnsLabel, labelsSchema } from './metadata.js';

export const contextRequestSchema = z
  .strictObject({
    kubeconfig: z
      .string()
      .max(1024 * 1024)
      .optional()
      .describe('The text of a kubeconfig. Required at first.'),
    labels: labelsSchema.optional(),
    labelPatch: z
      .record(z.string(), z.string().nullable())
      .optional()
      .describe('Sets these labels, removes those that are null, and keeps the rest.'),
    allowedNamespaces: z
      .array(dnsLabel)
      .max(1000)
      .nullable()
      .optional()
      .describe('The hub namespaces that may use the context. Null, the default, means all.'),
  })
  .describe('A field that is left out keeps its value.');

const contextStatusSchema = z.object({
  reachable: z.boolean(),
  message: z.string().optional().describe('Why the context cannot be used.'),
  unreachableSince: z.string().optional().describe('When probes began to fail.'),
  reachableSince: z.string().optional().describe('When they last ceased to.'),
  kubernetesVersion: z.string().optional(),
  operators: z.array(z.string()).describe("The providers whose operator's resource is served there."),
  failingWatches: z.array(z.string()),
  observedAt: z.string().optional(),
});

export const contextSchema = z.object({
  name: z.string(),
  server: z.string(),
  labels: z.record(z.string(), z.string()),
  allowedNamespaces: z.array(z.string()).nullable(),
  managedBy: z.string().optional().describe('The Secret in the hub cluster, when that is where it is edited.'),
  creationTimestamp: z.string(),
  status: contextStatusSchema,
});

const leftBehindSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  provider: z.string(),
  targetNamespace: z.string().optional(),
  selector: z.string().optional().describe("Selects the cluster's objects in the context."),
});

export const contextRemovalSchema = z.object({
  name: z.string(),
  leftBehind: z
    .array(leftBehindSchema)
    .describe('Clusters that the hub has forgotten. Nothing in the context was changed.'),
});

export type ContextRequest = z.output<typeof contextRequestSchema>;
export type ContextStatus = z.output<typeof contextStatusSchema>;
export type Context = z.output<typeof contextSchema>;
export type ContextRemoval = z.output<typeof contextRemovalSchema>;
