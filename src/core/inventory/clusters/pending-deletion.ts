import type { ClusterSpec } from '../../../api/cluster.js';
import { qualifiedName } from '../../../api/metadata.js';
import { problemIf, Refusal, type FieldProblem } from '../../../lib/errors.js';
import type { ClusterRecord } from './cluster.entity.js';

const OUTCOMES: Record<ClusterSpec['deletionPolicy'], string> = {
  RetainData: 'its etcd is stopped, and its volumes are kept',
  Delete: 'its etcd is stopped, and its volumes are destroyed',
  Orphan: 'the hub forgets it, and its etcd keeps running',
};

/** What the deletion does to the cluster, as a clause. */
export function outcomeOfDeletion({ connection, deletionPolicy }: ClusterSpec): string {
  return OUTCOMES[connection ? 'Orphan' : deletionPolicy];
}

/** Orphan changes nothing downstream, so a pause does not delay it. */
export function pauseHoldsDeletion({ paused, deletionPolicy }: ClusterSpec): boolean {
  return paused && deletionPolicy !== 'Orphan';
}

/** Refuses to delete a paused cluster: whichever edit ended the pause would trigger the deletion, however late. */
export function checkDeletable(record: ClusterRecord, spec: ClusterSpec = record.spec): void {
  if (record.deletionRequestedAt || !pauseHoldsDeletion(spec)) return;
  const place = record.origin === 'set' ? " in the set's template and overrides" : '';
  const other = record.origin === 'set' ? 'keep its clusters' : 'set spec.deletionPolicy to Orphan';
  throw new Refusal(
    'NotSafe',
    `${qualifiedName(record)} is paused, and is not deleted. Unset spec.paused${place} first, or ${other} to leave etcd running.`,
  );
}

/** For an edit of a cluster whose deletion was asked for earlier. */
export function warnOfDeletion({ deletionRequestedAt }: ClusterRecord, next: ClusterSpec): FieldProblem[] {
  const message = `The cluster's deletion was asked for at ${deletionRequestedAt?.toISOString()}, and goes ahead: ${outcomeOfDeletion(next)}.`;
  return problemIf(deletionRequestedAt && !pauseHoldsDeletion(next), 'spec', message);
}
