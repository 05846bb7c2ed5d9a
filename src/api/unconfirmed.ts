import { z } from 'zod';
import { dnsLabel, dnsSubdomain } from './metadata.js';

const kindSchema = z.enum(['Token', 'EtcdCluster', 'EtcdBackup', 'EtcdBackupSchedule', 'EtcdUser']);

/** An object from a dump of the database, whose access, `deletionPolicy: Delete` or retention waits for a confirmation. */
export const unconfirmedSchema = z.object({ kind: kindSchema, namespace: z.string().optional(), name: z.string() });

export const unconfirmedFilterSchema = z.strictObject({
  kind: kindSchema.optional(),
  namespace: dnsLabel.optional(),
  name: dnsSubdomain.optional(),
});

export const unconfirmedListSchema = z.object({ items: z.array(unconfirmedSchema) });

export type Unconfirmed = z.output<typeof unconfirmedSchema>;
export type UnconfirmedFilter = z.output<typeof unconfirmedFilterSchema>;
export type UnconfirmedList = z.output<typeof unconfirmedListSchema>;
