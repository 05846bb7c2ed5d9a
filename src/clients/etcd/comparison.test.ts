import { expect, it } from 'vitest';
import { compareEvidence, type MemberEvidence } from './comparison.js';

function member(id: string, value: number, { revisions = [9, 9], compactRevision = 0 } = {}): MemberEvidence {
  return { id, revisions: revisions as [number, number], hash: { revision: 9, compactRevision, value } };
}

it.each([
  ['equal hashes', [member('a', 1), member('b', 1), member('c', 1)], 'same', []],
  [
    'writes between the reads',
    [member('a', 1, { revisions: [9, 30] }), member('b', 1, { revisions: [20, 20] })],
    'same',
    [],
  ],
  ['one other hash', [member('a', 1), member('b', 2), member('c', 1)], 'different', ['b']],
  ['three hashes', [member('a', 1), member('b', 2), member('c', 3)], 'different', []],
  ['two that differ, with the third away', [member('a', 1), member('b', 2)], 'different', []],
  [
    'a compaction in between',
    [member('a', 1), member('b', 2, { compactRevision: 5 }), member('c', 2, { compactRevision: 5 })],
    'inconclusive',
    [],
  ],
  [
    'two that differ, with the third compacted',
    [member('a', 1), member('b', 2), member('c', 3, { compactRevision: 5 })],
    'different',
    [],
  ],
  [
    'one that stays behind',
    [member('a', 1, { revisions: [50, 51] }), member('b', 1, { revisions: [50, 52] }), member('c', 1)],
    'different',
    ['c'],
  ],
  ['one that is ahead', [member('a', 1, { revisions: [50, 51] }), member('b', 1), member('c', 1)], 'different', ['a']],
  ['one member alone', [member('a', 1)], 'inconclusive', []],
])('weighs %s', (_case, evidence, outcome, odd) => {
  expect(compareEvidence(evidence, 3, true)).toMatchObject({ outcome, odd });
});
