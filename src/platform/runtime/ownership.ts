import type { LeaseKey } from '../../lib/fence.js';

/**
 * Says which hub may act on a key: a cluster's UID, or the name of a job that one hub does for all.
 * Every hub serves the API.
 */
export abstract class Ownership {
  /** Returns `undefined` unless this hub owns the key. The signal fires when the key is lost, or the hub stops. */
  abstract leaseSignal(key: string): AbortSignal | undefined;

  /**
   * Does `work` if this hub owns the key. The key is not handed to another hub meanwhile. If it is lost all the same,
   * the work's writes fail with `LeaseLost`.
   */
  abstract run<T>(key: string, work: (leaseSignal: AbortSignal) => Promise<T>): Promise<T | undefined>;

  /** Does `work` under this hub's lease, if it has one, but for no key. The work must claim what it acts on. */
  abstract runAsReplica<T>(work: (leaseSignal: AbortSignal, lease: LeaseKey) => Promise<T>): Promise<T | undefined>;

  /** Stores the results for many keys in one fenced write. Items whose key has been lost are left out. */
  abstract store<Item extends { leaseSignal: AbortSignal }>(
    items: Item[],
    write: (items: Item[]) => Promise<void>,
  ): Promise<void>;

  /** Calls `listener` when this hub has gained keys, and must look at them afresh. */
  abstract onGained(listener: (isGained: (key: string) => boolean) => void): void;
}
