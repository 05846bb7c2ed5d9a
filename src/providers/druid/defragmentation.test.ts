import { expect, it } from 'vitest';
import { whySidecarMayDefragment } from './defragmentation.js';

const objection = (time: string, etcd: object = {}) =>
  whySidecarMayDefragment({ spec: { replicas: 3, etcd } } as any, new Date(`2027-01-${time}:00Z`));

it("keeps clear of the sidecar's default, on every third day, for as long as it may take three members", () => {
  const times = ['03T23:45', '03T23:55', '04T00:00', '04T00:45', '04T00:47', '05T00:10'];
  expect(times.map((time) => objection(time) !== undefined)).toEqual([false, true, true, true, false, false]);
  expect(objection('04T00:10')).toContain('Wait until 2027-01-04T00:46:00');
});

it("follows the Etcd's own schedule and timeout", () => {
  const etcd = { defragmentationSchedule: '30 5 * * *', etcdDefragTimeout: '1m0s' };
  const times = ['04T00:10', '05T05:33', '05T05:35'];
  expect(times.map((time) => objection(time, etcd) !== undefined)).toEqual([false, true, false]);
  expect(objection('04T00:10', { defragmentationSchedule: '0 0 31 2 *' })).toBeUndefined();
});
