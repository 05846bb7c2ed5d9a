import fc from 'fast-check';
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { memoryKeys } from '../../../test/support/memory-keys.js';
import { displayKey } from './key-bytes.js';
import { listTree, upToDelimiter } from './key-tree.js';
import type { KeyCursor } from './key-window.js';

async function listAll(
  store: ReturnType<typeof memoryKeys>,
  prefix: Buffer,
  delimiter: Buffer,
  limit: number,
  budgetMs = 60_000,
) {
  const entries = [];
  let cursor: KeyCursor | undefined;
  do {
    const page = await listTree(store.member, {
      prefix,
      groupOf: upToDelimiter(prefix, delimiter),
      limit,
      budgetMs,
      cursor,
    });
    expect(page.branches.length).toBeLessThanOrEqual(limit);
    entries.push(...page.branches.map(({ key, count }) => [key.toString('hex'), count]));
    cursor = page.next;
  } while (cursor);
  return entries;
}

const bytes = (minLength: number, maxLength: number) =>
  fc
    .array(fc.constantFrom(0, 1, 0x2e, 0x2f, 0x30, 0xfe, 0xff), { minLength, maxLength })
    .map((list) => Buffer.from(list));

it('gives every entry once, with its count, for any bytes, page size and budget', async () => {
  const keys = fc.uniqueArray(bytes(1, 6), { maxLength: 400, size: 'max', selector: (key) => key.toString('hex') });
  await fc.assert(
    fc.asyncProperty(
      keys,
      bytes(0, 2),
      bytes(0, 2),
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom(0, 60_000),
      async (all, prefix, delimiter, limit, budgetMs) => {
        const store = memoryKeys(all);
        const expected = new Map<string, number | undefined>();
        for (const key of store.keys.filter((one) => one.subarray(0, prefix.length).equals(prefix))) {
          const group = upToDelimiter(prefix, delimiter)(key)?.toString('hex');
          expected.set(group ?? key.toString('hex'), group ? (expected.get(group) ?? 0) + 1 : undefined);
        }
        expect(await listAll(store, prefix, delimiter, limit, budgetMs)).toEqual([...expected]);
      },
    ),
    { seed: 6, numRuns: 400 },
  );
});

const hashed = (index: number) => createHash('md5').update(String(index)).digest('hex');

it.each([
  ['numbered folders', (index: number) => `/ns-${String(index % 500).padStart(4, '0')}/${index}`, 500],
  ['random folders', (index: number) => `/${hashed(index % 500)}/${index}`, 500],
  ['small folders', (index: number) => `/${hashed(index % 20_000)}/${index}`, 20_000],
  ['no folders', (index: number) => `/${hashed(index)}`, 100_000],
])('walks the index a bounded number of times to list %s', async (_shape, keyAt, entries) => {
  const store = memoryKeys(Array.from({ length: 100_000 }, (_, index) => Buffer.from(keyAt(index))));
  expect(await listAll(store, Buffer.from('/'), Buffer.from('/'), 100)).toHaveLength(entries);
  expect(store.cost.walked / store.keys.length).toBeLessThan(20);
  expect(store.cost.calls).toBeLessThan(Math.max(4 * 500, entries / 4));
});

it('escapes what could not be stored or shown', () => {
  expect(displayKey(Buffer.from('/ü/a\0\n\u202e'))).toBe('/ü/a\\x00\\x0a\\xe2\\x80\\xae');
  expect(displayKey(Buffer.of(0x61, 0xff, 0xc3))).toBe('a\\xff\\xc3');
});
