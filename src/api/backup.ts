import { z } from 'zod';
import { clusterSpecSchema } from './cluster.js';
import { conditionSchema } from './conditions.js';
import { destinationSchema } from './destination.js';
import { dnsLabel, manifestSchemaOf } from './metadata.js';
import { durationText, endpointText } from './validation.js';

/** The reason of the event, on a cluster and on a schedule, for a deleted backup whose bytes the store keeps. */
export const BACKUP_NOT_ERASED = 'BackupNotErased';

export const timeoutSchema = durationText('1s', '12h');

export const backupSpecSchema = z.strictObject({
  source: z
    .strictObject({
      cluster: dnsLabel.optional().describe('An EtcdCluster in the same namespace.'),
      clusterURL: endpointText
        .optional()
        .describe('The cluster of this namespace that has this address. If none has, it is dialled as it is.'),
    })
    .refine(({ cluster, clusterURL }) => !cluster !== !clusterURL, 'Give either cluster or clusterURL'),
  destination: destinationSchema,
  timeout: timeoutSchema.default('2h').describe('For one attempt.'),
  deletionPolicy: z
    .enum(['Retain', 'Delete'])
    .default('Retain')
    .describe('Whether deleting the EtcdBackup also deletes the stored object.'),
});

/** Where a drill's scratch cluster runs. */
export const drillPlaceSchema = clusterSpecSchema
  .pick({ context: true, targetNamespace: true, version: true, image: true, storage: true, pod: true })
  .extend({ timeout: timeoutSchema.optional().describe('Default: 1h.') });

export const progressSchema = z.object({
  stage: z.string(),
  doneBytes: z.int().optional(),
  totalBytes: z.int().optional(),
});

/** What is known of a stored snapshot. */
export const snapshotFactsSchema = z.object({
  sizeBytes: z.int().min(0).describe('Of the stored object.'),
  sha256: z
    .string()
    .regex(/^[0-9a-f]{64}$/)
    .describe('Of the stored object.'),
  snapshotSizeBytes: z.int().min(0).describe('Without compression or encryption.'),
  snapshotTime: z.iso
    .datetime()
    .describe('Every write that was acknowledged before this is in it, unless withoutQuorum is set.'),
  revision: z.int().min(0),
  keyCount: z.int().min(0),
  keysCountedAt: z.int().optional().describe('The revision of keyCount, if etcd had compacted the later one.'),
  etcdVersion: z.string().regex(/^[-+.\w]{1,64}$/),
  clusterId: z.string().regex(/^[0-9a-f]{1,16}$/),
  lineage: z.guid().optional().describe('The history of revisions that it belongs to.'),
  withoutQuorum: z.boolean().optional().describe('It was taken without quorum, and may lack acknowledged writes.'),
  forkRevision: z.int().optional().describe('It is of the old side of a failover, which began at this revision.'),
  compression: z.enum(['none', 'gzip']),
  encrypted: z.boolean(),
});

export const drillResultSchema = z.object({
  phase: z.enum(['Running', 'Passed', 'Failed']),
  message: z.string(),
  backup: z.string(),
  restore: z.string().optional().describe('The EtcdRestore that does the work. It goes when the drill ends.'),
  startTime: z.string(),
  completionTime: z.string().optional(),
  durationSeconds: z.number().optional().describe('Until the restored cluster had been checked.'),
});

const flagSchema = z.object({
  reason: z.enum(['Empty', 'Smaller', 'NoQuorum', 'Damaged', 'Unverified', 'OldSide']),
  message: z.string(),
});

export const backupStatusSchema = z.object({
  phase: z.enum(['BackingUp', 'Completed', 'Failed']),
  reason: z.string(),
  message: z.string(),
  cluster: z.string().optional().describe('The EtcdCluster that it is of.'),
  startTime: z.string().optional(),
  completionTime: z.string().optional(),
  attempts: z.int(),
  progress: progressSchema.optional(),
  objectURL: z.string().optional(),
  ...snapshotFactsSchema.partial().shape,
  flag: flagSchema.optional().describe('Why a completed backup does not count as a good one.'),
  drill: drillResultSchema.optional(),
  conditions: z.array(conditionSchema),
});

/** The record file that is stored next to each snapshot. Later releases may add fields, and never change these. */
export const storedRecordSchema = z.object({
  format: z.literal(1),
  backup: z.object({ namespace: dnsLabel, name: dnsLabel, uid: z.uuid() }),
  cluster: dnsLabel.optional(),
  ...snapshotFactsSchema.shape,
});

export const storedBackupSchema = storedRecordSchema.extend({ objectURL: z.string() });

export const backupManifestSchema = manifestSchemaOf('EtcdBackup', backupSpecSchema);

export const backupSchema = backupManifestSchema.extend({ status: backupStatusSchema });

export type BackupSpec = z.output<typeof backupSpecSchema>;
export type BackupStatus = z.output<typeof backupStatusSchema>;
export type BackupFlag = z.output<typeof flagSchema>;
export type BackupManifest = z.output<typeof backupManifestSchema>;
export type EtcdBackup = z.output<typeof backupSchema>;
export type DrillPlace = z.output<typeof drillPlaceSchema>;
export type DrillResult = z.output<typeof drillResultSchema>;
export type SnapshotFacts = z.output<typeof snapshotFactsSchema>;
export type StoredRecord = z.output<typeof storedRecordSchema>;
export type StoredBackup = z.output<typeof storedBackupSchema>;
export type WorkProgress = z.output<typeof progressSchema>;
