import { describe, expect, it } from 'vitest';
import { attentionOf, inNameOrder, matching, rowsOf, troubleFirst } from './rows';

const NOW = Date.parse('2026-01-01T00:01:00Z');
const at = (secondsAgo: number) => new Date(NOW - secondsAgo * 1000).toISOString();

function cluster(name: string, health: string, secondsAgo: number, labels = {}): any {
  const status = { health, observedAt: at(secondsAgo), placement: { context: 'east' }, conditions: [], members: [] };
  return { metadata: { namespace: 'shop', name, uid: name, labels }, spec: {}, status };
}

function rows(clusters: any[], ...readings: any[]) {
  return rowsOf(inNameOrder(clusters), new Map(readings.map((one) => [one.uid, one])), NOW - 30_000);
}

describe('a row of the fleet', () => {
  it('is Unknown, and has no finding, once its reading is stale', () => {
    const reading = { uid: 'a', health: 'Healthy', observedAt: at(31), finding: { severity: 'warning' } };
    expect(rows([cluster('a', 'Healthy', 40)], reading)).toMatchObject([
      { health: 'Unknown', isStale: true, finding: undefined },
    ]);
  });

  it('never gives an old health a new age', () => {
    const readings = ['a', 'b'].map((uid) => ({ uid, health: 'Degraded', observedAt: at(5) }));
    expect(rows([cluster('a', 'Healthy', 60), cluster('b', 'Healthy', 1)], ...readings)).toMatchObject([
      { health: 'Degraded', observedAt: at(5) },
      { health: 'Healthy', observedAt: at(1) },
    ]);
  });
});

describe('what needs attention', () => {
  const down = { health: 'Degraded', message: 'a-2 is down' };
  const old = { type: 'backupcheck', severity: 'warning', message: 'It has no backup.' };
  const full = { type: 'alarm', severity: 'critical', message: 'It is full.' };
  const [running, busy] = [{ phase: 'Running' }, { phase: 'Updating', operation: { type: 'Upgrade' } }];

  it.for([
    ['a dead member before an old warning', running, { ...down, finding: old }, 'warning: a-2 is down.'],
    [
      'a dead member beside a critical finding',
      running,
      { ...down, finding: full },
      'critical: a-2 is down. It is full.',
    ],
    ['a dead member during an operation', busy, down, 'warning: a-2 is down.'],
    ['a critical finding during an operation', busy, { health: 'Healthy', finding: full }, 'critical: It is full.'],
    ['the warning of a healthy cluster', running, { health: 'Healthy', finding: old }, 'warning: It has no backup.'],
    ['the phase of a new cluster', { phase: 'Creating' }, { ...down, finding: old }, 'Creating: It has no backup.'],
  ] as const)('is %s', ([, status, reading, expected]) => {
    const summary = cluster('a', 'Healthy', 9);
    Object.assign(summary.status, status);
    const { word, message } = attentionOf(rows([summary], { uid: 'a', observedAt: at(1), ...reading })[0]!);
    expect(`${word}: ${message}`).toBe(expected);
  });
});

describe('the fleet', () => {
  const fleet = rows(
    [
      ...['b', 'a', 'warned', 'full'].map((name) => cluster(name, 'Healthy', 1, { tier: name })),
      cluster('stale', 'Healthy', 99),
      cluster('limping', 'Degraded', 1),
      cluster('wrecked', 'Unavailable', 1),
    ],
    { uid: 'full', observedAt: at(2), finding: { severity: 'critical' } },
    { uid: 'warned', observedAt: at(2), finding: { severity: 'warning' } },
  );
  const names = (some: typeof fleet) => some.map((row) => row.cluster.metadata.name).join(' ');

  it('has trouble first, and then the order of the names', () => {
    expect(names(troubleFirst(fleet))).toBe('wrecked full limping stale warned a b');
  });

  it.for([
    [{ search: 'SHOP/W east' }, 'warned wrecked'],
    [{ search: 'tier=a' }, 'a'],
    [{ search: 'constructor=x' }, ''],
    [{ health: 'Unknown' }, 'stale'],
    [{ context: 'west' }, ''],
  ] as const)('is filtered by %j', ([filters, expected]) => {
    expect(names(matching(fleet, filters))).toBe(expected);
  });
});
