import { Inject, Injectable } from '@nestjs/common';
import { tmpdir } from 'node:os';
import type { SnapshotFacts } from '../../../api/backup.js';
import { parseObjectUrl } from '../../../api/object-url.js';
import { LOG_DAMAGED } from '../../../clients/snapshots/log/segment.js';
import { Rebuild } from '../../../clients/snapshots/rebuild/rebuild.js';
import type { RebuildOrder } from '../../../clients/snapshots/rebuild/worker.js';
import { objectMissing } from '../../../clients/storage/object-store.js';
import { Failure, isFailure } from '../../../lib/errors.js';
import { counted } from '../../../lib/streams.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import { BackupOutcomeRecorder } from '../backup-outcome-recorder.js';
import type { BackupRecord } from '../backup.entity.js';
import { ObjectStoreOpener, storeLocationOf } from '../object-store-opener.js';
import { LogFolderOpener } from './log-folder-opener.js';
import { WindowReporter } from './window-reporter.js';
import type { WindowBase, WindowRecord } from './window.entity.js';
import { WindowStore } from './window.store.js';

function baseOrderOf(
  { revision, sha256, compression, encrypted }: SnapshotFacts,
  keys: string[],
): RebuildOrder['base'] {
  return { revision, sha256, isPlain: compression === 'none' && !encrypted, keys };
}

/** Feeds a rebuild from a store. A snapshot that turns out to be damaged or missing is flagged, as by any other read. */
@Injectable()
export class RebuildLoader {
  private readonly scratchFolder: string;

  constructor(
    private readonly folders: LogFolderOpener,
    private readonly stores: ObjectStoreOpener,
    private readonly outcomes: BackupOutcomeRecorder,
    private readonly windows: WindowStore,
    private readonly reporter: WindowReporter,
    @Inject(SETTINGS) settings: Settings,
  ) {
    this.scratchFolder = settings.scratchDir ?? tmpdir();
  }

  load(
    window: WindowRecord,
    base: WindowBase,
    revision: number,
    signal: AbortSignal,
    onProgress: () => void,
  ): Promise<Rebuild> {
    const { facts, key, segment: firstSegment } = base.record;
    // A record in a bucket can name any backup, and a copy of a bucket says nothing about the original.
    const isRead = (backup: BackupRecord): boolean =>
      !!window.clusterUid && backup.namespace === window.namespace && parseObjectUrl(backup.objectUrl).key === key;
    return this.reading({ uid: base.backupUid, isRead }, signal, (ended) =>
      this.folders.use(window, ended, async (folder) => {
        const log =
          revision > facts.revision ? { window: window.uid, firstSegment, key: await folder.keyOf(window) } : undefined;
        const order = {
          scratchFolder: this.scratchFolder,
          base: baseOrderOf(facts, await folder.encryptionKeys()),
          log,
          revision,
        };
        const segments = counted(folder.storedSegments(window, firstSegment, window.head.index), onProgress);
        return Rebuild.load(order, { base: counted(folder.readObject(key), onProgress), segments }, ended);
      }),
    ).catch((error: unknown) => this.judge(base, error));
  }

  loadBackup(backup: BackupRecord, facts: SnapshotFacts, signal: AbortSignal): Promise<Rebuild> {
    return this.reading({ uid: backup.uid, isRead: () => true }, signal, (ended) =>
      this.stores.use(storeLocationOf(backup), ended, async (stored) => {
        if (stored.rules.owner && !stored.mayRead(await stored.readRecord())) throw objectMissing(stored.url);
        const order = {
          scratchFolder: this.scratchFolder,
          base: baseOrderOf(facts, await stored.encryptionKeys()),
          revision: facts.revision,
        };
        return Rebuild.load(order, { base: stored.store.read(stored.key, ended) }, ended);
      }),
    );
  }

  /** Loads a plain snapshot that is in no store. */
  loadPlain(
    snapshot: AsyncIterable<Buffer>,
    { revision, sha256 }: Pick<SnapshotFacts, 'revision' | 'sha256'>,
    signal: AbortSignal,
  ): Promise<Rebuild> {
    const base = { revision, sha256, isPlain: true, keys: [] };
    return Rebuild.load({ scratchFolder: this.scratchFolder, base, revision }, { base: snapshot }, signal);
  }

  /** Damage ends the window, so that the next begins with a sound base. What retention has just removed is no damage. */
  private async judge({ windowUid, backupUid }: WindowBase, error: unknown): Promise<never> {
    if (!isFailure(error, LOG_DAMAGED)) throw error;
    const window = await this.windows.find(windowUid);
    if (!window?.bases.some((base) => base.backupUid === backupUid))
      throw new Failure('PointGone', 'That point has just passed out of its recovery window.');
    if (window.clusterUid) await this.reporter.end(window, error.message, 'Unsound');
    throw error;
  }

  /** The signal also fires at the end, which stops the reads that were made ahead. */
  private async reading(
    { uid, isRead }: { uid: string; isRead: (backup: BackupRecord) => boolean },
    signal: AbortSignal,
    load: (signal: AbortSignal) => Promise<Rebuild>,
  ): Promise<Rebuild> {
    const ended = new AbortController();
    const follow = (): void => ended.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener('abort', follow);
    try {
      return await load(ended.signal);
    } catch (error) {
      if (error instanceof Failure)
        await this.outcomes.change(uid, async (manager, backup) => {
          if (isRead(backup)) await this.outcomes.noteFault(manager, backup, error);
        });
      throw error;
    } finally {
      signal.removeEventListener('abort', follow);
      ended.abort();
    }
  }
}
