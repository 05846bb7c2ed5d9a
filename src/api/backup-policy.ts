import { z } from 'zod';
import { scheduleSpecSchema } from './backup-schedule.js';
import { backupSpecSchema } from './backup.js';
import { conditionSchema } from './conditions.js';
import { API_GROUP, labelsSchema, manifestSchemaOf } from './metadata.js';

/** On each schedule that a policy makes, and so on its backups. */
export const POLICY_LABEL = `${API_GROUP}/backup-policy`;

export const policySpecSchema = z.strictObject({
  clusterSelector: z
    .strictObject({
      matchLabels: labelsSchema
        .default({})
        .describe('A cluster must have all of these. With none, every cluster matches.'),
    })
    .default({ matchLabels: {} }),
  allNamespaces: z
    .boolean()
    .default(false)
    .describe("Cover the clusters of every namespace, with the Secrets of the policy's own. This needs an admin."),
  template: scheduleSpecSchema
    .extend({ backupTemplate: backupSpecSchema.omit({ source: true }) })
    .describe("The spec of each cluster's schedule, with no source."),
});

export const policyStatusSchema = z.object({
  observedGeneration: z.int(),
  counts: z.object({
    selected: z.int().describe('The clusters that match.'),
    covered: z.int().describe('Those that have their schedule, with the current template.'),
  }),
  uncovered: z
    .array(z.object({ cluster: z.string().describe('As namespace/name.'), message: z.string() }))
    .describe('The first of the clusters whose schedule was refused.'),
  conditions: z.array(conditionSchema),
});

export const policyManifestSchema = manifestSchemaOf('EtcdBackupPolicy', policySpecSchema);

export const policySchema = policyManifestSchema.extend({ status: policyStatusSchema });

export type PolicySpec = z.output<typeof policySpecSchema>;
export type PolicyStatus = z.output<typeof policyStatusSchema>;
export type PolicyManifest = z.output<typeof policyManifestSchema>;
export type EtcdBackupPolicy = z.output<typeof policySchema>;
