import { createHash } from 'node:crypto';
import { z } from 'zod';
import { Failure } from '../../../lib/errors.js';
import { parseJson } from '../../../lib/json.js';
import { streamOf } from '../../../lib/streams.js';
import { DAMAGED } from '../damage.js';
import { unpack } from '../packing.js';

// docs/reference/log-format.md describes this format. It is a promise: change it only under a new number.
const FIRST_LINE = 'etcdhub-log/1\n';
const HASH_BYTES = 32;
const REVISION_HEADER_BYTES = 24;
const CHANGE_HEADER_BYTES = 5;

/** A revision cannot be split, so one that is larger than this ends the window. */
export const MAX_REVISION_BYTES = 128 * 1024 * 1024;
export const MAX_SEGMENT_BYTES = 2 * MAX_REVISION_BYTES;
/** A writer closes a segment at a sixth of this. */
const MAX_REVISIONS = 100_000;
export const LOG_DAMAGED = 'LogDamaged';

const headerSchema = z.object({
  window: z.string(),
  index: z.int().min(1),
  /** The hash of the segment before, or empty for the first. */
  previous: z.string(),
  fromRevision: z.int(),
  toRevision: z.int(),
  /** By ID, the granted seconds of each lease that a put names. 0 if the lease had ended before the hub could ask. */
  leases: z.record(z.string(), z.number()),
});

export type SegmentHeader = z.output<typeof headerSchema>;

export interface RawChange {
  isDelete: boolean;
  /** etcd's `mvccpb.KeyValue`, as the watch sent it. */
  record: Buffer;
}

export interface RevisionTime {
  /** When the hub learnt of the revision, in milliseconds since 1970. */
  time: number;
  /** How much earlier it may have been written. 0 unless the hub was catching up. */
  uncertaintyMs: number;
}

export interface LoggedRevision extends RevisionTime {
  revision: number;
  changes: Iterable<RawChange>;
}

export function logDamaged(detail: string): Failure {
  return new Failure(LOG_DAMAGED, `The log is damaged: ${detail}`);
}

export class SegmentTooLarge extends Failure {
  constructor(index: number) {
    super(LOG_DAMAGED, `The log is damaged: its segment ${index} is too large.`);
  }
}

/** The result shares no memory with the changes. */
export function encodeChanges(changes: RawChange[]): Buffer {
  const bytes = Buffer.allocUnsafe(changes.reduce((sum, { record }) => sum + CHANGE_HEADER_BYTES + record.length, 0));
  let at = 0;
  for (const { isDelete, record } of changes) {
    at = bytes.writeUInt32BE(record.length, bytes.writeUInt8(Number(isDelete), at));
    at += record.copy(bytes, at);
  }
  return bytes;
}

export function encodeRevisionHeader(revision: number, { time, uncertaintyMs }: RevisionTime, bytes: number): Buffer {
  const header = Buffer.allocUnsafe(REVISION_HEADER_BYTES);
  header.writeBigUInt64BE(BigInt(revision));
  header.writeBigUInt64BE(BigInt(time), 8);
  header.writeUInt32BE(Math.min(uncertaintyMs, 2 ** 32 - 1), 16);
  header.writeUInt32BE(bytes, 20);
  return header;
}

function* changesIn(bytes: Buffer): Generator<RawChange> {
  for (let at = 0; at < bytes.length;) {
    const [isDelete, length] = [bytes[at] === 1, bytes.readUInt32BE(at + 1)];
    yield { isDelete, record: bytes.subarray((at += CHANGE_HEADER_BYTES), (at += length)) };
  }
}

/** Consecutive whole revisions. Its hash covers the hash of the segment before. */
export class Segment {
  private constructor(
    readonly header: SegmentHeader,
    readonly bytes: Buffer,
    private readonly body: Buffer,
  ) {}

  /** `body` holds, for each revision, its header and then its changes. */
  static seal(header: SegmentHeader, body: Buffer[]): Segment {
    const start = Buffer.from(`${FIRST_LINE}${JSON.stringify(header)}\n`);
    const bytes = Buffer.concat([start, ...body, Buffer.alloc(HASH_BYTES)]);
    const hash = createHash('sha256').update(bytes.subarray(0, -HASH_BYTES)).digest();
    hash.copy(bytes, bytes.length - HASH_BYTES);
    return new Segment(header, bytes, bytes.subarray(start.length, -HASH_BYTES));
  }

  /** Unpacks a stored object, and throws a `Failure` unless it is this segment of this window, and whole. */
  static async open(
    object: Buffer,
    key: string | undefined,
    window: string,
    index: number,
    mostBytes = MAX_SEGMENT_BYTES,
  ): Promise<Segment> {
    const bytes = await unpacked(object, key, index, mostBytes);
    if (bytes.toString('latin1', 0, FIRST_LINE.length) !== FIRST_LINE)
      throw logDamaged(`its segment ${index} is no segment, or has a format that only a later release can read.`);
    if (!createHash('sha256').update(bytes.subarray(0, -HASH_BYTES)).digest().equals(bytes.subarray(-HASH_BYTES)))
      throw logDamaged(`its segment ${index} does not match its SHA-256.`);
    const bodyStart = bytes.indexOf('\n', FIRST_LINE.length) + 1;
    const header = headerSchema.safeParse(parseJson(bytes.toString('utf8', FIRST_LINE.length, bodyStart))).data;
    if (header?.window !== window || header.index !== index)
      throw logDamaged(`another object is in the place of its segment ${index}.`);
    return new Segment(header, bytes, bytes.subarray(bodyStart, -HASH_BYTES));
  }

  get hash(): string {
    return this.bytes.subarray(-HASH_BYTES).toString('hex');
  }

  /** Throws a `Failure` unless this segment was written just after that one. */
  checkFollows(earlier: { hash: string; revision: number }): void {
    const { previous, fromRevision, index } = this.header;
    if (previous !== earlier.hash || fromRevision !== earlier.revision + 1)
      throw logDamaged(`its segment ${index} does not follow the one before.`);
  }

  *revisions(): Generator<LoggedRevision> {
    const { body } = this;
    for (let [at, count] = [0, 1]; at < body.length; count += 1) {
      if (count > MAX_REVISIONS) throw new SegmentTooLarge(this.header.index);
      const [revision, time] = [Number(body.readBigUInt64BE(at)), Number(body.readBigUInt64BE(at + 8))];
      const [uncertaintyMs, length] = [body.readUInt32BE(at + 16), body.readUInt32BE(at + 20)];
      const changes = changesIn(body.subarray((at += REVISION_HEADER_BYTES), (at += length)));
      yield { revision, time, uncertaintyMs, changes };
    }
  }
}

async function unpacked(object: Buffer, key: string | undefined, index: number, mostBytes: number): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  try {
    for await (const part of unpack(streamOf(object), key)) {
      if ((size += part.length) > mostBytes) throw new SegmentTooLarge(index);
      parts.push(part);
    }
  } catch (error) {
    // The window's own key has been opened by now, so a key that fails here means damage too.
    const isUnreadable = error instanceof Failure && [DAMAGED, 'WrongKey', 'KeyMissing'].includes(error.reason);
    throw isUnreadable ? logDamaged(`its segment ${index} cannot be unpacked.`) : error;
  }
  return Buffer.concat(parts);
}
