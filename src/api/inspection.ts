import { z } from 'zod';
import { fleetQuerySchema } from './listing.js';
import { SEVERITIES } from './severity.js';

const severitySchema = z.enum(SEVERITIES);

export const findingSchema = z.object({
  type: z.string().describe('The inspection, as in spec.inspections.'),
  severity: severitySchema,
  message: z.string(),
  remedy: z.string().describe('What to do. Empty when there is nothing.'),
  since: z.string().describe('When it took this severity.'),
  members: z.array(z.string()).optional().describe('The IDs of the members at fault.'),
  details: z.record(z.string(), z.unknown()).optional().describe('The figures behind it, which differ by type.'),
});

export const fleetFindingSchema = findingSchema.extend({
  namespace: z.string(),
  cluster: z.string(),
  context: z.string().optional(),
});

export const findingQuerySchema = fleetQuerySchema.extend({
  namespace: fleetQuerySchema.shape.context,
  severity: severitySchema.default('ok').describe('This one and worse: critical, warning, unknown, ok.'),
  limit: fleetQuerySchema.shape.limit.describe('Counts clusters. A page has all the findings of each.'),
});

export type Finding = z.output<typeof findingSchema>;
export type FleetFinding = z.output<typeof fleetFindingSchema>;
export type FindingQuery = z.output<typeof findingQuerySchema>;
