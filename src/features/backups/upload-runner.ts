import { Injectable } from '@nestjs/common';
import type { SnapshotFacts } from '../../api/backup.js';
import { storableText } from '../../lib/words.js';
import type { BackupRecord, BackupWork } from './backup.entity.js';
import { BackupStore } from './backup.store.js';
import { ObjectStoreOpener, type StoreLocation } from './object-store-opener.js';
import { Upload } from './upload.js';

export function storeLocationOf({ namespace, objectUrl, spec, work }: BackupRecord): StoreLocation {
  // A backup that this hub did not take has its URL from a status, which anyone can write.
  return { namespace, url: objectUrl, access: spec.destination, ownFilesOnly: !work.committed };
}

/** Opens the `Upload` of a backup, and stores its progress in the backup's row. */
@Injectable()
export class UploadRunner {
  constructor(
    private readonly stores: ObjectStoreOpener,
    private readonly backups: BackupStore,
  ) {}

  use<T>(backup: BackupRecord, signal: AbortSignal, work: (upload: Upload) => Promise<T>): Promise<T> {
    return this.stores.use(storeLocationOf(backup), signal, (object) =>
      work(new Upload({ backup, object, note: (changes, facts) => this.note(backup, changes, facts) })),
    );
  }

  /** Only the backup's job may call this. A new message clears the progress that was shown. */
  note(backup: BackupRecord, changes: Partial<BackupWork>, facts?: SnapshotFacts | null): Promise<void> {
    const work = { ...backup.work, ...changes, message: storableText(changes.message ?? backup.work.message) };
    return this.backups.save(backup, {
      work,
      ...(facts !== undefined && { facts }),
      ...(changes.message && { progress: null }),
    });
  }
}
