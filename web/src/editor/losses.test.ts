import { describe, expect, it } from 'vitest';
import type { AppliedItem } from '../api/types';
import { lossesOf } from './losses';

const item = (given: Partial<AppliedItem>): AppliedItem => ({
  kind: 'EtcdCluster',
  namespace: 'shop',
  name: 'orders',
  action: 'configured',
  changes: [],
  ...given,
});
const planning = (action: 'create' | 'delete') => [
  { cluster: 'orders', objects: [{ action, kind: 'PersistentVolumeClaim', name: 'orders-4-data', changes: [] }] },
];
const unreachable = [
  { cluster: 'orders', objects: [], note: 'The context does not answer.', incomplete: true as const },
];
const retention = { kind: 'EtcdBackupSchedule' as const, changes: ['spec.retention.keep'] };

describe('what a change destroys', () => {
  it.each([
    ['a volume that goes', { changes: ['spec.size'], downstream: planning('delete') }, {}],
    ['a size that could not be previewed', { changes: ['spec.size'], downstream: unreachable }, {}],
    ["a set's size", { changes: ['spec.template.spec.size'], downstream: unreachable }, {}],
    ['the policy Delete', { changes: ['spec.deletionPolicy'] }, { spec: { deletionPolicy: 'Delete' } }],
    [
      "a set's policy Delete",
      { changes: ['spec.template.spec.deletionPolicy'] },
      { spec: { template: { spec: { deletionPolicy: 'Delete' } } } },
    ],
    ['a policy among many documents', { changes: ['spec.deletionPolicy'] }, undefined],
    ...(['Delete', 'RetainData'] as const).map((deletion): [string, Partial<AppliedItem>, object] => [
      `a deletion that goes ahead under ${deletion}`,
      { changes: ['spec.finalBackup'], downstream: [{ cluster: 'orders', objects: [], deletion }] },
      {},
    ]),
    ['an end of a pause that could not be previewed', { changes: ['spec.paused'], downstream: unreachable }, {}],
    ['a new retention', retention, { spec: { retention: { keep: 1 } } }],
  ])('asks for the name: %s', (_, given, draft) => {
    expect(lossesOf([item(given)], draft)?.phrase).toBe('orders');
  });

  it.each([
    ['growing', { changes: ['spec.size'], downstream: planning('create') }, {}],
    ['a label that could not be previewed', { changes: ['metadata.labels.tier'], downstream: unreachable }, {}],
    ['a safer policy', { changes: ['spec.deletionPolicy'] }, { spec: { deletionPolicy: 'Orphan' } }],
    ['no retention any more', { ...retention, changes: ['spec.retention'] }, { spec: {} }],
  ])('does not ask: %s', (_, given, draft) => {
    expect(lossesOf([item(given)], draft)).toBeUndefined();
  });

  it('names each of several, and asks for their number', () => {
    const items = ['a', 'b'].map((name) => item({ name, downstream: planning('delete') }));
    expect(lossesOf([...items, item({})], undefined)).toEqual({
      warnings: [expect.stringContaining('shop/a'), expect.stringContaining('shop/b')],
      phrase: 'change 2',
    });
  });
});
