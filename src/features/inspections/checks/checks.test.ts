import { describe, expect, it } from 'vitest';
import { compareEvidence, type MemberEvidence } from '../../../clients/etcd/comparison.js';
import { extendTrend, msUntilFull } from '../forecast.js';
import type { Inspection } from '../inspection.js';
import { MetricsWindow } from '../metrics-window.js';
import { nextFinding } from '../next-finding.js';
import { missedSlots } from './backupcheck.js';
import { judgeComparison } from './consistency.js';
import { INSPECTIONS } from './index.js';

const MINUTE = 60_000;
const MIB = 2 ** 20;

const voters = (count: number, more = {}) =>
  Array.from({ length: count }, (_, index) => ({
    id: `${index}`,
    name: `m${index}`,
    role: 'Follower',
    peerURLs: [],
    ...more,
  }));

/** A fake `CheckContext`, which keeps an inspection's memory and last finding between runs. */
function harness(inspection: Inspection, given: object) {
  let memory: unknown;
  const check: any = {
    name: 'shop/db',
    now: 0,
    roundMs: MINUTE,
    cluster: { spec: {}, progress: {} },
    contextLabels: {},
    offers: () => true,
    recall: (initial: any) => (memory ??= initial()),
    ...given,
  };
  async function run() {
    check.now += MINUTE;
    const verdict = await inspection.inspect(check);
    if (verdict)
      check.previous = nextFinding({ clusterUid: '', type: 'disk' }, check.previous, verdict, new Date(check.now));
    return check.previous;
  }
  return { check, run, restartHub: () => (memory = undefined) };
}

it.each([
  [{}, 'critical'],
  [{ tls: { enabled: true } }, 'ok'],
  [{ auth: { secretRef: { name: 'login' } } }, 'ok'],
  [{ expose: { type: 'LoadBalancer', loadBalancerSourceRanges: ['192.0.2.0/24'] } }, 'ok'],
])('judges a load balancer with %j as %s', async (more, severity) => {
  const spec = { tls: { enabled: false }, expose: { type: 'LoadBalancer' }, ...more };
  expect(await harness(INSPECTIONS.exposure, { cluster: { spec } }).run()).toMatchObject({ severity });
});

describe('disk', () => {
  /** Member 1 does 100 fsyncs a round, of the given length. */
  function slowDisk() {
    const bounds = [0.008, 0.512, 1.024, 2.048, Infinity];
    const counts = bounds.map(() => 100_000);
    let window = new MetricsWindow();
    const { run, restartHub } = harness(INSPECTIONS.disk, { members: voters(2), metrics: () => window });
    async function rounds(count: number, seconds: number) {
      const severities = [];
      for (let round = 0; round < count; round += 1) {
        const lines = bounds.map(
          (bound, index) =>
            `etcd_disk_wal_fsync_duration_seconds_bucket{le="${bound === Infinity ? '+Inf' : bound}"} ${(counts[index]! += seconds <= bound ? 100 : 0)}`,
        );
        window.add(new Map([['1', Buffer.from(lines.join('\n'))]]), new Map());
        severities.push((await run()).severity);
      }
      return severities;
    }
    function miss() {
      window.add(new Map([['0', Buffer.alloc(0)]]), new Map([['1', 'no answer']]));
      return run();
    }
    return { rounds, run, miss, restartHub: () => ((window = new MetricsWindow()), restartHub()) };
  }

  it('reports a member after ten minutes above a limit, and clears five minutes after it ends', async () => {
    const { rounds, run } = slowDisk();
    await rounds(1, 0.001);
    expect((await rounds(11, 1.5)).lastIndexOf('ok')).toBe(9);
    expect(await run()).toMatchObject({
      severity: 'critical',
      members: ['1'],
      message: expect.stringMatching(/fsync of m1 is 20\d\d ms/),
    });
    expect((await rounds(6, 0.001)).indexOf('ok')).toBe(4);
  });

  it('passes over a stall of a few minutes', async () => {
    const { rounds } = slowDisk();
    expect(new Set([...(await rounds(2, 0.001)), ...(await rounds(4, 1.5)), ...(await rounds(10, 0.001))])).toEqual(
      new Set(['ok']),
    );
  });

  it('neither forgets nor clears a member that misses scrapes', async () => {
    const { rounds, miss } = slowDisk();
    await rounds(7, 1.5);
    await miss();
    expect((await rounds(4, 1.5)).at(-1)).toBe('critical');
    for (let round = 0; round < 10; round += 1) expect((await miss()).severity).toBe('critical');
  });

  it('does not clear because the hub restarts', async () => {
    const { rounds, restartHub } = slowDisk();
    await rounds(12, 0.001);
    await rounds(12, 1.5);
    restartHub();
    expect(await rounds(3, 1.5)).toEqual(['critical', 'critical', 'critical']);
  });
});

