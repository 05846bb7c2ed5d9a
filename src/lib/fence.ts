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

const currentFence = new AsyncLocalStorage<Fence>();

export function runFenced<T>(fence: Fence, work: () => T): T {
  return currentFence.run(fence, work);
}

/**
 * Call this just before a change leaves the process. It checks the lease against the clock, since a hub that was frozen
 * can run on before its timers fire. Work that a request asked for has no lease, and needs none.
 */
export function checkFence(): LeaseKey | undefined {
  const fence = currentFence.getStore();
  if (fence && !fence.holds()) throw new LeaseLost();
  return fence?.lease;
}
