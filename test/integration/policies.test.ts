import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import { startLocalS3, type LocalS3 } from '../sandbox/index.js';
import { clientWith, makeToken } from '../support/access.js';
import { Bucket, importOf, objectPath, restoreManifest, untilGone } from '../support/backups.js';
import { continuousSchedule, downloadPoint, startOwnEtcd, untilLogged, untilWindows } from '../support/history.js';
import { clusterManifest, secretManifest, TestHub, unique } from '../support/test-hub.js';

const YEARLY = '0 0 29 2 *';
const TO_FILES = { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .Name }}.db' };

function policyManifest(id: string, spec: object, template: object = {}) {
  const whole = {
    clusterSelector: {},
    template: { schedule: YEARLY, backupTemplate: { destination: TO_FILES }, ...template },
    ...spec,
  };
  return { ...clusterManifest(id, whole), kind: 'EtcdBackupPolicy' };
}

/** An import of an address where nothing answers. */
function silentCluster(id: string, labels: object = {}) {
  return clusterManifest(id, { provider: 'imported', connection: { endpoints: ['http://127.0.0.1:1'] } }, { labels });
}

describe('a backup policy', () => {
  let hub: TestHub;
  let s3: LocalS3;

  const schedulesIn = async (namespace: string): Promise<any[]> =>
    (await hub.ok('get', `/namespaces/${namespace}/backupschedules`)).items;
  const namesIn = async (namespace: string) => (await schedulesIn(namespace)).map(({ metadata }) => metadata.name);

  beforeAll(async () => void ([hub, s3] = await Promise.all([TestHub.start(), startLocalS3()])));
  afterAll(() => Promise.all([hub.stop(), s3.stop()]));

  it('gives each matching cluster of its namespace a schedule, for as long as it matches', async () => {
    const [own, other] = [unique('team'), unique('team')];
    const path = objectPath('backuppolicies', `${own}/gold`);
    await hub.apply(
      silentCluster(`${own}/early`, { tier: 'gold' }),
      silentCluster(`${own}/plain`),
      silentCluster(`${other}/far`, { tier: 'gold' }),
    );
    const applied = await hub.apply(
      policyManifest(
        `${own}/gold`,
        { clusterSelector: { matchLabels: { tier: 'gold' } } },
        { retention: { daily: 7, monthly: 3 } },
      ),
    );
    expect(applied.items[0].summary).toMatch(/It keeps the last good backup of each of 7 days, 3 months\.$/);
    await hub.apply(silentCluster(`${own}/late`, { tier: 'gold' }));
    await expect.poll(() => namesIn(own)).toEqual(['gold-early', 'gold-late']);
    expect([await namesIn(other), (await schedulesIn(own))[1].spec.backupTemplate.source]).toEqual([
      [],
      { cluster: 'late' },
    ]);
    expect((await hub.request('delete', objectPath('backupschedules', `${own}/gold-late`)).expect(409)).body.code).toBe(
      'ManagedByPolicy',
    );

    await hub.ok('patch', path, { spec: { template: { schedule: '@daily' } } });
    const taken = continuousSchedule(`${own}/plain`);
    await hub.apply(
      { ...taken, metadata: { namespace: own, name: 'gold-plain' } },
      silentCluster(`${own}/plain`, { tier: 'gold' }),
      silentCluster(`${own}/early`),
    );
    await expect
      .poll(async () => (await hub.ok('get', path)).status)
      .toMatchObject({ counts: { selected: 2, covered: 1 }, conditions: [{ reason: 'Uncovered' }] });
    expect((await schedulesIn(own)).map(({ metadata, spec }) => [metadata.name, spec.schedule])).toEqual([
      ['gold-late', '@daily'],
      ['gold-plain', YEARLY],
    ]);
    expect((await hub.cli(['get', 'policies', '-n', own])).stdout).toMatch(
      /gold +tier=gold +its namespace +@daily .*1\/2 +Uncovered/,
    );

    expect((await hub.cli(['delete', 'policy', `${own}/gold`])).stdout).toMatch(/^backuppolicy .* deleted/);
    expect(await namesIn(own)).toEqual(['gold-plain']);
  });

  it("protects every namespace with an admin's Secrets, and lets no tenant send those elsewhere", async (test) => {
    const [etcd, admins, team, tier] = [await startOwnEtcd(test), unique('admins'), unique('team'), unique('tier')];
    const destination = new Bucket(s3).destination('{{ .Namespace }}/{{ .Name }}.db', {
      encryption: { secretRef: { name: 'key' } },
    });
    const policy = policyManifest(
      `${admins}/all`,
      { allNamespaces: true, clusterSelector: { matchLabels: { tier } } },
      { backupTemplate: { destination }, continuous: {} },
    );
    const operatorOf = async (namespace: string) =>
      clientWith(hub, (await makeToken(hub, { role: 'operator', namespaces: [namespace] })).token);
    const [neighbour, tenant] = [await operatorOf(admins), await operatorOf(team)];
    expect((await neighbour('post', '/apply', [policy]).expect(403)).body.errors[0].path).toBe('spec.allNamespaces');
    await hub.apply(
      secretManifest(`${admins}/bucket`, s3.keys),
      secretManifest(`${admins}/key`, { key: 'a-passphrase-of-some-length' }),
      policy,
    );
    const elsewhere = { backupTemplate: { destination: { endpoint: 'http://127.0.0.1:1' } } };
    await neighbour('patch', objectPath('backuppolicies', `${admins}/all`), { spec: { template: elsewhere } }).expect(
      403,
    );

    await etcd.client.put('first').value('');
    const cluster = importOf(`${team}/db`, etcd);
    await hub.apply({ ...cluster, metadata: { ...cluster.metadata, labels: { tier } } });
    await untilWindows(hub, `${team}/db`);
    await etcd.client.put('second').value('');
    await untilLogged(hub, `${team}/db`, 3);
    expect((await downloadPoint(hub, `${team}/db`, '')).status.revision).toBe(3);
    expect((await tenant('get', `/namespaces/${team}/secrets`)).body.items).toEqual([]);

    const [{ metadata }]: [EtcdBackup] = (await hub.ok('get', `/namespaces/${team}/backups`)).items;
    const backup = objectPath('backups', `${team}/${metadata.name}`);
    await tenant('patch', backup, { spec: elsewhere.backupTemplate }).expect(422);
    await tenant('patch', objectPath('backupschedules', `${team}/all-db`), { spec: elsewhere }).expect(409);
    const clusterTemplate = { clusterName: 'copy', spec: { provider: 'native' } };
    for (const source of [{ backup: metadata.name }, { cluster: 'db' }]) {
      const redirected = { ...source, endpoint: 'http://127.0.0.1:1', secretRef: { name: 'bucket' } };
      const { body } = await tenant('post', '/apply', [
        restoreManifest(`${team}/copy`, { source: redirected, clusterTemplate }),
      ]).expect(422);
      expect(body.errors[0].path).toBe('spec.source.secretRef');
    }

    await hub.ok('delete', objectPath('backuppolicies', `${admins}/all`));
    await untilGone(hub, 'backuppolicies', `${admins}/all`);
    expect((await hub.request('delete', objectPath('secrets', `${admins}/key`)).expect(409)).body.code).toBe(
      'SecretInUse',
    );
    await hub.request('get', `${backup}/snapshot`).expect(200);
  });

  it.for([
    [{}, 'file:///{{ .CreationTimestamp }}.db', /Add \{\{ .ClusterName \}\}/],
    [{ allNamespaces: true }, 'file:///{{ .Name }}.db', /Add \{\{ .Namespace \}\}/],
    [{}, 'file:///{{ .ClusterName }}.db', /two backups the same name/],
  ] as const)('is refused with %j if it would store at %s', async ([spec, objectURLTemplate, message]) => {
    const { body } = await hub
      .request('post', '/apply', [
        policyManifest('any/all', spec, { backupTemplate: { destination: { objectURLTemplate } } }),
      ])
      .expect(422);
    expect(body.errors).toMatchObject([
      { path: 'spec.template.backupTemplate.destination.objectURLTemplate', message: expect.stringMatching(message) },
    ]);
  });
});
