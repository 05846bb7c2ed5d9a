import { expect, it } from 'vitest';
import { crc32c } from './crc32c.js';

it('gives the check values of RFC 3720, however the bytes are split', () => {
  const rising = Buffer.from(Array.from({ length: 32 }, (_, byte) => byte));
  expect([crc32c(Buffer.alloc(32)), crc32c(Buffer.alloc(32, 0xff))]).toEqual([0x8a9136aa, 0x62a8ab43]);
  for (let at = 0; at <= 32; at += 1)
    expect(crc32c(rising.subarray(at), crc32c(rising.subarray(0, at)))).toBe(0x46dd794e);
});
