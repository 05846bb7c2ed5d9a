import { z } from 'zod';
import { healthSchema } from './cluster-status.js';
import { pageQuerySchema } from './listing.js';
import { durationText } from './validation.js';

export const historyPointSchema = z.object({
  time: z.string().describe('The start of the step.'),
  stepSeconds: z.int(),
  health: healthSchema.describe('The worst that a poll found.'),
  polls: z.record(healthSchema, z.int()).describe('How many polls found each health.'),
  dbSizeBytes: z.int().optional().describe('The largest of any member, as are the next and the latencies.'),
  dbSizeInUseBytes: z.int().optional(),
  quotaBytes: z.int().optional(),
  revision: z.int().optional().describe('The last one seen.'),
  revisionsPerSecond: z.number().optional(),
  latencyMs: z.number().optional().describe("The mean round trip of the hub's status call to the slowest member."),
  fsyncP99Ms: z.number().optional(),
  commitP99Ms: z.number().optional(),
  peerP99Ms: z.number().optional(),
  leader: z.string().optional().describe('The name of the last one seen.'),
  leaderChanges: z.int().describe('Between polls.'),
});

export const historyQuerySchema = pageQuerySchema.extend({
  range: durationText('1m', '90d')
    .default('6h')
    .describe('How far back. The step is 1m up to 6h, 15m up to 7d, and then 6h.'),
  limit: pageQuerySchema.shape.limit.unwrap().default(1000),
});

export type HistoryPoint = z.output<typeof historyPointSchema>;
export type HistoryQuery = z.output<typeof historyQuerySchema>;
