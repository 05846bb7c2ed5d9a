import { z } from 'zod';
import { conditionSchema } from './conditions.js';
import { dnsLabel, dnsSubdomain, manifestSchemaOf } from './metadata.js';
import { durationText } from './validation.js';

export const MAX_USERS_PER_CLUSTER = 1000;

const loginSchema = z.enum(['Certificate', 'Password']);
const formatSchema = z.enum(['Default', 'ClusterAPI', 'Cilium', 'Kamaji']);

const permissionSchema = z.strictObject({
  prefix: z.string().max(1024).describe("Every key that begins with this. With '', every key."),
  access: z.enum(['Read', 'ReadWrite']),
});

const targetSchema = z.strictObject({
  context: dnsLabel.optional().describe('Default: each context that the cluster runs in, or has run in since.'),
  namespace: dnsLabel.optional().describe('Default: metadata.namespace. Created if it is missing at first.'),
  secretName: dnsSubdomain
    .max(200)
    .optional()
    .describe('Default: <user>-etcd, or cilium-etcd-secrets for Cilium. For ClusterAPI, the name of that Cluster.'),
  format: formatSchema.default('Default').describe('The layout that the consumer expects.'),
});

export const userSpecSchema = z.strictObject({
  cluster: dnsLabel.describe('An EtcdCluster in the same namespace. It cannot be changed.'),
  permissions: z.array(permissionSchema).max(100).optional().describe('The keys that it may use.'),
  root: z
    .boolean()
    .optional()
    .describe('It may do anything, in place of permissions. A Kubernetes API server needs this.'),
  login: loginSchema
    .optional()
    .describe("Default: Certificate if the hub holds the cluster's CA, and otherwise Password."),
  deliverTo: z.array(targetSchema).max(20).optional().describe('The Secrets in which the hub keeps its credentials.'),
});

const deliverySchema = z.object({
  context: z.string(),
  namespace: z.string(),
  secretName: z.string(),
  format: formatSchema,
  delivered: z.boolean().describe('The Secret has the present credentials and endpoints.'),
  message: z.string().optional(),
});

export const userStatusSchema = z.object({
  observedGeneration: z.int(),
  username: z.string().optional().describe('Its name in etcd. A rotation can add a number.'),
  login: loginSchema.optional(),
  endpoints: z.array(z.string()).describe('As in its Secrets.'),
  credentialsTime: z.string().optional().describe('When its credentials were made or last rotated.'),
  certificateExpiryTime: z.string().optional(),
  formerLogins: z
    .array(z.object({ username: z.string(), until: z.string() }))
    .optional()
    .describe('Those that a rotation has left working for a while.'),
  deliveries: z.array(deliverySchema),
  conditions: z.array(conditionSchema),
});

export const userManifestSchema = manifestSchemaOf('EtcdUser', userSpecSchema);

export const userSchema = userManifestSchema.extend({ status: userStatusSchema });

export const credentialsSchema = z.object({
  endpoints: z.array(z.string()),
  username: z.string().optional(),
  password: z.string().optional(),
  'ca.crt': z.string().optional(),
  'tls.crt': z.string().optional(),
  'tls.key': z.string().optional(),
});

export const rotationQuerySchema = z.strictObject({
  overlap: durationText('0s', '90d').default('0s').describe('For how long the old credentials go on working.'),
});

export const connectQuerySchema = z.strictObject({
  user: dnsLabel.optional().describe('The EtcdUser to act as. Without one, the connection can only read.'),
});

export type UserSpec = z.output<typeof userSpecSchema>;
export type UserStatus = z.output<typeof userStatusSchema>;
export type UserManifest = z.output<typeof userManifestSchema>;
export type EtcdUser = z.output<typeof userSchema>;
export type UserLogin = z.output<typeof loginSchema>;
export type DeliveryTarget = z.output<typeof targetSchema>;
export type Delivery = z.output<typeof deliverySchema>;
export type UserCredentials = z.output<typeof credentialsSchema>;
export type RotationQuery = z.output<typeof rotationQuerySchema>;
export type ConnectQuery = z.output<typeof connectQuerySchema>;
