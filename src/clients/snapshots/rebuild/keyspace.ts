import { decodeKeyRecord, encodeTombstone, type KeyRecord } from '../../etcd/key-record.js';
import type { LeafElement } from '../bbolt/pages.js';
import { logDamaged, type LoggedRevision } from '../log/segment.js';
import { crc32c } from './crc32c.js';
import type { ScratchFile } from './scratch-file.js';

/** In etcd's bucket `key`, a record's key is its revision, `_`, its place in that revision, and `t` for a deletion. */
const REVISION_KEY_BYTES = 17;
const TOMBSTONE_MARK = 0x74;
/** In the scratch file, a record starts with the lengths of its key and its value. */
const FRAME_BYTES = 5;

export function revisionKey(revision: number, place = 0, isDelete = false): Buffer {
  const key = Buffer.allocUnsafe(REVISION_KEY_BYTES + Number(isDelete)).fill(0);
  key.writeUInt32BE(Math.floor(revision / 2 ** 32));
  key.writeUInt32BE(revision % 2 ** 32, 4);
  key[8] = 0x5f;
  key.writeUInt32BE(place, 13);
  if (isDelete) key[REVISION_KEY_BYTES] = TOMBSTONE_MARK;
  return key;
}

function revisionIn(key: Buffer): number {
  return key.readUInt32BE(0) * 2 ** 32 + key.readUInt32BE(4);
}

function isTombstone(key: Buffer): boolean {
  return key.length > REVISION_KEY_BYTES;
}

/**
 * etcd's bucket of keys, from a base and the revisions after it. The records are in a scratch file, so memory grows
 * only with the names of the keys that are live.
 */
export class Keyspace {
  /** By key, where its latest record is. Keys are Latin-1 text, which sorts as bytes do. */
  readonly live = new Map<string, number>();
  /** The lease of each live key that has one. */
  readonly leaseByKey = new Map<string, string>();
  /** The leases that any record names. */
  readonly leasesSeen = new Set<string>();
  private readonly frame = Buffer.alloc(FRAME_BYTES);
  private last = { revision: 0, tombstones: [] as number[] };
  private kept?: Float64Array;

  constructor(
    private readonly file: ScratchFile,
    /** The revision that the keys are at. */
    public revision: number,
  ) {}

  /** A bump of the revision leaves a record with no key, which etcd never lists. */
  get keyCount(): number {
    return this.live.size - Number(this.live.has(''));
  }

  addStored({ key, value }: LeafElement): void {
    this.add(key, value, decodeKeyRecord(value));
  }

  /** Throws a `Failure` unless the revision could have followed the keys as they are. */
  apply({ revision, changes }: LoggedRevision): void {
    if (revision !== this.revision + 1) throw logDamaged(`revision ${this.revision + 1} is missing.`);
    let place = 0;
    for (const { isDelete, record } of changes) {
      const decoded = decodeKeyRecord(record);
      const stored = isDelete ? encodeTombstone(decoded.key) : record;
      const wasLive = this.add(revisionKey(revision, place++, isDelete), stored, decoded);
      if (wasLive !== (isDelete || decoded.version > 1))
        throw logDamaged(`revision ${revision} does not fit the keys before it, so a change is missing.`);
    }
    this.revision = revision;
  }

  recordAt(offset: number): LeafElement {
    const frame = this.file.read(offset, FRAME_BYTES);
    const keyBytes = frame.readUInt8(0);
    const bytes = this.file.read(offset + FRAME_BYTES, keyBytes + frame.readUInt32BE(1));
    return { key: bytes.subarray(0, keyBytes), value: bytes.subarray(keyBytes) };
  }

  /** The records that etcd keeps when it compacts at this revision: the live ones, and that revision's deletions. */
  *compacted(): Generator<LeafElement> {
    for (const offset of this.keptOffsets()) yield this.recordAt(offset);
  }

  /** The revision of the last record that compaction keeps. */
  get lastChange(): number {
    const offset = this.keptOffsets().at(-1);
    return offset === undefined ? 0 : revisionIn(this.recordAt(offset).key);
  }

  /** What `HashKV` gives at this revision, on a member that has compacted at `compactRevision`. */
  hash(compactRevision: number): number {
    // etcd skips the old records that are not live. If no key is live it skips none, and hashes what compaction has left.
    const kept = Float64Array.from((this.live.size > 0 ? this.live : this.liveAt(compactRevision)).values()).sort();
    let [crc, next] = [crc32c(Buffer.from('key')), 0];
    for (const [offset, { key, value }] of this.everyRecord()) {
      const isKept = kept[next] === offset;
      if (isKept) next += 1;
      if (isKept || revisionIn(key) > compactRevision) crc = crc32c(value, crc32c(key, crc));
    }
    return crc;
  }

  private keptOffsets(): Float64Array {
    const tombstones = this.last.revision === this.revision ? this.last.tombstones : [];
    return (this.kept ??= Float64Array.from([...this.live.values(), ...tombstones]).sort());
  }

  private liveAt(revision: number): Map<string, number> {
    const live = new Map<string, number>();
    for (const [offset, { key, value }] of this.everyRecord()) {
      if (revisionIn(key) > revision) break;
      const name = decodeKeyRecord(value).key.toString('latin1');
      if (isTombstone(key)) live.delete(name);
      else live.set(name, offset);
    }
    return live;
  }

  private *everyRecord(): Generator<[number, LeafElement]> {
    for (let offset = 0; offset < this.file.size;) {
      const record = this.recordAt(offset);
      yield [offset, record];
      offset += FRAME_BYTES + record.key.length + record.value.length;
    }
  }

  /** Returns whether the key was live before. */
  private add(storedKey: Buffer, stored: Buffer, { key, lease }: KeyRecord): boolean {
    const [offset, name, revision] = [this.file.size, key.toString('latin1'), revisionIn(storedKey)];
    this.frame.writeUInt32BE(stored.length, this.frame.writeUInt8(storedKey.length));
    for (const part of [this.frame, storedKey, stored]) this.file.append(part);
    if (lease) {
      this.leaseByKey.set(name, lease);
      this.leasesSeen.add(lease);
    } else if (this.leaseByKey.size > 0) this.leaseByKey.delete(name);
    if (!isTombstone(storedKey)) return this.live.size === this.live.set(name, offset).size;
    if (this.last.revision !== revision) this.last = { revision, tombstones: [] };
    this.last.tombstones.push(offset);
    return this.live.delete(name);
  }
}
