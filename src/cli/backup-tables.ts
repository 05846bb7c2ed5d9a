import type { EtcdBackupSchedule } from '../resources/backup-schedule.js';
import type { DrillResult, EtcdBackup, StoredBackup } from '../resources/backup.js';
import type { EtcdRestore } from '../resources/restore.js';
import { ago, formatAge } from './output.js';
import { sizeOf, tableOf } from './tables.js';

function stateOf({ metadata, status }: EtcdBackup | EtcdRestore): string {
  if (metadata.deletionTimestamp) return 'Deleting';
  const remark = 'flag' in status ? status.flag?.reason : undefined;
  const { phase, reason } = status;
  return remark || reason !== phase ? `${phase} (${remark ?? reason})` : phase;
}

function drillOf(drill: DrillResult | undefined): string | undefined {
  return drill?.completionTime ? `${drill.phase} ${ago(drill.completionTime)}` : drill?.phase;
}

export const backupTable = tableOf<EtcdBackup>({
  NAMESPACE: ({ metadata }) => metadata.namespace,
  NAME: ({ metadata }) => metadata.name,
  CLUSTER: ({ spec, status }) => status.cluster ?? spec.source.clusterURL,
  STATE: stateOf,
  SIZE: ({ status }) => sizeOf(status.sizeBytes),
  KEYS: ({ status }) => status.keyCount,
  REVISION: ({ status }) => status.revision,
  DRILL: ({ status }) => drillOf(status.drill),
  AGE: ({ metadata, status }) => formatAge(status.snapshotTime ?? metadata.creationTimestamp),
});

export const storedBackupTable = tableOf<StoredBackup>({
  URL: ({ objectURL }) => objectURL,
  CLUSTER: ({ backup, cluster }) => cluster && `${backup.namespace}/${cluster}`,
  TAKEN: ({ snapshotTime }) => snapshotTime.replace(/\.\d+/, ''),
  SIZE: ({ sizeBytes }) => sizeOf(sizeBytes),
  KEYS: ({ keyCount }) => keyCount,
  REVISION: ({ revision }) => revision,
  ETCD: ({ etcdVersion }) => etcdVersion,
  ENCRYPTED: ({ encrypted }) => (encrypted ? 'yes' : 'no'),
});

export const scheduleTable = tableOf<EtcdBackupSchedule>({
  NAMESPACE: ({ metadata }) => metadata.namespace,
  NAME: ({ metadata }) => metadata.name,
  CLUSTER: ({ spec }) => spec.backupTemplate.source.cluster ?? spec.backupTemplate.source.clusterURL,
  SCHEDULE: ({ spec }) => (spec.timeZone === 'UTC' ? spec.schedule : `${spec.schedule} (${spec.timeZone})`),
  STATE: ({ status }) => status.conditions[0]?.reason,
  'LAST GOOD': ({ status }) => ago(status.lastSuccessTime),
  NEXT: ({ status }) => status.nextRunTime?.replace(/\.\d+/, ''),
  DRILL: ({ status }) => drillOf(status.lastDrill),
});

export const restoreTable = tableOf<EtcdRestore>({
  NAMESPACE: ({ metadata }) => metadata.namespace,
  NAME: ({ metadata }) => metadata.name,
  FROM: ({ spec }) => spec.source.backup ?? spec.source.objectURL,
  CLUSTER: ({ spec }) => spec.clusterTemplate.clusterName,
  STATE: stateOf,
  AGE: ({ metadata }) => formatAge(metadata.creationTimestamp),
});
