import { z } from 'zod';
import { etcdImageSchema, imageSchema, restoreRepositorySchema } from '../../../api/image.js';
import { dnsLabel, dnsSubdomain } from '../../../api/metadata.js';
import { podSettingsSchema } from '../../../api/pod-settings.js';
import { checkedText } from '../../../api/validation.js';
import { faultInSchedule } from '../../../lib/cron.js';
import { quantitySchema } from '../../../lib/quantity.js';

const secret = z.strictObject({ name: dnsSubdomain, namespace: dnsLabel.optional() });

const tlsSchema = z.strictObject({
  tlsCASecretRef: secret.extend({ dataKey: z.string().max(253).optional() }),
  serverTLSSecretRef: secret,
  clientTLSSecretRef: secret,
});

const peerTlsSchema = tlsSchema
  .partial({ clientTLSSecretRef: true })
  .extend({ skipClientSANVerification: z.boolean().optional() });

const duration = z
  .string()
  .max(32)
  .regex(/^(\d+(\.\d+)?(ns|us|ms|s|m|h))+$/, 'Must be a duration in s, m or h, such as 90s or 12h');

const CRON_RULE = 'Must be five cron fields with numbers, ranges and steps only, such as 0 */6 * * *';

const schedule = checkedText(100, (text) =>
  /^([-*/\d]+ +){4}[-*/\d]+$/.test(text) && !faultInSchedule(text) ? undefined : CRON_RULE,
);

const storeSchema = z.strictObject({
  // The store Local would mount a folder of the node.
  provider: z
    .enum([
      'S3',
      'GCS',
      'ABS',
      'OSS',
      'Swift',
      'ECS',
      'OCS',
      'aws',
      'gcp',
      'azure',
      'alicloud',
      'openstack',
      'dell',
      'openshift',
      'stackit',
    ])
    .describe("The kind of store for druid's own backups."),
  container: z.string().max(255).describe('The bucket.'),
  prefix: z.string().max(512).optional().describe("The hub adds the cluster's UID to it."),
  endpointOverride: z.url().max(2000).optional().describe("The store's URL, as the pods reach it."),
  secretRef: secret
    .extend({ name: dnsSubdomain.describe("In the target namespace, with the keys that druid's sidecar reads.") })
    .optional(),
});

/** The fields of `etcd` and `backup` have the same names and meanings in druid's resource. */
export const druidOptionsSchema = z.strictObject({
  registry: etcdImageSchema.shape.repository.describe("A mirror of Gardener's etcd-wrapper and etcdbrctl."),
  restoreRepository: restoreRepositorySchema,
  volumeClaimTemplate: dnsLabel.optional().describe("Begins the claims' names. Default: the cluster's name."),
  etcd: z
    .strictObject({
      image: imageSchema.optional().describe('An etcd-wrapper that holds spec.version.'),
      defragmentationSchedule: schedule.optional().describe("The sidecar's, in UTC. Default: every third day."),
      etcdDefragTimeout: duration.optional(),
      heartbeatDuration: duration.optional(),
      enableGRPCGateway: z.boolean().optional(),
      clientUrlTls: tlsSchema.optional(),
      peerUrlTls: peerTlsSchema.optional(),
    })
    .optional(),
  backup: z
    .strictObject({
      image: imageSchema.optional().describe('The etcdbrctl that goes with etcd.image.'),
      store: storeSchema.optional(),
      fullSnapshotSchedule: schedule.optional().describe("Of druid's own backups, in UTC."),
      deltaSnapshotPeriod: duration.optional().describe('The time between its delta snapshots.'),
      deltaSnapshotMemoryLimit: quantitySchema.optional(),
      deltaSnapshotRetentionPeriod: duration.optional(),
      garbageCollectionPolicy: z.enum(['Exponential', 'LimitBased']).optional(),
      garbageCollectionPeriod: duration.optional(),
      maxBackupsLimitBasedGC: z.int().min(1).max(100_000).optional(),
      etcdSnapshotTimeout: duration.optional(),
      compression: z
        .strictObject({ enabled: z.boolean().optional(), policy: z.enum(['gzip', 'lzw', 'zlib']).optional() })
        .optional(),
      leaderElection: z
        .strictObject({ reelectionPeriod: duration.optional(), etcdConnectionTimeout: duration.optional() })
        .optional(),
      resources: podSettingsSchema.shape.resources,
      tls: tlsSchema.optional(),
    })
    .optional(),
});

export type DruidOptions = z.output<typeof druidOptionsSchema>;
