import getStream, { MaxBufferError } from 'get-stream';
import { storedRecordSchema, type SnapshotFacts, type StoredRecord } from '../../api/backup.js';
import { parseObjectUrl, RECORD_SUFFIX } from '../../api/object-url.js';
import { damaged } from '../../clients/snapshots/damage.js';
import { unpack } from '../../clients/snapshots/packing.js';
import { Digest, SnapshotVerifier } from '../../clients/snapshots/snapshot-verifier.js';
import { OBJECT_MISSING, objectMissing, type NotErased, type ObjectStore } from '../../clients/storage/object-store.js';
import type { Seed } from '../../core/contract/seed.js';
import { isFailure, type Failure } from '../../lib/errors.js';
import { parseJson } from '../../lib/json.js';
import { counted, drain, peek } from '../../lib/streams.js';
import type { Attempt } from '../../platform/runtime/attempt.js';

export type ObjectFingerprint = Pick<SnapshotFacts, 'sizeBytes' | 'sha256'>;
export type SnapshotSizes = ObjectFingerprint & Pick<SnapshotFacts, 'snapshotSizeBytes'>;
type ByteReporter = (doneBytes: number) => void;

/** A read of an object as a plain snapshot. The two digests are complete once `snapshot` has ended. */
export interface SnapshotRead {
  snapshot: AsyncIterable<Buffer>;
  object: Digest;
  inspection: SnapshotVerifier;
}

interface ReadingRules {
  /** If given, the only namespace whose backups may be read. */
  owner?: string;
  takesUnhashed?: boolean;
}

const MAX_RECORD_BYTES = 64 * 1024;
/** Small databases often have the same size, and are quick to read twice. */
const HASHED_FIRST_BYTES = 64 * 1024 * 1024;

function matches(digest: Digest, { sizeBytes, sha256 }: ObjectFingerprint): boolean {
  return digest.sizeBytes === sizeBytes && digest.sha256 === sha256;
}

function notAsStored(): Failure {
  return damaged('the object does not have the size and SHA-256 that were recorded when it was stored.');
}

/** Reads the record file beside an object. `Unreadable` means that the file is no record, or has a later format. */
export async function readBackupRecordFile(
  store: ObjectStore,
  objectKey: string,
  signal: AbortSignal,
): Promise<StoredRecord | 'Unreadable' | undefined> {
  try {
    const text = await getStream(store.read(objectKey + RECORD_SUFFIX, signal), { maxBuffer: MAX_RECORD_BYTES });
    return storedRecordSchema.safeParse(parseJson(text)).data ?? 'Unreadable';
  } catch (error) {
    if (error instanceof MaxBufferError) return 'Unreadable';
    if (isFailure(error, OBJECT_MISSING)) return undefined;
    throw error;
  }
}

/** One object in a store, and the record beside it. */
export class StoredSnapshot {
  readonly key: string;

  constructor(
    readonly store: ObjectStore,
    readonly url: string,
    /** The current key first. Keys are read only when needed, so that an object can be deleted without its key. */
    readonly encryptionKeys: () => Promise<string[]>,
    readonly signal: AbortSignal,
    readonly rules: ReadingRules = {},
  ) {
    this.key = parseObjectUrl(url).key;
  }

  size(): Promise<number | undefined> {
    return this.store.sizeOf(this.key, this.signal);
  }

  readRecord(): ReturnType<typeof readBackupRecordFile> {
    return readBackupRecordFile(this.store, this.key, this.signal);
  }

  mayRead(record: Awaited<ReturnType<typeof readBackupRecordFile>>): boolean {
    const { owner } = this.rules;
    return !owner || (typeof record === 'object' && record.backup.namespace === owner);
  }

  writeRecord(record: StoredRecord): Promise<void> {
    const text = `${JSON.stringify(record, null, 2)}\n`;
    return this.store.create(this.key + RECORD_SUFFIX, Buffer.from(text), this.signal);
  }

  /** The record is removed last, so that whatever a crash leaves still names its owner. */
  async remove(): Promise<NotErased | undefined> {
    const notErased = await this.store.remove(this.key, this.signal);
    await this.store.remove(this.key + RECORD_SUFFIX, this.signal);
    return notErased;
  }

  /** Whether the object has the expected size and hash. Reads the whole object. */
  async hasFingerprint(expected: ObjectFingerprint, report: ByteReporter = () => undefined): Promise<boolean> {
    if ((await this.size()) !== expected.sizeBytes) return false;
    const digest = new Digest();
    await drain(digest.through(counted(this.store.read(this.key, this.signal), report)));
    return matches(digest, expected);
  }

  /** Throws unless the object is the expected one. For a caller that would keep the bytes sent before a failure. */
  async checkFingerprint(expected: ObjectFingerprint): Promise<void> {
    const record = await this.readRecord();
    const size = this.mayRead(record) ? await this.size() : undefined;
    if (size === undefined) throw objectMissing(this.url);
    const hasRecord = typeof record === 'object';
    if (size !== expected.sizeBytes || (hasRecord && record.sha256 !== expected.sha256)) throw notAsStored();
    if ((!hasRecord || size <= HASHED_FIRST_BYTES) && !(await this.hasFingerprint(expected))) throw notAsStored();
  }

  /** The snapshot fails before its last bytes unless it matches its own trailer and, if given, the fingerprint. */
  async read(expected?: ObjectFingerprint, report: ByteReporter = () => undefined): Promise<SnapshotRead> {
    if (this.rules.owner && !this.mayRead(await this.readRecord())) throw objectMissing(this.url);
    const size = expected && (await this.size());
    if (size !== undefined && size !== expected?.sizeBytes) throw notAsStored();
    const [object, inspection] = [new Digest(), new SnapshotVerifier(this.rules.takesUnhashed)];
    const keys = await this.encryptionKeys();
    const source = counted(this.store.read(this.key, this.signal), report);
    async function* checked(): AsyncGenerator<Buffer> {
      yield* object.through(source);
      if (expected && !matches(object, expected)) throw notAsStored();
    }
    // The first read shows at once whether the object is there, and whether the key opens it.
    const { all } = await peek(inspection.through(unpack(checked(), ...keys)), 1);
    return { snapshot: all, object, inspection };
  }
}

/** Wraps a stored snapshot as the `Seed` from which a provider fills volumes. */
export function seedOf(
  stored: StoredSnapshot,
  facts: SnapshotSizes,
  terms: Pick<Seed, 'bump' | 'helperImage'>,
  { report }: Attempt,
): Seed {
  return {
    ...terms,
    sizeBytes: facts.snapshotSizeBytes,
    async *read(stage) {
      yield* (await stored.read(facts, (read) => report(stage, read, facts.sizeBytes))).snapshot;
    },
  };
}
