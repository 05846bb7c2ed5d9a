import { z } from 'zod';

/** The body of every error reply: a problem document, as in RFC 9457. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string().describe('Stable. Branch on this, not on the wording.'),
  detail: z.string(),
  errors: z
    .array(z.object({ path: z.string(), message: z.string(), document: z.int().optional(), line: z.int().optional() }))
    .optional(),
});

export type Problem = z.output<typeof problemSchema>;
