import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { clientWith, makeToken, openWatch } from '../support/access.js';
import {
  backUp,
  backupManifest,
  endedBackup,
  fill,
  importOf,
  restoreManifest,
  scheduleManifest,
} from '../support/backups.js';
import { installHubCrds } from '../support/crds.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { runOperation } from '../support/operations.js';
import { closedPort, kubeconfigFor, Relay } from '../support/relay.js';
import { clusterManifest, conditionOf, eventually, secretManifest, setManifest, TestHub } from '../support/test-hub.js';

let hub: TestHub;
let etcd: LocalEtcd;
let tenantToken: string;
let asTenant: ReturnType<typeof clientWith>;
let endpoint: string;
const native = { provider: 'native', context: 'shared', version: newestEtcd.version };
const trusted = new Namespace(east);

beforeAll(async () => {
  const env = {
    ETCDHUB_ADMIN_NAMESPACES: trusted.name,
    ETCDHUB_HUB_KUBECONFIG: noKubernetes ? undefined : east.kubeconfigPath,
    // A stand-in for a cloud identity, so that nothing is looked up.
    AWS_ACCESS_KEY_ID: 'of-the-hub',
    AWS_SECRET_ACCESS_KEY: 'of-the-hub',
  };
  if (!noKubernetes) await installHubCrds(east);
  [hub, etcd] = await Promise.all([TestHub.start({ env }), startLocalEtcd({ build: newestEtcd, size: 1 })]);
  endpoint = `http://127.0.0.1:${await closedPort()}`;
  tenantToken = (await makeToken(hub, { role: 'operator', namespaces: ['mine', 'also-mine'], readKeys: true })).token;
  asTenant = clientWith(hub, tenantToken);
  const kubeconfig = kubeconfigFor(endpoint);
  await hub.ok('put', '/contexts/shared', { kubeconfig });
  await hub.ok('put', '/contexts/both', { kubeconfig, allowedNamespaces: ['mine', 'theirs'] });
  await hub.ok('put', '/contexts/private', { kubeconfig, allowedNamespaces: ['theirs'] });
  await fill(etcd, 3);
  await hub.apply(...['mine/db', 'theirs/db'].map((id) => importOf(id, etcd, { allowMaintenance: true })));
});
afterAll(() => Promise.all([hub.stop(), etcd.stop()]));

