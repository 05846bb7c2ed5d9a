import { z } from 'zod';
import { healthSchema } from './cluster-status.js';
import { parseLabelSelector, SELECTOR_RULE } from './label-selector.js';
import { dnsLabel } from './metadata.js';
import { printableText } from './validation.js';

const DEFAULT_PAGE_SIZE = 500;
const MAX_PAGE_SIZE = 1000;

export interface Page<Item> {
  items: Item[];
  /** The token for the next page. `null` on the last page. */
  continue: string | null;
}

export const pageQuerySchema = z.strictObject({
  limit: z.coerce
    .number('Must be a whole number')
    .int()
    .min(1, 'Must be at least 1')
    .overwrite((limit) => Math.min(limit, MAX_PAGE_SIZE))
    .default(DEFAULT_PAGE_SIZE)
    .describe(`A page has at most ${MAX_PAGE_SIZE} items.`),
  continue: z.string().max(1024).optional(),
});

/** The query for a list in time order, such as events or the audit log. */
export const logQuerySchema = pageQuerySchema.extend({
  order: z.enum(['oldest', 'newest']).optional().describe('Which come first. Default: the oldest.'),
});

export const listQuerySchema = pageQuerySchema.extend({
  labelSelector: z.string().refine(parseLabelSelector, SELECTOR_RULE).optional(),
});

export const fleetQuerySchema = listQuerySchema.extend({
  context: dnsLabel.optional(),
  provider: dnsLabel.optional(),
  health: healthSchema.optional(),
  search: printableText(253).optional().describe('Part of a name, namespace, context or cluster ID.'),
});

export type PageQuery = z.output<typeof pageQuerySchema>;
export type LogQuery = z.output<typeof logQuerySchema>;
/** The namespaces that a caller may see. `undefined` means all. */
export interface NamespaceScope {
  within?: string[];
}

export type ListQuery = z.output<typeof listQuerySchema> & NamespaceScope;
export type FleetQuery = z.output<typeof fleetQuerySchema> & NamespaceScope;
