import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { ClusterClient } from '../../src/clients/etcd/cluster-client.js';
import type { EtcdCaller } from '../../src/clients/etcd/member-client.js';
import { toHexId } from '../../src/clients/etcd/protocol.js';
import { DirectRoute } from '../../src/clients/etcd/route.js';
import { AddressPolicy } from '../../src/lib/address-policy.js';
import { startLocalEtcd, type LocalEtcd, type LocalEtcdOptions } from '../sandbox/index.js';
import { ServerProcess } from '../sandbox/local/server-process.js';
import { clientWith, makeToken } from '../support/access.js';
import { backUp, fill } from '../support/backups.js';
import { newestEtcd } from '../support/kubernetes.js';
import { runOperation } from '../support/operations.js';
import { closedPort } from '../support/relay.js';
import {
  clusterManifest,
  clusterPath,
  conditionOf,
  eventually,
  secretManifest,
  TestHub,
  unique,
} from '../support/test-hub.js';

let hub: TestHub;
beforeAll(async () => {
  hub = await TestHub.start();
});
afterAll(() => hub.stop());

async function startEtcd(options: Omit<LocalEtcdOptions, 'build'>): Promise<LocalEtcd> {
  const etcd = await startLocalEtcd({ build: newestEtcd, ...options });
  onTestFinished(() => etcd.stop());
  return etcd;
}

