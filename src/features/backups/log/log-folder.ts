import getStream, { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { LRUCache } from 'lru-cache';
import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import type { z } from 'zod';
import { logDamaged, MAX_SEGMENT_BYTES, Segment, SegmentTooLarge } from '../../../clients/snapshots/log/segment.js';
import { pack, unpack } from '../../../clients/snapshots/packing.js';
import { OBJECT_EXISTS, OBJECT_MISSING, type NotErased } from '../../../clients/storage/object-store.js';
import { Failure, isFailure } from '../../../lib/errors.js';
import { parseJson } from '../../../lib/json.js';
import { readAhead, streamOf } from '../../../lib/streams.js';
import { SoftSemaphore } from '../../../platform/runtime/soft-semaphore.js';
import type { StoredSnapshot } from '../stored-snapshot.js';
import { INDEX_NAMES } from './log-index.js';
import type { WindowRecord } from './window.entity.js';

type Window = Pick<WindowRecord, 'uid' | 'manifest' | 'access'>;

/** Another writer has a segment in the place of this one. */
export class SegmentTaken extends Error {}

const MAX_RECORD_BYTES = 64 * 1024;
const MAX_RECORDS = 100_000;
const READS_AHEAD = 8;
const [REMOVALS_AT_ONCE, REMOVALS_PER_LISTING] = [8, 1000];
/** Only a huge revision makes a segment larger. The hub reads such segments one at a time, to bound its memory. */
const USUAL_SEGMENT_BYTES = 8 * 1024 * 1024;
const largeReads = new SoftSemaphore(1, 30_000);

/** Opening a key under a passphrase blocks the hub for a tenth of a second, by design. */
const windowKeys = new LRUCache<string, string>({ max: 20_000 });

export function segmentName(window: string, index: number): string {
  return `${window}/${String(index).padStart(10, '0')}.log`;
}

function ignore(reason: string): (error: unknown) => undefined {
  return (error) => {
    if (!isFailure(error, reason)) throw error;
  };
}

function ignoreTooLarge(error: unknown): undefined {
  if (!(error instanceof SegmentTooLarge)) throw error;
}

function* indexes(first: number, last: number): Generator<number> {
  for (let index = first; index <= last; index += 1) yield index;
}

/** The objects of one cluster's log in a store. Names are relative to its folder. */
export class LogFolder {
  constructor(private readonly folder: StoredSnapshot) {}

  /** The user's keys, the current one first. */
  encryptionKeys(): Promise<string[]> {
    return this.folder.encryptionKeys();
  }

  /** An object anywhere in the bucket, as it is stored. */
  readObject(key: string): AsyncIterable<Buffer> {
    return this.folder.store.read(key, this.folder.signal);
  }

  /** The names of the records of every window. */
  async index(): Promise<string[]> {
    const names: string[] = [];
    for await (const name of this.list(INDEX_NAMES.all))
      if (names.push(name) > MAX_RECORDS)
        throw new Failure(
          'IndexTooLarge',
          `${this.folder.url}${INDEX_NAMES.all} has over ${MAX_RECORDS} objects. Delete those of old windows.`,
        );
    return names;
  }

  /** Resolves to `undefined` if the record is missing, or is not one that this release can read. */
  async readRecord<Schema extends z.ZodType>(name: string, schema: Schema): Promise<z.output<Schema> | undefined> {
    const text = await getStream(this.read(name), { maxBuffer: MAX_RECORD_BYTES }).catch(ignore(OBJECT_MISSING));
    return schema.safeParse(parseJson(text ?? '')).data;
  }

  /** A record that is there already stays as it is. */
  writeRecord(name: string, record: object): Promise<void> {
    return this.create(name, Buffer.from(`${JSON.stringify(record, null, 2)}\n`)).catch(ignore(OBJECT_EXISTS));
  }

  /** Resolves to what the store said of an object that it keeps, if it kept any. */
  async remove(names: string[]): Promise<NotErased | undefined> {
    const { store, key, signal } = this.folder;
    return (await pLimit(REMOVALS_AT_ONCE).map(names, (name) => store.remove(key + name, signal))).find(Boolean);
  }

  async removeBelow(prefix: string): Promise<NotErased | undefined> {
    const names: string[] = [];
    let notErased: NotErased | undefined;
    for await (const name of this.list(prefix))
      if (names.push(name) >= REMOVALS_PER_LISTING) notErased = (await this.remove(names.splice(0))) ?? notErased;
    return (await this.remove(names)) ?? notErased;
  }

  /**
   * The age identity of a window's segments, which is stored under the user's key. A passphrase would otherwise have to
   * be stretched for each segment. With `isNew` the identity is made if it is not there.
   */
  async keyOf({ uid, manifest }: Window, { isNew = false } = {}): Promise<string | undefined> {
    if (!manifest.encrypted) return undefined;
    const [name, keys] = [`${uid}/key.age`, await this.encryptionKeys()];
    const id = createHash('sha256')
      .update([this.folder.url, uid, ...keys].join('\n'))
      .digest('base64');
    if (windowKeys.has(id)) return windowKeys.get(id);
    if (isNew) {
      const made = await (await import('age-encryption')).generateX25519Identity();
      const sealed = await getStreamAsBuffer(pack(streamOf(Buffer.from(`${made}\n`)), { key: keys[0] }));
      await this.create(name, sealed).catch(ignore(OBJECT_EXISTS));
    }
    const text = await getStream(unpack(this.read(name), ...keys), { maxBuffer: MAX_RECORD_BYTES }).catch(
      ignore(OBJECT_MISSING),
    );
    if (!text) throw logDamaged(`${this.folder.url}${name} is missing.`);
    windowKeys.set(id, text.trim());
    return text.trim();
  }

  /** A segment's name is its place in the window, and no object is replaced. So of two writers only one succeeds. */
  async writeSegment(window: Window, segment: Segment): Promise<void> {
    const { index } = segment.header;
    const key = await this.keyOf(window, { isNew: index === 1 });
    const object = await getStreamAsBuffer(
      pack(streamOf(segment.bytes), { compression: window.access.compression, key }),
    );
    try {
      await this.create(segmentName(window.uid, index), object);
    } catch (error) {
      if (!isFailure(error, OBJECT_EXISTS)) throw error;
      // The reply to an earlier try may have been lost.
      if ((await this.readSegment(window, index)).hash !== segment.hash)
        throw new SegmentTaken('another hub wrote to it');
    }
  }

  async readSegment(window: Window, index: number): Promise<Segment> {
    return this.opened(window, index, await this.usualObject(window, index), await this.keyOf(window));
  }

  /** The objects as they are stored. */
  async *storedSegments(window: Window, first: number, last: number): AsyncGenerator<Buffer> {
    for await (const [index, object] of this.usualObjects(window, first, last))
      yield object ?? largeReads.run(() => this.object(window, index, MAX_SEGMENT_BYTES));
  }

  async *segments(window: Window, first: number, last: number): AsyncGenerator<Segment> {
    const key = first <= last ? await this.keyOf(window) : undefined;
    for await (const [index, object] of this.usualObjects(window, first, last))
      yield this.opened(window, index, object, key);
  }

  /** The index of the window's last segment, if that is above `known`. */
  async lastSegmentAfter({ uid }: Window, known: number): Promise<number | undefined> {
    let last: number | undefined;
    for await (const name of this.list(`${uid}/`, segmentName(uid, known)))
      if (/\/\d{10}\.log$/.test(name)) last = parseInt(name.slice(uid.length + 1));
    return last;
  }

  private async opened(window: Window, index: number, object: Buffer | undefined, key?: string): Promise<Segment> {
    const open = (stored: Buffer, mostBytes?: number): Promise<Segment> =>
      Segment.open(stored, key, window.uid, index, mostBytes);
    const usual = object && (await open(object, USUAL_SEGMENT_BYTES).catch(ignoreTooLarge));
    return usual ?? largeReads.run(async () => open(object ?? (await this.object(window, index, MAX_SEGMENT_BYTES))));
  }

  private usualObjects(window: Window, first: number, last: number): AsyncIterable<[number, Buffer | undefined]> {
    return readAhead(indexes(first, last), READS_AHEAD, async (index) => [
      index,
      await this.usualObject(window, index),
    ]);
  }

  /** Resolves to `undefined` for a large object, which must wait its turn. */
  private usualObject(window: Window, index: number): Promise<Buffer | undefined> {
    return this.object(window, index, USUAL_SEGMENT_BYTES).catch(ignoreTooLarge);
  }

  private async object({ uid }: Window, index: number, maxBuffer: number): Promise<Buffer> {
    const name = segmentName(uid, index);
    try {
      return await getStreamAsBuffer(this.read(name), { maxBuffer });
    } catch (error) {
      if (error instanceof MaxBufferError) throw new SegmentTooLarge(index);
      throw isFailure(error, OBJECT_MISSING) ? logDamaged(`${this.folder.url}${name} is missing.`) : error;
    }
  }

  private async *list(prefix: string, after = ''): AsyncGenerator<string> {
    const { store, key, signal } = this.folder;
    for await (const found of store.list(key + prefix, after && key + after, signal)) yield found.slice(key.length);
  }

  private read(name: string): AsyncIterable<Buffer> {
    return this.readObject(this.folder.key + name);
  }

  private create(name: string, content: Buffer): Promise<void> {
    return this.folder.store.create(this.folder.key + name, content, this.folder.signal);
  }
}
