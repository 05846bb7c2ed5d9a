import { readFile } from 'node:fs/promises';
import supertest from 'supertest';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { promtool, signalPod, startAlertmanager, startPrometheus, type LocalServer } from '../sandbox/index.js';
import { backUp, scheduleManifest } from '../support/backups.js';
import { describeInAll } from '../support/breadth.js';
import { scrape, untilFinding } from '../support/findings.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { Relay } from '../support/relay.js';
import { clusterManifest, clusterPath, eventually, TestHub } from '../support/test-hub.js';

const METRICS_TOKEN = 'a-token-for-prometheus';
const shipped = (name: string) => readFile(`monitoring/${name}`, 'utf8');

it('passes the tests of its alert rules', async () => {
  expect(await promtool(['test', 'rules', 'monitoring/alerts.test.yaml'])).toContain('SUCCESS');
  const tested = await shipped('alerts.test.yaml');
  for (const [, name] of (await shipped('alerts.yaml')).matchAll(/- alert: (\w+)/g))
    expect(tested).toContain(`alertname: ${name}\n`);
});

/** A busy machine has slow disks and elections, and the alerts for those would be true. */
const QUIET = Object.fromEntries(
  ['disk', 'network', 'leader', 'backupcheck'].map((type) => [type, { enabled: false }]),
);

