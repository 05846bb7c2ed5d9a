import { Column, Entity } from 'typeorm';
import { SCHEDULE_LABEL, type ScheduleSpec } from '../../../api/backup-schedule.js';
import type { DrillResult } from '../../../api/backup.js';
import type { LastBackup } from '../../../api/cluster-status.js';
import type { Metadata } from '../../../api/metadata.js';
import { DeclaredObject } from '../../../core/inventory/stored-object.js';

export interface LastRun {
  time: string;
  /** The backup's name. `undefined` if the backup could not even be declared. */
  backup?: string;
  /** What was wrong with the last run that has ended. */
  trouble?: { reason: string; message: string };
  /** Retention did not run after the last good backup, since the schedule came with a dump and is unconfirmed. */
  retentionHeld?: boolean;
  /** What retention has left undone since this run. */
  retentionRemark?: string;
}

@Entity('backup_schedules')
export class ScheduleRecord extends DeclaredObject {
  @Column('jsonb') spec!: ScheduleSpec;
  /** The cluster whose kstone annotation declares this schedule. The schedule is deleted with that cluster. */
  @Column('uuid', { name: 'owner_uid', nullable: true }) ownerUid!: string | null;
  @Column('uuid', { name: 'policy_uid', nullable: true }) policyUid!: string | null;
  /** The namespace of the policy whose Secrets the schedule uses, if that is not its own. */
  @Column('text', { name: 'secret_namespace', nullable: true }) secretNamespace!: string | null;
  /** Why the log is not being written. */
  @Column('text', { name: 'log_trouble', nullable: true }) logTrouble!: string | null;
  /** The last look for earlier windows in the store. */
  @Column('jsonb', { name: 'log_scan', nullable: true }) logScan!: { generation: number; trouble?: string } | null;
  @Column('timestamptz', { name: 'next_run_at', nullable: true }) nextRunAt!: Date | null;
  /** When the schedule's timing was last changed, or it was resumed. No backup is owed for a slot before that. */
  @Column('timestamptz', { name: 'retimed_at', nullable: true }) retimedAt!: Date | null;
  @Column('timestamptz', { name: 'next_drill_at', nullable: true }) nextDrillAt!: Date | null;
  /** The schedule names a cluster that the namespace does not have. */
  @Column('boolean', { name: 'cluster_missing' }) clusterMissing!: boolean;
  @Column('jsonb', { name: 'last_run', nullable: true }) lastRun!: LastRun | null;
  @Column('jsonb', { name: 'last_good', nullable: true }) lastGood!: LastBackup | null;
  @Column('jsonb', { name: 'last_drill', nullable: true }) lastDrill!: DrillResult | null;
}

/** A schedule passes on its own labels and annotations to its backups. */
export function backupMetadataOf({
  namespace,
  name,
  labels,
  annotations,
}: ScheduleRecord): Pick<Metadata, 'namespace' | 'name' | 'labels' | 'annotations'> {
  return { namespace, name, labels: { ...labels, [SCHEDULE_LABEL]: name }, annotations };
}
