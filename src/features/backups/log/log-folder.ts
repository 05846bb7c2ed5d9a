import getStream, { getStreamAsBuffer } from 'get-stream';
import { LRUCache } from 'lru-cache';
import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import type { z } from 'zod';
import { logDamaged, MAX_REVISION_BYTES, Segment } from '../../../clients/snapshots/log/segment.js';
import { pack, unpack } from '../../../clients/snapshots/packing.js';
import { OBJECT_EXISTS, OBJECT_MISSING, type NotErased } from '../../../clients/storage/object-store.js';
import { isFailure } from '../../../lib/errors.js';
import { parseJson } from '../../../lib/json.js';
import { readAhead, streamOf } from '../../../lib/streams.js';
import type { StoredSnapshot } from '../stored-snapshot.js';
import type { WindowRecord } from './window.entity.js';

type Window = Pick<WindowRecord, 'uid' | 'manifest' | 'access'>;

/** Another writer has a segment in the place of this one. */
export class SegmentTaken extends Error {}

const MAX_RECORD_BYTES = 64 * 1024;
const READS_AHEAD = 8;
const REMOVALS_AT_ONCE = 8;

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

  async list(prefix: string, after = ''): Promise<string[]> {
    const { store, key, signal } = this.folder;
    const names: string[] = [];
    for await (const found of store.list(key + prefix, after && key + after, signal))
      names.push(found.slice(key.length));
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
    return Segment.open(await this.storedSegment(window, index), await this.keyOf(window), window.uid, index);
  }

  /** The objects as they are stored. */
  storedSegments(window: Window, first: number, last: number): AsyncIterable<Buffer> {
    return readAhead(indexes(first, last), READS_AHEAD, (index) => this.storedSegment(window, index));
  }

  async *segments(window: Window, first: number, last: number): AsyncGenerator<Segment> {
    const key = first <= last ? await this.keyOf(window) : undefined;
    let index = first;
    for await (const object of this.storedSegments(window, first, last))
      yield Segment.open(object, key, window.uid, index++);
  }

  /** The index of the window's last segment, if that is above `known`. */
  async lastSegmentAfter({ uid }: Window, known: number): Promise<number | undefined> {
    const last = (await this.list(`${uid}/`, segmentName(uid, known))).findLast((name) => /\/\d{10}\.log$/.test(name));
    return last ? parseInt(last.slice(uid.length + 1)) : undefined;
  }

  private async storedSegment({ uid }: Window, index: number): Promise<Buffer> {
    const name = segmentName(uid, index);
    const object = await getStreamAsBuffer(this.read(name), { maxBuffer: 2 * MAX_REVISION_BYTES }).catch(
      ignore(OBJECT_MISSING),
    );
    if (!object) throw logDamaged(`${this.folder.url}${name} is missing.`);
    return object;
  }

  private read(name: string): AsyncIterable<Buffer> {
    return this.readObject(this.folder.key + name);
  }

  private create(name: string, content: Buffer): Promise<void> {
    return this.folder.store.create(this.folder.key + name, content, this.folder.signal);
  }
}
