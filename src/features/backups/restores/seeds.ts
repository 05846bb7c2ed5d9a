import type { SnapshotFacts } from '../../../api/backup.js';
import type { Seed } from '../../../core/contract/seed.js';
import type { Attempt } from '../../../platform/runtime/attempt.js';
import type { StoredSnapshot } from '../stored-snapshot.js';

/** Wraps a stored snapshot as the `Seed` from which a provider fills volumes. */
export function seedOf(
  stored: StoredSnapshot,
  facts: Pick<SnapshotFacts, 'sizeBytes' | 'sha256' | 'snapshotSizeBytes'>,
  terms: Pick<Seed, 'bump' | 'helperImage'> & Partial<Pick<Seed, 'access'>>,
  { report }: Attempt,
): Seed {
  return {
    access: {},
    ...terms,
    objectURL: stored.url,
    sizeBytes: facts.snapshotSizeBytes,
    async *read(stage) {
      yield* (await stored.read(facts, (read) => report(stage, read, facts.sizeBytes))).snapshot;
    },
  };
}
