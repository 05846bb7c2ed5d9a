import { LRUCache } from 'lru-cache';
import { isIPv6 } from 'node:net';
import { Overload } from '../../lib/errors.js';

export const FAILED_LOGINS_PER_MINUTE = 30;
const WINDOW_MS = 60_000;
const MAX_ENTRIES = 20_000;

/** One IPv6 customer has a whole /64. */
function sourceOf(address: string): string {
  if (!isIPv6(address) || address.includes('.')) return address;
  const [head = [], tail = []] = address.split('::').map((part) => part.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return groups.slice(0, 4).join(':');
}

/**
 * Limits the guessing of tokens. Past its limit, an address may use only tokens that have worked from there before.
 * So one broken client does not lock out the others behind the same gateway.
 */
export class LoginLimiter {
  private readonly failures = new LRUCache<string, { count: number; endsAt: number }>({ max: MAX_ENTRIES });
  private readonly proven = new LRUCache<string, true>({ max: MAX_ENTRIES });

  /** How long until this token may be tried from this address. */
  waitMs(address: string, tokenId: string, now = Date.now()): number {
    const { count = 0, endsAt = 0 } = this.failures.get(sourceOf(address)) ?? {};
    const isFree = count < FAILED_LOGINS_PER_MINUTE || this.proven.has(`${sourceOf(address)} ${tokenId}`);
    return isFree ? 0 : Math.max(0, endsAt - now);
  }

  /** Throws a refusal if the token must wait. */
  check(address: string, tokenId: string): void {
    const seconds = Math.ceil(this.waitMs(address, tokenId) / 1000);
    if (seconds === 0) return;
    const cause = `${FAILED_LOGINS_PER_MINUTE} logins from ${address} have failed within a minute`;
    throw new Overload(`${cause}. Check the token, and try again in ${seconds}s.`, seconds);
  }

  noteSuccess(address: string, tokenId: string): void {
    this.proven.set(`${sourceOf(address)} ${tokenId}`, true);
  }

  noteFailure(address: string, tokenId: string, now = Date.now()): void {
    const source = sourceOf(address);
    const earlier = this.failures.get(source);
    const { count, endsAt } = earlier && earlier.endsAt > now ? earlier : { count: 0, endsAt: now + WINDOW_MS };
    this.failures.set(source, { count: count + 1, endsAt });
    this.proven.delete(`${source} ${tokenId}`);
  }
}
