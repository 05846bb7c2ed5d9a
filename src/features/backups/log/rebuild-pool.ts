import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import type { Rebuild } from '../../../clients/snapshots/rebuild/rebuild.js';
import { withoutLease } from '../../../lib/fence.js';
import { pause, withDeadline } from '../../../lib/time.js';

interface Entry {
  namespace: string;
  rebuild: Promise<Rebuild>;
  stop: AbortController;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

export interface RebuildRequest {
  namespace: string;
  /** Names the data. Requests with one ID share a rebuild. */
  id: string;
  load(signal: AbortSignal): Promise<Rebuild>;
}

/** Each has a thread, the names of all its keys, and a scratch file. A namespace with none may take as many more. */
const OPEN_AT_ONCE = 3;
/** The next page of a browser, or the next member of a restore, then finds its data ready. */
const IDLE_MS = 120_000;
const LOAD_TIMEOUT_MS = 6 * 3_600_000;
const QUEUE_POLL_MS = 100;

/** Keeps a few rebuilds open. One goes on loading when its caller gives up, so that asking again finds it further on. */
@Injectable()
export class RebuildPool implements BeforeApplicationShutdown {
  /** The one that was used longest ago comes first. */
  private readonly entries = new Map<string, Entry>();

  beforeApplicationShutdown(): void {
    for (const id of this.entries.keys()) this.close(id);
  }

  async use<T>(request: RebuildRequest, signal: AbortSignal, work: (rebuild: Rebuild) => Promise<T>): Promise<T> {
    const { id } = request;
    while (!signal.aborted && !this.entries.has(id) && !this.makeRoomFor(request.namespace))
      await pause(QUEUE_POLL_MS, signal);
    signal.throwIfAborted();
    const entry = this.entries.get(id) ?? this.open(request);
    this.entries.delete(id);
    this.entries.set(id, entry);
    clearTimeout(entry.idleTimer);
    entry.users += 1;
    try {
      return await work(await withDeadline(LOAD_TIMEOUT_MS, signal, () => entry.rebuild));
    } finally {
      entry.users -= 1;
      if (entry.users === 0) entry.idleTimer = setTimeout(() => this.close(id, entry), IDLE_MS).unref();
    }
  }

  private makeRoomFor(namespace: string): boolean {
    for (const [id, { users }] of this.entries) if (users === 0 && this.entries.size >= OPEN_AT_ONCE) this.close(id);
    const hasOne = [...this.entries.values()].some((entry) => entry.namespace === namespace);
    return this.entries.size < (hasOne ? OPEN_AT_ONCE : 2 * OPEN_AT_ONCE);
  }

  private open(request: RebuildRequest): Entry {
    const stop = new AbortController();
    // It only reads, and may serve callers under any lease.
    const entry = {
      namespace: request.namespace,
      stop,
      users: 0,
      rebuild: withoutLease(() => request.load(stop.signal)),
    };
    this.entries.set(request.id, entry);
    void entry.rebuild
      .then((rebuild) => rebuild.closed)
      .catch(() => undefined)
      .finally(() => this.close(request.id, entry));
    return entry;
  }

  private close(id: string, entry = this.entries.get(id)): void {
    if (!entry || this.entries.get(id) !== entry) return;
    this.entries.delete(id);
    clearTimeout(entry.idleTimer);
    entry.stop.abort();
    entry.rebuild.then((rebuild) => rebuild.close()).catch(() => undefined);
  }
}
