import { z } from 'zod';
import { progressSchema, timeoutSchema } from './backup.js';
import { clusterSpecSchema } from './cluster.js';
import { conditionSchema } from './conditions.js';
import { imageSchema } from './image.js';
import { annotationsSchema, dnsLabel, labelsSchema, manifestSchemaOf } from './metadata.js';
import { restoreSourceSchema } from './restore-source.js';

/** On a drill's restore and on its scratch cluster. Its value is the backup's name. */
export const DRILL_LABEL = 'etcdhub.dev/drill';

export const restoreSpecSchema = z.strictObject({
  source: restoreSourceSchema,
  clusterTemplate: z.strictObject({
    clusterName: dnsLabel.describe('Of the new cluster, in the same namespace.'),
    metadata: z.strictObject({ labels: labelsSchema.optional(), annotations: annotationsSchema.optional() }).optional(),
    spec: clusterSpecSchema.describe(
      'With a source.backup or source.cluster, version, pod, args, image, auth and networkPolicy default to those of its cluster.',
    ),
  }),
  bumpRevision: z
    .int()
    .min(0)
    .max(1e15)
    .optional()
    .describe('Added to the revision, which is then marked compacted. Default: a billion past the highest seen.'),
  helperImage: imageSchema.optional().describe('For native: an image with a shell. Default: ETCDHUB_HELPER_IMAGE.'),
  timeout: timeoutSchema.default('1h'),
});

export const restoreStatusSchema = z.object({
  phase: z.enum(['Pending', 'Completed', 'Failed']),
  reason: z.string(),
  message: z.string(),
  startTime: z.string().optional(),
  completionTime: z.string().optional(),
  progress: progressSchema.optional(),
  objectURL: z.string().optional(),
  snapshotRevision: z.int().optional(),
  snapshotTime: z.string().optional().describe('The time that the data is from.'),
  revision: z.int().optional().describe('Of the new cluster, when the restore ended.'),
  keyCount: z.int().optional().describe('In the new cluster, when the restore ended.'),
  revisionBumped: z.boolean().optional(),
  conditions: z.array(conditionSchema),
});

export const restoreManifestSchema = manifestSchemaOf('EtcdRestore', restoreSpecSchema);

export const restoreSchema = restoreManifestSchema.extend({ status: restoreStatusSchema });

export type RestoreSpec = z.output<typeof restoreSpecSchema>;
export type RestoreStatus = z.output<typeof restoreStatusSchema>;
export type RestoreManifest = z.output<typeof restoreManifestSchema>;
export type EtcdRestore = z.output<typeof restoreSchema>;
