import { z } from 'zod';
import { policyManifestSchema } from './backup-policy.js';
import { scheduleManifestSchema } from './backup-schedule.js';
import { backupManifestSchema } from './backup.js';
import { clusterSetManifestSchema } from './cluster-set.js';
import { clusterManifestSchema } from './cluster.js';
import { KIND_NAMES, type KindName } from './kinds.js';
import { restoreManifestSchema } from './restore.js';
import { secretManifestSchema } from './secret.js';
import { userManifestSchema } from './user.js';
import { parseWith, withoutNulls } from './validation.js';

export const MANIFEST_SCHEMAS = {
  EtcdCluster: clusterManifestSchema,
  EtcdClusterSet: clusterSetManifestSchema,
  EtcdBackup: backupManifestSchema,
  EtcdBackupSchedule: scheduleManifestSchema,
  EtcdBackupPolicy: policyManifestSchema,
  EtcdRestore: restoreManifestSchema,
  EtcdUser: userManifestSchema,
  Secret: secretManifestSchema,
} satisfies Record<KindName, z.ZodType>;

export type Manifest<Kind extends KindName = KindName> = z.output<(typeof MANIFEST_SCHEMAS)[Kind]>;

export const kindSchema = z.object({ kind: z.enum(KIND_NAMES) });

export function parseManifestOf<Kind extends KindName>(kind: Kind, value: unknown): Manifest<Kind> {
  return parseWith(MANIFEST_SCHEMAS[kind], withoutNulls(value)) as Manifest<Kind>;
}

export function parseManifest(value: unknown): Manifest {
  return parseManifestOf(parseWith(kindSchema, value).kind, value);
}
