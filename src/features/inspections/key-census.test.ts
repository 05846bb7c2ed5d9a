import { expect, it } from 'vitest';
import { memoryKeys } from '../../../test/support/memory-keys.js';
import { groupOfKey, takeCensus } from './key-census.js';
import { MAX_PREFIXES, PrefixTally } from './prefix-tally.js';

const EVERY_KEY = { prefix: Buffer.alloc(0), depth: 2 };

it('counts each key under the prefix that its writes are counted under', async () => {
  const { member, keys } = memoryKeys(
    ['/a/b/c/d', '/a/b/e', '/a/f', '/a//g', 'h/i/j', 'k', '/'].map((key) => Buffer.from(key)),
  );
  const expected = new Map<string, number>();
  for (const key of keys) expected.set(groupOfKey(key, EVERY_KEY), (expected.get(groupOfKey(key, EVERY_KEY)) ?? 0) + 1);
  expect(Object.fromEntries(expected)).toEqual({ '/a/b/': 2, '/a/': 2, 'h/i/': 1, '': 2 });
  expect(await takeCensus(member, EVERY_KEY)).toEqual({ total: 7, counts: expected });
});

it('lists a bounded number of keys, and still counts them all', async () => {
  const { member, cost } = memoryKeys(
    Array.from({ length: 200_000 }, (_, index) => Buffer.from(`/${index % 100}/${index}`)),
  );
  const { total, counts } = await takeCensus(member, EVERY_KEY);
  expect([total, counts.size, counts.get('/7/')]).toEqual([200_000, 100, 2000]);
  expect(cost.listed).toBeLessThan(15_000);
});

it('keeps the prefixes bounded, gives a busy one a place, and lets no total fall', () => {
  const tally = new PrefixTally();
  const census = { total: 1000, counts: new Map(Array.from({ length: 100 }, (_, index) => [`/large-${index}/`, 10])) };
  const rounds = [0, 1].map((round) => {
    for (let index = 0; index < 5000; index += 1)
      tally.note(index % 5 === 4 && index > 500 ? '/busy/' : `/once-${round}-${index}/`, 'put');
    return tally.report(census, 10);
  });
  for (const figures of rounds) {
    expect(figures).toHaveLength(MAX_PREFIXES + 1);
    expect(figures.reduce((sum, { keys }) => sum + keys, 0)).toBe(1000);
    expect(figures.reduce((sum, { writesPerSecond }) => sum + writesPerSecond, 0)).toBeCloseTo(500, -1);
    expect(figures.find(({ prefix }) => prefix === '/busy/')?.writesPerSecond).toBe(90);
  }
  expect(rounds[1]!.at(-1)!.puts).toBeGreaterThan(rounds[0]!.at(-1)!.puts);
});
