import type { IRangeRequest } from 'etcd3';
import { Worker } from 'node:worker_threads';
import { codeOf, Failure } from '../../../lib/errors.js';
import { asBuffer, pulled, ThreadCalls } from '../../../lib/thread-calls.js';
import type { EtcdCaller } from '../../etcd/member-client.js';
import type { RebuildInput, RebuildMethods, RebuildOrder } from './worker.js';

export interface RebuildSources {
  /** The base's object, as it is stored. */
  base: AsyncIterable<Buffer>;
  /** The log's objects, as they are stored, from `log.firstSegment` on. */
  segments?: AsyncIterable<Buffer>;
}

const PART_BYTES = 1024 * 1024;
/** A million keys take some 100 MiB. Past the limit the rebuild fails, and not the hub. */
const HEAP_LIMIT_MIB = Math.round(Math.min(2048, (process.constrainedMemory() || Infinity) / 2 / 2 ** 20));

/** A store sends small chunks, and each message between threads has a price. */
async function* inParts(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [chunks, bytes] = [[] as Buffer[], 0];
  for await (const chunk of source) {
    chunks.push(chunk);
    if ((bytes += chunk.length) < PART_BYTES) continue;
    yield Buffer.concat(chunks);
    [chunks, bytes] = [[], 0];
  }
  yield Buffer.concat(chunks);
}

function puller(source?: AsyncIterable<Buffer>): () => Promise<Buffer | undefined> {
  const iterator = source?.[Symbol.asyncIterator]();
  return async () => (await iterator?.next())?.value as Buffer | undefined;
}

function explain(error: Error): Error {
  if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') return error;
  return new Failure(
    'TooManyKeys',
    `The names of the keys take more than ${HEAP_LIMIT_MIB} MiB. Give the hub more memory, or restore a backup instead.`,
  );
}

/** A cluster's data at one revision, held by a thread of its own until it is closed. */
export class Rebuild {
  keyCount = 0;
  /** Reads the keys as a member would. It takes no other call than `KV/Range`. */
  readonly reader = { call: (_name: string, request: IRangeRequest) => this.range(request) } as EtcdCaller;
  private readonly worker = new Worker(new URL('./worker.js', import.meta.url), {
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MIB },
  });
  readonly closed = new Promise((resolve) => this.worker.once('exit', resolve));
  private readonly thread: ThreadCalls<RebuildMethods>;
  private lastReader = 0;

  private constructor({ base, segments }: RebuildSources) {
    const input: RebuildInput = { nextOfBase: puller(inParts(base)), nextSegment: puller(segments) };
    this.thread = new ThreadCalls(this.worker, input);
    this.worker.on('error', (error: Error) => this.thread.end(explain(error)));
  }

  /** Throws a `Failure` if the base or the log is damaged. */
  static async load(order: RebuildOrder, sources: RebuildSources, signal: AbortSignal): Promise<Rebuild> {
    signal.throwIfAborted();
    const rebuild = new Rebuild(sources);
    const abort = (): void => rebuild.close(signal.reason as Error);
    signal.addEventListener('abort', abort);
    try {
      return Object.assign(rebuild, await rebuild.thread.call('load', order));
    } catch (error) {
      rebuild.close();
      throw error;
    } finally {
      signal.removeEventListener('abort', abort);
    }
  }

  /** Lays the snapshot out. etcdutl bumps the revision from `lastChange`. */
  measure(): Promise<ReturnType<RebuildMethods['measure']>> {
    return this.thread.call('measure');
  }

  /** What etcd's `HashKV` gives at this revision. */
  hash(compactRevision: number): Promise<number> {
    return this.thread.call('hash', compactRevision);
  }

  /** A plain snapshot. The same base and revision always give the same bytes. */
  async *snapshot(): AsyncGenerator<Buffer> {
    const reader = (this.lastReader += 1);
    try {
      yield* pulled(() => this.thread.call('nextOfSnapshot', reader));
    } finally {
      this.thread.call('endSnapshot', reader).catch(() => undefined);
    }
  }

  close(cause = new Error('the rebuilt data has been closed')): void {
    this.thread.end(cause);
    void this.worker.terminate();
  }

  private async range(request: IRangeRequest): Promise<unknown> {
    const reply = await this.thread.call('range', request);
    return { ...reply, kvs: reply.kvs.map((kv) => ({ ...kv, key: asBuffer(kv.key), value: asBuffer(kv.value) })) };
  }
}
