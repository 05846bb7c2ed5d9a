import { Column, Entity } from 'typeorm';
import type { Fault } from '../backups/backup-outcomes.js';
import type { Fingerprint } from '../backups/stored-snapshot.js';
import { DeclaredObject } from '../database/stored-object.js';
import type { SnapshotFacts, WorkProgress } from '../resources/backup.js';
import type { RestoreSpec, RestoreStatus } from '../resources/restore.js';

/** An object that has been read whole, and what is to be made of it. */
export interface Verified extends Fingerprint {
  objectURL: string;
  snapshotSizeBytes: number;
  /** Nothing for a database whose format the hub cannot read. */
  revision?: number;
  /** What was recorded when it was taken, if the hub took it. */
  recorded?: SnapshotFacts;
  /** For etcdutl. With 0, the revision stays. */
  bump: number;
  /** The least revision that a cluster on this data can have. */
  startsAt: number;
}

/** How far the job has come. */
export interface RestoreWork extends Pick<
  RestoreStatus,
  'reason' | 'message' | 'startTime' | 'completionTime' | 'revision' | 'keyCount'
> {
  /** Nothing is touched downstream until this is set. */
  verified?: Verified;
  /** Reads of the object that have failed. */
  failures?: number;
  /** How it will end, once whatever must go has gone. */
  outcome?: Fault & { phase: 'Completed' | 'Failed'; time: string };
}

@Entity('restores')
export class RestoreRecord extends DeclaredObject {
  @Column('jsonb') spec!: RestoreSpec;
  @Column('uuid', { name: 'backup_uid', nullable: true }) backupUid!: string | null;
  /** The new cluster, which is stored with the restore so that its name is held. Nothing until it has a context. */
  @Column('uuid', { name: 'cluster_uid', nullable: true }) clusterUid!: string | null;
  /** Its cluster is checked against the backup's record, and then removed. */
  @Column('boolean', { name: 'is_drill' }) isDrill!: boolean;
  @Column('text') phase!: RestoreStatus['phase'];
  @Column('jsonb') work!: RestoreWork;
  @Column('jsonb', { nullable: true }) progress!: WorkProgress | null;
}