it('judges the round trip to each peer apart', async () => {
  const window = new MetricsWindow();
  const { run } = harness(INSPECTIONS.network, { members: voters(1), metrics: () => window });
  const buckets = (to: string, counts: number[]) =>
    ['0.1', '0.2', '+Inf'].map(
      (le, index) => `etcd_network_peer_round_trip_time_seconds_bucket{To="${to}",le="${le}"} ${counts[index]}`,
    );
  let finding;
  for (let round = 1; round <= 11; round += 1) {
    window.add(
      new Map([
        [
          '0',
          Buffer.from(
            [...buckets('a', [round * 1000, round * 1000, round * 1000]), ...buckets('b', [0, round, round])].join(
              '\n',
            ),
          ),
        ],
      ]),
      new Map(),
    );
    finding = await run();
  }
  expect(finding).toMatchObject({ severity: 'warning', details: { peerP99Ms: 199 } });
});

describe('the forecast', () => {
  const trendOf = (minutes: number, mibAt: (minute: number) => number) =>
    Array.from({ length: minutes }, (_, minute) => ({ time: minute * MINUTE, bytes: mibAt(minute) * MIB })).reduce(
      extendTrend,
      [],
    );

  it('follows steady growth, from a bounded number of points', () => {
    const trend = trendOf(601, (minute) => 100 + minute);
    expect(trend.length).toBeLessThanOrEqual(64);
    expect(msUntilFull(trend, 1000 * MIB)! / MINUTE).toBeCloseTo(300);
  });

  it.each([
    ['too few points', trendOf(5, (minute) => 100 * minute)],
    ['one large load', trendOf(60, (minute) => (minute < 20 ? 10 : 900))],
    ['growth before a defragmentation', trendOf(65, (minute) => (minute < 60 ? 10 * minute : 50))],
  ])('foresees nothing from %s', (_case, trend) => {
    expect(msUntilFull(trend, 1000 * MIB)).toBeUndefined();
  });

  it('warns once, and does not waver, through a day of steady growth', async () => {
    const window = new MetricsWindow();
    window.add(new Map([['0', Buffer.from(`etcd_server_quota_backend_bytes ${2048 * MIB}`)]]), new Map());
    const { check, run } = harness(INSPECTIONS.space, { metrics: () => window, sizesSince: () => [] });
    let severities = '';
    for (let minute = 1; minute <= 1440; minute += 1) {
      check.members = voters(1, { dbSizeBytes: (10 + 0.7 * minute) * MIB });
      severities += (await run()).severity[0];
    }
    expect(severities).toMatch(/^o{170,190}w+$/);
  });

  it('warns of a cluster that is far from full and will be within four hours', async () => {
    const window = new MetricsWindow();
    window.add(new Map([['0', Buffer.from(`etcd_server_quota_backend_bytes ${1000 * MIB}`)]]), new Map());
    const history = Array.from({ length: 30 }, (_, index) => ({
      time: (index - 29) * MINUTE,
      bytes: (50 + 5 * index) * MIB,
    }));
    const { run } = harness(INSPECTIONS.space, {
      members: voters(1, { dbSizeBytes: 200 * MIB }),
      metrics: () => window,
      sizesSince: () => history,
    });
    expect(await run()).toMatchObject({
      severity: 'warning',
      message: expect.stringMatching(/\(20%\)\. At this rate it is full in 2h/),
    });
  });
});

