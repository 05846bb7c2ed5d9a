import { z } from 'zod';
import { destinationSchema } from './destination.js';
import { keyBase64Text, keyText } from './keys.js';
import { dnsLabel } from './metadata.js';
import { pointShape } from './recovery-window.js';

export const PAST_FIELDS = ['time', 'revision', 'backup'];

export const pastShape = {
  ...pointShape,
  backup: dnsLabel.optional().describe('An EtcdBackup in the same namespace.'),
};

export const confirmSchema = z.string().max(400).optional().describe("The cluster's name. A dry run needs none.");

export const restoreKeysShape = {
  prefix: keyText.optional().describe('The keys to put back. An empty prefix means every key.'),
  prefixBase64: keyBase64Text.optional(),
  kubernetesNamespace: dnsLabel
    .optional()
    .describe("Of the keys under the prefix, only this Kubernetes namespace's and its objects'."),
  ...pastShape,
  mode: z
    .enum(['Missing', 'Exact'])
    .optional()
    .describe('Missing, the default, only makes keys that are gone. Exact also reverts values and deletes newer keys.'),
  endedLeases: z
    .enum(['Skip', 'Detach'])
    .optional()
    .describe('For a key whose lease has ended: Skip, the default, leaves it out, and Detach puts it back for good.'),
};

export const rewindShape = {
  ...pastShape,
  confirm: confirmSchema,
  destination: destinationSchema
    .optional()
    .describe("Of the backup before it. Default: that of the cluster's schedule, or else the hub's backup folder."),
};

export const plannedKeysSchema = z.object({
  counts: z.object({
    create: z.int(),
    revert: z.int(),
    delete: z.int(),
    endedLease: z.int().describe('Keys that are left out, since their lease has ended.'),
  }),
  isPartial: z.boolean().describe('There were too many keys to compare in time, so the counts are lower bounds.'),
  items: z
    .array(z.object({ action: z.enum(['Create', 'Revert', 'Delete', 'Skip']), key: z.string() }))
    .describe('The first 1,000.'),
});

export type PastFields = z.output<z.ZodObject<typeof pastShape>>;
export type PlannedKeys = z.output<typeof plannedKeysSchema>;