/** A stand-in for a Service: each connection goes to another of the members that run. */
async function startService() {
  const service = { url: '', etcd: undefined as LocalEtcd | undefined };
  let turn = 0;
  const server = createServer((near) => {
    const running = service.etcd!.members.filter((member) => member.pid());
    const far = connect(Number(new URL(running[(turn += 1) % running.length]!.clientUrl).port), '127.0.0.1');
    for (const socket of [near, far])
      socket.setNoDelay().on('error', () => [near, far].forEach((one) => one.destroy()));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(service, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
}

async function importAt(endpoints: unknown, secret?: Record<string, string | undefined>): Promise<string> {
  const id = `default/${unique('etcd')}`;
  await hub.apply(...manifestsOf(id, endpoints, secret));
  onTestFinished(() => hub.delete(id));
  return id;
}

function manifestsOf(id: string, endpoints: unknown, secret?: Record<string, string | undefined>) {
  const connection = { endpoints, secretRef: secret && { name: id.split('/')[1] } };
  return [
    clusterManifest(id, { provider: 'imported', connection, allowMaintenance: true }),
    ...(secret ? [secretManifest(id, secret)] : []),
  ];
}

describe('three members that are imported by their Service', () => {
  it.for<[string, (service: string, own: string, closed: string) => string[]]>([
    ['the Service and their own address', (service, own) => [service, own]],
    ['an address that is closed before their own', (_, own, closed) => [closed, own]],
    ['0.0.0.0', (_service, _own, closed) => [closed.replace('127.0.0.1', '0.0.0.0')]],
    ['localhost', (_service, _own, closed) => [closed.replace('127.0.0.1', 'localhost')]],
  ])('are healthy if they advertise %s', async ([, advertised]) => {
    const [service, closed] = [await startService(), `http://127.0.0.1:${await closedPort()}`];
    service.etcd = await startEtcd({ size: 3, advertise: (own) => advertised(service.url, own, closed) });
    const id = await importAt([service.url]);
    expect((await hub.afterPolls(id, 1)).status).toMatchObject({ health: 'Healthy', memberSummary: '3/3' });
  });

  it('are told apart if they advertise only the Service: in health, in maintenance and in a backup', async () => {
    const service = await startService();
    const etcd = (service.etcd = await startEtcd({ size: 3, advertise: () => [service.url] }));
    await fill(etcd, 20, 100_000);
    const id = await importAt([service.url]);
    await hub.untilHealth(id, 'Healthy');
    expect((await backUp(hub, id)).status).toMatchObject({ phase: 'Completed', keyCount: 20 });

    await etcd.etcdctl(['del', '--prefix', 'key/']);
    for (const operation of [{ type: 'Compact' }, { type: 'Defragment' }]) await runOperation(hub, id, operation);
    const statuses = JSON.parse(await etcd.etcdctl(['endpoint', 'status', '-w', 'json']));
    expect(statuses.map(({ Status }: any) => Status.dbSize < 500_000)).toEqual([true, true, true]);

    await etcd.members[1]!.stop();
    await eventually(async () => {
      const { members } = (await hub.untilHealth(id, 'Degraded')).status;
      expect(members.filter(({ healthy }) => !healthy).map(({ name }) => name)).toEqual(['member-1']);
    });
    await etcd.members[1]!.start();
    await hub.untilHealth(id, 'Healthy');
  });
});

it("keeps a member's client to that member when its connection through a Service is made again", async () => {
  const service = await startService();
  service.etcd = await startEtcd({ size: 3, advertise: () => [service.url] });
  const cluster = new ClusterClient(new DirectRoute({ endpoints: [service.url] }, new AddressPolicy()), {});
  onTestFinished(() => cluster.close());
  const ids = (await cluster.observe(5000)).members.map(({ id }) => id);
  const clients = ids.map((id) => cluster.memberClient(id)!);
  const whoAnswers = (caller: EtcdCaller) =>
    caller.call('Maintenance/Status', {}, 5000).then(
      ({ header }) => toHexId(header.member_id),
      () => 'none',
    );
  for (const [index, client] of clients.entries()) {
    client.reset();
    expect([ids[index], 'none']).toContain(await whoAnswers(client.lean));
    const dedicated = client.dedicatedConnection();
    expect(await whoAnswers(dedicated.lean).finally(() => dedicated.close())).toBe(ids[index]);
  }
  await eventually(async () => expect((await cluster.observe(5000)).health).toBe('Healthy'));
});

it('says of a gRPC proxy what it is', async () => {
  const [etcd, port] = [await startEtcd({ size: 1 }), await closedPort()];
  const folder = join(inject('scratchFolder'), unique('proxy'));
  const flags = [
    `--endpoints=${etcd.endpoints[0]}`,
    `--listen-addr=127.0.0.1:${port}`,
    `--advertise-client-url=127.0.0.1:${port}`,
    `--data-dir=${folder}`,
  ];
  const proxy = new ServerProcess(newestEtcd.etcd, ['grpc-proxy', 'start', ...flags], `${folder}.log`, () => undefined);
  proxy.launch();
  onTestFinished(() => proxy.kill());
  const id = await importAt([`http://127.0.0.1:${port}`]);
  const cluster = await hub.until(
    id,
    'EtcdAvailable',
    { message: expect.stringContaining('this is a gRPC proxy') },
    20_000,
  );
  expect(conditionOf(cluster, 'Ready')?.status).not.toBe('True');
});

it('trusts an issuing CA without its root', async () => {
  const etcd = await startEtcd({ size: 1, tls: 'mutual', issuingCa: true });
  const { ca, cert, key } = etcd.tls!;
  const id = await importAt(etcd.endpoints, { 'ca.crt': ca, 'tls.crt': cert, 'tls.key': key });
  expect((await hub.afterPolls(id, 1)).status.health).toBe('Healthy');
});

it('takes endpoints with commas and a password that ends in a line break, and dials them in a dry run', async () => {
  const etcd = await startEtcd({ size: 1 });
  for (const command of ['user add root:hunter2', 'user grant-role root root', 'auth enable'])
    await etcd.etcdctl(command.split(' '));
  const [id, closed] = [`default/${unique('dry')}`, `http://127.0.0.1:${await closedPort()}`];
  const dryRun = async (endpoints: string, password: string) =>
    (
      await hub.cli(
        ['apply', '--dry-run', '-f', '-'],
        JSON.stringify(manifestsOf(id, endpoints, { username: 'root', password })),
      )
    ).stdout;
  expect(await dryRun(`${closed}, ${etcd.endpoints[0]}`, 'hunter2\n')).toMatch(
    /Reached the etcd \w+, which is Healthy/,
  );
  expect(await dryRun(etcd.endpoints[0]!, 'wrong')).toContain('refused the username or password');
  expect(await dryRun(closed, 'hunter2')).toMatch(/Cannot reach its etcd.*ECONNREFUSED/);
  await hub.request('get', clusterPath(id)).expect(404);
  // The dry run has claimed nothing, so another namespace may import the etcd.
  await hub.apply(...manifestsOf('other/real', etcd.endpoints, { username: 'root', password: 'hunter2\n' }));
  await hub.untilHealth('other/real', 'Healthy');

  const alias = manifestsOf(id, etcd.endpoints[0]!.replace('127.0.0.1', 'localhost'), {
    username: 'root',
    password: 'hunter2',
  });
  const asTenant = clientWith(hub, (await makeToken(hub, { role: 'operator', namespaces: ['default'] })).token);
  const replies = [
    await asTenant('post', '/apply?dryRun=true', alias),
    await hub.request('post', '/apply?dryRun=true', alias),
  ];
  expect(replies.map(({ body }) => body.items[0].downstream[0].note)).toEqual([
    expect.stringMatching(/^Cannot reach its etcd.*another namespace has this etcd/),
    expect.stringMatching(/^Reached the etcd/),
  ]);
});
