import { expect, it } from 'vitest';
import { findCondition } from '../../../api/conditions.js';
import { presentCluster } from './cluster-view.js';
import { ClusterRecord } from './cluster.entity.js';

function syncedReasonOf(fields: object): string | undefined {
  const synced = { type: 'Synced', status: 'True', reason: 'Synced', message: '', observedGeneration: 1 };
  const record = Object.assign(new ClusterRecord(), {
    spec: { provider: 'native' },
    generation: 1,
    createdAt: new Date(),
    progress: { phase: 'Running', synced, published: {} },
    ...fields,
  });
  return findCondition(presentCluster(record).status.conditions, 'Synced')?.reason;
}

it('says that a deletion waits for the target that a move has left, and for no source', () => {
  const [deleting, left] = [{ deletionRequestedAt: new Date() }, (role: string) => ({ other: { role, spec: {} } })];
  expect(syncedReasonOf({ ...deleting, ...left('Target') })).toBe('MoveUnfinished');
  expect(syncedReasonOf({ ...deleting, ...left('Source') })).toBe('Synced');
  expect(syncedReasonOf(left('Target'))).toBe('Synced');
});
