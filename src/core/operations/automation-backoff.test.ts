import { expect, it } from 'vitest';
import { isTooSoon } from './automation-backoff.js';

const cluster = { generation: 2, spec: { version: '3.6.18' } } as any;
const now = Date.parse('2027-01-01T12:00:00Z');

function ended(type: string, phase: string, minutesAgo: number, more: object = {}): any {
  const completedAt = new Date(now - minutesAgo * 60_000);
  return { type, request: { type, version: '3.6.18' }, phase, automatic: true, generation: 2, completedAt, ...more };
}
const replacements = (...minutes: number[]) => minutes.map((ago) => ended('ReplaceMember', 'Completed', ago));

it.each<[string, any[], boolean]>([
  ['the first', [], false],
  ['an upgrade that has just failed', [ended('Upgrade', 'Failed', 9)], true],
  ['the same, later', [ended('Upgrade', 'Failed', 11)], false],
  ['a second failure, for twice as long', [ended('Upgrade', 'Failed', 11), ended('Upgrade', 'Failed', 22)], true],
  ['a failure, once the spec is edited', [ended('Upgrade', 'Failed', 0, { generation: 1 })], false],
  [
    'a cancelled upgrade, for good',
    [ended('Upgrade', 'Cancelled', 9999, { generation: 1, cancelRequested: true })],
    true,
  ],
  ['one that gave way', [ended('Upgrade', 'Failed', 0, { outcome: { reason: 'GaveWay' } })], false],
  ['a fourth replacement', replacements(0, 1, 2), false],
  ['a fifth', replacements(9, 20, 30, 40), true],
  ['a fifth, after a pause', replacements(11, 20, 30, 40), false],
  ['a second defragmentation within the hour', [ended('Defragment', 'Completed', 59, { generation: 1 })], true],
])('holds back or not: %s', (_what, earlier, expected) => {
  expect(isTooSoon(cluster, earlier, now)).toBe(expected);
});
