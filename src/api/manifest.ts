import { z } from 'zod';
import { refuse } from '../lib/errors.js';
import { scheduleManifestSchema } from './backup-schedule.js';
import { backupManifestSchema } from './backup.js';
import { clusterSetManifestSchema } from './cluster-set.js';
import { clusterManifestSchema } from './cluster.js';
import { isForeign } from './foreign/convert.js';
import { KIND_NAMES, type KindName } from './kinds.js';
import { restoreManifestSchema } from './restore.js';
import { secretManifestSchema } from './secret.js';
import { parseWith, withoutNulls } from './validation.js';

export const MANIFEST_SCHEMAS = {
  EtcdCluster: clusterManifestSchema,
  EtcdClusterSet: clusterSetManifestSchema,
  EtcdBackup: backupManifestSchema,
  EtcdBackupSchedule: scheduleManifestSchema,
  EtcdRestore: restoreManifestSchema,
  Secret: secretManifestSchema,
} satisfies Record<KindName, z.ZodType>;

export type Manifest<Kind extends KindName = KindName> = z.output<(typeof MANIFEST_SCHEMAS)[Kind]>;

export const kindSchema = z.object({ kind: z.enum(KIND_NAMES) });

export function parseManifestOf<Kind extends KindName>(kind: Kind, value: unknown): Manifest<Kind> {
  if (isForeign(value)) {
    const message = "This is another project's resource. Turn it into the hub's form with: etcdhub convert -f FILE";
    throw refuse('Invalid', [{ path: 'apiVersion', message }]);
  }
  return parseWith(MANIFEST_SCHEMAS[kind], withoutNulls(value)) as Manifest<Kind>;
}

export function parseManifest(value: unknown): Manifest {
  return parseManifestOf(parseWith(kindSchema, value).kind, value);
}