describe('a tenant', () => {
  it("sees nothing of another's in lists, by ID, or in the event stream", async () => {
    const watch = await openWatch(hub, tenantToken);
    const operations = [];
    for (const namespace of ['theirs', 'mine']) {
      const backupTemplate = { source: { cluster: 'db' }, destination: { objectURLTemplate: 'file:///{{ .UID }}' } };
      await hub.until(`${namespace}/db`, 'Ready');
      await backUp(hub, `${namespace}/db`);
      operations.push(await runOperation(hub, `${namespace}/db`, { type: 'Compact' }));
      await hub.apply(
        scheduleManifest(`${namespace}/yearly`, { schedule: '0 3 1 1 *', backupTemplate }),
        {
          ...clusterManifest(`${namespace}/policy`, {
            clusterSelector: { matchLabels: { no: 'where' } },
            template: { schedule: '0 3 1 1 *', backupTemplate: { destination: backupTemplate.destination } },
          }),
          kind: 'EtcdBackupPolicy',
        },
        setManifest(`${namespace}/set`, {
          contextSelector: { matchLabels: { no: 'where' } },
          template: { spec: { provider: 'native', version: newestEtcd.version } },
        }),
        {
          ...restoreManifest(`${namespace}/done`, {
            source: { backup: 'x' },
            clusterTemplate: { clusterName: 'x', spec: native },
          }),
          status: { phase: 'Failed' },
        },
      );
    }
    for (const list of [
      'clusters',
      'clustersets',
      'backups',
      'backupschedules',
      'backuppolicies',
      'restores',
      'operations',
      'events',
      'inspections?severity=ok',
      'contexts',
    ]) {
      const [all, own] = [await hub.request('get', `/${list}`), await asTenant('get', `/${list}`).expect(200)];
      expect([all.text.includes('theirs'), own.text.includes('mine'), own.text.includes('theirs')], list).toEqual([
        true,
        true,
        false,
      ]);
    }
    for (const filter of [
      'operations?namespace=theirs',
      'events?namespace=theirs',
      'inspections?namespace=theirs',
      'clusters?search=theirs',
    ])
      expect((await asTenant('get', `/${filter}`)).body.items).toEqual([]);
    await asTenant('get', '/contexts/private').expect(404);
    await asTenant('get', `/operations/${operations[0]!.id}`).expect(404);
    await asTenant('post', `/operations/${operations[0]!.id}/cancel`).expect(404);
    await asTenant('get', `/operations/${operations[1]!.id}`).expect(200);
    await expect.poll(() => watch.text).toContain('"namespace":"mine"');
    watch.close();
    expect(watch.text).not.toContain('theirs');
  });

  it("moves no cluster into or out of another's namespace, to its context, or by the hub's own cloud identity", async () => {
    const refused = async (fields: object, name = 'db') => {
      const request = { type: 'Move', context: 'shared', ...fields };
      const { body } = await asTenant('post', `/namespaces/mine/clusters/${name}/operations`, request);
      return `${body.code} ${body.errors[0].path}`;
    };
    await hub.until('mine/db', 'Ready');
    expect(await refused({ spec: { targetNamespace: 'theirs' } })).toBe('Forbidden spec.targetNamespace');
    const pods = { namespace: 'kube-system', selector: 'component=etcd' };
    const granted = { provider: 'imported', context: 'shared', connection: { pods }, allowMaintenance: true };
    await hub.apply(clusterManifest('mine/granted', granted));
    expect(await refused({}, 'granted')).toBe('Forbidden placement.pods.namespace');
    await hub.delete('mine/granted');
    expect(await refused({ context: 'private' })).toBe('Invalid context');
    expect(await refused({ destination: bucket() })).toBe('Forbidden destination.secretRef');
  });

  const bucket = () => ({ objectURLTemplate: 's3://bucket/theirs/{{ .Name }}', endpoint });
  const source = { cluster: 'db' };
  const restoreOf = (from: object, spec: object = native) =>
    restoreManifest('mine/a', { source: from, clusterTemplate: { clusterName: 'a', spec } });
  const everywhere = { matchLabels: {} };

  it.for<[string, () => object]>([
    ['spec.targetNamespace', () => clusterManifest('mine/db2', { ...native, targetNamespace: 'theirs', adopt: true })],
    [
      'spec.connection.pods.namespace',
      () =>
        clusterManifest('mine/a', {
          provider: 'imported',
          context: 'shared',
          connection: { pods: { namespace: 'theirs', selector: 'a=b' } },
        }),
    ],
    [
      'spec.template.spec.targetNamespace',
      () =>
        setManifest('mine/a', {
          contextSelector: everywhere,
          template: { spec: { provider: 'native', version: newestEtcd.version, targetNamespace: 'theirs' } },
        }),
    ],
    [
      'spec.clusterTemplate.spec.targetNamespace',
      () => restoreOf({ backup: 'x' }, { ...native, targetNamespace: 'theirs' }),
    ],
    [
      'spec.drill.targetNamespace',
      () =>
        scheduleManifest('mine/a', {
          schedule: '@daily',
          backupTemplate: { source, destination: { objectURLTemplate: 'file:///{{ .UID }}' } },
          drill: { context: 'shared', targetNamespace: 'theirs' },
        }),
    ],
    ['spec.destination.secretRef', () => backupManifest('mine/a', { source, destination: bucket() })],
    [
      'spec.destination.secretRef',
      () => ({
        ...backupManifest('mine/a', {
          source,
          destination: { objectURLTemplate: 'file:///a', secretRef: { name: 'for-now' } },
        }),
        status: { phase: 'Completed', objectURL: 's3://bucket/theirs/a' },
      }),
    ],
    [
      'spec.finalBackup.destination.secretRef',
      () => clusterManifest('mine/a', { ...native, finalBackup: { destination: bucket() } }),
    ],
    ['spec.source.secretRef', () => restoreOf({ objectURL: 's3://bucket/theirs/a', endpoint })],
    ['spec.source.secretRef', () => restoreOf({ backup: 'x', endpoint })],
    ['spec.source.objectURL', () => restoreOf({ objectURL: 'file:///theirs/a.db' })],
    [
      'spec.providerOptions.etcd.image',
      () => clusterManifest('mine/a', { ...native, provider: 'druid', providerOptions: { etcd: { image: 'mine:1' } } }),
    ],
    [
      'spec.providerOptions.tls.client.certManager.serverIssuerRef.kind',
      () => {
        const certManager = { serverIssuerRef: { name: 'shared', kind: 'ClusterIssuer' } };
        return clusterManifest('mine/a', {
          ...native,
          provider: 'cozystack',
          providerOptions: { tls: { client: { certManager } } },
        });
      },
    ],
    ['', () => secretManifest('theirs/a', { a: 'b' })],
  ])('cannot reach out through %s (%$)', async ([path, manifest]) => {
    const { body } = await asTenant('post', '/apply', [secretManifest('mine/with-it', { a: 'b' }), manifest()]).expect(
      403,
    );
    expect(body.errors).toMatchObject([{ document: 2, path }]);
    await hub.request('get', '/namespaces/mine/secrets/with-it').expect(404);
  });

  it('cannot do so by PUT, PATCH, a drill or a listing either', async () => {
    await asTenant('put', '/namespaces/mine/clusters/a', { spec: { ...native, targetNamespace: 'theirs' } }).expect(
      403,
    );
    await asTenant('patch', '/namespaces/mine/clusters/db', {
      spec: { finalBackup: { destination: bucket() } },
    }).expect(403);
    await asTenant('post', '/namespaces/mine/backups/a/verify', { targetNamespace: 'theirs' }).expect(403);
    const listing = await asTenant(
      'get',
      `/namespaces/mine/storedbackups?url=s3://bucket/&endpoint=${endpoint}`,
    ).expect(403);
    expect(listing.body.errors).toMatchObject([{ path: 'secret' }]);
  });

  it('may use all its namespaces, and edit around what an admin has granted', async () => {
    await asTenant('put', '/namespaces/mine/clusters/near', {
      spec: { ...native, targetNamespace: 'also-mine' },
    }).expect(201);
    await hub.apply(
      clusterManifest('mine/far', { ...native, targetNamespace: 'granted', finalBackup: { destination: bucket() } }),
    );
    await asTenant('patch', '/namespaces/mine/clusters/far', { spec: { size: 5 } }).expect(200);
    const redirected = { finalBackup: { destination: { endpoint: `${endpoint}/elsewhere` } } };
    await asTenant('patch', '/namespaces/mine/clusters/far', { spec: redirected }).expect(403);
    await asTenant('patch', '/namespaces/mine/clusters/far', {
      spec: { image: { repository: 'example/other' } },
    }).expect(403);
    const pods = { namespace: 'granted', selector: 'app=mine' };
    const seen = clusterManifest('mine/seen', { provider: 'imported', context: 'shared', connection: { pods } });
    await hub.apply(seen);
    await asTenant('post', '/apply', { ...seen, spec: { ...seen.spec, paused: true } }).expect(200);
    await asTenant('patch', '/namespaces/mine/clusters/seen', {
      spec: { connection: { pods: { selector: 'app=theirs' } } },
    }).expect(403);
  });

  it("reads its own files in the backup folder and no others, even by claiming one in a backup's status", async () => {
    const [own, theirs] = [await backUp(hub, 'mine/db'), await backUp(hub, 'theirs/db')];
    const listed = (await asTenant('get', '/namespaces/mine/storedbackups?url=file:///').expect(200)).text;
    expect([own, theirs].map(({ status }) => listed.includes(status.objectURL!))).toEqual([true, false]);
    for (let next: string | null = ''; next !== null;) {
      const { body } = await asTenant('get', `/namespaces/mine/storedbackups?url=file:///&limit=1&continue=${next}`);
      next = body.continue as string | null;
      expect(body.items.length, 'a page that ends on a file of another').toBeGreaterThanOrEqual(next ? 1 : 0);
    }
    const download = ({ status }: typeof own) =>
      asTenant('get', `/namespaces/mine/storedbackups/snapshot?url=${status.objectURL}`);
    await download(own).expect(200);
    expect((await download(theirs).expect(502)).body.detail).toContain('no object');

    await asTenant('post', '/apply', { ...theirs, metadata: { namespace: 'mine', name: 'claimed' } }).expect(200);
    await asTenant('get', '/namespaces/mine/backups/claimed/snapshot').expect(502);
    await asTenant('patch', '/namespaces/mine/backups/claimed', { spec: { deletionPolicy: 'Delete' } }).expect(200);
    await asTenant('delete', '/namespaces/mine/backups/claimed').expect(202);
    await expect
      .poll(async () => (await hub.request('get', '/namespaces/mine/backups/claimed')).text)
      .toMatch(/was not removed|NotFound/);
    await hub.request('get', `/namespaces/theirs/backups/${theirs.metadata.name}/snapshot`).expect(200);
  });

  it('is on record for each key that it reads', async () => {
    await asTenant('get', '/namespaces/mine/clusters/db/keys?key=key/1').expect(200);
    expect((await hub.ok('get', '/audit?action=read keys')).items).toMatchObject([
      {
        actor: expect.stringMatching(/^token:/),
        namespace: 'mine',
        name: 'db',
        detail: 'key=key/1',
        outcome: 'Succeeded',
      },
    ]);
  });
});

