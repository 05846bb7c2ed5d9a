import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compareKeys, type KeyPrint, type Landmark } from './landmark.js';

/** A model of etcd: each letter puts that key, and a capital deletes it. The sample holds three keys. */
function after(writes: string, value = 'v'): Landmark {
  const keys = new Map<string, KeyPrint>();
  for (const [index, letter] of writes.split('').entries()) {
    const [key, changed] = [letter.toLowerCase(), index + 2];
    if (letter === key) keys.set(key, { key, created: keys.get(key)?.created ?? changed, changed, value });
    else keys.delete(key);
  }
  const first = [...keys.values()].sort((a, b) => a.key.localeCompare(b.key)).slice(0, 3);
  const revision = writes.length + 1;
  return { clusterId: '1', revision, raftIndex: revision, sample: { keyCount: keys.size, keys: first } };
}

it('never takes one history for two, whether or not it has been compacted', () => {
  const writes = fc.stringMatching(/^[a-fA-F]{0,20}$/);
  const property = fc.property(writes, writes, fc.boolean(), (earlier, later, isCompacted) => {
    const past = isCompacted ? undefined : after(earlier).sample;
    expect(compareKeys(after(earlier), after(earlier + later), past).continues).toBe(true);
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

it.each([
  ['other keys', 'ab', 'xyz', 'v'],
  ['the same keys in another order', 'abcd', 'bacde', 'v'],
  ['the same keys with other values', 'abcd', 'abcde', 'w'],
  ['another key among the known ones', 'bcde', 'bcdaz', 'v'],
])('tells data with %s apart, also after a compaction', (_name, old, other, value) => {
  for (const past of [after(other.slice(0, old.length), value).sample, undefined])
    expect(compareKeys(after(old), after(other, value), past).continues).toBe(false);
});

it('takes a new raft log under a bumped revision for other data', () => {
  const bumped = { ...after('ab'), revision: 1e9 };
  expect(compareKeys(after('abcd'), bumped, undefined)).toMatchObject({ cause: 'its raft log has started again' });
});

it('has no proof from data without keys', () => {
  expect(compareKeys(after(''), after('a'), after('').sample)).toEqual({ continues: true, proven: false });
});
