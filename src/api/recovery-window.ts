import { z } from 'zod';
import { faultInMoment } from '../lib/moment.js';
import { checkedText } from './validation.js';

export const momentText = checkedText(100, faultInMoment);

/** The fields that name a point in a cluster's history. */
export const pointShape = {
  time: momentText.optional().describe('With a zone, such as 2026-12-31T14:31:00Z, or such as "20m ago".'),
  revision: z.int().min(1).optional().describe('The data as it was just after this revision.'),
};

export const pointQueryShape = {
  time: pointShape.time,
  revision: z.coerce.number('Must be a whole number').int().min(1).optional(),
};

/** A refinement: at most one of the fields is given, or with `isRequired` exactly one. */
export function oneOf(
  fields: string[],
  { isRequired = false } = {},
): (value: object, context: z.RefinementCtx) => void {
  return (value, context) => {
    const [first, second] = fields.filter((name) => Reflect.get(value, name) !== undefined);
    if (second) context.addIssue({ code: 'custom', path: [second], message: `Cannot stand with ${first}. Give one` });
    if (!first && isRequired)
      context.addIssue({ code: 'custom', path: fields.slice(0, 1), message: `Give one of ${fields.join(', ')}` });
  };
}

export const pointQuerySchema = z.strictObject(pointQueryShape).superRefine(oneOf(['time', 'revision']));

export const recoveryWindowSchema = z.object({
  fromTime: z.string(),
  toTime: z.string().describe('Every write that was acknowledged before this is in the store.'),
  fromRevision: z.int(),
  toRevision: z.int(),
  verifiedRevision: z.int().optional().describe("At this revision, the data in the store gave etcd's own hash."),
  lineage: z.string().optional(),
  endCause: z.string().optional().describe('Why it has ended. A window without this still grows.'),
});

export const recoveryWindowsSchema = z
  .array(recoveryWindowSchema)
  .optional()
  .describe('The spans within which any second can be restored, newest first.');

export const activityQuerySchema = z.strictObject({
  since: momentText.default('24h ago'),
  until: momentText.default('now'),
});

export const activitySchema = z.object({
  since: z.string(),
  until: z.string(),
  stepSeconds: z.int(),
  items: z
    .array(z.object({ time: z.string().describe("The step's start."), puts: z.int(), deletes: z.int() }))
    .describe('The keys that were written in each step, oldest first. A step with none is left out.'),
});

export type PointFields = z.output<typeof pointQuerySchema>;
export type RecoveryWindow = z.output<typeof recoveryWindowSchema>;
export type ActivityQuery = z.output<typeof activityQuerySchema>;
export type Activity = z.output<typeof activitySchema>;

/** A window's fields, without the figures that change every few seconds. */
export function stableWindowFields({ fromTime, verifiedRevision, endCause }: RecoveryWindow): unknown[] {
  return [fromTime, verifiedRevision, endCause];
}