describe.skipIf(noKubernetes)('a custom resource', () => {
  const home = new Namespace(east);
  const verdict = (namespace: Namespace, name: string, reason: string) =>
    eventually(async () => {
      const synced = conditionOf(await namespace.get(`ehc/${name}`), 'Synced');
      expect(synced).toMatchObject({ reason });
      return synced!.message;
    });
  beforeAll(() => Promise.all([home.create(), trusted.create()]));
  afterAll(() => Promise.all([home, trusted].map((one) => one.kubectl('delete', 'ehc', '--all', '--timeout=60s'))));

  it("is its namespace's tenant, unless that namespace is an admin's", async () => {
    const far = { ...native, targetNamespace: 'theirs', deletionPolicy: 'Orphan' };
    await home.apply(
      clusterManifest(`${home.name}/far`, far),
      clusterManifest(`${home.name}/shut-out`, { ...native, context: 'private' }),
    );
    await trusted.apply(clusterManifest(`${trusted.name}/far`, far));
    expect(await verdict(home, 'far', 'Forbidden')).toMatch(/spec.targetNamespace: .*ETCDHUB_ADMIN_NAMESPACES/);
    expect(await verdict(home, 'shut-out', 'InvalidSpec')).toContain('is not open to the namespace');
    await verdict(trusted, 'far', 'ContextUnreachable');
    expect((await hub.ok('get', `/namespaces/${home.name}/clusters`)).items).toEqual([]);
    const auditOf = async ({ name }: Namespace) =>
      (await hub.ok('get', `/audit?actor=kubernetes&namespace=${name}`)).items;
    expect([await auditOf(home), await auditOf(trusted)]).toMatchObject([
      [{ outcome: 'Forbidden' }],
      [{ action: 'create' }],
    ]);
  });

  it("cannot import another namespace's etcd, unless it is in an admin's namespace", async () => {
    for (const namespace of [home, trusted]) await namespace.apply(importOf(`${namespace.name}/shared`, etcd));
    expect(await verdict(home, 'shared', 'Forbidden')).toContain('Another namespace has the etcd');
    await eventually(() => hub.untilHealth(`${trusted.name}/shared`, 'Healthy'));
  });

  it("cannot use the hub's identity for a final backup that it is deleted with", async (test) => {
    const own = await startLocalEtcd({ build: newestEtcd, size: 1 });
    test.onTestFinished(() => own.stop());
    await home.apply(importOf(`${home.name}/seen`, own));
    await verdict(home, 'seen', 'Synced');
    await home.patch('ehc/seen', {
      spec: { finalBackup: { destination: { objectURLTemplate: 's3://bucket/a', endpoint } } },
    });
    await home.kubectl('delete', 'ehc/seen', '--wait=false');
    await eventually(async () => {
      const resource = await home.get('ehc/seen');
      expect(conditionOf(resource, 'Synced')).toMatchObject({
        reason: 'Forbidden',
        observedGeneration: resource.metadata.generation,
      });
    });
    expect((await hub.ok('get', `/namespaces/${home.name}/backups`)).items).toEqual([]);
    await home.patch('ehc/seen', { spec: { finalBackup: null } });
    await hub.untilGone(`${home.name}/seen`);
  });
});

