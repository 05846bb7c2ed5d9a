import { createHash } from 'node:crypto';
import type { IKeyValue, IRangeRequest, IRangeResponse } from 'etcd3';
import { Failure } from '../../../lib/errors.js';
import { formatBytes } from '../../../lib/words.js';
import { OPEN_END } from '../../etcd/key-bytes.js';
import { decodeKeyRecord, encodeLease } from '../../etcd/key-record.js';
import type { LeafElement } from '../bbolt/pages.js';
import { BboltReader, type ReadableFile } from '../bbolt/reader.js';
import { BboltWriter, type BucketContents } from '../bbolt/writer.js';
import type { Segment } from '../log/segment.js';
import { Keyspace, revisionKey } from './keyspace.js';
import type { ScratchFile } from './scratch-file.js';

/** For a lease that ended before the hub could ask about it. etcd never expires a key whose lease is not in the file. */
const UNKNOWN_TTL_SECONDS = 60;
const TRAILER_BYTES = 32;
/** These buckets are held in memory that the thread's heap limit does not count. */
const MAX_OTHER_BYTES = 64 * 1024 * 1024;

/** The index of the first name that is not below `name`. */
function lowerBound(names: string[], name: string): number {
  let [low, high] = [0, names.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((names[middle] ?? '') < name) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sortedElements(entries: Iterable<[Buffer, Buffer]>): LeafElement[] {
  return [...entries].map(([key, value]) => ({ key, value })).sort((a, b) => a.key.compare(b.key));
}

/** etcd's database as it was at one revision, worked out from a base snapshot and the log, with no etcd running. */
export class RebuiltDatabase {
  readonly keys: Keyspace;
  private readonly pageSize: number;
  /** Every bucket of the base but `key`. */
  private readonly others = new Map<string, LeafElement[]>();
  private readonly leaseTtls = new Map<string, number>();
  private writer?: BboltWriter;
  private sortedNames?: string[];

  /** `base` is not read again afterwards. */
  constructor(base: ReadableFile, baseRevision: number, scratch: ScratchFile) {
    const reader = new BboltReader(base);
    this.pageSize = reader.pageSize;
    this.keys = new Keyspace(scratch, baseRevision);
    let bytesLeft = MAX_OTHER_BYTES;
    const copy = ({ key, value }: LeafElement): LeafElement => {
      if ((bytesLeft -= key.length + value.length) < 0)
        throw new Failure(
          'TooLarge',
          `Its leases, users and roles take over ${formatBytes(MAX_OTHER_BYTES)}. Restore a backup instead.`,
        );
      return { key: Buffer.from(key), value: Buffer.from(value) };
    };
    for (const [name, elements] of reader.buckets()) {
      if (name === 'key') for (const element of elements) this.keys.addStored(element);
      else this.others.set(name, Array.from(elements, copy));
    }
  }

  /** Applies the segment's revisions that are new, up to `lastRevision`. */
  apply(segment: Segment, lastRevision: number): void {
    for (const [id, ttl] of Object.entries(segment.header.leases)) if (ttl > 0) this.leaseTtls.set(id, ttl);
    for (const logged of segment.revisions())
      if (logged.revision > this.keys.revision && logged.revision <= lastRevision) this.keys.apply(logged);
  }

  get snapshotSizeBytes(): number {
    return this.file().sizeBytes + TRAILER_BYTES;
  }

  /** What `etcdctl snapshot save` would write after a compaction and a defragmentation. */
  *snapshot(): Generator<Buffer> {
    const hash = createHash('sha256');
    for (const chunk of this.file().chunks()) {
      hash.update(chunk);
      yield chunk;
    }
    yield hash.digest();
  }

  /** Answers as etcd would, for the options that the hub uses. */
  range({ key = OPEN_END, range_end: end, limit, keys_only, count_only }: IRangeRequest): IRangeResponse {
    const first = key.toString('latin1');
    let [names, count] = [[first], Number(this.keys.live.has(first))];
    if (end) {
      const all = (this.sortedNames ??= [...this.keys.live.keys()].sort());
      const start = lowerBound(all, first);
      count = Math.max(0, (end.equals(OPEN_END) ? all.length : lowerBound(all, end.toString('latin1'))) - start);
      names = all.slice(start, start + (count_only ? 0 : Number(limit ?? 1)));
    }
    const kvs = names.slice(0, count_only ? 0 : count).map((name) => this.keyValueOf(name, keys_only));
    const header = { cluster_id: '0', member_id: '0', raft_term: '0', revision: String(this.keys.revision) };
    return { header, kvs, count: String(count), more: !count_only && kvs.length < count };
  }

  private keyValueOf(name: string, withoutValue = false): IKeyValue {
    const record = decodeKeyRecord(this.keys.recordAt(this.keys.live.get(name) ?? 0).value);
    // A view would take the whole of its block to the other thread.
    const copy = (bytes: Buffer): Buffer => Buffer.from(new Uint8Array(bytes).buffer);
    return {
      key: copy(record.key),
      value: withoutValue ? Buffer.alloc(0) : copy(record.value),
      create_revision: String(record.createRevision),
      mod_revision: String(record.modRevision),
      version: String(record.version),
      lease: record.lease ?? '0',
    };
  }

  private file(): BboltWriter {
    if (this.writer) return this.writer;
    // An alarm is about the members that the base was taken of, and would make the restored cluster refuse writes.
    const small = new Map([...this.others, ['meta', this.meta()], ['lease', this.leases()], ['alarm', []]]);
    const buckets: BucketContents = new Map(
      [...small].map(([name, elements]) => [name, (): LeafElement[] => elements]),
    );
    buckets.set('key', () => this.keys.compacted());
    return (this.writer = new BboltWriter(buckets, this.pageSize));
  }

  /** The marks tell etcd that older revisions are gone, so that it refuses a read of them and does not answer it wrongly. */
  private meta(): LeafElement[] {
    const values = new Map(this.others.get('meta')?.map(({ key, value }) => [key.toString('latin1'), value]));
    for (const mark of ['finishedCompactRev', 'scheduledCompactRev']) values.set(mark, revisionKey(this.keys.revision));
    return sortedElements([...values].map(([name, value]) => [Buffer.from(name, 'latin1'), value]));
  }

  /** The leases of the live keys, and those of the base that never had a key. One that has lost its keys has most likely ended. */
  private leases(): LeafElement[] {
    const stored = new Map(this.others.get('lease')?.map(({ key, value }) => [String(key.readBigInt64BE()), value]));
    const kept = new Map([...stored].filter(([id]) => !this.keys.leasesSeen.has(id)));
    for (const id of new Set(this.keys.leaseByKey.values())) {
      const ttl = this.leaseTtls.get(id);
      kept.set(id, (ttl ? undefined : stored.get(id)) ?? encodeLease(id, ttl ?? UNKNOWN_TTL_SECONDS));
    }
    return sortedElements(
      [...kept].map(([id, value]) => {
        const key = Buffer.alloc(8);
        key.writeBigInt64BE(BigInt(id));
        return [key, value];
      }),
    );
  }
}
