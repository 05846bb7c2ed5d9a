import { X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, expect, inject, it } from 'vitest';
import { startPatroni } from '../sandbox/local/local-patroni.js';
import { describeInAll } from '../support/breadth.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { runOperation } from '../support/operations.js';
import { startApiServerOn } from '../support/own-api-server.js';
import { Relay } from '../support/relay.js';
import { eventually, TestHub } from '../support/test-hub.js';
import { etcdctlWith, readWrite, REFUSED, untilUser, userManifest } from '../support/users.js';

describeInAll(noKubernetes)('real applications on delivered credentials', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east, west);
  });
  afterAll(() => hub.stop());

  it('runs one kube-apiserver process through a renewal, a rotation of the CA and a move', async (test) => {
    const maintenance = { certificates: { lifetime: '1m' } };
    const { id, namespace } = await startNativeCluster(hub, test, { auth: { enabled: true }, maintenance });
    const there = new Namespace(west, namespace.name);
    test.onTestFinished(() => there.remove());
    const user = `${namespace.name}/apiserver`;
    await hub.apply(
      userManifest(user, { cluster: 'db', root: true, deliverTo: [{ context: 'west', secretName: 'etcd' }] }),
    );
    await untilUser(hub, user);
    const first = await there.secretValues('etcd');

    // The relay stands in for a DNS name that follows the cluster, and the timer for the kubelet.
    let target = first.endpoints!;
    const address = await Relay.to(target);
    const api = await startApiServerOn([`https://127.0.0.1:${address.port}`], first, test);
    const follow = async () => {
      const values = await there.secretValues('etcd');
      await api.updateFiles(values);
      const endpoints = values.endpoints!.split(',');
      if (!endpoints.includes(target)) address.redirect((target = endpoints[0]!));
      return values;
    };
    const kubelet = setInterval(() => void follow().catch(() => undefined), 2000);
    test.onTestFinished(() => (clearInterval(kubelet), address.close()));
    const writeOnNewConnection = () => (address.redirect(target), api.write());
    await api.write();

    const expiry = Date.parse(new X509Certificate(first['tls.crt']!).validTo);
    await hub.patchSpec(id, { maintenance: null });
    await eventually(() => expect(Date.now()).toBeGreaterThan(expiry + 1000), 70_000);
    await expect(etcdctlWith(first, 'get', 'first')).rejects.toThrow(/deadline|certificate/);
    await writeOnNewConnection();

    const renewed = await follow();
    await runOperation(hub, id, { type: 'RotateCertificates', overlap: '0s' });
    await expect(etcdctlWith(renewed, 'get', 'first')).rejects.toThrow(/deadline|certificate/);
    await writeOnNewConnection();

    await runOperation(hub, id, { type: 'Move', context: 'west' });
    await eventually(async () => expect((await follow()).endpoints).toContain(west.nodeAddress));
    await api.write();
    expect([
      target.includes(west.nodeAddress),
      (await api.kubectl('get', 'namespaces')).match(/written-/g)?.length,
    ]).toEqual([true, 4]);
  });

  it('keeps two Patroni clusters to their prefixes, and to their leaders through an upgrade', async (test) => {
    const { version } = inject('etcdBuilds').at(-2)!;
    const { id, namespace, ready } = await startNativeCluster(hub, test, { version, auth: { enabled: true } });
    const start = async (team: string) => {
      const [user, prefix] = [`${namespace.name}/${team}`, `/${team}/`];
      await hub.apply(userManifest(user, { cluster: 'db', ...readWrite(prefix), login: 'Password', deliverTo: [{}] }));
      await untilUser(hub, user);
      const secret = await namespace.secretValues(`${team}-etcd`);
      const nodes = await Promise.all(['a', 'b'].map((name) => startPatroni({ scope: 'main', name, prefix, secret })));
      for (const node of nodes) test.onTestFinished(() => node.stop());
      const state = () =>
        eventually(async () => {
          const statuses = await Promise.all(nodes.map((node) => node.status()));
          expect(statuses.map((one) => `${one.role} ${one.state}`).sort(), await nodes[0]!.log()).toEqual([
            'primary running',
            'replica running',
          ]);
          const { kvs } = JSON.parse(await etcdctlWith(secret, 'get', `${prefix}main/leader`, '--write-out=json'));
          return [
            kvs[0].value,
            kvs[0].create_revision,
            statuses.map((one) => [one.role, one.timeline, one.postmaster_start_time]),
          ];
        }, 120_000);
      return { secret, nodes, state, before: await state() };
    };
    const [shop, bank] = [await start('shop'), await start('bank')];
    await expect(etcdctlWith(shop.secret, 'del', '/bank/main/leader')).rejects.toThrow(REFUSED);
    await expect(etcdctlWith(bank.secret, 'get', '--prefix', '/')).rejects.toThrow(REFUSED);

    await runOperation(hub, id, { type: 'Upgrade', version: newestEtcd.version });
    expect((await ready()).status.members.map((member) => member.version)).toEqual(Array(3).fill(newestEtcd.version));
    for (const { state, before, nodes } of [shop, bank]) {
      const renewals = async () =>
        (await Promise.all(nodes.map((node) => node.log()))).join().match(/the leader with the lock/g)!.length;
      const seen = await renewals();
      await eventually(async () => expect(await renewals()).toBeGreaterThan(seen + 1));
      expect(await state()).toEqual(before);
    }
  });
});
