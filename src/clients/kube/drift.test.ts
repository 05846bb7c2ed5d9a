import { expect, it } from 'vitest';
import { findDrift } from './drift.js';

const env = { name: 'A', value: '1' };

it.each<[string, object, object, string[]]>([
  ["others' fields", { a: { b: 1 } }, { a: { b: 1, c: 2 }, d: 3 }, []],
  ['a changed and a missing field', { a: { b: 1, c: 'x' } }, { a: { b: 2 } }, ['a.b', 'a.c']],
  ['empty values that the server drops', { a: [], b: {}, c: false, d: '' }, {}, []],
  ['a flag that was turned on', { a: false }, { a: true }, ['a']],
  ['an item that a webhook put first', { env: [env] }, { env: [{ name: 'B' }, env] }, []],
  ['an item that was changed', { env: [env] }, { env: [{ name: 'A', value: '2' }] }, ['env[0].value']],
  ['an added argument', { args: ['a'] }, { args: ['a', 'b'] }, ['args']],
  ['another spelling of a quantity', { limits: { cpu: '1000m' } }, { limits: { cpu: '1' } }, []],
])('judges %s', (_what, desired, live, drift) => {
  expect(findDrift(desired, live, { atomicLists: false }).map(({ path }) => path)).toEqual(drift);
});

it('counts an added item as drift in a list that is owned whole', () => {
  expect(findDrift({ env: [env] }, { env: [env, { name: 'B' }] }, { atomicLists: true })).toMatchObject([
    { path: 'env' },
  ]);
});
