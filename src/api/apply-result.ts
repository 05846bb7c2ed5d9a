import { z } from 'zod';
import { clusterStatusSchema } from './cluster-status.js';
import { clusterSpecSchema } from './cluster.js';
import { kindSchema } from './manifest.js';

const objectSchema = z.record(z.string(), z.unknown());

const objectChangeSchema = z.object({
  action: z.enum(['create', 'update', 'delete', 'adopt', 'restart']),
  apiVersion: z.string(),
  kind: z.string(),
  context: z.string().optional().describe('If the cluster is spread.'),
  namespace: z.string().optional(),
  name: z.string(),
  changes: z.array(z.string()).describe('For an update, the paths that differ.'),
  before: objectSchema.optional(),
  after: objectSchema.optional().describe("A Secret's values are hidden."),
});

const previewSchema = z.object({
  cluster: z.string().describe('In the namespace of the item.'),
  context: z.string().optional(),
  objects: z.array(objectChangeSchema),
  note: z.string().optional().describe('What would hold the change up, or why it could not be worked out.'),
  deletion: clusterSpecSchema.shape.deletionPolicy
    .unwrap()
    .optional()
    .describe('A deletion that was asked for earlier would go ahead, under this policy.'),
  health: clusterStatusSchema.shape.health.optional().describe('Of an import, which a dry run dials.'),
  incomplete: z.literal(true).optional().describe('It could not be worked out, so there may be other changes.'),
});

const warningSchema = z.object({ path: z.string(), message: z.string() });

export const applyResultSchema = z.object({
  dryRun: z.boolean(),
  items: z.array(
    z.object({
      kind: kindSchema.shape.kind,
      namespace: z.string(),
      name: z.string(),
      action: z.enum(['created', 'configured', 'unchanged']),
      changes: z.array(z.string()).describe('The paths that differ from what was stored.'),
      warnings: z.array(warningSchema).optional().describe('What was accepted, and may not do what is expected.'),
      summary: z
        .string()
        .optional()
        .describe('For a schedule that has changed: its next runs and its retention, in words.'),
      downstream: z
        .array(previewSchema)
        .optional()
        .describe('In a dry run, what would change in the contexts, cluster by cluster.'),
    }),
  ),
});

export type ObjectChange = z.output<typeof objectChangeSchema>;
export type Preview = z.output<typeof previewSchema>;
export type ApplyResult = z.output<typeof applyResultSchema>;
export type AppliedItem = ApplyResult['items'][number];
export type WriteOutcome = Pick<AppliedItem, 'action' | 'changes' | 'warnings' | 'summary'>;