it.each([
  ['3.5.1', 'critical', /diverge after a crash/],
  ['3.4.45', 'warning', /no more fixes/],
  ['3.6.8', 'warning', /stale reads/],
  ['3.6.18', 'ok', /no fault/],
  ['3.8.0', 'ok', /no fault/],
])('judges etcd %s', async (version, severity, message) => {
  const finding = await harness(INSPECTIONS.version, { members: voters(3, { version }) }).run();
  expect(finding).toMatchObject({ severity, message: expect.stringMatching(message) });
});

it.each([
  [['a', 'a', 'b'], 'warning', /node a .*m0, m1/],
  [['a1', 'a2', 'b1'], 'warning', /zone a /],
  [['a1', 'a2', 'b1', 'b2', 'c1'], 'ok', /No node or zone/],
  [['a1', 'a2', 'b1', 'c1'], 'warning', /zone a /],
])('judges members on the nodes %j', async (nodes, severity, message) => {
  const check = {
    members: voters(nodes.length),
    clientOf: ({ id }: any) => ({ target: { node: nodes[id] } }),
    zoneOf: (node: string) => node[0],
  };
  expect(await harness(INSPECTIONS.placement, check).run()).toMatchObject({
    severity,
    message: expect.stringMatching(message),
  });
});

it('remembers the odd member while others are away, until it has been compared again or has gone', async () => {
  let hashes: Record<string, number> = {};
  const inspect = (check: any) => {
    const evidence = Object.entries(hashes).map(([id, value]): MemberEvidence => ({
      id,
      revisions: [9, 9],
      hash: { revision: 9, compactRevision: 0, value },
    }));
    return judgeComparison(check, compareEvidence(evidence, check.members.length, true), true);
  };
  const { check, run } = harness({ cost: 'heavy', inspect }, { members: voters(3) });
  const after = async (seen: typeof hashes) => {
    hashes = seen;
    const { severity, members } = await run();
    return `${severity} ${members.join()}`;
  };
  expect(await after({ 0: 7, 1: 1 })).toBe('critical ');
  expect(await after({ 1: 1, 2: 1 })).toBe('unknown ');
  expect(await after({ 0: 7, 1: 1, 2: 1 })).toBe('critical 0');
  expect(await after({ 0: 7, 2: 1 })).toBe('critical 0');
  expect(await after({ 1: 1, 2: 1 })).toBe('unknown 0');
  check.members.shift();
  expect(await after({ 1: 1, 2: 1 })).toBe('ok ');
});

it.each([
  ['is critical', undefined, 'critical'],
  ['is over once a later one has passed', { phase: 'Passed', completionTime: '2026-03-02' }, 'ok'],
])("a schedule's drill that failed %s", async (_case, lastDrill, severity) => {
  const failed = { phase: 'Failed', backup: 'b', message: 'it could not start', completionTime: '2026-03-01' };
  const schedule = {
    uid: '0',
    spec: { schedule: '@daily', timeZone: 'UTC', drill: {}, backupTemplate: { timeout: '2h' } },
    createdAt: new Date(0),
    lastDrill: failed,
  };
  const cluster = { spec: {}, lastBackup: { name: 'b', time: new Date(0).toISOString() } };
  const { run } = harness(INSPECTIONS.backupcheck, { cluster, backups: () => ({ schedules: [schedule], lastDrill }) });
  expect(await run()).toMatchObject({ severity });
});

describe('missed slots', () => {
  const at = (time: string) => `2026-03-01T${time}:00.000Z`;
  const hourly = (more: object): any => ({
    uid: '00000000',
    spec: { schedule: '@hourly', timeZone: 'UTC', backupTemplate: { timeout: '10m' } },
    createdAt: new Date(at('00:30')),
    lastGood: { name: 'good', time: at('02:00') },
    lastRun: { backup: 'bad', trouble: {} },
    ...more,
  });

  it.each([
    ['while the slot still has time', {}, '03:05', 0],
    ['once it has had it', {}, '03:15', 1],
    ['for each slot since the last good backup', {}, '06:15', 4],
    ['from its creation, without one', { lastGood: null }, '02:15', 2],
    ['when the hub was away', { lastRun: { backup: 'good' } }, '05:30', 3],
    ['not for the time before it was resumed', { retimedAt: new Date(at('08:20')) }, '08:30', 0],
  ])('are counted %s', (_case, more, time, missed) => {
    expect(missedSlots(hourly(more), Date.parse(at(time)))).toBe(missed);
  });
});
