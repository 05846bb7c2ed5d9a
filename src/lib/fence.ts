import { AsyncLocalStorage } from 'node:async_hooks';

/** Thrown by `checkFence` in place of a write, once the work's lease has ended. */
export class LeaseLost extends Error {
  constructor() {
    super('this hub no longer owns the work');
  }
}

/** Names a lease. A restored database gives out its epochs again, but never an ID. */
export interface LeaseKey {
  epoch: number;
  id: string;
}

/** The lease under which some work runs. It follows the work through every await, so that no write can leave it out. */
export interface Fence {
  lease: LeaseKey;
  holds(): boolean;
}

const currentFence = new AsyncLocalStorage<Fence | 'needs no lease'>();

export function runFenced<T>(fence: Fence, work: () => T): T {
  return currentFence.run(fence, work);
}

/** Lets `work` write whichever hub owns what it touches: a request, or a fact that is true whoever records it. */
export function withoutLease<T>(work: () => T): T {
  return currentFence.run('needs no lease', work);
}

/**
 * Call this just before a change leaves the process. It checks the lease against the clock, since a hub that was frozen
 * can run on before its timers fire. Work that runs under no lease, and not `withoutLease`, is refused.
 */
export function checkFence(): LeaseKey | undefined {
  const fence = currentFence.getStore();
  if (fence === 'needs no lease') return undefined;
  if (fence?.holds()) return fence.lease;
  if (fence) throw new LeaseLost();
  const error = new Error('a write was made outside a lease');
  // This is a bug in the hub, which a caller's own error handling might hide.
  process.emitWarning(error.message, { type: 'UnfencedWrite', detail: error.stack });
  throw error;
}
