// The thread of one `Rebuild`. It does all the work that grows with the data: unpacking, hashing and laying out.
import type { IRangeRequest, IRangeResponse } from 'etcd3';
import { parentPort, type MessagePort } from 'node:worker_threads';
import { asBuffer, pulled, ThreadCalls } from '../../../lib/thread-calls.js';
import { damaged } from '../damage.js';
import { logDamaged, Segment } from '../log/segment.js';
import { unpack } from '../packing.js';
import { Digest, SnapshotVerifier } from '../snapshot-verifier.js';
import { RebuiltDatabase } from './database.js';
import { ScratchFile } from './scratch-file.js';

export interface RebuildOrder {
  scratchFolder: string;
  base: { revision: number; sha256: string; isPlain: boolean; keys: string[] };
  log?: { window: string; firstSegment: number; key?: string };
  revision: number;
}

/** The stored bytes, a part at a time. `undefined` follows the last. */
export type RebuildInput = {
  nextOfBase(): Promise<Uint8Array | undefined>;
  nextSegment(): Promise<Uint8Array | undefined>;
};

let database: RebuiltDatabase;
const readers = new Map<number, Generator<Buffer>>();

async function loadBase({ scratchFolder, base }: RebuildOrder): Promise<RebuiltDatabase> {
  const [file, inspection] = [new ScratchFile(scratchFolder), new SnapshotVerifier()];
  // A plain object is the snapshot itself, and need not be hashed twice.
  const object = base.isPlain ? inspection : new Digest();
  const parts = pulled(() => main.call('nextOfBase'));
  const stored = base.isPlain ? parts : unpack(object.through(parts), ...base.keys);
  for await (const chunk of inspection.through(stored)) file.append(chunk);
  if (object.sha256 !== base.sha256) throw damaged('the object does not have the SHA-256 that was recorded.');
  const loaded = new RebuiltDatabase(file, base.revision, new ScratchFile(scratchFolder));
  file.close();
  return loaded;
}

async function applyLog({ log, revision }: RebuildOrder): Promise<void> {
  if (!log || database.keys.revision >= revision) return;
  let earlier: Segment | undefined;
  for await (const object of pulled(() => main.call('nextSegment'))) {
    const segment = await Segment.open(
      object,
      log.key,
      log.window,
      earlier ? earlier.header.index + 1 : log.firstSegment,
    );
    if (earlier) segment.checkFollows({ hash: earlier.hash, revision: earlier.header.toRevision });
    database.apply(segment, revision);
    if (database.keys.revision >= revision) return;
    earlier = segment;
  }
}

const methods = {
  async load(order: RebuildOrder): Promise<{ keyCount: number }> {
    database = await loadBase(order);
    await applyLog(order);
    if (database.keys.revision !== order.revision) throw logDamaged(`it ends at revision ${database.keys.revision}.`);
    return { keyCount: database.keys.keyCount };
  },
  measure: (): { snapshotSizeBytes: number; lastChange: number } => ({
    snapshotSizeBytes: database.snapshotSizeBytes,
    lastChange: database.keys.lastChange,
  }),
  hash: (compactRevision: number): number => database.keys.hash(compactRevision),
  range: ({ key, range_end, ...options }: IRangeRequest): IRangeResponse =>
    database.range({ ...options, key: key && asBuffer(key), range_end: range_end && asBuffer(range_end) }),
  nextOfSnapshot(reader: number): Uint8Array | undefined {
    const chunks = readers.get(reader) ?? database.snapshot();
    readers.set(reader, chunks);
    return chunks.next().value as Buffer | undefined;
  },
  endSnapshot: (reader: number): boolean => readers.delete(reader),
};

export type RebuildMethods = typeof methods;

const main = new ThreadCalls<RebuildInput>(parentPort as MessagePort, methods);
