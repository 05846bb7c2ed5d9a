import { expect, it } from 'vitest';
import type { ScheduleRecord } from '../../backups/index.js';
import { regionFaults } from './backup-region.js';

const schedule = (region?: string, labels = {}, paused = false) =>
  ({ labels, spec: { paused, backupTemplate: { destination: { region } } } }) as ScheduleRecord;
const IN_EU = { 'topology.kubernetes.io/region': 'eu-west-1' };

it.each([
  ['the store is in its region', [schedule('eu-west-1')], IN_EU, 1],
  ['the short label says so', [schedule(undefined, { region: 'lab' })], { region: 'lab' }, 1],
  ['the other schedule is paused', [schedule('eu-west-1'), schedule('us-east-1', {}, true)], IN_EU, 1],
  ['another schedule stores elsewhere', [schedule('eu-west-1'), schedule('us-east-1')], IN_EU, 0],
  ["a label overrules the store's region", [schedule('eu-west-1', { region: 'global' })], IN_EU, 0],
  ["the store's region is unknown", [schedule()], IN_EU, 0],
  ['neither region is known', [schedule()], {}, 0],
  ['there is no schedule', [], IN_EU, 0],
])('judges the region of backups when %s', (_name, schedules, labels, faults) => {
  expect(regionFaults({ schedules }, labels)).toHaveLength(faults);
});
