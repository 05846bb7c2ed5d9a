import { Column, Entity } from 'typeorm';
import type {
  BackupFlag,
  BackupSpec,
  BackupStatus,
  DrillResult,
  SnapshotFacts,
  WorkProgress,
} from '../../api/backup.js';
import { areWritesStopped, type ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { DeclaredObject } from '../../core/inventory/stored-object.js';
import type { Job } from '../../platform/runtime/job.js';

/** A stopped member's database. Its hash is that of the file with etcd's trailer added. */
export interface DatabaseFile {
  claim: string;
  revision: number;
  sha256: string;
}

/** How far the job has come. Each intent is stored before it is acted on. */
export interface BackupWork {
  reason: string;
  message: string;
  startTime?: string;
  completionTime?: string;
  attempts: number;
  /** The number of attempts that ended in an error. An attempt cut short by the hub stopping does not count. */
  failures: number;
  retryAt?: string;
  /** The ID of an upload that has begun, and has been neither committed nor discarded. */
  draft?: string;
  /** The object at the URL is this backup's. */
  committed?: boolean;
  /** The backup is a step of an operation, which relies on it to hold every acknowledged write. */
  forOperation?: true;
  /** A recovery window has asked for the backup, as a base. */
  forLog?: true;
  /** The backup is of the cluster's old side. With `file`, it is read from that stopped member's volume. */
  oldSide?: { placementId: string; file?: DatabaseFile };
}

@Entity('backups')
export class BackupRecord extends DeclaredObject {
  @Column('jsonb') spec!: BackupSpec;
  @Column('uuid', { name: 'schedule_uid', nullable: true }) scheduleUid!: string | null;
  /** The namespace of the policy whose Secrets the backup uses, if that is not its own. */
  @Column('text', { name: 'secret_namespace', nullable: true }) secretNamespace!: string | null;
  /** `null` if the source is an address that no cluster has. */
  @Column('uuid', { name: 'cluster_uid', nullable: true }) clusterUid!: string | null;
  /** The cluster's name, or that address. */
  @Column('text') source!: string;
  /** For a final backup, the generation of its cluster that asked for it. */
  @Column('integer', { name: 'final_for_generation', nullable: true }) finalForGeneration!: number | null;
  @Column('text', { name: 'object_url' }) objectUrl!: string;
  @Column('text') phase!: BackupStatus['phase'];
  /** The backup is running, or has failed and left something to clean up. */
  @Column('boolean') unfinished!: boolean;
  @Column('jsonb') work!: BackupWork;
  @Column('jsonb', { nullable: true }) progress!: WorkProgress | null;
  /** The facts of the last upload. They are proven only once the backup has completed. */
  @Column('jsonb', { nullable: true }) facts!: SnapshotFacts | null;
  /** Postgres copies this column from `facts`, for queries. */
  @Column({ type: 'text', nullable: true, insert: false, update: false }) lineage!: string | null;
  /** The time of the snapshot. `null` until the backup has completed. */
  @Column('timestamptz', { name: 'taken_at', nullable: true }) takenAt!: Date | null;
  @Column('jsonb', { nullable: true }) flag!: BackupFlag | null;
  @Column('jsonb', { nullable: true }) drill!: DrillResult | null;
}

export function isGood({ phase, flag, deletionRequestedAt }: BackupRecord): boolean {
  return phase === 'Completed' && !flag && !deletionRequestedAt;
}

export function clusterNameOf({ source }: Pick<BackupRecord, 'source'>): string | undefined {
  return source.includes('://') ? undefined : source;
}

/** Whether the store may hold a draft or an object of a backup that has not completed. */
export function mayHaveLeftovers({ work, facts }: BackupRecord): boolean {
  return work.draft !== undefined || facts !== null;
}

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
