import { z } from 'zod';
import { compareQuantities, quantitySchema } from '../lib/quantity.js';
import { clusterStatusSchema } from './cluster-status.js';
import { connectionSchema } from './connection.js';
import { destinationSchema, secretRefSchema } from './destination.js';
import { exposeSchema, networkPolicySchema } from './exposure.js';
import { etcdImageSchema } from './image.js';
import { inspectionSettingsSchema } from './inspection-settings.js';
import { maintenanceSchema } from './maintenance.js';
import { dnsLabel, dnsSubdomain, manifestSchemaOf } from './metadata.js';
import { podSettingsSchema } from './pod-settings.js';
import { restoreSourceSchema } from './restore-source.js';
import { MAX_MEMBERS, peerNetworkSchema, spreadSchema } from './spread.js';
import { tlsSchema } from './tls.js';
import { versionSchema } from './version.js';

const storageSchema = z.strictObject({
  size: quantitySchema
    .refine((size) => compareQuantities(size, '1Mi') >= 0, 'Must be at least 1Mi. Add a unit, as in 8Gi')
    .optional()
    .describe('Per member. Default: 8Gi.'),
  storageClassName: dnsSubdomain.optional().describe("Default: the context's default class."),
});

const bootstrapSchema = z
  .strictObject({
    from: restoreSourceSchema.optional().describe('Start on the data of this backup.'),
    empty: z.boolean().optional().describe('Start empty, although this name had data.'),
  })
  .refine(({ from, empty }) => !(from && empty), 'Give either from or empty');

const authSchema = z.strictObject({
  enabled: z
    .boolean()
    .optional()
    .describe('With true, the hub turns the logins on and keeps them on. With false, it turns them off again.'),
  secretRef: secretRefSchema
    .optional()
    .describe(
      "A Secret in the same namespace with the hub's username and password, for a user with the root role. With enabled, the default is one that the hub generates.",
    ),
});

const flagSchema = z
  .string()
  .max(4096)
  .regex(/^--[a-z][-a-z0-9]*(=.*)?$/, 'Write each flag as --name or --name=value');

export const clusterSpecSchema = z.strictObject({
  provider: z.string().max(63).describe('Who runs the cluster: see GET /api/v1/providers.'),
  context: dnsLabel.optional().describe('The Kubernetes cluster that it starts in.'),
  targetNamespace: dnsLabel.optional().describe('Default: metadata.namespace. Created if missing.'),
  size: z.int().min(1).max(MAX_MEMBERS).optional().describe('Voting members. Default: 3, or the sum of spec.spread.'),
  spread: spreadSchema.optional().describe('The contexts that are to have voters, in place of spec.context.'),
  peerNetwork: peerNetworkSchema.optional().describe('How the members of spec.spread reach each other.'),
  version: versionSchema.optional().describe('With its patch level. Required, except for an import.'),
  storage: storageSchema.optional().describe("Each member's volume. With the native provider, its size can be raised."),
  tls: tlsSchema.optional().describe('TLS for clients and peers, and where its certificates come from.'),
  auth: authSchema.optional().describe("etcd's own logins, and how the hub logs in."),
  image: etcdImageSchema.optional().describe('Where the etcd image comes from.'),
  pod: podSettingsSchema.optional().describe("Passed to the members' pods."),
  args: z.array(flagSchema).max(100).optional().describe('Extra etcd flags.'),
  expose: exposeSchema.optional().describe('The Service for applications.'),
  networkPolicy: networkPolicySchema.optional().describe('Closes the members to all but these sources.'),
  providerOptions: z.record(z.string(), z.unknown()).optional().describe('Validated by the provider.'),
  connection: connectionSchema.optional().describe('How to reach an imported cluster.'),
  allowMaintenance: z.boolean().optional().describe('An imported cluster is only watched until this is set.'),
  maintenance: maintenanceSchema.optional().describe('What the hub does for the cluster by itself.'),
  inspections: inspectionSettingsSchema
    .optional()
    .describe('What the hub checks. Each is on by default, except request.'),
  bootstrap: bootstrapSchema.optional().describe('The data to start on. Read only when the cluster would be created.'),
  adopt: z
    .boolean()
    .optional()
    .describe('Take over the cluster, or the retained volumes, that this name already has in the target namespace.'),
  deletionPolicy: z
    .enum(['RetainData', 'Delete', 'Orphan'])
    .default('RetainData')
    .describe('On deleting the cluster: RetainData keeps the volumes, and Orphan keeps everything running.'),
  finalBackup: z
    .strictObject({ destination: destinationSchema })
    .optional()
    .describe('Deleting the cluster waits for this backup to complete, unless the policy is Orphan.'),
  paused: z.boolean().default(false).describe('No changes downstream. Health is still polled.'),
});

/** The fields that govern a cluster's deletion. They take effect at once, and can be changed during deletion. */
export const deletionSettingsSchema = clusterSpecSchema
  .pick({ deletionPolicy: true, finalBackup: true, paused: true })
  .strip();

export function deletionSettings({ deletionPolicy, finalBackup, paused }: DeletionSettings): DeletionSettings {
  return { deletionPolicy, finalBackup, paused };
}

export const HUB_LOGIN_SUFFIX = '-hub-login';

/** The Secret in the hub that has the hub's own login, if the cluster has one. */
export function loginSecretOf({ name, spec }: { name: string; spec: ClusterSpec }): string | undefined {
  const isKeptByHub = spec.auth?.enabled === true || spec.connection?.pods?.credentials?.password !== undefined;
  return spec.auth?.secretRef?.name ?? (isKeptByHub ? name + HUB_LOGIN_SUFFIX : undefined);
}

export const clusterManifestSchema = manifestSchemaOf('EtcdCluster', clusterSpecSchema);

export const clusterSchema = clusterManifestSchema.extend({ status: clusterStatusSchema });

export type ClusterSpec = z.output<typeof clusterSpecSchema>;
export type ClusterManifest = z.output<typeof clusterManifestSchema>;
export type EtcdCluster = z.output<typeof clusterSchema>;
export type DeletionSettings = z.output<typeof deletionSettingsSchema>;
