import { expect, it } from 'vitest';
import { faultInUpgradeStop, knownFaultOf, removalOfFlag, upgradePath } from './etcd-releases.js';
import { isWindowOpen } from './maintenance.js';

it.each([
  ['3.5.13', '3.7.1', [], ['3.5.37', '3.6.18', '3.7.1']],
  ['3.5.31', '3.6.17', [], ['3.5.37', '3.6.17']],
  ['3.5.32', '3.6.17', [], ['3.6.17']],
  ['3.6.10', '3.7.5', [], ['3.6.18', '3.7.5']],
  ['3.4.16', '3.6.17', ['3.5.33'], ['3.5.33', '3.6.17']],
  ['3.6.4', '3.6.17', [], ['3.6.17']],
  ['3.6.17', '3.5.37', [], []],
  ['3.6.18', '3.8.0', [], undefined],
  ['3.6.18', '3.8.0', ['3.7.5'], ['3.7.5', '3.8.0']],
])('goes from %s to %s, given %j, by %j', (from, to, via, path) => {
  expect(upgradePath(from, to, via)).toEqual(path);
});

it('knows the bad releases, and takes no stop below a floor', () => {
  expect(['3.5.2', '3.5.5', '3.5.6', '3.5.20'].map((version) => knownFaultOf(version)?.corrupts)).toEqual([
    true,
    true,
    undefined,
    undefined,
  ]);
  expect([faultInUpgradeStop('3.5.31'), faultInUpgradeStop('3.5.32')]).toEqual([
    expect.stringContaining('3.5.32'),
    undefined,
  ]);
});

it('opens a maintenance window in its own time zone, across midnight', () => {
  const window = { schedule: '0 23 * * 6', duration: '2h', timeZone: 'Europe/Berlin' };
  const times = ['2027-01-02T21:59:59Z', '2027-01-02T22:00:00Z', '2027-01-02T23:59:59Z', '2027-01-03T00:00:00Z'];
  expect(times.map((time) => isWindowOpen(window, new Date(time)))).toEqual([false, true, true, false]);
});

it.each([
  ['--debug', '3.4.37', '3.5.37'],
  ['--log-output=stderr', '3.4.37', '3.5.37'],
  ['--v2-deprecation=not-yet', '3.5.37', '3.6.18'],
])('knows that %s is in etcd %s, and not in %s', (flag, has, lacks) => {
  expect([removalOfFlag(flag, has), removalOfFlag(flag, lacks)].map(Boolean)).toEqual([false, true]);
});

it('does not take a longer flag for one that was removed', () => {
  expect(['--log-outputs=stderr', '--v2-deprecation=write-only'].map((flag) => removalOfFlag(flag, '3.6.18'))).toEqual([
    undefined,
    undefined,
  ]);
});
