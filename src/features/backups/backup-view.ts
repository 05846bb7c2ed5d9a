import type { EtcdBackup } from '../../api/backup.js';
import type { LastBackup } from '../../api/cluster-status.js';
import type { Condition } from '../../api/conditions.js';
import { API_VERSION } from '../../api/metadata.js';
import { presentDeclaredMetadata, type DeclaredObject } from '../../core/inventory/stored-object.js';
import { clusterNameOf, type BackupRecord, type BackupWork } from './backup.entity.js';

/** The Ready condition of a backup or restore, which runs once: true when it has completed. */
export function completionCondition(
  record: DeclaredObject & { phase: string; work: Pick<BackupWork, 'reason' | 'message' | 'completionTime'> },
): Condition {
  const { reason, message, completionTime } = record.work;
  return {
    type: 'Ready',
    status: record.phase === 'Completed' ? 'True' : 'False',
    reason,
    message,
    lastTransitionTime: (record.phase === 'Completed' && completionTime) || record.createdAt.toISOString(),
    observedGeneration: record.generation,
  };
}

export function presentBackup(backup: BackupRecord): EtcdBackup {
  const { phase, spec, work, facts, objectUrl } = backup;
  const { reason, message, startTime, completionTime, attempts } = work;
  return {
    apiVersion: API_VERSION,
    kind: 'EtcdBackup',
    metadata: presentDeclaredMetadata(backup),
    spec,
    status: {
      phase,
      reason,
      message,
      cluster: clusterNameOf(backup),
      startTime,
      completionTime,
      attempts,
      progress: backup.progress ?? undefined,
      ...(phase === 'Completed' && facts && { objectURL: objectUrl, ...facts }),
      flag: backup.flag ?? undefined,
      drill: backup.drill ?? undefined,
      conditions: [completionCondition(backup)],
    },
  };
}

export function summaryOf(backup: BackupRecord | null): LastBackup | null {
  return backup?.takenAt ? { name: backup.name, time: backup.takenAt.toISOString() } : null;
}
