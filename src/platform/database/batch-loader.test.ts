import { expect, it } from 'vitest';
import { batchLoader } from './batch-loader.js';

it('makes one query of what is asked together, and never answers from an earlier one', async () => {
  const queries: string[] = [];
  const find = batchLoader((keys: readonly string[]) => {
    queries.push(keys.join());
    return Promise.resolve(keys.map((key) => `${key}${queries.length}`));
  });
  expect(await Promise.all(['a', 'b', 'a'].map(find))).toEqual(['a1', 'b1', 'a1']);
  expect(await find('a')).toBe('a2');
  expect(queries).toEqual(['a,b,a', 'a']);
});

it('fails every look-up of a query that fails, and no later one', async () => {
  const find = batchLoader((keys: readonly string[]) =>
    keys.length > 1 ? Promise.reject(new Error('down')) : Promise.resolve([...keys]),
  );
  expect((await Promise.allSettled(['a', 'b'].map(find))).map(({ status }) => status)).toEqual([
    'rejected',
    'rejected',
  ]);
  expect(await find('a')).toBe('a');
});