describe('a hub that denies loopback', () => {
  it('refuses such an address when it is given, and never dials a name that leads there', async () => {
    const [guarded, relay] = await Promise.all([
      TestHub.start({ env: { ETCDHUB_DENY_ADDRESSES: '127.0.0.0/8, ::1' } }),
      Relay.to(etcd.endpoints[0]!),
    ]);
    try {
      const [literal, named] = ['127.0.0.1', 'localhost'].map((host) => `http://${host}:${relay.port}`) as [
        string,
        string,
      ];
      const importAt = (url: string) =>
        clusterManifest('default/db', { provider: 'imported', connection: { endpoints: [url] } });
      expect((await guarded.request('post', '/apply', importAt(literal)).expect(422)).body.detail).toMatch(
        /spec.connection.endpoints: 127.0.0.1 is in .*DENY/,
      );
      await guarded.request('put', '/contexts/a', { kubeconfig: kubeconfigFor(literal) }).expect(422);

      const denied = expect.stringContaining('ETCDHUB_DENY_ADDRESSES');
      await guarded.apply(
        importAt(named),
        secretManifest('default/keys', { AWS_ACCESS_KEY_ID: 'a', AWS_SECRET_ACCESS_KEY: 'b' }),
      );
      await guarded.until('default/db', 'EtcdAvailable', { message: denied });
      const proxied = ['http', 'socks5'].map((scheme) =>
        kubeconfigFor('https://server.invalid', undefined, { 'proxy-url': named.replace('http', scheme) }),
      );
      for (const kubeconfig of [kubeconfigFor(named), proxied[0]!, proxied[1]!.replace('server.invalid', '192.0.2.1')])
        await eventually(async () =>
          expect((await guarded.ok('put', '/contexts/a', { kubeconfig })).status.message).toEqual(denied),
        );
      const listing = await guarded.request(
        'get',
        `/namespaces/default/storedbackups?url=s3://bucket/&secret=keys&endpoint=${named}`,
      );
      expect(listing.body.detail).toEqual(denied);
      await guarded.apply(
        backupManifest('default/a', {
          source: { clusterURL: named.replace('http', 'https') },
          destination: { objectURLTemplate: 'file:///a' },
        }),
      );
      expect((await endedBackup(guarded, 'default/a')).status.message).toEqual(denied);
      expect(relay.connectionsMade).toBe(0);
    } finally {
      relay.close();
      await guarded.stop();
    }
  });
});
