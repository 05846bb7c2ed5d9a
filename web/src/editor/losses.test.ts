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

  it.each([
    ['shortened', '7d', { window: '36h' }, /shorter window/],
    ['shortened to the default', '30d', {}, /shorter window/],
    ['removed', '7d', undefined, /no longer kept/],
    ['lengthened', '36h', { window: '1d12h1s' }, /^$/],
    ['added', undefined, { window: '1h' }, /^$/],
  ])('knows what is lost when continuous is %s', (_, was, continuous, warning) => {
    const path = was && continuous ? 'continuous.window' : 'continuous';
    const [before, after] = [{ continuous: was && { window: was } }, { continuous }];
    const schedule = item({ kind: 'EtcdBackupSchedule', changes: [`spec.${path}`] });
    const policy = item({ kind: 'EtcdBackupPolicy', changes: [`spec.template.${path}`] });
    for (const losses of [
      lossesOf([schedule], { spec: after }, { spec: before }),
      lossesOf([policy], { spec: { template: after } }, { spec: { template: before } }),
    ])
      expect(losses?.warnings.join() ?? '').toMatch(warning);
  });

  it('names each of several, and asks for their number', () => {
    const items = ['a', 'b'].map((name) => item({ name, downstream: planning('delete') }));
    expect(lossesOf([...items, item({})], undefined)).toEqual({
      warnings: [expect.stringContaining('shop/a'), expect.stringContaining('shop/b')],
      phrase: 'change 2',
    });
  });
});
