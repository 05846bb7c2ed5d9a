import type { DataSource } from 'typeorm';
import type { SlotRequest } from './slots.js';

export interface JobState extends SlotRequest {
  uid: string;
  /** The row's progress as text. It changes whenever the job gets further. */
  progress: string | null;
}

const WRITES_STOPPED = "other_placement ? 'stoppedAt' AND other_placement ->> 'role' <> 'Bridged'";

/** A job's priority comes from its row, so that it survives a wait, a retry and a restart. */
const STATES = {
  backup: `
    SELECT backups.uid, backups.namespace, backups.progress::text, CASE
      WHEN work ? 'forOperation' AND ${WRITES_STOPPED} THEN 'urgent'
      WHEN schedule_uid IS NULL THEN 'requested' ELSE 'scheduled' END AS priority
    FROM backups LEFT JOIN clusters ON clusters.uid = cluster_uid WHERE backups.uid = ANY($1)`,
  restore: `
    SELECT uid, namespace, progress::text, CASE WHEN is_drill THEN 'scheduled' ELSE 'requested' END AS priority
    FROM restores WHERE uid = ANY($1)`,
  operation: `
    SELECT cluster_uid AS uid, operations.namespace, operations.progress::text, CASE
      WHEN ${WRITES_STOPPED} THEN 'urgent' WHEN automatic THEN 'scheduled' ELSE 'requested' END AS priority
    FROM operations JOIN clusters ON clusters.uid = cluster_uid WHERE cluster_uid = ANY($1) AND completed_at IS NULL`,
};

/** Leaves out the UIDs whose row has gone. */
export function readJobStates(dataSource: DataSource, queue: keyof typeof STATES, uids: string[]): Promise<JobState[]> {
  return dataSource.query<JobState[]>(STATES[queue], [uids]);
}
