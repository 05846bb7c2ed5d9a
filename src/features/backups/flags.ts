import type { BackupFlag, SnapshotFacts } from '../../api/backup.js';
import { count } from '../../lib/words.js';

/** Below this many keys, losing half of them is ordinary. */
const FEW_KEYS = 10;

/**
 * Says why a backup should not be trusted to replace older backups, or returns `null`.
 * Compares key counts, not sizes, since a defragmentation alone can shrink a snapshot to a tenth.
 */
export function flagFor(
  { keyCount, withoutQuorum }: Pick<SnapshotFacts, 'keyCount' | 'withoutQuorum'>,
  lastGood?: { name: string; keyCount: number },
): BackupFlag | null {
  if (withoutQuorum)
    return { reason: 'NoQuorum', message: 'It was taken without quorum, and may lack the last writes' };
  if (keyCount === 0) return { reason: 'Empty', message: 'It holds no keys' };
  if (!lastGood || lastGood.keyCount < FEW_KEYS || keyCount * 2 >= lastGood.keyCount) return null;
  const message = `It holds ${count(keyCount, 'key')}, and the last good backup, ${lastGood.name}, holds ${lastGood.keyCount}`;
  return { reason: 'Smaller', message };
}
