import type { Lock } from './locks.js';

/** Changes may take this many of the pool's 20 connections. The rest are for reads and for the loops. */
const CHANGES_AT_ONCE = 10;
const BULK_AT_ONCE = 4;
const RETRY_MS = 20;

/** The locks that a change needs. The request keeps its position in the queue until the change ends. */
export interface LockRequest {
  locks: Lock[];
  /** The tenant of a change that may take long. */
  bulkOf?: string;
}

function idOf({ name, shared }: Lock): string {
  return `${shared ? 'shared' : 'exclusive'} ${name}`;
}

/**
 * Decides which of one hub's changes may try for their locks in Postgres. A waiting change holds no lock, no
 * connection and no priority. So it delays no other change, and there is no deadlock.
 */
export class LockQueue {
  /** In the order of arrival. The value starts a waiting request, and is `undefined` for a running one. */
  private readonly requests = new Map<LockRequest, (() => void) | undefined>();
  private readonly running = new Set<LockRequest>();
  private readonly heldElsewhere = new Set<string>();

  /** Resolves when the change may run. Rejects with the signal's reason. */
  waitForAdmission(request: LockRequest, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = (): void => reject(signal?.reason as Error);
      signal?.addEventListener('abort', giveUp, { once: true });
      this.running.delete(request);
      this.requests.set(request, () => {
        signal?.removeEventListener('abort', giveUp);
        resolve();
      });
      this.admit();
    });
  }

  /** Postgres has refused these locks. No change asks for them again for a moment, with jitter to break ties. */
  backOff(locks: Lock[]): void {
    const ids = locks.map(idOf);
    for (const id of ids) this.heldElsewhere.add(id);
    const retry = (): void => {
      for (const id of ids) this.heldElsewhere.delete(id);
      this.admit();
    };
    setTimeout(retry, RETRY_MS * (1 + Math.random()));
  }

  leave(request: LockRequest): void {
    this.requests.delete(request);
    this.running.delete(request);
    this.admit();
  }

  private admit(): void {
    let blocked = this.blockedLocks();
    for (const [request, start] of this.requests) {
      if (this.running.size >= CHANGES_AT_ONCE) return;
      if (!start || !this.hasRoomFor(request) || request.locks.some((lock) => blocked.has(idOf(lock)))) continue;
      this.requests.set(request, undefined);
      this.running.add(request);
      blocked = this.blockedLocks();
      start();
    }
  }

  private blockedLocks(): Set<string> {
    const held = [...this.running].flatMap(({ locks }) => locks);
    const conflicting = held.flatMap(({ name, shared }) => (shared ? [{ name }] : [{ name }, { name, shared: true }]));
    return new Set([...this.heldElsewhere, ...conflicting.map(idOf)]);
  }

  private hasRoomFor({ bulkOf }: LockRequest): boolean {
    if (bulkOf === undefined) return true;
    const tenants = [...this.running].flatMap((request) => request.bulkOf ?? []);
    return tenants.length < BULK_AT_ONCE && !tenants.includes(bulkOf);
  }
}
