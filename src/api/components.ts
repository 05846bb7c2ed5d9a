import { z } from 'zod';
import { auditEntrySchema, identitySchema, replicaSchema, tokenRequestSchema, tokenSchema } from './access.js';
import { applyResultSchema } from './apply-result.js';
import { policySchema } from './backup-policy.js';
import { scheduleSchema } from './backup-schedule.js';
import { backupSchema, drillPlaceSchema, storedBackupSchema } from './backup.js';
import { changePageSchema, deletionListSchema } from './changes.js';
import { clusterSetSchema } from './cluster-set.js';
import { eventSchema } from './cluster-status.js';
import { clusterSchema } from './cluster.js';
import { contextCheckRequestSchema, contextCheckSchema } from './context-check.js';
import { contextRemovalSchema, contextRequestSchema, contextSchema } from './context.js';
import { discoverySchema } from './discovery.js';
import { evacuationRequestSchema, evacuationSchema } from './evacuation.js';
import { fleetEventSchema } from './fleet-event.js';
import { historyPointSchema } from './history.js';
import { findingSchema, fleetFindingSchema } from './inspection.js';
import { keyPageSchema } from './keys.js';
import { MANIFEST_SCHEMAS } from './manifest.js';
import { operationRequestSchema, operationSchema } from './operation.js';
import { clusterSummarySchema, downstreamObjectSchema, hubSchema, readingSchema } from './overview.js';
import { problemSchema } from './problem.js';
import { providerSchema } from './provider.js';
import { activitySchema } from './recovery-window.js';
import { restoreSchema } from './restore.js';
import { secretSchema } from './secret.js';
import { unconfirmedListSchema } from './unconfirmed.js';
import { credentialsSchema, userSchema } from './user.js';

const EXAMPLE = {
  apiVersion: 'etcdhub.dev/v1',
  kind: 'EtcdCluster',
  metadata: { name: 'orders' },
  spec: { provider: 'native', context: 'east', version: '3.6.17' },
};

/** The bodies of requests, by their names in the OpenAPI document. */
export const REQUEST_SCHEMAS = {
  EtcdClusterManifest: MANIFEST_SCHEMAS.EtcdCluster.meta({ example: EXAMPLE }),
  EtcdClusterSetManifest: MANIFEST_SCHEMAS.EtcdClusterSet,
  EtcdBackupManifest: MANIFEST_SCHEMAS.EtcdBackup,
  EtcdBackupScheduleManifest: MANIFEST_SCHEMAS.EtcdBackupSchedule,
  EtcdBackupPolicyManifest: MANIFEST_SCHEMAS.EtcdBackupPolicy,
  EtcdRestoreManifest: MANIFEST_SCHEMAS.EtcdRestore,
  EtcdUserManifest: MANIFEST_SCHEMAS.EtcdUser,
  SecretManifest: MANIFEST_SCHEMAS.Secret,
  OperationRequest: operationRequestSchema.meta({ example: { type: 'Defragment' } }),
  DrillRequest: drillPlaceSchema,
  ContextCheckRequest: contextCheckRequestSchema,
  ContextRequest: contextRequestSchema,
  EvacuationRequest: evacuationRequestSchema.meta({ example: { to: 'west', confirm: 'east' } }),
  TokenRequest: tokenRequestSchema.meta({ example: { name: 'shop-ci', role: 'operator', namespaces: ['shop'] } }),
  MergePatch: z.record(z.string(), z.unknown()).describe('RFC 7386. Null removes a field.'),
  Manifests: z.array(z.union(Object.values(MANIFEST_SCHEMAS))).meta({
    description:
      'A JSON array, a List, one manifest, or a stream of YAML documents. It may also hold EtcdCluster resources of kstone.tkestack.io, the backups of etcd.database.coreos.com, and the backups, schedules and restores of etcd.improbable.io.',
    example: [EXAMPLE],
  }),
};

export const RESPONSE_SCHEMAS = {
  EtcdCluster: clusterSchema,
  EtcdClusterSet: clusterSetSchema,
  EtcdBackup: backupSchema,
  EtcdBackupSchedule: scheduleSchema,
  EtcdBackupPolicy: policySchema,
  EtcdRestore: restoreSchema,
  EtcdUser: userSchema,
  UserCredentials: credentialsSchema,
  StoredBackup: storedBackupSchema,
  Operation: operationSchema,
  Secret: secretSchema,
  Discovery: discoverySchema,
  Context: contextSchema,
  ContextCheck: contextCheckSchema,
  ContextRemoval: contextRemovalSchema,
  Evacuation: evacuationSchema,
  Event: eventSchema,
  FleetEvent: fleetEventSchema,
  Finding: findingSchema,
  FleetFinding: fleetFindingSchema,
  HistoryPoint: historyPointSchema,
  KeyPage: keyPageSchema,
  ChangePage: changePageSchema,
  DeletionList: deletionListSchema,
  Activity: activitySchema,
  Provider: providerSchema,
  ApplyResult: applyResultSchema,
  Token: tokenSchema,
  Identity: identitySchema,
  AuditEntry: auditEntrySchema,
  Replica: replicaSchema,
  UnconfirmedList: unconfirmedListSchema,
  ClusterSummary: clusterSummarySchema,
  Reading: readingSchema,
  DownstreamObject: downstreamObjectSchema,
  Hub: hubSchema,
  Problem: problemSchema,
};
