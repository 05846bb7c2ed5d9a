import type { BackupFlag, SnapshotFacts } from '../../api/backup.js';
import type { Destination } from '../../api/destination.js';
import type { ObjectName } from '../../api/metadata.js';
import type { Seed } from '../contract/seed.js';
import type { StepContext, StepResult } from './procedure.js';

export interface StepBackupOptions {
  /** Follows the cluster's name in the backup's name. */
  purpose: string;
  destination: Destination;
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
}
