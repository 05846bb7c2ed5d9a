import type { ClusterRecord, MemberProgress } from '../../inventory/clusters/cluster.entity.js';

/** Changes the record in memory. The progress is stored when the pass ends. */
export function noteProgress({ progress }: ClusterRecord, changes: MemberProgress): void {
  progress.members = { ...progress.members, ...changes };
}

export function noteBusy(record: ClusterRecord): void {
  noteProgress(record, { steadyFor: undefined, wanted: undefined });
}

/** Tells the running operation that no member step is left. */
export function noteSteady(record: ClusterRecord, wanted?: MemberProgress['wanted']): void {
  noteProgress(record, { steadyFor: record.operation?.order ?? '', wanted });
}
