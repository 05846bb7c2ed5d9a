import { Injectable } from '@nestjs/common';
import type { SnapshotFacts } from '../../../api/backup.js';
import type { ObjectName } from '../../../api/metadata.js';
import { DAMAGED } from '../../../clients/snapshots/damage.js';
import type { Rebuild } from '../../../clients/snapshots/rebuild/rebuild.js';
import { OBJECT_MISSING } from '../../../clients/storage/object-store.js';
import type { Seed } from '../../../core/contract/seed.js';
import type { LogPoint, PointFacts } from '../../../core/operations/operation-backups.js';
import { Failure, isFailure } from '../../../lib/errors.js';
import { counted } from '../../../lib/streams.js';
import type { Attempt } from '../../../platform/runtime/attempt.js';
import { requireCompleted } from '../backup-outcome-recorder.js';
import { BackupStore } from '../backup.store.js';
import { RebuildLoader } from './rebuild-loader.js';
import { RebuildPool } from './rebuild-pool.js';
import { usableBasesOf } from './window.entity.js';
import { WindowStore } from './window.store.js';

/** Opens a cluster's past data: a point of its log, or a backup. */
@Injectable()
export class PointReader {
  constructor(
    private readonly windows: WindowStore,
    private readonly backups: BackupStore,
    private readonly loader: RebuildLoader,
    private readonly pool: RebuildPool,
  ) {}

  /** If the point's base is damaged, an earlier one stands in, unless the base itself is on trial. */
  async use<T>(
    point: LogPoint,
    signal: AbortSignal,
    work: (rebuild: Rebuild) => Promise<T>,
    { isDrill = false } = {},
  ): Promise<T> {
    const window = await this.windows.find(point.window);
    const chosen = window?.bases.find(({ backupUid }) => backupUid === point.base);
    const earlier = window
      ? usableBasesOf(window).filter(
          ({ record }) => record.facts.revision <= point.revision && record.time <= point.time,
        )
      : [];
    const [first, ...others] = new Set([chosen, ...(isDrill ? [] : earlier.toReversed())].filter((base) => !!base));
    if (!window || !first)
      throw new Failure('PointGone', `Revision ${point.revision} is no longer in a recovery window.`);
    const load = async (stop: AbortSignal): Promise<Rebuild> => {
      for (let base = first; ;) {
        try {
          return await this.loader.load(window, base, point.revision, stop, () => undefined);
        } catch (error) {
          const next = others.shift();
          if (!next || !(isFailure(error, DAMAGED) || isFailure(error, OBJECT_MISSING))) throw error;
          base = next;
        }
      }
    };
    const id = [window.uid, first.backupUid, point.revision, isDrill].join(' ');
    return this.pool.use({ namespace: window.namespace, id, load }, signal, work);
  }

  factsOf(point: LogPoint, signal: AbortSignal, options?: { isDrill: boolean }): Promise<PointFacts> {
    const measure = async (rebuild: Rebuild): Promise<PointFacts> => ({
      keyCount: rebuild.keyCount,
      ...(await rebuild.measure()),
    });
    return this.use(point, signal, measure, options);
  }

  /** Throws a refusal unless the backup has completed. */
  async useBackup<T>(
    name: ObjectName,
    signal: AbortSignal,
    work: (rebuild: Rebuild, facts: SnapshotFacts) => Promise<T>,
  ): Promise<T> {
    const backup = await this.backups.require(name);
    const facts = requireCompleted(backup);
    const load = (stop: AbortSignal): Promise<Rebuild> => this.loader.loadBackup(backup, facts, stop);
    return this.pool.use({ namespace: name.namespace, id: backup.uid, load }, signal, (rebuild) =>
      work(rebuild, facts),
    );
  }

  /** The rebuild is opened only if the provider reads the seed, which it does not while it waits for a pod. */
  seedOf(
    point: LogPoint,
    terms: Pick<Seed, 'bump' | 'helperImage' | 'sizeBytes'>,
    { signal, report }: Attempt,
    options?: { isDrill: boolean },
  ): Seed {
    const hold = (): Promise<[Rebuild, () => void]> =>
      new Promise((resolve, reject) => {
        this.use(
          point,
          signal,
          (rebuild) => new Promise<void>((release) => resolve([rebuild, release])),
          options,
        ).catch(reject);
      });
    return {
      ...terms,
      async *read(stage) {
        const [rebuild, release] = await hold();
        // A reader that is dropped halfway never gets to `finally`.
        signal.addEventListener('abort', release);
        try {
          const { snapshotSizeBytes: sizeBytes } = await rebuild.measure();
          if (sizeBytes !== terms.sizeBytes)
            throw new Failure(
              'PointGone',
              `The base of revision ${point.revision} has changed since it was verified. Try again.`,
            );
          yield* counted(rebuild.snapshot(), (doneBytes) => report(stage, doneBytes, sizeBytes));
        } finally {
          release();
        }
      },
    };
  }
}
