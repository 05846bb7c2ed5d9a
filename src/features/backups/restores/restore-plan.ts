import type { SnapshotFacts } from '../../../api/backup.js';
import type { KeyCount } from '../../../clients/etcd/snapshot.js';
import type { SnapshotRevisions } from '../../../clients/snapshots/revision-finder.js';
import { REVISION_MARGIN } from '../../../core/contract/seed.js';
import { count } from '../../../lib/words.js';

/**
 * What etcdutl must add to reach a revision that no client of the old cluster has seen.
 * etcdutl adds to the last change in the snapshot, which a compaction can leave far below the snapshot's revision.
 */
export function bumpFor(
  asked: number | undefined,
  snapshot: SnapshotRevisions | undefined,
  highestSeen: number,
): number {
  if (asked === 0) return 0;
  const { revision = 0, lastChange = 0 } = snapshot ?? {};
  const target = asked === undefined ? Math.max(revision, highestSeen) + REVISION_MARGIN : revision + asked;
  return target - lastChange;
}

export function startingRevision(snapshot: SnapshotRevisions | undefined, bump: number): number {
  return Math.max(snapshot?.revision ?? 0, (snapshot?.lastChange ?? 0) + bump);
}

/**
 * How a scratch cluster differs from the backup's record, if it does. `keysThen` is its count at the recorded revision.
 * Leases go on expiring after a restore, so the revision may have advanced, but only by losing keys.
 */
export function mismatchOf(
  recorded: Pick<SnapshotFacts, 'revision' | 'keyCount' | 'keysCountedAt'>,
  now: KeyCount,
  keysThen: number | undefined,
): string | undefined {
  const { revision, keyCount, keysCountedAt } = recorded;
  const movedOn = now.revision > revision && (keysCountedAt !== undefined || now.keyCount < keyCount);
  if (now.revision !== revision && !movedOn)
    return `The restored cluster is at revision ${now.revision}, and the record says ${revision}.`;
  if (keysThen === undefined) return `The restored cluster has compacted revision ${keysCountedAt ?? revision}.`;
  if (keysThen !== keyCount)
    return `The restored cluster has ${count(keysThen, 'key')}, and the record says ${keyCount}.`;
  return undefined;
}
