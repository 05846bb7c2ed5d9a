import type { BackupFlag, SnapshotFacts } from '../../api/backup.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { Destination } from '../../api/destination.js';
import type { PastFields } from '../../api/going-back.js';
import type { ObjectName } from '../../api/metadata.js';
import type { SnapshotRevisions } from '../../clients/snapshots/revision-finder.js';
import type { Seed } from '../contract/seed.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import type { StepContext, StepResult } from './procedure.js';

export interface StepBackupOptions {
  /** Follows the cluster's name in the backup's name. */
  purpose: string;
  destination: Destination;
  /** Use the destination of the cluster's schedule instead, if it has one. */
  prefersSchedule?: boolean;
  /** Builds the operation's final message if the backup fails. */
  explain(cause: string): string;
}

export interface CompletedBackup {
  uid: string;
  /** The name or the address of the cluster that was backed up. */
  source: string;
  clusterUid: string | null;
  flag: BackupFlag | null;
  facts: SnapshotFacts;
}

/** A point of a recovery window. */
export interface LogPoint extends Pick<SnapshotFacts, 'revision' | 'etcdVersion' | 'clusterId' | 'lineage'> {
  /** The UIDs of the window, and of the backup that the point is rebuilt from. */
  window: string;
  base: string;
  time: string;
  /** How the point may differ from what was asked for. */
  warnings: string[];
}

/** Data that a cluster can start again from: a point of its log, or a backup. */
export interface PastData extends Omit<LogPoint, 'window' | 'base'> {
  point?: LogPoint;
  backup?: { uid: string; name: string };
  /** Of a point, they are known only once it has been rebuilt. */
  facts?: Omit<PointFacts, 'lastChange'>;
}

export type PointFacts = Pick<SnapshotFacts, 'keyCount' | 'snapshotSizeBytes'> & Pick<SnapshotRevisions, 'lastChange'>;

/** What operations need of backups. The feature that takes backups provides it. */
export abstract class OperationBackups {
  /** Takes a backup as the current step, and puts its UID in the step's `memo.backup`. */
  abstract take(ctx: StepContext, options: StepBackupOptions): Promise<StepResult>;

  /** Throws a refusal unless the backup can be restored. */
  abstract requireCompleted(name: ObjectName): Promise<CompletedBackup>;

  /** Resolves to `undefined` if the backup has been deleted. */
  abstract factsOf(uid: string): Promise<SnapshotFacts | undefined>;

  /** Opens a backup for a provider to fill volumes from. Throws a `Failure` if the backup has been deleted. */
  abstract withSeed<T>(ctx: StepContext, uid: string, bump: number, work: (seed: Seed) => Promise<T>): Promise<T>;

  /** With no field, the latest of the cluster's own data that a store has. Throws a refusal if there is none. */
  abstract findPast(cluster: ClusterRecord, fields: PastFields): Promise<PastData>;

  /** Reads the data whole, which shows that it can be restored. Throws a `Failure` if it cannot. */
  abstract verifyPast(data: PastData, signal: AbortSignal): Promise<Required<PastData>['facts']>;

  /** Like `withSeed`. A point must have its `facts`. */
  abstract withSeedOf<T>(ctx: StepContext, data: PastData, bump: number, work: (seed: Seed) => Promise<T>): Promise<T>;

  /** Waits a little for the cluster's log, if it has one, to reach the present. */
  abstract flushLog(cluster: ObjectName, signal: AbortSignal): Promise<void>;

  /** Why a cluster of this spec could not hold the database, if it could not. */
  abstract whyNoRoomFor(databaseBytes: number, spec: ClusterSpec): string | undefined;
}
