import { expect, it } from 'vitest';
import { FAILED_LOGINS_PER_MINUTE, LoginLimiter } from './login-limiter.js';

function afterFailures(addressOf: (index: number) => string, failures = FAILED_LOGINS_PER_MINUTE) {
  const limit = new LoginLimiter();
  limit.noteSuccess(addressOf(0), 'known');
  for (let index = 0; index < failures; index += 1) limit.noteFailure(addressOf(index), `guess ${index}`, 1000);
  return limit;
}

it('holds up new tokens from an address that has failed too often, until its minute is over', () => {
  expect(afterFailures(() => '192.0.2.1', FAILED_LOGINS_PER_MINUTE - 1).waitMs('192.0.2.1', 'new', 2000)).toBe(0);
  const limit = afterFailures(() => '192.0.2.1');
  expect([2000, 61_000].map((now) => limit.waitMs('192.0.2.1', 'new', now))).toEqual([59_000, 0]);
  expect(limit.waitMs('192.0.2.2', 'new', 2000)).toBe(0);
});

it('lets through a token that has worked from there, until it fails', () => {
  const limit = afterFailures(() => '192.0.2.1');
  limit.noteSuccess('192.0.2.2', 'known elsewhere');
  expect(limit.waitMs('192.0.2.1', 'known', 2000)).toBe(0);
  expect(limit.waitMs('192.0.2.1', 'known elsewhere', 2000)).toBeGreaterThan(0);
  limit.noteFailure('192.0.2.1', 'known', 2000);
  expect(limit.waitMs('192.0.2.1', 'known', 2000)).toBeGreaterThan(0);
});

it('counts an IPv6 network as one address', () => {
  const limit = afterFailures((index) => `2001:db8::${index + 1}`);
  expect(['2001:db8:0:0:1:2:3:4', '2001:db8:0:1::1'].map((one) => limit.waitMs(one, 'new', 2000))).toEqual([59_000, 0]);
});
