import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { QUICK_TIMEOUT_MS } from '../../../clients/etcd/maintenance.js';
import type { EtcdCaller } from '../../../clients/etcd/member-client.js';
import { pause } from '../../../lib/time.js';

const LOOKUPS_AT_ONCE = 16;
const TRIES = 3;
const RETRY_MS = 500;
/** A client may choose a lease's ID, and so grant it again with another length. */
const REMEMBERED = { max: 2000, ttl: 60_000 };

/** Asks how long leases were granted for. No event says that, and etcd tells only while the lease lives. */
export class LeaseTtls {
  /** A look-up has got no answer. */
  hasFailed = false;
  private known?: LRUCache<string, Promise<number>>;
  private readonly limit = pLimit(LOOKUPS_AT_ONCE);

  constructor(
    private readonly member: EtcdCaller,
    private readonly signal: AbortSignal,
  ) {}

  /** In seconds, or 0 if it cannot be known. Never rejects. */
  of(lease: string): Promise<number> {
    // The cache takes its memory at once, and many clusters have no lease.
    this.known ??= new LRUCache(REMEMBERED);
    const known = this.known.get(lease);
    if (known) return known;
    const ttl = this.limit(() => this.ask(lease));
    this.known.set(lease, ttl);
    return ttl;
  }

  private async ask(ID: string): Promise<number> {
    for (let tries = 0; tries < TRIES && !this.signal.aborted; tries += 1) {
      const reply = await this.member.call('Lease/LeaseTimeToLive', { ID }, QUICK_TIMEOUT_MS).catch(() => undefined);
      if (reply) return Math.max(0, Number(reply.grantedTTL));
      await pause(RETRY_MS, this.signal);
    }
    this.known?.delete(ID);
    this.hasFailed = true;
    return 0;
  }
}
