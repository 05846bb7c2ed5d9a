import { z } from 'zod';
import { logQuerySchema, type NamespaceScope } from './listing.js';
import { dnsLabel, dnsSubdomain } from './metadata.js';
import { durationText, printableText } from './validation.js';

/** Weakest first. Each role includes the roles before it. */
export const ROLES = ['viewer', 'operator', 'admin'] as const;

export const grantSchema = z.strictObject({
  role: z.enum(ROLES),
  namespaces: z.array(dnsLabel).min(1).max(1000).optional().describe('Where it holds. Default: in the whole hub.'),
  readKeys: z.boolean().default(false).describe('May read keys and download snapshots. No role includes this.'),
});

export const groupGrantSchema = grantSchema.extend({ group: z.string().min(1) });

export const tokenRequestSchema = z.strictObject({
  name: dnsSubdomain,
  ...grantSchema.shape,
  expiresIn: durationText('1s', '3650d').default('90d'),
});

export const tokenSchema = z.object({
  name: z.string(),
  ...grantSchema.shape,
  createdBy: z.string(),
  creationTime: z.string(),
  expiryTime: z.string(),
  lastUseTime: z.string().optional().describe('To the minute.'),
  token: z.string().optional().describe('Given once, when it is made. The hub keeps only its hash.'),
});

export const identitySchema = z.object({
  name: z.string().describe('As in the audit log.'),
  grants: z.array(grantSchema),
  expiryTime: z.string().optional(),
});

export const auditEntrySchema = z.object({
  time: z.string(),
  actor: z.string().describe('admin-token, token:NAME, oidc:USER, or kubernetes for a custom resource.'),
  address: z.string().optional(),
  action: z.string(),
  kind: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string().optional(),
  detail: z.string().optional().describe('Such as the fields that were changed. Never their values.'),
  outcome: z.string().describe("Succeeded, an error's code, or Unknown if the request has not ended or was cut off."),
});

export const auditQuerySchema = logQuerySchema.extend({
  namespace: dnsLabel.optional(),
  name: dnsSubdomain.optional(),
  actor: printableText(400).optional(),
  action: printableText(400).optional(),
  since: durationText('1s', '3650d').optional().describe('Only what is no older than this.'),
});

export const replicaSchema = z.object({
  epoch: z.int().describe('Rises each time that a hub joins.'),
  host: z.string(),
  version: z.string(),
  joinTime: z.string(),
  leaseExpiryTime: z.string(),
  clusters: z.int().describe('How many it polls and reconciles.'),
});

export type Role = (typeof ROLES)[number];
export type Grant = z.output<typeof grantSchema>;
export type GroupGrant = z.output<typeof groupGrantSchema>;
export type TokenRequest = z.output<typeof tokenRequestSchema>;
export type Token = z.output<typeof tokenSchema>;
export type Identity = z.output<typeof identitySchema>;
export type AuditEntry = z.output<typeof auditEntrySchema>;
export type AuditQuery = z.output<typeof auditQuerySchema> & NamespaceScope;
export type Replica = z.output<typeof replicaSchema>;
