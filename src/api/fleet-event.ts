import { z } from 'zod';
import { eventSchema } from './cluster-status.js';
import { listQuerySchema, logQuerySchema, type NamespaceScope } from './listing.js';
import { dnsLabel } from './metadata.js';

const subjectKindSchema = z.enum(['EtcdCluster', 'EtcdBackup', 'EtcdBackupSchedule', 'EtcdRestore']);

export const fleetEventSchema = z.object({
  id: z.int().describe('Tells events apart. Lists are in its order.'),
  kind: subjectKindSchema,
  namespace: z.string(),
  name: z.string(),
  ...eventSchema.shape,
});

export const fleetEventQuerySchema = logQuerySchema.extend({
  kind: subjectKindSchema.optional(),
  namespace: dnsLabel.optional(),
  name: dnsLabel.optional(),
  labelSelector: listQuerySchema.shape.labelSelector.describe('Goes by the labels of the object that an event is of.'),
  type: eventSchema.shape.type.optional(),
});

export type FleetEvent = z.output<typeof fleetEventSchema>;
export type FleetEventQuery = z.output<typeof fleetEventQuerySchema> & NamespaceScope;