describeInAll(noKubernetes)('with a real Prometheus and Alertmanager', () => {
  const namespace = new Namespace(east);
  const [secure, plain] = [`${namespace.name}/secure`, `${namespace.name}/plain`];
  let hub: TestHub;
  let relay: Relay;
  let prometheus: LocalServer;
  let alertmanager: LocalServer;

  async function series(query: string): Promise<{ metric: Record<string, string>; value: [number, string] }[]> {
    const { body } = await supertest(prometheus.url).get('/api/v1/query').query({ query });
    expect(body, query).toMatchObject({ status: 'success' });
    return body.data.result;
  }
  const targets = async () =>
    (await series('up{member!=""}')).map(({ metric, value }) => `${metric.member} ${value[1]}`).sort();
  const alerts = async () =>
    (await supertest(alertmanager.url).get('/api/v2/alerts')).body
      .map(({ labels }: any) => `${labels.cluster ?? labels.context} ${labels.type} ${labels.severity}`)
      .sort();

  beforeAll(async () => {
    alertmanager = await startAlertmanager();
    const notify = { ETCDHUB_NOTIFY_URL: `${alertmanager.url}/api/v2/alerts`, ETCDHUB_NOTIFY_FORMAT: 'alertmanager' };
    hub = await TestHub.start({
      env: { ETCDHUB_METRICS_TOKEN: METRICS_TOKEN, ETCDHUB_POLL_INTERVAL: '500ms', ...notify },
    });
    const through = await Relay.toApiServer(east);
    relay = through.relay;
    await hub.ok('put', '/contexts/east', { kubeconfig: through.kubeconfig });
    // Neither cluster has an address that the host could dial.
    const native = { provider: 'native', context: 'east', version: newestEtcd.version };
    await hub.apply(
      clusterManifest(secure, {
        ...native,
        inspections: { ...QUIET, request: { enabled: true } },
      }),
      clusterManifest(plain, {
        ...native,
        size: 1,
        tls: { enabled: false },
        inspections: QUIET,
      }),
    );
    for (const id of [secure, plain]) await hub.until(id, 'Ready');
    const config = (await shipped('prometheus.yaml'))
      .replaceAll('credentials_file: /etc/prometheus/etcdhub-token', `credentials: ${METRICS_TOKEN}`)
      .replaceAll('127.0.0.1:8420', new URL(hub.process.url).host)
      .replace(/^( +)- url:.*/m, '$&\n$1  refresh_interval: 1s');
    prometheus = await startPrometheus({
      'config.yaml': `global: {scrape_interval: 2s, evaluation_interval: 2s}\n${config}`,
      'alerts.yaml': await shipped('alerts.yaml'),
    });
  });

  afterAll(async () => {
    await Promise.all([hub.stop(), prometheus.stop(), alertmanager.stop(), namespace.remove()]);
    relay.close();
  });

  it('lets the metrics token read metrics, and nothing else', async () => {
    const statusOf = async (path: string, token = METRICS_TOKEN) =>
      (await supertest(hub.process.url).get(path).auth(token, { type: 'bearer' })).status;
    const paths = [
      '/metrics',
      '/api/v1/prometheus/targets',
      `/api/v1${clusterPath(plain)}/members/plain-0/metrics`,
      '/api/v1/clusters',
      `/api/v1${clusterPath(plain)}/keys`,
    ];
    expect(await Promise.all(paths.map((path) => statusOf(path)))).toEqual([200, 200, 200, 403, 403]);
    expect(await statusOf('/metrics', 'wrong')).toBe(401);
  });

  it("discovers each member, and scrapes it through the hub's tunnel", async () => {
    await eventually(
      async () => expect(await targets()).toEqual(['plain-0 1', 'secure-0 1', 'secure-1 1', 'secure-2 1']),
      60_000,
    );
    const reported = (await series('etcd_server_id{cluster="secure"}')).map(({ metric }) => [
      metric.member,
      metric.server_id,
    ]);
    expect(Object.fromEntries(reported)).toEqual(
      Object.fromEntries((await hub.cluster(secure)).status.members.map(({ name, id }) => [name, id])),
    );
    expect(
      await promtool(['check', 'metrics'], (await scrape(hub)).replace(/^(# \w+ )?(nodejs|process)_.*\n/gm, '')),
    ).toBe('');
  });

  it("has data for the dashboard's queries, and the series that the rules read", async () => {
    await untilFinding(hub, secure, 'placement', {
      severity: 'warning',
      message: expect.stringContaining('secure-0, secure-1, secure-2'),
    });
    await namespace.kubectl(
      'exec',
      'secure-0-0',
      '--',
      'etcdctl',
      '--cacert=/etc/etcd/tls/ca.crt',
      '--cert=/etc/etcd/tls/server.crt',
      '--key=/etc/etcd/tls/server.key',
      '--endpoints=https://localhost:2379',
      'put',
      '/a/b/c',
      'd',
    );
    await backUp(hub, secure);
    const queries: string[] = JSON.parse(await shipped('dashboard.json')).panels.flatMap(
      ({ targets: list = [] }: any) => list.map(({ expr }: any) => expr),
    );
    const names = new Set((await shipped('alerts.yaml')).match(/etcdhub_\w+/g));
    let edits = 0;
    const runHooks = () => hub.patchSpec(plain, { inspections: { request: { depth: 1 + (edits++ % 2) } } });
    for (const query of [...queries, ...names]) {
      const filled = query.replaceAll('$__rate_interval', '1m').replace(/\$\w+/g, '.*');
      await eventually(async () => {
        // The hooks that made the clusters ran before the first scrape, and a rate needs growth between two.
        if (query.includes('etcdhub_hook_')) await runHooks();
        expect(await series(filled), filled).not.toEqual([]);
      });
    }
    await eventually(async () =>
      expect(await series('ALERTS{alertname="EtcdhubFinding", type="placement"}')).toHaveLength(1),
    );
  });

  it('shows a frozen member as down, and tells Alertmanager until it is back', async () => {
    await eventually(async () => expect(await alerts()).toEqual(['secure placement warning']));
    await signalPod(east, namespace.name, 'secure-2-0', 'SIGSTOP');
    await eventually(async () => expect(await targets()).toContain('secure-2 0'));
    await eventually(async () =>
      expect(await alerts()).toEqual(['secure healthy warning', 'secure placement warning']),
    );
    await signalPod(east, namespace.name, 'secure-2-0', 'SIGCONT');
    await eventually(async () => expect(await alerts()).toEqual(['secure placement warning']));
  });

  it('raises one alert for a dead context, and none for the clusters in it', async () => {
    const sent = async () => Number(/^etcdhub_notifications_total{result="sent"} (\d+)/m.exec(await scrape(hub))![1]);
    const backupTemplate = {
      source: { cluster: 'secure' },
      destination: { objectURLTemplate: 'file:///{{ .Name }}.db' },
      timeout: '10s',
    };
    await hub.apply(scheduleManifest(secure, { schedule: '@every 5s', backupTemplate }));
    await hub.patchSpec(secure, { inspections: { backupcheck: { enabled: true } } });
    await untilFinding(hub, secure, 'backupcheck', { severity: 'ok' });
    const before = await sent();
    relay.cut();
    await eventually(async () => expect(await alerts()).toEqual(['east context critical', 'secure placement warning']));
    await untilFinding(hub, secure, 'backupcheck', { severity: 'critical' });
    const { stdout } = await hub.cli(['doctor']);
    expect(stdout).toMatch(/^CRITICAL +context east.*\n.*cannot see 2 clusters/);
    expect(stdout).not.toContain('UNKNOWN');
    relay.mend();
    await eventually(async () => expect(await alerts()).toEqual(['secure placement warning']));
    await untilFinding(hub, secure, 'backupcheck', { severity: 'ok' });
    await hub.afterPolls(secure, 12);
    expect((await sent()) - before).toBe(2);
  });

  it('drops the targets and the series of a cluster that is unmonitored or removed', async () => {
    expect(await targets()).toHaveLength(4);
    await hub.patchSpec(secure, { inspections: { monitor: { enabled: false } } });
    await hub.delete(plain, 'Orphan');
    await eventually(async () => expect([await targets(), await series('{cluster="plain"}')]).toEqual([[], []]));
  });
});
