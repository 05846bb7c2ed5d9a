import { setMaxListeners } from 'node:events';
import { LeaseLost, type LeaseKey } from '../../../lib/fence.js';

/** After its last renewal, Postgres keeps a lease for this long. */
export const LEASE_SECONDS = 12;
/** The holder gives a lease up sooner, so that it has stopped before another hub begins. */
const TRUSTED_MS = 9000;

export interface Shard {
  leaseSignal: AbortController;
  /** How many calls of `Ownership.run` are in progress on this shard. */
  running: number;
}

/** Reads both clocks, since the monotonic clock stands still while a machine sleeps. */
export function readClocks(): [monotonic: number, wall: number] {
  return [performance.now(), Date.now()];
}

/** One replica's lease on its shards. A lost lease stays lost, and the replica joins again under a new epoch. */
export class Lease {
  readonly shards = new Map<number, Shard>();
  /** Ends the work that belongs to no shard. */
  readonly leaseSignal = new AbortController();
  private renewedAt = readClocks();
  private expiry?: NodeJS.Timeout;
  private isLost = false;

  constructor(
    readonly key: LeaseKey,
    askedAt: ReturnType<typeof readClocks>,
    private readonly onLapsed: () => void,
  ) {
    setMaxListeners(0, this.leaseSignal.signal);
    this.renewFrom(askedAt);
  }

  holds(): boolean {
    if (this.isLost) return false;
    const [[monotonic, wall], [monotonicThen, wallThen]] = [readClocks(), this.renewedAt];
    if (Math.max(monotonic - monotonicThen, wall - wallThen) < TRUSTED_MS) return true;
    this.lose();
    this.onLapsed();
    return false;
  }

  /** Counts from when the renewal was sent, since the hub may have been frozen before it read the answer. */
  renewFrom(askedAt: ReturnType<typeof readClocks>): void {
    this.renewedAt = askedAt;
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.holds(), askedAt[0] + TRUSTED_MS + 10 - performance.now()).unref();
  }

  lose(): void {
    this.isLost = true;
    this.leaseSignal.abort(new LeaseLost());
    clearTimeout(this.expiry);
    for (const number of this.shards.keys()) this.drop(number);
  }

  add(number: number): void {
    const leaseSignal = new AbortController();
    setMaxListeners(0, leaseSignal.signal);
    this.shards.set(number, { leaseSignal, running: 0 });
  }

  /** Drops idle shards, down to `kept`. Busy shards stay, so a new replica never costs a backup its progress. */
  dropIdle(kept: number): number[] {
    const idle = [...this.shards].filter(([, { running }]) => running === 0).map(([number]) => number);
    const dropped = idle.slice(0, Math.max(0, this.shards.size - kept));
    for (const number of dropped) this.drop(number);
    return dropped;
  }

  private drop(number: number): void {
    const shard = this.shards.get(number);
    this.shards.delete(number);
    shard?.leaseSignal.abort(new LeaseLost());
  }
}
