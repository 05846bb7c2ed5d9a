import { z } from 'zod';
import { dnsLabel, labelKey, labelValue } from './metadata.js';
import { moveShape } from './move.js';

export const evacuationRequestSchema = z.strictObject({
  to: dnsLabel.describe('The context that the clusters are to run in.'),
  confirm: z.string().max(400).optional().describe("The context's name. It is needed if any cluster is failed over."),
  concurrency: z.int().min(1).max(16).default(4).describe('How many clusters go at once.'),
  priorityLabel: labelKey
    .default('etcdhub.dev/priority')
    .describe('The clusters with the highest number in this label go first, and those with none last.'),
  priorityOrder: z
    .array(labelValue)
    .max(100)
    .optional()
    .describe('For a label that holds words: its values, the most important first.'),
  spec: moveShape.spec.unwrap().pick({ storage: true, image: true }).optional().describe('What is to differ there.'),
  mode: moveShape.mode.describe('For the clusters that are moved. Default: Live where that is possible.'),
  network: moveShape.network,
  serviceAnnotations: moveShape.serviceAnnotations,
});

const evacueeSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  priority: z.string().optional(),
  type: z.enum(['Failover', 'Move']).optional().describe('A cluster that is skipped has none.'),
  phase: z
    .enum(['Pending', 'Running', 'Completed', 'Failed', 'Cancelled', 'Skipped'])
    .describe('In a dry run, Failed means refused. A spread cluster is skipped if it goes on without the context.'),
  message: z.string(),
  operation: z.string().optional(),
});

export const evacuationSchema = z.object({
  context: z.string(),
  request: evacuationRequestSchema,
  phase: z.enum(['Planned', 'Running', 'Completed', 'Failed', 'Cancelled']),
  message: z.string(),
  warnings: z.array(z.string()),
  clusters: z.array(evacueeSchema).describe('In the order in which they go.'),
  creationTime: z.string(),
  completionTime: z.string().optional(),
});

export type EvacuationRequest = z.output<typeof evacuationRequestSchema>;
export type Evacuee = z.output<typeof evacueeSchema>;
export type Evacuation = z.output<typeof evacuationSchema>;
