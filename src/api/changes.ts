import { z } from 'zod';
import { keyBase64Text, keyText } from './keys.js';
import { pageQuerySchema } from './listing.js';
import { momentText, oneOf, pointQueryShape } from './recovery-window.js';

const spanShape = {
  prefix: keyText.optional().describe('Only the keys that begin with this.'),
  prefixBase64: keyBase64Text.optional(),
  key: keyText.min(1).optional().describe("Only exactly this key: the key's history."),
  keyBase64: keyBase64Text.optional(),
  since: momentText.optional().describe('A time, or such as 1h. Default: as far back as the history goes.'),
  until: momentText.optional().describe('Default: now.'),
  fromRevision: pointQueryShape.revision.describe('In the place of since: the first revision to list.'),
  toRevision: pointQueryShape.revision.describe('In the place of until: the last revision to list.'),
};

function checkSpan(query: object, context: z.RefinementCtx): void {
  const alternatives = [
    ['prefix', 'prefixBase64', 'key', 'keyBase64'],
    ['since', 'fromRevision'],
    ['until', 'toRevision'],
  ];
  for (const fields of alternatives) oneOf(fields)(query, context);
}

export const deletionQuerySchema = z.strictObject(spanShape).superRefine(checkSpan);
export const changeQuerySchema = pageQuerySchema.extend(spanShape).superRefine(checkSpan);

const spanSchema = z.object({
  since: z.string().optional().describe('The time that was asked for, in full.'),
  until: z.string().optional(),
  notes: z.array(z.string()).describe('What the answer may lack, and why.'),
});

const changeSchema = z.object({
  revision: z.int(),
  time: z.string().optional().describe('When the hub learnt of it. etcd keeps no times, so only the log has them.'),
  earliestTime: z
    .string()
    .optional()
    .describe('The hub was catching up, and the change was made between this and time.'),
  type: z.enum(['Put', 'Delete']),
  key: z.string().describe('For display, as in the key browser.'),
  keyBase64: z.string(),
  version: z.int().optional().describe('Of a put. 1 means that it created the key.'),
  sizeBytes: z.int().optional().describe("Of a put's value."),
});

export const changePageSchema = spanSchema.extend({
  items: z.array(changeSchema).describe('Oldest first.'),
  continue: z.string().nullable().describe('A page may be short, or empty, and still have a next one.'),
});

const deletionSchema = z.object({
  count: z.int().describe('The keys that were deleted.'),
  prefix: z.string().describe('What those keys all begin with, for display.'),
  prefixBase64: z.string(),
  time: z.string().optional().describe('Of the first deletion.'),
  fromRevision: z.int().describe('Of the first deletion. The revision before it still has every key.'),
  timeBefore: z
    .string()
    .optional()
    .describe('Set if another history has that revision too. Give this time in its place.'),
  toRevision: z.int(),
});

export const deletionListSchema = spanSchema.extend({
  items: z.array(deletionSchema).describe('The largest runs of deletions, largest first.'),
});

export type DeletionQuery = z.output<typeof deletionQuerySchema>;
export type ChangeQuery = z.output<typeof changeQuerySchema>;
export type KeyChange = z.output<typeof changeSchema>;
export type ChangePage = z.output<typeof changePageSchema>;
export type Deletion = z.output<typeof deletionSchema>;
export type DeletionList = z.output<typeof deletionListSchema>;
