import type { EtcdBackupSchedule } from '../api/backup-schedule.js';
import type { DrillResult, EtcdBackup } from '../api/backup.js';
import type { EtcdRestore } from '../api/restore.js';
import { idOf } from './object-ref.js';
import { ago } from './output.js';
import { formatProgress } from './progress.js';
import { formatTable } from './table-layout.js';
import { sizeOf } from './tables.js';
import { tinted, type Text } from './text.js';

export type BackupResource = EtcdBackup | EtcdBackupSchedule | EtcdRestore;

type Facts = Record<string, string | number | undefined>;

function describeDrill(drill: DrillResult | undefined): string | undefined {
  if (!drill?.completionTime) return drill?.message;
  const duration = drill.durationSeconds === undefined ? '' : `, in ${drill.durationSeconds}s`;
  return `${drill.phase} ${ago(drill.completionTime)}${duration}. ${drill.message}`;
}

function factsOf(work: BackupResource): Facts {
  switch (work.kind) {
    case 'EtcdBackup': {
      const { status } = work;
      return {
        Flagged: status.flag && `${status.flag.reason}. ${status.flag.message}`,
        Cluster: status.cluster ?? work.spec.source.clusterURL,
        'Cluster ID': status.clusterId,
        Lineage: status.lineage,
        etcd: status.etcdVersion,
        Taken: status.snapshotTime && `${status.snapshotTime} (${ago(status.snapshotTime)})`,
        Snapshot: sizeOf(status.snapshotSizeBytes),
        Encrypted: status.encrypted ? 'yes' : undefined,
        'SHA-256': status.sha256,
        Drill: describeDrill(status.drill),
        Progress: status.progress && formatProgress(status.progress),
      };
    }
    case 'EtcdBackupSchedule': {
      const { spec, status } = work;
      return {
        Schedule: `${spec.schedule} (${spec.timeZone})`,
        'Next run': status.nextRunTime,
        'Last run': ago(status.lastRunTime),
        'Last good backup': ago(status.lastSuccessTime),
        'Next drill': status.nextDrillTime,
        'Last drill': describeDrill(status.lastDrill),
      };
    }
    case 'EtcdRestore': {
      const { spec, status } = work;
      return {
        From: status.objectURL ?? spec.source.backup ?? spec.source.objectURL,
        Cluster: spec.clusterTemplate.clusterName,
        "Snapshot's revision": status.snapshotRevision,
        Progress: status.progress && formatProgress(status.progress),
      };
    }
  }
}

/** Whether `etcdhub status` exits 0: the object is Ready, and not a flagged backup. */
export function isReadyAndUnflagged({ status }: BackupResource): boolean {
  return status.conditions[0]?.status === 'True' && !('flag' in status && status.flag);
}

export function describeBackupResource(work: BackupResource): Text {
  const [ready] = work.status.conditions;
  const state = 'phase' in work.status ? work.status.phase : ready?.reason;
  const facts = Object.entries(factsOf(work)).filter(([, value]) => value !== undefined);
  const verdict = [`${idOf(work.metadata)} is `, tinted(state ?? 'Unknown'), `: ${ready?.message}`];
  return [verdict, '\n\n', formatTable(facts.map(([name, value]) => [`${name}:`, value]))];
}
