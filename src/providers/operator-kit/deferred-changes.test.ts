import { expect, it } from 'vitest';
import { COREOS_OPERATOR } from '../coreos/translation.js';
import { ETCD_IO_OPERATOR } from '../etcd-io/translation.js';
import { KSTONE_OPERATOR } from '../kstone/translation.js';
import { deferredBy } from './deferred-changes.js';

const before = { provider: 'any', size: 3, version: '3.6.17', deletionPolicy: 'Delete', paused: false } as const;
const image = { repository: 'mirror.example/etcd' };
const args = ['--log-level=warn'];

it.each([
  ['etcd-io defers a flag', ETCD_IO_OPERATOR, { args }, ['spec.args']],
  ['etcd-io passes it on with a resize', ETCD_IO_OPERATOR, { args, size: 5 }, []],
  ['coreos defers it in spite of one', COREOS_OPERATOR, { args, size: 5 }, ['spec.args']],
  [
    'coreos passes only the image on with an upgrade',
    COREOS_OPERATOR,
    { args, image, version: '3.6.18' },
    ['spec.args'],
  ],
  [
    'kstone defers a first label, and no flag',
    KSTONE_OPERATOR,
    { args, pod: { labels: { a: 'b' } } },
    ['spec.pod.labels'],
  ],
])('%s', (_name, operator, edit, expected) => {
  expect(deferredBy(operator, before, { ...before, ...edit })).toEqual(expected);
});
