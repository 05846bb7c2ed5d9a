import { expect, it } from 'vitest';
import { bumpFor, mismatchOf, startingRevision } from './restore-plan.js';

it.each([
  ['a billion past the snapshot', undefined, { revision: 1000, lastChange: 1000 }, 0, 1_000_001_000],
  ['a billion past the highest revision seen', undefined, { revision: 1000, lastChange: 1000 }, 5e9, 6e9],
  ['past a bump that compaction has hidden', undefined, { revision: 1e9 + 31, lastChange: 31 }, 0, 2e9 + 31],
  ['exactly what was asked', 7, { revision: 50, lastChange: 40 }, 900, 57],
  ['where it was, when asked', 0, { revision: 50, lastChange: 40 }, 900, 50],
])('starts %s', (_name, asked, snapshot, highestSeen, start) => {
  expect(startingRevision(snapshot, bumpFor(asked, snapshot, highestSeen))).toBe(start);
});

it.each([
  [{ revision: 100, keyCount: 40 }, 40, undefined],
  [{ revision: 102, keyCount: 37 }, 40, undefined],
  [{ revision: 102, keyCount: 42 }, 40, 'The restored cluster is at revision 102, and the record says 100.'],
  [{ revision: 99, keyCount: 40 }, undefined, 'The restored cluster is at revision 99, and the record says 100.'],
  [{ revision: 100, keyCount: 39 }, 39, 'The restored cluster has 39 keys, and the record says 40.'],
])('judges a drill that finds %j', (now, keysThen, mismatch) => {
  expect(mismatchOf({ revision: 100, keyCount: 40 }, now, keysThen)).toBe(mismatch);
});
