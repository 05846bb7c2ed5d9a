import { describe, expect, it } from 'vitest';
import { checkRoomFor, sizedFor } from './sizing.js';

const [MIB, GIB] = [2 ** 20, 2 ** 30];
const quota = (bytes: number) => `--quota-backend-bytes=${bytes}`;

describe('the size of a restored cluster', () => {
  it.each([
    ['leaves the defaults to a small database', 100 * MIB, {}, {}],
    ['raises the default quota and volume', 3 * GIB, {}, { args: [quota(6 * GIB)], storage: { size: '13Gi' } }],
    ['raises a quota that is nearly full', 2 * GIB - MIB, {}, { args: [quota(4 * GIB)], storage: { size: '9Gi' } }],
    ["raises the source's quota", 20 * MIB, { args: ['--x', quota(16 * MIB)] }, { args: ['--x', quota(64 * MIB)] }],
    [
      "fits the volume to the source's quota",
      MIB,
      { args: [quota(8 * GIB)] },
      { args: [quota(8 * GIB)], storage: { size: '17Gi' } },
    ],
    [
      'takes a variable away that the flag replaces',
      20 * MIB,
      { pod: { env: [{ name: 'ETCD_QUOTA_BACKEND_BYTES', value: '1000' }] } },
      { args: [quota(64 * MIB)], pod: { env: [] } },
    ],
  ])('%s', (_name, bytes, inherited, expected) => {
    const sized = sizedFor(bytes, inherited, {});
    expect([sized, checkRoomFor(bytes, sized)]).toEqual([expected, []]);
  });

  it('keeps what was given, and refuses it if it is too small', () => {
    const given = { args: [quota(2 * GIB)], storage: { size: '3Gi' } };
    expect(sizedFor(3 * GIB, given, given)).toEqual(given);
    expect(checkRoomFor(3 * GIB, given).map(({ path }) => path)).toEqual(['spec.storage.size', 'spec.args']);
  });
});
