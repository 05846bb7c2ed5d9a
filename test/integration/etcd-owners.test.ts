import { DataSource } from 'typeorm';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { migrations } from '../../migrations/index.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { clientWith, makeToken } from '../support/access.js';
import { backupManifest, objectPath } from '../support/backups.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { postOperation } from '../support/operations.js';
import { closedPort, Relay } from '../support/relay.js';
import { clusterManifest, clusterPath, eventually, TestHub, unique } from '../support/test-hub.js';

let hub: TestHub;

beforeAll(async () => {
  hub = await TestHub.start({ env: { ETCDHUB_POLL_INTERVAL: '500ms' } });
});
afterAll(() => hub.stop());

/** An operator of a namespace of its own, with one import. */
async function newTenant(namespace = unique('tenant')) {
  const { token } = await makeToken(hub, { role: 'operator', namespaces: [namespace], readKeys: true });
  const id = `${namespace}/db`;
  const request: ReturnType<typeof clientWith> = (...args) => clientWith(hub, token)(...args);
  const manifestOf = (url: string) =>
    clusterManifest(id, { provider: 'imported', allowMaintenance: true, connection: { endpoints: [url] } });
  const read = () => request('get', `${clusterPath(id)}/keys?key=whose`);
  onTestFinished(async () => {
    await hub.request('delete', clusterPath(id));
  });
  return {
    id,
    namespace,
    request,
    manifestOf,
    imports: (url: string) => request('post', '/apply', [manifestOf(url)]),
    untilItReads: (value: string) =>
      eventually(async () => {
        expect((await read()).body.items?.[0].value.text).toBe(value);
        expect((await hub.cluster(id)).status.health).toBe('Healthy');
      }),
    async untilRefused(cause = 'another namespace has this etcd') {
      await hub.until(id, 'EtcdAvailable', { reason: 'EtcdTaken', message: expect.stringContaining(cause) });
      await read().expect(502);
    },
  };
}

async function relayTo(url: string): Promise<{ relay: Relay; url: string }> {
  const relay = await Relay.to(url);
  onTestFinished(() => relay.close());
  return { relay, url: `http://127.0.0.1:${relay.port}` };
}

describe("another namespace's etcd", () => {
  let etcd: LocalEtcd;
  let url: string;
  const respelt = (address: string) => address.replace('127.0.0.1', 'localhost');

  beforeAll(async () => {
    etcd = await startLocalEtcd({ build: newestEtcd, size: 3 });
    url = etcd.endpoints[0]!;
    await etcd.etcdctl(['put', 'whose', 'owner']);
    await hub.apply(clusterManifest('owner/db', { provider: 'imported', connection: { endpoints: [url] } }));
    await hub.untilHealth('owner/db', 'Healthy');
  });
  afterAll(() => etcd.stop());

  it('is refused at once by the address of any member, in a dry run too', async () => {
    const tenant = await newTenant();
    const { body } = await tenant.imports(etcd.endpoints[2]!).expect(403);
    expect(body.errors).toMatchObject([
      { path: 'spec.connection.endpoints', message: expect.stringContaining('admin') },
    ]);
    expect(body.detail).not.toContain('owner');
    await tenant.request('put', `${clusterPath(tenant.id)}?dryRun=true`, tenant.manifestOf(url)).expect(403);
    await tenant.imports(`http://127.0.0.1:${await closedPort()}`).expect(200);
    await tenant.request('patch', clusterPath(tenant.id), { spec: { connection: { endpoints: [url] } } }).expect(403);
  });

  it('is neither read, compacted nor backed up by any other way to it', async () => {
    const tenant = await newTenant();
    const relayed = await relayTo(etcd.endpoints[1]!);
    await tenant.imports(relayed.url).expect(200);
    await tenant.untilRefused();
    expect((await hub.cluster(tenant.id)).status).toMatchObject({ members: [] });
    expect((await postOperation(hub, tenant.id, { type: 'Compact' })).body.detail).toContain('another namespace');
    // An admin who only relabels the import has not allowed it.
    await hub.ok('patch', clusterPath(tenant.id), { metadata: { labels: { seen: 'yes' } } });
    await hub.afterPolls(tenant.id, 2);
    await tenant.untilRefused();

    const id = `${tenant.namespace}/copy`;
    const destination = { objectURLTemplate: 'file:///{{ .Namespace }}/a.db' };
    const backupOf = (clusterURL: string) => [backupManifest(id, { source: { clusterURL }, destination })];
    await tenant.request('post', '/apply', backupOf(url)).expect(403);
    await tenant.request('post', '/apply', backupOf(respelt(url))).expect(200);
    await eventually(async () =>
      expect((await hub.ok('get', objectPath('backups', id))).status.message).toContain(
        'another namespace has this etcd',
      ),
    );
    await hub.request('delete', objectPath('backups', id));
  });

  it('is shared once an admin of the whole hub applies the import, which the tenant can still edit', async () => {
    const tenant = await newTenant();
    await tenant.imports(respelt(url)).expect(200);
    await tenant.untilRefused();
    await hub.apply(tenant.manifestOf(respelt(url)));
    await tenant.untilItReads('owner');
    await tenant
      .request('post', '/apply', [
        {
          ...tenant.manifestOf(respelt(url)),
          metadata: { namespace: tenant.namespace, name: 'db', labels: { a: 'b' } },
        },
      ])
      .expect(200);

    // The admin allowed that address, and no other.
    await tenant.imports((await relayTo(url)).url).expect(200);
    await tenant.untilRefused();
    await tenant.imports(respelt(url)).expect(200);
    await tenant.untilItReads('owner');

    // The first namespace loses no access by that grant.
    const { token } = await makeToken(hub, { role: 'operator', namespaces: ['owner'] });
    const connection = { endpoints: [(await relayTo(url)).url] };
    await clientWith(hub, token)('post', '/apply', [
      clusterManifest('owner/again', { provider: 'imported', connection }),
    ]).expect(200);
    await hub.untilHealth('owner/again', 'Healthy');
    await hub.delete('owner/again');

    // A database from before claims existed does not say who declared what.
    await hub.stop();
    const database = await new DataSource({ type: 'postgres', url: hub.databaseUrl, migrations }).initialize();
    for (const _ of migrations.slice(migrations.findIndex(({ name }) => name.startsWith('EtcdClaims'))))
      await database.undoLastMigration();
    await database.destroy();
    await hub.launch();
    const late = await newTenant();
    await late.imports((await relayTo(url)).url).expect(200);
    for (const id of [tenant.id, 'owner/db']) expect((await hub.afterPolls(id, 2)).status.health).toBe('Healthy');
    await late.untilRefused();
  });
});

