import type { EtcdBackupPolicy } from '../api/backup-policy.js';
import type { EtcdBackupSchedule } from '../api/backup-schedule.js';
import type { DrillResult, EtcdBackup, StoredBackup } from '../api/backup.js';
import type { RecoveryWindow } from '../api/recovery-window.js';
import type { EtcdRestore } from '../api/restore.js';
import type { NamedTable, Table } from './listing.js';
import { ago, formatAge, toTheSecond } from './output.js';
import type { Cell } from './table-layout.js';
import { objectTable, sizeOf } from './tables.js';
import { tinted } from './text.js';

function stateOf({ metadata, status }: EtcdBackup | EtcdRestore): Cell {
  if (metadata.deletionTimestamp) return tinted('Deleting');
  const flag = 'flag' in status ? status.flag?.reason : undefined;
  const { phase, reason } = status;
  return tinted(flag ? 'warning' : phase, flag || reason !== phase ? `${phase} (${flag ?? reason})` : phase);
}

function drillOf(drill: DrillResult | undefined): Cell {
  if (!drill?.completionTime) return drill?.phase;
  return tinted(drill.phase, `${drill.phase} ${ago(drill.completionTime)}`);
}

function timingOf({ schedule, timeZone }: { schedule: string; timeZone: string }): string {
  return timeZone === 'UTC' ? schedule : `${schedule} (${timeZone})`;
}

function readinessOf({ status }: EtcdBackupSchedule | EtcdBackupPolicy): Cell {
  return status.conditions.map((ready) => tinted(ready.status === 'True' ? 'ok' : 'warning', ready.reason))[0];
}

export const backupTable = objectTable<EtcdBackup>('backups', {
  CLUSTER: ({ spec, status }) => status.cluster ?? spec.source.clusterURL,
  STATE: stateOf,
  SIZE: ({ status }) => sizeOf(status.sizeBytes),
  KEYS: ({ status }) => status.keyCount,
  REVISION: ({ status }) => status.revision,
  DRILL: ({ status }) => drillOf(status.drill),
  AGE: ({ metadata, status }) => formatAge(status.snapshotTime ?? metadata.creationTimestamp),
  ETCD: { wide: ({ status }) => status.etcdVersion },
  ENCRYPTED: { wide: ({ status }) => status.sha256 && (status.encrypted ? 'yes' : 'no') },
  URL: { wide: ({ status }) => status.objectURL },
});

export const storedBackupTable: NamedTable<StoredBackup> = {
  nameOf: ({ objectURL }) => objectURL,
  columns: {
    URL: ({ objectURL }) => objectURL,
    CLUSTER: ({ backup, cluster }) => cluster && `${backup.namespace}/${cluster}`,
    TAKEN: ({ snapshotTime }) => toTheSecond(snapshotTime),
    SIZE: ({ sizeBytes }) => sizeOf(sizeBytes),
    KEYS: ({ keyCount }) => keyCount,
    REVISION: ({ revision }) => revision,
    ETCD: ({ etcdVersion }) => etcdVersion,
    ENCRYPTED: ({ encrypted }) => (encrypted ? 'yes' : 'no'),
    COMPRESSION: { wide: ({ compression }) => compression },
    'CLUSTER ID': { wide: ({ clusterId }) => clusterId },
    'SHA-256': { wide: ({ sha256 }) => sha256 },
  },
};

export const scheduleTable = objectTable<EtcdBackupSchedule>('backupschedules', {
  CLUSTER: ({ spec }) => spec.backupTemplate.source.cluster ?? spec.backupTemplate.source.clusterURL,
  SCHEDULE: ({ spec }) => timingOf(spec),
  STATE: readinessOf,
  'LAST GOOD': ({ status }) => ago(status.lastSuccessTime),
  NEXT: ({ status }) => toTheSecond(status.nextRunTime),
  DRILL: ({ status }) => drillOf(status.lastDrill),
  LOG: { wide: ({ spec }) => spec.continuous?.window },
  KEEP: { wide: ({ spec }) => spec.retention?.keep },
  'MAX AGE': { wide: ({ spec }) => spec.retention?.maxAge },
  DESTINATION: { wide: ({ spec }) => spec.backupTemplate.destination.objectURLTemplate },
});

export const policyTable = objectTable<EtcdBackupPolicy>('backuppolicies', {
  SELECTOR: ({ spec }) =>
    Object.entries(spec.clusterSelector.matchLabels)
      .map((pair) => pair.join('='))
      .join() || 'every cluster',
  SCOPE: ({ spec }) => (spec.allNamespaces ? 'all namespaces' : 'its namespace'),
  SCHEDULE: ({ spec }) => timingOf(spec.template),
  LOG: ({ spec }) => spec.template.continuous?.window,
  COVERED: ({ status }) => `${status.counts.covered}/${status.counts.selected}`,
  STATE: readinessOf,
  DESTINATION: { wide: ({ spec }) => spec.template.backupTemplate.destination.objectURLTemplate },
});

export const windowTable: Table<RecoveryWindow> = {
  columns: {
    'RECOVERABLE FROM': ({ fromTime }) => fromTime,
    TO: ({ toTime }) => toTime,
    REVISIONS: ({ fromRevision, toRevision }) => `${fromRevision} to ${toRevision}`,
    VERIFIED: ({ verifiedRevision }) => verifiedRevision,
    ENDED: ({ endCause }) => endCause,
  },
};

export const restoreTable = objectTable<EtcdRestore>('restores', {
  FROM: ({ spec }) => spec.source.backup ?? spec.source.objectURL ?? `log of ${spec.source.cluster}`,
  CLUSTER: ({ spec }) => spec.clusterTemplate.clusterName,
  STATE: stateOf,
  AGE: ({ metadata }) => formatAge(metadata.creationTimestamp),
  REVISION: { wide: ({ status }) => status.snapshotRevision },
  URL: { wide: ({ status }) => status.objectURL },
});
