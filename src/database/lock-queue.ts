import type { Lock } from './locks.js';

/** Of the pool's 20 connections. The rest are for reads and for the loops. */
const CHANGES_AT_ONCE = 10;
const BULK_AT_ONCE = 4;
const RETRY_MS = 20;

/** A change's place in the queue, which it keeps until it ends. */
export interface Claim {
  locks: Lock[];
  /** The tenant whose change it is, if it may take long. */
  bulkOf?: string;
}

function idOf({ name, shared }: Lock): string {
  return `${shared ? 'shared' : 'exclusive'} ${name}`;
}

/**
 * Decides which of one hub's changes may try for their locks in Postgres. A change that waits holds nothing: no lock, no
 * connection and no right of way. So it delays nobody, and there is no deadlock.
 */
export class LockQueue {
  /** In the order of arrival. A claim has a function while it waits. */
  private readonly claims = new Map<Claim, (() => void) | undefined>();
  private readonly running = new Set<Claim>();
  private readonly heldElsewhere = new Set<string>();

  /** Resolves when the claim may run. Rejects with the signal's reason. */
  turn(claim: Claim, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = (): void => reject(signal?.reason as Error);
      signal?.addEventListener('abort', giveUp, { once: true });
      this.running.delete(claim);
      this.claims.set(claim, () => {
        signal?.removeEventListener('abort', giveUp);
        resolve();
      });
      this.admit();
    });
  }

  /** Postgres has refused these locks. Nobody asks for them again for a moment, whose length varies to break ties. */
  backOff(locks: Lock[]): void {
    const ids = locks.map(idOf);
    for (const id of ids) this.heldElsewhere.add(id);
    const retry = (): void => {
      for (const id of ids) this.heldElsewhere.delete(id);
      this.admit();
    };
    setTimeout(retry, RETRY_MS * (1 + Math.random()));
  }

  leave(claim: Claim): void {
    this.claims.delete(claim);
    this.running.delete(claim);
    this.admit();
  }

  private admit(): void {
    let barred = this.barred();
    for (const [claim, start] of this.claims) {
      if (this.running.size >= CHANGES_AT_ONCE) return;
      if (!start || !this.hasRoomFor(claim) || claim.locks.some((lock) => barred.has(idOf(lock)))) continue;
      this.claims.set(claim, undefined);
      this.running.add(claim);
      barred = this.barred();
      start();
    }
  }

  private barred(): Set<string> {
    const held = [...this.running].flatMap(({ locks }) => locks);
    const conflicting = held.flatMap(({ name, shared }) => (shared ? [{ name }] : [{ name }, { name, shared: true }]));
    return new Set([...this.heldElsewhere, ...conflicting.map(idOf)]);
  }

  private hasRoomFor({ bulkOf }: Claim): boolean {
    if (bulkOf === undefined) return true;
    const tenants = [...this.running].flatMap((claim) => claim.bulkOf ?? []);
    return tenants.length < BULK_AT_ONCE && !tenants.includes(bulkOf);
  }
}
