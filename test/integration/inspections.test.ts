import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startLocalEtcd } from '../sandbox/index.js';
import { backUp, fill, importOf, objectPath, scheduleManifest } from '../support/backups.js';
import { findingsOf, importLocal, scrape, untilFinding } from '../support/findings.js';
import { newestEtcd } from '../support/kubernetes.js';
import { runOperation } from '../support/operations.js';
import {
  clusterManifest,
  clusterPath,
  eventually,
  query,
  secretManifest,
  TestHub,
  unique,
} from '../support/test-hub.js';

let hub: TestHub;

beforeAll(async () => {
  hub = await TestHub.start({ env: { ETCDHUB_POLL_INTERVAL: '300ms', ETCDHUB_KSTONE_METRICS: 'true' } });
});
afterAll(() => hub.stop());

describe.concurrent('inspections', () => {
  it('finds nothing wrong with a sound cluster but its lack of backups, and doctor says so', async (test) => {
    const { id, etcd } = await importLocal(hub, test);
    const types =
      'alarm certificates consistency disk fragmentation healthy leader network placement size space sync version';
    await eventually(async () => {
      const [worst, ...rest] = Object.values(await findingsOf(hub, id));
      expect(worst).toMatchObject({
        type: 'backupcheck',
        severity: 'warning',
        remedy: expect.stringContaining(`backup create ${id}`),
      });
      expect(
        rest
          .filter((one) => one?.severity === 'ok')
          .map((one) => one!.type)
          .sort()
          .join(' '),
      ).toBe(types);
    });
    expect(await hub.cli(['doctor', id])).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/^WARNING .*backupcheck[^]*Remedy: /),
    });
    expect(await hub.cli(['doctor', id, '--fail-on', 'critical', '--quiet'])).toMatchObject({ code: 0, stdout: '' });

    await backUp(hub, id);
    await untilFinding(hub, id, 'backupcheck', { severity: 'warning', message: expect.stringContaining('is flagged') });
    await fill(etcd, 1);
    await backUp(hub, id);
    await untilFinding(hub, id, 'backupcheck', { severity: 'ok' });
    expect(await hub.cli(['doctor', id])).toMatchObject({ code: 0, stdout: 'Nothing is wrong.\n' });
    expect((await hub.reasons(id)).filter((reason) => reason.startsWith('Finding'))).toEqual(['FindingCleared']);

    await hub.patchSpec(id, { inspections: { backupcheck: { maxAge: '1s' }, disk: { enabled: false } } });
    await untilFinding(hub, id, 'backupcheck', {
      severity: 'warning',
      message: expect.stringContaining('wanted every 1s'),
    });
    expect(await findingsOf(hub, id)).not.toHaveProperty('disk');
  });

  it('follows a member that goes, the quorum, and then all sight of the cluster', async (test) => {
    const { id, etcd } = await importLocal(hub, test, { size: 3 });
    await untilFinding(hub, id, 'placement', {
      severity: 'warning',
      message: expect.stringContaining('host 127.0.0.1'),
    });
    await etcd.members[0]!.stop();
    const { since } = await untilFinding(hub, id, 'healthy', {
      severity: 'warning',
      message: expect.stringMatching(/: member-0 \([^,]*survives: 0/),
    });
    await hub.afterPolls(id, 3);
    expect((await findingsOf(hub, id)).healthy?.since).toBe(since);
    await etcd.members[1]!.stop();
    await untilFinding(hub, id, 'healthy', { severity: 'critical' });
    expect(await hub.cli(['doctor', '-n', 'shop'])).toMatchObject({
      code: 4,
      stdout: expect.stringMatching(/^CRITICAL/),
    });
    await etcd.members[2]!.stop();
    await hub.untilHealth(id, 'Unknown');
    await untilFinding(hub, id, 'healthy', { severity: 'unknown' });
    const findings = await findingsOf(hub, id);
    expect([findings.alarm, findings.version, findings.space].map((one) => one?.severity)).toEqual([
      'unknown',
      'unknown',
      'unknown',
    ]);
    expect(findings.placement?.message).toContain('It was last warning');
  });

  it('warns before the quota is reached, and of the alarm once it is', async (test) => {
    const spec = { allowMaintenance: true, maintenance: { defragment: { minUnused: '4Mi' } } };
    const { id, etcd } = await importLocal(hub, test, { args: [`--quota-backend-bytes=${32 * 2 ** 20}`] }, spec);
    await untilFinding(hub, id, 'space', { severity: 'ok', details: { quotaBytes: 32 * 2 ** 20 } });
    const fileSize = async () => (await hub.afterPolls(id, 2)).status.members[0]!.dbSizeBytes! / 2 ** 20;
    await fill(etcd, 100, 16, 'spare/');
    await fill(etcd, 320, 64 * 1024);
    for (let round = 0; (await fileSize()) < 26; round += 1) await fill(etcd, 16, 64 * 1024, `key/${round}/`);
    await untilFinding(hub, id, 'space', {
      severity: 'warning',
      message: expect.stringMatching(/of 32 MiB \([89]\d%\)/),
    });
    await expect(fill(etcd, 200, 512 * 1024)).rejects.toThrow(/./);
    await untilFinding(hub, id, 'alarm', { severity: 'critical', remedy: `Run "etcdhub reclaim-space ${id}".` });
    await untilFinding(hub, id, 'space', { severity: 'critical' });
    expect(await scrape(hub)).toMatch(
      new RegExp(`^kstone_inspection_etcd_endpoint_alarm{clusterName="${id.slice(5)}",.*NOSPACE"} 1$`, 'm'),
    );

    await etcd.etcdctl(['del', '--prefix', 'key/']);
    await runOperation(hub, id, { type: 'Compact' });
    // etcd counts the freed pages as unused only at a later commit. Under the alarm, only a real delete makes one.
    let spare = 0;
    await eventually(async () => {
      await etcd.etcdctl(['del', `spare/${spare++}`]);
      expect((await findingsOf(hub, id)).fragmentation?.severity).toBe('warning');
    });
    await runOperation(hub, id, { type: 'ReclaimSpace' });
    for (const type of ['alarm', 'space', 'fragmentation']) await untilFinding(hub, id, type, { severity: 'ok' });
  });

  it("counts changes of leader from the members' own metrics, and keeps them in the history", async (test) => {
    const { id } = await importLocal(hub, test, { size: 2 }, { allowMaintenance: true });
    await untilFinding(hub, id, 'size', { severity: 'warning' });
    await untilFinding(hub, id, 'leader', { severity: 'ok' });
    for (let move = 0; move < 4; move += 1) {
      await runOperation(hub, id, { type: 'MoveLeader' });
      await hub.afterPolls(id, 2);
    }
    await untilFinding(hub, id, 'leader', { severity: 'warning', details: { leaderChanges: 4 } });
    await untilFinding(hub, id, 'disk', { details: { fsyncP99Ms: expect.any(Number) } });
    await eventually(async () => {
      const { items } = await hub.ok('get', `${clusterPath(id)}/history`);
      expect(items.reduce((sum: number, point: any) => sum + point.leaderChanges, 0)).toBe(4);
    });
  });

  it('reads certificates and metrics through mutual TLS and a login', async ({ onTestFinished }) => {
    const etcd = await startLocalEtcd({ build: newestEtcd, size: 2, tls: 'mutual', args: ['--bcrypt-cost=4'] });
    onTestFinished(() => etcd.stop());
    for (const command of ['user add root:sesame', 'user grant-role root root', 'put /a/b/c 1', 'auth enable'])
      await etcd.etcdctl(command.split(' '));
    const [name, { ca, cert, key }] = [unique('db'), etcd.tls!];
    const id = `shop/${name}`;
    await hub.apply(
      secretManifest(id, { 'ca.crt': ca, 'tls.crt': cert, 'tls.key': key, username: 'root', password: 'sesame' }),
      clusterManifest(id, {
        provider: 'imported',
        connection: { endpoints: etcd.endpoints, secretRef: { name } },
        inspections: { request: { enabled: true } },
      }),
    );
    await untilFinding(hub, id, 'certificates', { severity: 'ok', message: expect.stringContaining('in 364d') });
    for (const type of ['space', 'consistency', 'request']) await untilFinding(hub, id, type, { severity: 'ok' });
    expect((await hub.ok('get', `${clusterPath(id)}/keys?key=/a/b/c`)).items[0].value.text).toBe('1');
    for (const [warnBefore, severity] of [
      ['400d', 'warning'],
      ['1500d', 'critical'],
    ]) {
      await hub.patchSpec(id, { inspections: { certificates: { warnBefore } } });
      await untilFinding(hub, id, 'certificates', { severity });
    }
  });

  it('names a permission that is missing', async (test) => {
    const { id, etcd } = await importLocal(hub, test, { args: ['--bcrypt-cost=4'] });
    const commands =
      'user add root:sesame,user grant-role root root,role add app,role grant-permission app read /app/ --prefix,user add app:little,user grant-role app app,auth enable';
    for (const command of commands.split(',')) await etcd.etcdctl(command.split(' '));
    const connection = { endpoints: etcd.endpoints, secretRef: { name: id.slice(5) } };
    await hub.apply(
      secretManifest(id, { username: 'app', password: 'little' }),
      importOf(id, etcd, { connection, inspections: { request: { enabled: true } } }),
    );
    await untilFinding(hub, id, 'request', {
      severity: 'unknown',
      message: expect.stringContaining("does not let the hub's user"),
    });
    expect((await hub.request('get', `${clusterPath(id)}/keys`)).body.code).toBe('EtcdDenied');
    await hub.patchSpec(id, { inspections: { request: { prefix: '/app/' } } });
    await untilFinding(hub, id, 'request', { severity: 'ok' });
  });

  it('counts keys and writes by prefix, across a restart of etcd, and ends its watch when switched off', async (test) => {
    const { id, etcd } = await importLocal(hub, test);
    await fill(etcd, 30, 16, '/registry/pods/');
    await hub.patchSpec(id, { inspections: { request: { enabled: true } } });
    const figures = (prefix: string, wanted: object) => ({
      details: { prefixes: expect.arrayContaining([expect.objectContaining({ prefix, ...wanted })]) },
    });
    await untilFinding(hub, id, 'request', figures('/registry/pods/', { keys: 30, puts: 0 }));
    await fill(etcd, 5, 16, '/registry/"odd"\\\n/');
    await etcd.members[0]!.stop();
    await etcd.members[0]!.start();
    await etcd.etcdctl(['del', '--prefix', '/registry/pods/1']);
    await untilFinding(hub, id, 'request', figures('/registry/pods/', { keys: 19, deletes: 11 }));
    const metrics = await scrape(hub);
    expect(metrics).toContain(
      `cluster="${id.slice(5)}",context="",prefix="/registry/\\"odd\\"\\\\\\\\x0a/",operation="put"} 5\n`,
    );
    expect(metrics).toContain(
      `kstone_inspection_etcd_key_total{clusterName="${id.slice(5)}",namespace="shop",etcdPrefix="registry",resourceName="pods"} 19\n`,
    );

    const watchers = async () =>
      /^etcd_debugging_mvcc_watcher_total (\d+)/m.exec(
        (await hub.request('get', `${clusterPath(id)}/members/member-0/metrics`)).text,
      )?.[1];
    expect(await watchers()).toBe('1');
    await hub.patchSpec(id, { inspections: { request: null } });
    await eventually(async () => expect(await watchers()).toBe('0'));
    await hub.delete(id);
    expect(await scrape(hub)).not.toContain(id.slice(5));
  });

  it('reports a schedule that misses its slots, until it is mended', async (test) => {
    const { id, etcd } = await importLocal(hub, test);
    await fill(etcd, 3);
    const destination = { objectURLTemplate: 'file:///{{ .Name }}.db', encryption: { secretRef: { name: 'missing' } } };
    await hub.apply(
      scheduleManifest(id, {
        schedule: '@every 2s',
        backupTemplate: { source: { cluster: id.slice(5) }, destination },
      }),
    );
    await untilFinding(hub, id, 'backupcheck', {
      severity: 'critical',
      message: expect.stringMatching(/no good backup.*has missed \d+ slots/),
    });
    await hub.apply(secretManifest('shop/missing', { key: 'a-key-that-is-long-enough-to-be-taken-0123456789' }));
    await untilFinding(hub, id, 'backupcheck', { severity: 'ok', details: { missedSlots: 0 } });
    await hub.request('delete', objectPath('backupschedules', id));
  });

  it('keeps a history in three steps, and prunes it and the events', async (test) => {
    const { id, etcd } = await importLocal(hub, test);
    const { uid } = (await hub.cluster(id)).metadata;
    await hub.afterPolls(id, 2);
    await fill(etcd, 40);
    await query(
      hub.databaseUrl,
      `INSERT INTO history (cluster_uid, step, time, healthy, degraded, unavailable, unknown, revisions, seconds, latency_sum, latency_polls, leader_changes)
       SELECT '${uid}', step, date_trunc('day', now()) - age, 1, 1, 0, 0, 0, 0, 0, 0, 0
       FROM unnest('{60,900,21600}'::int[]) AS step, unnest('{1d,30d,100d}'::interval[]) AS age;
       INSERT INTO events (subject_uid, type, reason, message, time, published)
       SELECT '${uid}', 'Normal', CASE WHEN n = 1200 THEN 'Old' ELSE 'Filler' END, '', now() - CASE WHEN n = 1200 THEN interval '31d' ELSE '0' END, true
       FROM generate_series(1, 1200) AS n`,
    );
    const historyOf = async (range: string) => (await hub.ok('get', `${clusterPath(id)}/history?range=${range}`)).items;
    await eventually(async () => {
      const kept = await query(
        hub.databaseUrl,
        `SELECT step, count(*)::int FROM history WHERE cluster_uid = '${uid}' AND degraded = 1 GROUP BY 1 ORDER BY 1`,
      );
      expect(kept).toEqual([
        { step: 900, count: 1 },
        { step: 21_600, count: 2 },
      ]);
      const events = await query(hub.databaseUrl, `SELECT reason FROM events WHERE subject_uid = '${uid}'`);
      expect(events).toHaveLength(999);
    }, 60_000);
    for (const [range, stepSeconds] of [
      ['1h', 60],
      ['7d', 900],
      ['90d', 21_600],
    ] as const) {
      const points = await historyOf(range);
      expect(points.at(-1)).toMatchObject({
        stepSeconds,
        health: 'Healthy',
        revision: 41,
        leader: 'member-0',
        dbSizeBytes: expect.any(Number),
      });
      expect(points.some((point: any) => point.revisionsPerSecond > 0)).toBe(true);
    }
    const first = await hub.ok('get', `${clusterPath(id)}/history?range=90d&limit=1`);
    const second = await hub.ok('get', `${clusterPath(id)}/history?range=90d&limit=1&continue=${first.continue}`);
    expect([...first.items, ...second.items]).toEqual((await historyOf('90d')).slice(0, 2));
    expect((await hub.cli(['history', id])).stdout).toMatch(/^TIME .*\n.*Healthy .*member-0/);
  });

  it.for([
    [{ consistancy: { enabled: true } }, 'spec.inspections.consistancy', /Did you mean "consistency"/],
    [{ disk: false }, 'spec.inspections.disk', /enabled: false/],
    [{ request: { depht: 1 } }, 'spec.inspections.request.depht', /Did you mean "depth"/],
  ] as const)('refuses the settings %j', async ([inspections, path, message]) => {
    const manifest = clusterManifest('shop/wrong', {
      provider: 'imported',
      connection: { endpoints: ['http://127.0.0.1:1'] },
      inspections,
    });
    expect((await hub.request('post', '/apply', [manifest]).expect(422)).body.errors).toMatchObject([
      { path, message: expect.stringMatching(message) },
    ]);
  });
});
