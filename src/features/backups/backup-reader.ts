import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { StoredBackup } from '../../api/backup.js';
import type { Page, PageQuery } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import { formatObjectUrl, parseObjectUrl, RECORD_SUFFIX } from '../../api/object-url.js';
import { Failure, messageOf, Refusal } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { BackupOutcomeRecorder, requireCompleted } from './backup-outcome-recorder.js';
import { BackupStore } from './backup.store.js';
import { LOG_FOLDER } from './log/log-place.js';
import { ObjectStoreOpener, storeLocationOf, type StoreLocation } from './object-store-opener.js';
import { readBackupRecordFile, type SnapshotSizes, type StoredSnapshot } from './stored-snapshot.js';

/** Receives a plain snapshot, and its size if that is on record. */
type SnapshotReceiver = (snapshot: AsyncIterable<Buffer>, sizeBytes: number | undefined) => Promise<void>;

const LIST_TIMEOUT_MS = 100_000;
const READS_AT_ONCE = 16;
/** A page ends after this many objects, even if few of them are backups. */
const OBJECTS_PER_PAGE = 20_000;

export function asStoreRefusal(error: unknown): never {
  throw error instanceof Refusal ? error : new Refusal('StoreFailed', messageOf(error));
}

async function describe(folder: StoredSnapshot, key: string): Promise<StoredBackup[]> {
  const { store, signal } = folder;
  const [record, sizeBytes] = await Promise.all([readBackupRecordFile(store, key, signal), store.sizeOf(key, signal)]);
  if (!record || record === 'Unreadable' || record.sizeBytes !== sizeBytes) return [];
  return [{ objectURL: formatObjectUrl({ ...parseObjectUrl(folder.url), key }), ...record }];
}

async function isOwnRecord(folder: StoredSnapshot, key: string): Promise<boolean> {
  if (!key.endsWith(RECORD_SUFFIX)) return false;
  return folder.mayRead(await readBackupRecordFile(folder.store, key.slice(0, -RECORD_SUFFIX.length), folder.signal));
}

/** A log can have a hundred thousand objects, and none is a backup. So the listing starts again behind each. */
async function* keysOutsideLogs(folder: StoredSnapshot, after: string): AsyncGenerator<string> {
  for await (const key of folder.store.list(folder.key, after, folder.signal)) {
    const log = `/${key}`.indexOf(`/${LOG_FOLDER}/`);
    // "0" is the character after "/".
    if (log >= 0) return yield* keysOutsideLogs(folder, `${key.slice(0, log)}${LOG_FOLDER}0`);
    yield key;
  }
}

async function listPage(folder: StoredSnapshot, query: PageQuery): Promise<Page<StoredBackup>> {
  const { limit, continue: token = '' } = query;
  const keys: string[] = [];
  let seen = 0;
  let next: string | null = null;
  for await (const key of keysOutsideLogs(folder, Buffer.from(token, 'base64url').toString())) {
    // A page must not even end on another namespace's key, since the page's token would reveal that key.
    if (folder.rules.owner && !(await isOwnRecord(folder, key))) continue;
    if (key.endsWith(RECORD_SUFFIX)) keys.push(key.slice(0, -RECORD_SUFFIX.length));
    if (keys.length < limit && (seen += 1) < OBJECTS_PER_PAGE) continue;
    next = Buffer.from(key).toString('base64url');
    break;
  }
  return { items: (await pLimit(READS_AT_ONCE).map(keys, (key) => describe(folder, key))).flat(), continue: next };
}

async function send(object: StoredSnapshot, receive: SnapshotReceiver, facts?: SnapshotSizes): Promise<void> {
  if (facts) await object.checkFingerprint(facts);
  await receive((await object.read(facts)).snapshot, facts?.snapshotSizeBytes);
}

/** Reads stores for users of the API. Every method reports a failure as a refusal. */
@Injectable()
export class BackupReader {
  constructor(
    private readonly stores: ObjectStoreOpener,
    private readonly backups: BackupStore,
    private readonly outcomes: BackupOutcomeRecorder,
  ) {}

  /** Lists the backups in a store from their record files alone: this hub need not have taken them. */
  list(place: StoreLocation, query: PageQuery): Promise<Page<StoredBackup>> {
    return withDeadline(LIST_TIMEOUT_MS, undefined, (signal) =>
      this.stores.use(place, signal, (folder) => listPage(folder, query)),
    ).catch(asStoreRefusal);
  }

  async download(name: ObjectName, signal: AbortSignal, receive: SnapshotReceiver): Promise<void> {
    const backup = await this.backups.require(name);
    const facts = requireCompleted(backup);
    try {
      await this.stores.use(storeLocationOf(backup), signal, (object) => send(object, receive, facts));
    } catch (error) {
      if (error instanceof Failure)
        await this.outcomes.change(backup.uid, (manager, stored) => this.outcomes.noteFault(manager, stored, error));
      asStoreRefusal(error);
    }
  }

  downloadObject(place: StoreLocation, signal: AbortSignal, receive: SnapshotReceiver): Promise<void> {
    const sendRecorded = async (object: StoredSnapshot): Promise<void> => {
      const record = await object.readRecord();
      await send(object, receive, record === 'Unreadable' ? undefined : record);
    };
    return this.stores.use(place, signal, sendRecorded).catch(asStoreRefusal);
  }
}
