import { isIPv6 } from 'node:net';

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

/** Sets an entry, and drops the oldest entry if the map is full. */
function setBounded<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
  const [oldest] = map.keys();
  if (map.size > MAX_ENTRIES && oldest !== undefined) map.delete(oldest);
}

/**
 * Limits the guessing of tokens. Past its limit, an address may use only tokens that have worked from there before.
 * So one broken client does not lock out the others behind the same gateway.
 */
export class LoginLimiter {
  private readonly failures = new Map<string, { count: number; endsAt: number }>();
  private readonly proven = new Map<string, true>();

  /** How long until this token may be tried from this address. */
  waitMs(address: string, tokenId: string, now = Date.now()): number {
    const { count = 0, endsAt = 0 } = this.failures.get(sourceOf(address)) ?? {};
    const isFree = count < FAILED_LOGINS_PER_MINUTE || this.proven.has(`${sourceOf(address)} ${tokenId}`);
    return isFree ? 0 : Math.max(0, endsAt - now);
  }

  noteSuccess(address: string, tokenId: string): void {
    setBounded(this.proven, `${sourceOf(address)} ${tokenId}`, true);
  }

  noteFailure(address: string, tokenId: string, now = Date.now()): void {
    const source = sourceOf(address);
    const earlier = this.failures.get(source);
    const { count, endsAt } = earlier && earlier.endsAt > now ? earlier : { count: 0, endsAt: now + WINDOW_MS };
    setBounded(this.failures, source, { count: count + 1, endsAt });
    this.proven.delete(`${source} ${tokenId}`);
  }
}
