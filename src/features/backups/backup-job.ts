import { areWritesStopped, type ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { Job } from '../../platform/runtime/job.js';
import type { BackupRecord } from './backup.entity.js';

export const BACKUP_QUEUE = 'backup';

/** A cluster gives one snapshot at a time, unless an operation that needs one has stopped the cluster's writes. */
export function backupJob(backup: BackupRecord, cluster?: ClusterRecord | null): Job {
  const { uid, namespace, clusterUid, source, scheduleUid, phase, work, deletionRequestedAt } = backup;
  const isReading = phase === 'BackingUp' && !deletionRequestedAt;
  const isUrgent = isReading && work.forOperation && cluster && areWritesStopped(cluster);
  return {
    uid,
    namespace,
    priority: isUrgent ? 'urgent' : scheduleUid ? 'scheduled' : 'requested',
    exclusiveKey: isReading ? `${namespace} ${clusterUid ?? source}` : undefined,
  };
}
