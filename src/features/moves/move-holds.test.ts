import { expect, it } from 'vitest';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { MoveHolds } from './move-holds.js';

const move = { id: '1', type: 'Move' };

it.each<[string, object, string[]]>([
  ['nothing of a cluster that is not moving', {}, []],
  ['nothing for the source that a move has left', { other: { role: 'Source' } }, []],
  ['the deletion for a target that a move has left', { other: { role: 'Target' } }, ['deletion']],
  ['edits and the deletion while the move runs', { operation: move }, ['spec', 'deletion']],
  ['the same while the engine finishes it alone', { other: { role: 'Bridged' } }, ['spec', 'deletion']],
  [
    'even orphaning while it owes the writes',
    { operation: move, other: { role: 'Target', stoppedAt: 1 } },
    ['spec', 'deletion', 'orphaning'],
  ],
  [
    'no orphaning once no operation would give the writes back',
    { other: { role: 'Target', stoppedAt: 1 } },
    ['deletion'],
  ],
  [
    'no orphaning on the word of a stale database',
    { operation: move, other: { role: 'Target', stoppedAt: 1 }, standing: 'Ahead' },
    ['spec', 'deletion'],
  ],
])('a move holds %s', (_name, columns, blocked) => {
  const cluster = { operation: null, standing: null, ...columns } as ClusterRecord;
  expect(new MoveHolds().holdsOn(cluster).flatMap((hold): string[] => (hold ? hold.blocks : []))).toEqual(blocked);
});
