import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Destination } from '../../../api/destination.js';
import type { StoreLocation } from '../object-store-opener.js';
import type { BaseRecord, HashRecord, WindowManifest } from './log-index.js';

/** The checkpoint: the last segment that is known to be in the store. */
export interface LogHead {
  /** 0 before the first segment. */
  index: number;
  hash: string;
  revision: number;
  /** The time that this revision was given. */
  time?: number;
  /** A digest of the last change. A watch that resumes must repeat that change. */
  lastChange?: string;
}

export interface WindowProof {
  askedAt?: string;
  /** etcd's hash, until the hub has compared it. */
  pending?: HashRecord;
  /** The hashes in a row that have differed. */
  mismatches?: number;
  verifiedRevision?: number;
}

export interface WindowEnding {
  time: string;
  cause: string;
  /** `Gap`: changes were missed. `Unsound`: what is stored has failed a check. */
  fault?: 'Gap' | 'Unsound';
}

/** A backup from which a rebuild can start. */
@Entity('window_bases')
export class WindowBase {
  @PrimaryColumn('uuid', { name: 'window_uid' }) windowUid!: string;
  @PrimaryColumn('uuid', { name: 'backup_uid' }) backupUid!: string;
  @Column('jsonb') record!: BaseRecord;
  @Column('timestamptz', { name: 'taken_at' }) takenAt!: Date;
  /** The log has reached its revision, and its record is in the store. Until then its time and segment are unknown. */
  @Column('boolean', { name: 'is_stored' }) isStored!: boolean;
  /** Its backup is flagged `Damaged`. */
  @Column('boolean', { name: 'is_damaged' }) isDamaged!: boolean;
}

/** One unbroken run of a cluster's revisions, in one store. */
@Entity('recovery_windows')
export class WindowRecord {
  @PrimaryColumn('uuid') uid!: string;
  @Column('text') namespace!: string;
  /** The cluster's name. */
  @Column('text') cluster!: string;
  /** `null` if the hub found the window in the store. It then only reads it, since another hub may still write there. */
  @Column('uuid', { name: 'cluster_uid', nullable: true }) clusterUid!: string | null;
  @Column('uuid', { name: 'schedule_uid' }) scheduleUid!: string;
  @Column('text', { name: 'secret_namespace', nullable: true }) secretNamespace!: string | null;
  /** The folder of all the cluster's windows. */
  @Column('text') url!: string;
  @Column('jsonb') access!: Omit<Destination, 'objectURLTemplate'>;
  @Column('jsonb') manifest!: WindowManifest;
  /** A digest of where and how segments are written. When that changes, a new window begins. */
  @Column('text', { nullable: true }) packing!: string | null;
  /** `continuous.window`, as the schedule last had it. */
  @Column('text') length!: string;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  /** The segments before this one have been removed. */
  @Column('integer', { name: 'first_segment' }) firstSegment!: number;
  @Column('jsonb') head!: LogHead;
  /** The store has every write that was acknowledged before this time. */
  @Column('text', { name: 'to_time' }) toTime!: string;
  @Column('text', { name: 'auth_state', nullable: true }) authState!: string | null;
  /** The window needs a base that was begun after this time. */
  @Column('timestamptz', { name: 'base_wanted_at', nullable: true }) baseWantedAt!: Date | null;
  @Column('jsonb') proof!: WindowProof;
  @Column('boolean', { name: 'is_proof_due' }) isProofDue!: boolean;
  @Column('jsonb', { nullable: true }) ending!: WindowEnding | null;

  /** Joined in by `WindowStore`'s reads, oldest first. */
  bases!: WindowBase[];
}

export function usableBasesOf({ bases }: WindowRecord): WindowBase[] {
  return bases.filter(({ isStored, isDamaged }) => isStored && !isDamaged);
}

export function logLocationOf({ namespace, secretNamespace, url, access }: LogPlace): StoreLocation {
  return { namespace: secretNamespace ?? namespace, url, access };
}

export type LogPlace = Pick<WindowRecord, 'namespace' | 'secretNamespace' | 'url' | 'access'>;
