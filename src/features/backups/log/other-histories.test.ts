import { expect, it } from 'vitest';
import { Refusal } from '../../../lib/errors.js';
import { checkLatestIsClear, checkRevisionIsClear } from './other-histories.js';
import type { WindowSpan } from './window-choice.js';

/** Windows of 7 days, oldest first: the lineage, the cluster's UID or `-`, etcd's ID, the revisions, and the days since its end. */
function spans(...windows: string[]): WindowSpan[] {
  return windows.toReversed().map((text) => {
    const [lineage, uid, clusterId, from, to, days] = text.split(' ');
    const time = Date.now() - Number(days) * 86_400_000;
    const manifest = { lineage, clusterId, startRevision: Number(from) };
    const window = { manifest, clusterUid: uid === '-' ? null : uid, length: '7d' };
    return {
      window,
      from: { time: time - 1, revision: Number(from) },
      to: { time, revision: Number(to) },
    } as WindowSpan;
  });
}

function isRefused(check: () => void): boolean {
  try {
    check();
    return false;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return true;
  }
}

it.each([
  ['was deleted and declared again', ['a u1 e1 2 9 1', 'b u2 e2 1 1 0'], true],
  ['was started empty by a hub that found the log later', ['a - e1 2 9 1', 'b u2 e2 1 1 0'], true],
  ['had other data long ago', ['a u1 e1 2 9 8', 'b u2 e2 1 1 0'], false],
  ['was restored under its own name', ['a u1 e1 2 9 1', 'a u2 e2 1009 1009 0'], false],
  ['has its first data back', ['a u1 e1 2 9 2', 'b u2 e2 1 1 1', 'a u3 e3 1009 1009 0'], false],
  ['has new data that its user has accepted', ['a u1 e1 2 9 1', 'b u1 e2 1 1 0'], false],
])('asks for a time in the place of the latest point of a cluster that %s, in %j: %s', (_story, windows, expected) => {
  expect(isRefused(() => checkLatestIsClear({ namespace: 'shop', name: 'db' }, spans(...windows)))).toBe(expected);
});

it.each([
  ['was replaced', ['a u e1 2 9 1', 'b u e1 1 6 0'], true],
  ['was replaced long ago', ['a u e1 2 9 8', 'b u e1 1 6 0'], false],
  ['was taken back with no bump', ['a u e1 2 9 1', 'a u e2 4 6 0'], true],
  ['was moved at that revision', ['a u e1 2 5 1', 'a u e2 5 6 0'], false],
  ['has two logs', ['a u e1 2 9 0', 'a u e1 3 9 0'], false],
])('asks for a time in the place of revision 5 of data that %s, in %j: %s', (_story, windows, expected) => {
  expect(isRefused(() => checkRevisionIsClear(spans(...windows), 5))).toBe(expected);
});