it('tells apart two etcds with equal IDs and equal advertised addresses', async () => {
  const advertised = await relayTo(`http://127.0.0.1:${await closedPort()}`);
  const peerUrl = `http://127.0.0.1:${await closedPort()}`;
  const args = [
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=member-0=${peerUrl}`,
    '--initial-cluster-token=equal',
    `--advertise-client-urls=${advertised.url}`,
  ];
  const start = async (value: string) => {
    const etcd = await startLocalEtcd({ build: newestEtcd, size: 1, args });
    onTestFinished(() => etcd.stop());
    await etcd.etcdctl(['put', 'whose', value]);
    const [tenant, way] = [await newTenant(), await relayTo(etcd.endpoints[0]!)];
    return { ...tenant, ...way, direct: etcd.endpoints[0]! };
  };
  const [first, second] = await Promise.all([start('1st'), start('2nd')]);
  await first.imports(first.url).expect(200);
  await first.untilItReads('1st');

  // While the first etcd is silent, the second could be the same etcd.
  first.relay.cut();
  await second.imports(second.url).expect(200);
  await second.untilRefused('does not answer');
  first.relay.mend();
  await second.untilItReads('2nd');
  expect((await hub.cluster(first.id)).status.clusterId).toBe((await hub.cluster(second.id)).status.clusterId);

  // Once admitted, neither import depends on the other. Nor can the older import be led to the newer one's etcd, by its
  // members or by an edit.
  first.relay.cut();
  second.relay.redirect(second.direct);
  await hub.afterPolls(second.id, 2);
  await second.untilItReads('2nd');
  advertised.relay.redirect(second.direct);
  await first.untilRefused();
  advertised.relay.cut();
  await first.imports(second.direct).expect(200);
  await hub.afterPolls(first.id, 2);
  await first.untilRefused();
  await second.untilItReads('2nd');
});

it.skipIf(noKubernetes)("keeps a tenant from another's managed cluster, though its pods are within reach", async () => {
  const shared = new Namespace(east);
  onTestFinished(() => shared.remove());
  await hub.addContexts(east);
  const spec = { provider: 'native', context: 'east', size: 1, version: newestEtcd.version, tls: { enabled: false } };
  await hub.apply(clusterManifest('platform/managed', { ...spec, targetNamespace: shared.name }));
  onTestFinished(() => hub.delete('platform/managed', 'Orphan'));
  await hub.until('platform/managed', 'Ready', { status: 'True' }, 180_000);

  const tenant = await newTenant(shared.name);
  const connection = { pods: { selector: 'app.kubernetes.io/managed-by=etcdhub' } };
  const manifest = clusterManifest(tenant.id, { provider: 'imported', context: 'east', connection });
  await tenant.request('post', '/apply', [manifest]).expect(200);
  await tenant.untilRefused();
  await hub.apply(manifest);
  await hub.untilHealth(tenant.id, 'Healthy');
});
