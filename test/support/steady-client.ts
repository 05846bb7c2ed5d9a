import { setTimeout as pause } from 'node:timers/promises';
import { Etcd3, type IOptions } from 'etcd3';

export interface Way {
  endpoint: string;
  /** `ca.crt`, `tls.crt` and `tls.key`. */
  files?: Record<string, string>;
  /** The name to verify, if not the endpoint's host. */
  serverName?: string;
}

const ONCE = { execute: (work: () => unknown) => Promise.resolve().then(work) };
const WATCH_SILENCE_MS = 2000;

export function connectTo({ endpoint, files, serverName }: Way, deadlineMs = 5000): Etcd3 {
  const [rootCertificate, certChain, privateKey] = ['ca.crt', 'tls.crt', 'tls.key'].map((key) =>
    Buffer.from(files?.[key] ?? ''),
  );
  return new Etcd3({
    hosts: endpoint,
    credentials: files && { rootCertificate: rootCertificate!, certChain, privateKey },
    grpcOptions: {
      'grpc.enable_http_proxy': 0,
      'grpc.use_local_subchannel_pool': 1,
      ...(serverName && { 'grpc.ssl_target_name_override': serverName }),
    },
    defaultCallOptions: ({ isStream }) => (isStream ? {} : { deadline: Date.now() + deadlineMs }),
    faultHandling: { global: ONCE, host: () => ONCE } as unknown as IOptions['faultHandling'],
  });
}

/** An application that writes and watches without a break. On any failure it turns to the next endpoint that it knows. */
export class SteadyClient {
  /** By key, the revision that etcd acknowledged. */
  readonly acknowledged = new Map<string, number>();
  /** The revision of each change that the watcher was told of, in order. */
  readonly watched: number[] = [];
  /** The longest time between two acknowledged writes. */
  longestGapMs = 0;
  private writing = true;
  private watching = true;
  private readonly loops: Promise<void>[];

  constructor(
    public ways: Way[],
    private readonly pace = { everyMs: 100, deadlineMs: 1000 },
    private readonly prefix = 'steady/',
  ) {
    this.loops = [this.write(), this.watch()];
  }

  /** Resolves, once the watcher catches up, to the acknowledged writes that were lost or not watched exactly once. */
  async stop(): Promise<{ lost: string[]; unwatched: string[]; watchedTwice: number }> {
    this.writing = false;
    await this.loops[0];
    const last = Math.max(...this.acknowledged.values());
    for (let waits = 0; waits < 300 && (this.watched.at(-1) ?? 0) < last; waits += 1) await pause(100);
    await this.abort();
    const [stored, watched] = [new Set(await this.storedKeys()), new Set(this.watched)];
    return {
      lost: [...this.acknowledged.keys()].filter((key) => !stored.has(key)),
      unwatched: [...this.acknowledged].filter(([, revision]) => !watched.has(revision)).map(([key]) => key),
      watchedTwice: this.watched.length - watched.size,
    };
  }

  async abort(): Promise<void> {
    this.writing = this.watching = false;
    await Promise.all(this.loops);
  }

  private async storedKeys(): Promise<string[]> {
    for (let turn = 0; ; turn += 1) {
      const etcd = connectTo(this.wayAt(turn));
      try {
        return await etcd.getAll().prefix(this.prefix).keys();
      } catch (error) {
        if (turn === 30) throw error;
        await pause(500);
      } finally {
        etcd.close();
      }
    }
  }

  private wayAt(turn: number): Way {
    return this.ways[turn % this.ways.length]!;
  }

  private async write(): Promise<void> {
    let [next, lastAt] = [0, 0];
    for (let turn = 0; this.writing; turn += 1) {
      const way = this.wayAt(turn);
      const etcd = connectTo(way, this.pace.deadlineMs);
      try {
        for (
          ;
          this.writing && this.ways.some(({ endpoint }) => endpoint === way.endpoint);
          await pause(this.pace.everyMs)
        ) {
          const key = `${this.prefix}${(next += 1)}`;
          this.acknowledged.set(key, Number((await etcd.put(key).value('x')).header.revision));
          this.longestGapMs = Math.max(this.longestGapMs, lastAt && performance.now() - lastAt);
          lastAt = performance.now();
        }
      } catch {
        // An unacknowledged write promises nothing.
        await pause(this.pace.everyMs);
      } finally {
        etcd.close();
      }
    }
  }

  /** The watcher goes on from the last revision that it saw, and never lists again. */
  private async watch(): Promise<void> {
    for (let turn = 0; this.watching; turn += 1) {
      const etcd = connectTo(this.wayAt(turn));
      let [heardAt, isOpen] = [Date.now(), true];
      try {
        const stream = await etcd.watchClient.watch();
        stream
          .on('error', () => (heardAt = 0))
          .on('data', ({ events }) => {
            heardAt = Date.now();
            if (isOpen) this.watched.push(...events.map(({ kv }) => Number(kv.mod_revision)));
          });
        const range = etcd.range({ prefix: this.prefix });
        stream.write({
          create_request: { key: range.start, range_end: range.end, start_revision: (this.watched.at(-1) ?? 0) + 1 },
        });
        do await pause(200);
        while (this.watching && Date.now() - heardAt < WATCH_SILENCE_MS);
        isOpen = false;
        stream.cancel();
      } finally {
        etcd.close();
      }
    }
  }
}

export const NOTHING_MISSED = { lost: [], unwatched: [], watchedTwice: 0 };
