import { describe, expect, it } from 'vitest';
import { clearVersion } from './version-gate.js';

const declared = (spec: object): any => ({ name: 'db', spec: { size: 3, ...spec } });

/** A member without a version is down. */
async function gate(running: (string | undefined)[], given: string, wanted: string, more: any = {}) {
  const members = running.map((version) => ({ version, healthy: version !== undefined }));
  const scope: any = {
    cluster: declared({ version: wanted, args: ['--new'], size: more.size ?? 3 }),
    order: { clearedVersion: more.cleared },
    lastPoll: { detail: { everHadQuorum: more.everHadQuorum ?? true } },
    observe: async () => ({ members }),
  };
  const previous = declared({ version: '3.4.45', args: ['--old'] });
  const { cluster, requeue } = await clearVersion(more.operator ?? {}, scope, { version: given, size: 3 }, previous);
  return [cluster?.spec.version, cluster?.spec.args?.[0], requeue?.reason];
}

const all = (version: string) => [version, version, version];
const HELD = [undefined, undefined, 'UpgradePending'];

describe("an operator's version", () => {
  it.each([
    ['a later minor version', '3.5.37', '3.6.18'],
    ['a later patch release', '3.6.17', '3.6.18'],
    ['an earlier patch release', '3.6.18', '3.6.17'],
  ])('goes to %s only once an upgrade has cleared it', async (_name, from, to) => {
    expect(await gate(all(from), from, to)).toEqual(HELD);
    expect(await gate(all(from), from, to, { cleared: to })).toEqual([to, '--new', undefined]);
  });

  it('stops at each minor version, with the flags that the members have', async () => {
    expect(await gate(all('3.4.45'), '3.4.45', '3.6.18', { cleared: '3.6.18' })).toEqual(HELD);
    const atStop = ['3.5.37', '--old', 'UpgradePending'];
    expect(await gate(all('3.4.45'), '3.4.45', '3.6.18', { cleared: '3.5.37' })).toEqual(atStop);
    expect(await gate(all('3.5.37'), '3.5.37', '3.6.18', { cleared: '3.5.37' })).toEqual(atStop);
    expect(await gate(['3.4.45', '3.5.37', '3.5.37'], '3.5.37', '3.6.18', { cleared: '3.6.18' })).toEqual(HELD);
    expect(await gate(all('3.5.37'), '3.5.37', '3.6.18', { cleared: '3.6.18' })).toEqual([
      '3.6.18',
      '--new',
      undefined,
    ]);
  });

  it.each([
    ['is taken back', ['3.5.37', '3.5.37', undefined], '3.6.99', '3.5.37'],
    ['is corrected', ['3.5.37', '3.5.37', undefined], '3.6.99', '3.6.18'],
    ['of a lone member is taken back', [undefined], '3.6.99', '3.5.37'],
  ])('needs no backup when an upgrade that has halted %s', async (_name, running, given, wanted) => {
    expect(await gate(running, given, wanted)).toEqual([wanted, '--new', undefined]);
  });

  it('waits while the members of a cluster with data are out of sight, but not for one that never ran', async () => {
    expect(await gate([], '3.5.37', '3.6.18')).toEqual(HELD);
    expect(await gate([], '3.5.99', '3.6.18', { everHadQuorum: false })).toEqual(['3.6.18', '--new', undefined]);
  });

  it('is not set back a minor version that every member has left', async () => {
    expect(await gate(all('3.6.18'), '3.6.18', '3.5.37')).toEqual([undefined, undefined, 'DowngradeRefused']);
  });

  it('needs a new backup at the resize that brings it to the members', async () => {
    const operator = { deferral: { until: 'Resize' } };
    expect(await gate(all('3.5.37'), '3.6.18', '3.6.18', { operator })).toEqual(['3.6.18', '--new', undefined]);
    expect(await gate(all('3.5.37'), '3.6.18', '3.6.18', { operator, size: 5 })).toEqual(HELD);
  });
});
