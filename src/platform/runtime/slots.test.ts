import { expect, it } from 'vitest';
import { nextToStart, type SlotRequest } from './slots.js';

/** A letter is a namespace. A holder in capitals is stalled. A request with ! is urgent, and one with ? scheduled. */
function next(holders: string, waiting: string, slots: number, served = ''): string | undefined {
  const requests = waiting.split(' ').map((word): SlotRequest & { word: string } => ({
    word,
    namespace: word[0]!,
    priority: word[1] === '!' ? 'urgent' : word[1] === '?' ? 'scheduled' : 'requested',
  }));
  const held = holders.split('').map((one) => ({ namespace: one.toLowerCase(), stalled: one !== one.toLowerCase() }));
  return nextToStart(requests, held, slots, new Map(served.split('').map((one, index) => [one, index + 1])))?.word;
}

it.each([
  ['lets one namespace use every slot', 'aaa', 'a', 'a'],
  ['keeps a namespace within the slots', 'aaaa', 'a', undefined],
  ["counts a namespace's own stalled jobs", 'AAAA', 'a', undefined],
  ['starts the first job of another namespace at once', 'aaaa', 'a b?', 'b?'],
  ['starts no second one without a free slot', 'aaaab', 'b', undefined],
  ['stays within the slots among many namespaces', 'abcd', 'e', undefined],
  ["does not count the others' stalled jobs", 'ABCDEf', 'a f', 'a'],
  ['gives a free slot to the namespace that holds the fewest', 'aab', 'a b', 'b'],
  ['takes what somebody waits for before what is scheduled', '', 'a? b? a', 'a'],
  ['never lets an urgent job wait', 'abcd', 'e a!', 'a!'],
])('%s', (_name, holders, waiting, started) => {
  expect(next(holders, waiting, 4)).toBe(started);
});

it('takes namespaces in turn, however long their backlogs are', () => {
  expect(next('', 'a a b c', 1, 'cba')).toBe('c');
});
