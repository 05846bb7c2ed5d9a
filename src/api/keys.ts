import { z } from 'zod';
import { pageQuerySchema } from './listing.js';
import { oneOf, pointQueryShape } from './recovery-window.js';
import { booleanText } from './validation.js';

/** Node refuses a request whose line and headers pass 16 KiB. */
const MAX_KEY_LENGTH = 12_000;

/** Characters that take no room, or that move or break the text around them. */
export const UNSEEN_CHARACTERS = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}]/gu;

export const keyText = z.string().max(MAX_KEY_LENGTH);
// A plus sign that was not escaped arrives as a space.
export const keyBase64Text = keyText
  .regex(/^[-\w+/ ]*={0,2}$/, 'Must be base64')
  .overwrite((given) => given.replaceAll(' ', '+'));

export const keyQuerySchema = pageQuerySchema
  .extend({
    prefix: keyText.optional().describe('List what begins with this.'),
    prefixBase64: keyBase64Text.optional(),
    delimiter: z.string().max(8).default('/').describe('Keys are grouped up to the next one.'),
    flat: booleanText.prefault('false').describe('Group nothing.'),
    key: keyText.min(1).optional().describe('Give exactly this key, with its value.'),
    keyBase64: keyBase64Text.regex(/^[^=]{2}/, 'Must not be empty').optional(),
    reveal: booleanText.prefault('false').describe("Show a Kubernetes Secret's values."),
    limit: pageQuerySchema.shape.limit.unwrap().default(100),
    continue: keyText.optional(),
    ...pointQueryShape,
  })
  .superRefine(oneOf(['prefix', 'prefixBase64', 'key', 'keyBase64']))
  .superRefine(oneOf(['time', 'revision']));

export const keyValueSchema = z.object({
  format: z.enum(['text', 'binary', 'kubernetes', 'encrypted']),
  sizeBytes: z.int(),
  text: z.string().optional().describe('If it is valid UTF-8.'),
  base64: z.string().optional().describe('The exact bytes, unless they are hidden.'),
  apiVersion: z.string().optional(),
  kind: z.string().optional(),
  yaml: z.string().optional().describe('A Kubernetes object. Of a kind that the hub does not know, only the metadata.'),
  encryption: z.object({ provider: z.string(), keyName: z.string() }).optional(),
  hidden: z.boolean().describe("A Secret's values were left out. Ask with reveal=true."),
  note: z.string().optional().describe('What is not shown, and why.'),
});

export const keyEntrySchema = z.object({
  type: z.enum(['prefix', 'key']),
  key: z.string().describe('For display. A control character, or a byte that is not UTF-8, is written as \\xNN.'),
  keyBase64: z.string().describe('The exact bytes.'),
  count: z.int().optional().describe('The keys under a prefix.'),
  createRevision: z.int().optional(),
  modRevision: z.int().optional(),
  version: z.int().optional(),
  lease: z.string().optional().describe('In hexadecimal. Only in the answer for one key, as is the value.'),
  value: keyValueSchema.optional(),
});

export const keyPageSchema = z.object({
  items: z.array(keyEntrySchema),
  continue: z.string().nullable(),
  total: z.int().optional().describe('The keys under the prefix. Only on the first page.'),
  revision: z.int().describe('The page is as of this revision.'),
  time: z.string().optional().describe('The time that was asked for, in full.'),
  notes: z.array(z.string()).optional().describe('How the page may differ from the keys at that time.'),
  stale: z.boolean().describe('The cluster has no quorum, so this is what one member holds.'),
});

export type KeyQuery = z.output<typeof keyQuerySchema>;
export type KeyValue = z.output<typeof keyValueSchema>;
export type KeyEntry = z.output<typeof keyEntrySchema>;
export type KeyPage = z.output<typeof keyPageSchema>;
