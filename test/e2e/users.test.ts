import { X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { issueCertificate } from '../../src/providers/operator-kit/x509.js';
import { backUp, objectPath, restore, untilGone } from '../support/backups.js';
import { itInAll } from '../support/breadth.js';
import { createCompanyCa, secretValuesOf } from '../support/company-ca.js';
import { installHubCrds } from '../support/crds.js';
import { untilFinding } from '../support/findings.js';
import { startOwnHub } from '../support/history.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { addLosableEast, inWest, TO_WEST } from '../support/lost-context.js';
import { startTraveller, untilWriting } from '../support/moves.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { automaticOperation, operationsOf, planOf, runOperation, untilEnded } from '../support/operations.js';
import { NOTHING_MISSED } from '../support/steady-client.js';
import { clusterManifest, conditionOf, eventually, secretManifest, TestHub } from '../support/test-hub.js';
import { etcdctlWith, readWrite, REFUSED, untilUser, userManifest, watchWith, type Values } from '../support/users.js';

const QUICK_PASSWORDS = ['--bcrypt-cost=4'];

const writes = (values: Values, key: string) => eventually(() => etcdctlWith(values, 'put', key, 'x'), 60_000);

describe.skipIf(noKubernetes)('the users of a native cluster', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east, west);
  });
  afterAll(() => hub.stop());

  it.concurrent('get their Secrets in each format, while the logins are turned on under a writer', async (test) => {
    const { id, namespace, there, client, ready } = await startTraveller(hub, test, { size: 1, args: QUICK_PASSWORDS });
    const idOf = (name: string) => `${namespace.name}/${name}`;
    await untilWriting(client);
    const pods = await namespace.podIdentities('');
    await hub.patchSpec(id, { auth: { enabled: true } });
    const { endpoints } = (await ready()).status;
    await untilWriting(client);
    const written = [...client.acknowledged.keys()].map((key) => Number(key.split('/')[1]));
    expect([await client.stop(), await namespace.podIdentities('')]).toEqual([NOTHING_MISSED, pods]);
    expect(written.at(-1)! - written[0]! + 1).toBe(written.length);

    await namespace.apply(secretManifest(idOf('taken'), { theirs: 'x' }));
    const deliverTo = [
      { context: 'west', secretName: 'etcd' },
      { format: 'Cilium' },
      { format: 'ClusterAPI', secretName: 'tenant' },
      { secretName: 'taken' },
    ];
    await hub.apply(userManifest(idOf('app'), { cluster: 'db', ...readWrite('/app/'), deliverTo }));
    await untilUser(hub, idOf('app'), { reason: 'NotDelivered', message: expect.stringMatching(/taken.*left alone/) });
    const app = await there.secretValues('etcd');
    expect([app.endpoints, await writes(app, '/app/a')]).toEqual([endpoints.join(), 'OK']);
    await expect(etcdctlWith(app, 'get', 'first')).rejects.toThrow(REFUSED);
    const { 'ca.crt': ca, 'tls.crt': cert, 'tls.key': key } = app;
    expect(
      await Promise.all(
        ['cilium-etcd-secrets', 'tenant-etcd', 'tenant-apiserver-etcd-client', 'taken'].map((name) =>
          namespace.secretValues(name),
        ),
      ),
    ).toEqual([
      { 'etcd-client-ca.crt': ca, 'etcd-client.crt': cert, 'etcd-client.key': key, endpoints: app.endpoints },
      { 'tls.crt': ca },
      { 'tls.crt': cert, 'tls.key': key, endpoints: app.endpoints },
      { theirs: 'x' },
    ]);

    await there.kubectl('delete', 'secret', 'etcd');
    await eventually(async () => expect(await there.secretValues('etcd')).toEqual(app));
    await hub.ok('patch', objectPath('users', idOf('app')), {
      spec: { login: 'Password', deliverTo: deliverTo.slice(0, 1) },
    });
    await untilUser(hub, idOf('app'));
    const byPassword = await there.secretValues('etcd');
    expect([new X509Certificate(byPassword['tls.crt']!).subject, await writes(byPassword, '/app/b')]).toEqual([
      'O=app.2',
      'OK',
    ]);
    await expect(etcdctlWith(app, 'get', '/app/a')).rejects.toThrow(REFUSED);
    expect(await namespace.names('secrets', '--selector', 'etcdhub.dev/user')).toEqual([]);
    const connected = await hub.cli([
      'connect',
      id,
      '--user',
      'app',
      '--',
      newestEtcd.etcdctl,
      'get',
      '/app/b',
      '--print-value-only',
    ]);
    expect(connected).toMatchObject({ code: 0, stdout: 'x\n' });

    expect(await namespace.podIdentities('')).toEqual(pods);

    const shared = { ...(await namespace.secretValues('db-client-tls')), endpoints: app.endpoints };
    const [deleted, kept] = [await watchWith(byPassword, '/app/w', test), await watchWith(shared, '/app/w', test)];
    await hub.ok('delete', objectPath('users', idOf('app')));
    await untilGone(hub, 'users', idOf('app'));
    await untilEnded(hub, await automaticOperation(hub, id, 'Restart'));
    await writes(shared, '/app/w');
    await eventually(() => expect(kept()).toMatch(/^x$/m), 60_000);
    expect(deleted()).not.toMatch(/^x$/m);
    expect([await there.names('secrets'), await namespace.secretValues('taken')]).toEqual([[], { theirs: 'x' }]);
  });

  it.concurrent(
    "have certificates from a company's CA, whose key stays in the hub, through a change of that CA",
    async (test) => {
      const root = await createCompanyCa();
      const [first, second] = [
        await createCompanyCa({ parent: root, pathLength: 0 }),
        await createCompanyCa({ parent: root, pathLength: 0 }),
      ];
      const namespace = new Namespace(east);
      const idOf = (name: string) => `${namespace.name}/${name}`;
      const id = idOf('db');
      test.onTestFinished(() => hub.delete(id, 'Orphan').then(() => namespace.remove()));
      const spec = {
        provider: 'native',
        context: 'east',
        version: newestEtcd.version,
        size: 1,
        expose: { type: 'NodePort' },
      };
      await hub.apply(
        clusterManifest(id, { ...spec, tls: { caSecretRef: { name: 'company' } } }),
        userManifest(idOf('app'), { cluster: 'db', root: true, deliverTo: [{}] }),
      );
      await hub.until(id, 'Synced', {
        reason: 'AuthorityUnusable',
        message: expect.stringContaining('does not exist'),
      });
      await hub.apply(secretManifest(idOf('company'), secretValuesOf(first, root)));
      await untilUser(hub, idOf('app'));
      const app = await namespace.secretValues('app-etcd');
      expect(new X509Certificate(app['tls.crt']!).verify(new X509Certificate(first.cert).publicKey)).toBe(true);
      expect(await writes({ ...app, 'ca.crt': root.cert }, 'a')).toBe('OK');
      const sibling = await issueCertificate(second, { commonName: 'root', hosts: [] });
      await expect(
        etcdctlWith({ ...app, 'tls.crt': sibling.cert + second.cert, 'tls.key': sibling.key }, 'get', 'a'),
      ).rejects.toThrow(/deadline|certificate/);

      await hub.apply(secretManifest(idOf('company'), { ...secretValuesOf(second, root), 'tls.key': first.key }));
      await untilFinding(hub, id, 'certificates', {
        severity: 'warning',
        remedy: expect.stringContaining('belongs to none'),
      });
      await hub.apply(secretManifest(idOf('company'), secretValuesOf(second, root)));
      await untilEnded(hub, await automaticOperation(hub, id, 'RotateCertificates'));
      const renewed = await eventually(async () => {
        const values = await namespace.secretValues('app-etcd');
        expect(new X509Certificate(values['tls.crt']!).verify(new X509Certificate(second.cert).publicKey)).toBe(true);
        return values;
      });
      expect([await writes(app, 'b'), await writes({ ...renewed, 'ca.crt': root.cert }, 'c')]).toEqual(['OK', 'OK']);
      expect(await namespace.secretValues('db-ca')).toMatchObject({
        'tls.key': '',
        'rotation.json': expect.not.stringContaining('PRIVATE'),
      });
    },
  );

  itInAll(
    "change from the hub's CA to a company's and back, and are adopted under it, with no write lost",
    async (test) => {
      const own = await startOwnHub(test);
      await own.addContexts(east);
      const root = await createCompanyCa();
      const { id, namespace, client, created } = await startTraveller(own, test, { auth: { enabled: true } });
      const secret = secretManifest(
        `${namespace.name}/company`,
        secretValuesOf(await createCompanyCa({ parent: root }), root),
      );
      const tls = { caSecretRef: { name: 'company' } };
      await own.apply(secret);
      await own.patchSpec(id, { tls });
      await untilEnded(own, await automaticOperation(own, id, 'RotateCertificates'));
      await own.until(id, 'Ready');
      const pods = await namespace.podIdentities('');
      await own.delete(id, 'Orphan');

      await hub.apply(secret, clusterManifest(id, { ...created.spec, tls, adopt: true }));
      test.onTestFinished(() => hub.delete(id, 'Orphan'));
      await hub.until(id, 'Ready');
      expect(await namespace.podIdentities('')).toEqual(pods);
      const { steps } = await runOperation(hub, id, { type: 'RotateCertificates' });
      expect(steps.map(({ action }) => action)).toEqual(['Trust', 'Retire']);
      await hub.patchSpec(id, { tls: { caSecretRef: null } });
      await untilEnded(hub, await automaticOperation(hub, id, 'RotateCertificates'));
      const files = await namespace.secretValues('db-client-tls');
      expect(new X509Certificate(files['tls.crt']!).issuer).toMatch(/etcdhub db CA/);
      client.ways = client.ways.map((way) => ({ ...way, files }));
      await untilWriting(client);
      expect(await client.stop()).toEqual(NOTHING_MISSED);
    },
  );

  itInAll('lose their watches by a restart that loses no write, and that outlasts the hub', async (test) => {
    const own = await startOwnHub(test);
    await own.addContexts(east);
    const maintenance = { restartAfterRevocation: false };
    const { id, namespace, client } = await startTraveller(own, test, { auth: { enabled: true }, maintenance });
    const user = `${namespace.name}/app`;
    await own.apply(userManifest(user, { cluster: 'db', ...readWrite('/app/'), deliverTo: [{}] }));
    await untilUser(own, user);
    const app = await namespace.secretValues('app-etcd');
    const seen = await watchWith(app, '/app/w', test);
    const pods = await namespace.podIdentities('');
    await own.ok('patch', objectPath('users', user), { spec: readWrite('/app/z') });
    await eventually(async () => expect(await own.reasons(id)).toContain('WatchesNotEnded'));
    const shared = { ...(await namespace.secretValues('db-client-tls')), endpoints: app.endpoints };
    await etcdctlWith(shared, 'put', '/app/w', 'forbidden');
    await eventually(() => expect(seen()).toContain('forbidden'));
    expect(await operationsOf(own, id)).toEqual([]);

    await own.patchSpec(id, { maintenance: null });
    await own.ok('patch', objectPath('users', user), { spec: readWrite('/other/') });
    const restart = await automaticOperation(own, id, 'Restart');
    await own.restart();
    await untilEnded(own, restart);
    const kept = await watchWith(shared, '/app/w', test);
    await writes(shared, '/app/w');
    await eventually(() => expect(kept()).toMatch(/^x$/m));
    expect(seen()).not.toMatch(/^x$/m);

    const leader = (await own.until(id, 'Ready')).status.members.find(({ role }) => role === 'Leader')!.name;
    expect((await planOf(own, id, { type: 'Restart' })).steps.at(-1)!.member).toBe(leader);
    expect(await own.cli(['restart', id])).toMatchObject({ code: 0, stdout: expect.stringContaining('3 members') });
    const now = await namespace.podIdentities('');
    expect([now.length, now.filter((pod) => pods.includes(pod))]).toEqual([3, []]);
    expect((await operationsOf(own, id)).map(({ type }) => type)).toEqual(['Restart', 'Restart']);
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
  });

  itInAll('give Kamaji a CA that signs clients and no peer, and that ends with its user', async (test) => {
    const { id, namespace, ready } = await startNativeCluster(hub, test, { size: 1, auth: { enabled: true } });
    const user = `${namespace.name}/kamaji`;
    await hub.apply(userManifest(user, { cluster: 'db', root: true, deliverTo: [{ format: 'Kamaji' }] }));
    await untilUser(hub, user);
    const store = await namespace.secretValues('kamaji-etcd');
    const asKamaji = { ...store, endpoints: `https://${store.endpoints}` };
    await eventually(() => etcdctlWith(asKamaji, 'user', 'add', 'tenant', '--no-password'));
    await etcdctlWith(asKamaji, 'role', 'add', 'tenant');
    await etcdctlWith(asKamaji, 'role', 'grant-permission', 'tenant', '--prefix', 'readwrite', '/tenant/');
    await etcdctlWith(asKamaji, 'user', 'grant-role', 'tenant', 'tenant');
    const signer = { cert: new X509Certificate(store['ca.crt']!).toString(), key: store['ca.key']! };
    const { cert, key } = await issueCertificate(signer, { commonName: 'tenant', hosts: [] });
    const tenant = { ...asKamaji, 'tls.crt': cert, 'tls.key': key };
    expect(await writes(tenant, '/tenant/a')).toBe('OK');
    const { args } = (await namespace.get('pod/db-0-0')).spec.containers[0];
    expect(args).toContain('--peer-trusted-ca-file=/etc/etcd/tls/ca.crt');
    expect((await namespace.secretValues('db-0-tls'))['ca.crt']).not.toContain(signer.cert);

    const pods = await namespace.podIdentities('');
    expect(await hub.cli(['delete', 'user', user])).toMatchObject({ code: 0 });
    await eventually(async () => expect(await namespace.podIdentities('')).not.toEqual(pods), 60_000);
    await ready();
    await expect(etcdctlWith(tenant, 'get', '/tenant/a')).rejects.toThrow(/deadline|certificate/);
    expect(await hub.reasons(id)).toContain('UsersChanged');
  });

  itInAll('keep their passwords through a rewind, a restore, a move and the loss of the database', async (test) => {
    const own = await startOwnHub(test);
    await own.addContexts(east, west);
    const spec = { size: 1, tls: { enabled: false }, args: QUICK_PASSWORDS };
    const { id, namespace, created } = await startNativeCluster(own, test, spec);
    const there = inWest(namespace, test);
    const idOf = (name: string) => `${namespace.name}/${name}`;
    const userOf = (name: string) =>
      userManifest(idOf(name), { cluster: 'db', ...readWrite(`/${name}/`), deliverTo: [{}] });
    const auth = { enabled: true };
    await own.patchSpec(id, { auth });
    await own.apply(userOf('app'), userOf('gone'));
    await Promise.all([own.until(id, 'Ready'), untilUser(own, idOf('app')), untilUser(own, idOf('gone'))]);
    const [old, gone] = [await namespace.secretValues('app-etcd'), await namespace.secretValues('gone-etcd')];
    const backup = (await backUp(own, id)).metadata.name;
    expect(await own.cli(['delete', 'user', idOf('gone')])).toMatchObject({ code: 0 });
    expect(await own.cli(['rotate-credentials', idOf('app'), '--yes'])).toMatchObject({ code: 0 });
    const app = await namespace.secretValues('app-etcd');

    await runOperation(own, id, { type: 'Rewind', backup, confirm: 'db' });
    expect(await writes(app, '/app/a')).toBe('OK');
    for (const ended of [old, gone])
      await expect(etcdctlWith(ended, 'get', '/app/a')).rejects.toThrow(/authentication failed/);
    const copy = await restore(
      own,
      idOf('copy'),
      { backup },
      { ...spec, context: 'east', expose: { type: 'NodePort' } },
    );
    expect(copy.status.phase).toBe('Completed');
    const endpoints = (await own.cluster(idOf('copy'))).status.endpoints.join();
    expect(await writes({ ...old, endpoints }, '/app/a')).toBe('OK');
    await eventually(() =>
      expect(etcdctlWith({ ...gone, endpoints }, 'get', '/gone/a')).rejects.toThrow(/authentication failed/),
    );

    await runOperation(own, id, { type: 'Move', context: 'west', mode: 'Snapshot' });
    const moved = { ...app, endpoints: (await own.cluster(id)).status.endpoints.join() };
    for (const place of [namespace, there])
      await eventually(async () => expect(await place.secretValues('app-etcd')).toEqual(moved));
    await own.stop();

    await hub.apply(clusterManifest(id, { ...created.spec, context: 'west', auth, adopt: true }), userOf('app'));
    test.onTestFinished(() => hub.delete(id, 'Orphan'));
    await Promise.all([hub.until(id, 'Ready'), untilUser(hub, idOf('app'))]);
    expect([await there.secretValues('app-etcd'), await writes(moved, '/app/b')]).toEqual([moved, 'OK']);
  });

  itInAll('follow a failover, which brings back no user that was deleted since the backup', async (test) => {
    const own = await startOwnHub(test);
    const { lose } = await addLosableEast(own, test);
    const { id, namespace } = await startNativeCluster(own, test, { size: 1, auth: { enabled: true } });
    const there = inWest(namespace, test);
    const idOf = (name: string) => `${namespace.name}/${name}`;
    const add = async (name: string) => {
      await own.apply(userManifest(idOf(name), { cluster: 'db', ...readWrite(`/${name}/`), deliverTo: [{}] }));
      await untilUser(own, idOf(name));
      return namespace.secretValues(`${name}-etcd`);
    };
    const gone = await add('gone');
    await backUp(own, id);
    const late = await add('late');
    expect(await own.cli(['delete', 'user', idOf('gone')])).toMatchObject({ code: 0 });

    await lose();
    await runOperation(own, id, TO_WEST);
    const endpoints = (await own.cluster(id)).status.endpoints.join();
    await eventually(async () => expect(await there.secretValues('late-etcd')).toEqual({ ...late, endpoints }), 60_000);
    expect(await writes({ ...late, endpoints }, '/late/a')).toBe('OK');
    await expect(etcdctlWith({ ...gone, endpoints }, 'get', '/gone/a')).rejects.toThrow(REFUSED);
  });

  itInAll('are declared as custom resources, in any order, and discovered again with their CA', async (test) => {
    await installHubCrds(east);
    const own = await TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath } });
    test.onTestFinished(() => own.stop());
    await own.addContexts(east);
    const [namespace, ca] = [await new Namespace(east).create(), await createCompanyCa()];
    const idOf = (name: string) => `${namespace.name}/${name}`;
    const access = {
      auth: { enabled: true },
      tls: { caSecretRef: { name: 'company' } },
      expose: { type: 'NodePort', serviceName: 'etcd' },
    };
    await namespace.apply(
      userManifest(idOf('app'), { cluster: 'db', ...readWrite('/app/'), deliverTo: [{}] }),
      userManifest(idOf('far'), { cluster: 'db', root: true, deliverTo: [{ namespace: 'kube-system' }] }),
      clusterManifest(idOf('db'), {
        provider: 'native',
        context: 'east',
        version: newestEtcd.version,
        size: 1,
        ...access,
      }),
      secretManifest(idOf('company'), secretValuesOf(ca, ca)),
    );
    await namespace.kubectl('wait', '--for=condition=Ready', 'ehu/app', '--timeout=120s');
    await untilUser(own, idOf('app'));
    const app = await namespace.secretValues('app-etcd');
    expect(await writes({ ...app, 'ca.crt': ca.cert }, '/app/a')).toBe('OK');
    expect(conditionOf(await namespace.get('ehu/far'), 'Ready')?.reason).toBe('Forbidden');
    const { items } = await hub.ok('get', `/contexts/east/discovery?targetNamespace=${namespace.name}`);
    expect(items).toMatchObject([{ manifest: { spec: access } }]);

    await namespace.kubectl('delete', 'ehu/app');
    await expect(etcdctlWith(app, 'get', '/app/a')).rejects.toThrow(REFUSED);
    expect(await namespace.get('secret/app-etcd')).toBeUndefined();
    await namespace.apply(userManifest(idOf('last'), { cluster: 'db', root: true, deliverTo: [{}] }));
    await untilUser(own, idOf('last'));
    await namespace.kubectl('delete', 'namespace', namespace.name, '--timeout=120s');
  });

  itInAll('open a load balancer without TLS only once the logins are on', async (test) => {
    const namespace = new Namespace(east);
    const id = `${namespace.name}/db`;
    test.onTestFinished(() => hub.delete(id, 'Orphan').then(() => namespace.remove()));
    const spec = { size: 1, tls: { enabled: false }, auth: { enabled: true }, expose: { type: 'LoadBalancer' } };
    await hub.apply(clusterManifest(id, { ...spec, provider: 'native', context: 'east', version: newestEtcd.version }));
    await eventually(async () => expect(await namespace.get('service/db-client')).toBeDefined(), 90_000);
    const messages = await eventually(async () => {
      const all = (await hub.events(id))
        .map(({ message }) => message)
        .filter((one) => /logins on$|Created Service .*db-client/.test(one));
      expect(all).toHaveLength(2);
      return all;
    });
    expect(messages[0]).toMatch(/logins on$/);
  });
});
