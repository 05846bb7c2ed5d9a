import { Column, Entity } from 'typeorm';
import type { SnapshotFacts, WorkProgress } from '../../../api/backup.js';
import type { RestoreSpec, RestoreStatus } from '../../../api/restore.js';
import { DeclaredObject } from '../../../core/inventory/stored-object.js';
import type { LogPoint } from '../../../core/operations/operation-backups.js';
import type { Job } from '../../../platform/runtime/job.js';
import type { FailureDetail } from '../backup-outcome-recorder.js';
import type { ObjectFingerprint } from '../stored-snapshot.js';

/** A snapshot that has been read whole or rebuilt, and the revision at which to restore it. A rebuilt one has no URL or hash. */
export interface VerifiedSnapshot extends ObjectFingerprint {
  objectURL: string;
  snapshotSizeBytes: number;
  /** `undefined` for a database whose format the hub cannot read. */
  revision?: number;
  /** The facts recorded with the snapshot, if a hub took it. */
  recorded?: Pick<SnapshotFacts, 'revision' | 'keyCount' | 'keysCountedAt' | 'clusterId' | 'lineage' | 'snapshotTime'>;
  /** The amount that etcdutl adds to the revision. With 0, the revision stays. */
  bump: number;
  /** The least revision that a cluster on this data can have. */
  startsAt: number;
}

/** How far the job has come. */
export interface RestoreWork extends Pick<
  RestoreStatus,
  'reason' | 'message' | 'startTime' | 'completionTime' | 'revision' | 'keyCount'
> {
  /** The point that a `source.cluster` has come to mean. */
  point?: LogPoint;
  /** Nothing is touched downstream until this is set. */
  verified?: VerifiedSnapshot;
  /** The number of failed reads of the object. */
  failures?: number;
  /** How the restore will end, once the clean-up is done. */
  outcome?: FailureDetail & { phase: 'Completed' | 'Failed'; time: string };
}

@Entity('restores')
export class RestoreRecord extends DeclaredObject {
  @Column('jsonb') spec!: RestoreSpec;
  @Column('uuid', { name: 'backup_uid', nullable: true }) backupUid!: string | null;
  /** The new cluster, stored with the restore to reserve its name. `null` until it has a context and a free name. */
  @Column('uuid', { name: 'cluster_uid', nullable: true }) clusterUid!: string | null;
  /** The new cluster is checked against the backup's record, and then removed. */
  @Column('boolean', { name: 'is_drill' }) isDrill!: boolean;
  @Column('text') phase!: RestoreStatus['phase'];
  @Column('jsonb') work!: RestoreWork;
  @Column('jsonb', { nullable: true }) progress!: WorkProgress | null;
}

export const CLEANING_UP = 'CleaningUp';
export const RESTORE_QUEUE = 'restore';

export function restoreJob({ uid, namespace, isDrill }: Pick<RestoreRecord, 'uid' | 'namespace' | 'isDrill'>): Job {
  return { uid, namespace, priority: isDrill ? 'scheduled' : 'requested' };
}
