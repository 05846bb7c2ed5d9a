import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { kubectl, TOOLBOX_IMAGE } from '../sandbox/index.js';
import { fill } from '../support/backups.js';
import { importLocal } from '../support/findings.js';
import { east, Namespace, noKubernetes } from '../support/kubernetes.js';
import { clusterManifest, clusterPath, eventually, TestHub } from '../support/test-hub.js';

let hub: TestHub;

beforeAll(async () => {
  hub = await TestHub.start();
});
afterAll(() => hub.stop());

const keysAt = (id: string, query: Record<string, string> = {}) =>
  `${clusterPath(id)}/keys?${new URLSearchParams(query).toString()}`;
const valueOf = async (id: string, key: string, more = {}) =>
  (await hub.ok('get', keysAt(id, { key, ...more }))).items[0].value;

describe.concurrent('the key browser', () => {
  it('pages through a tree with counts, and looks up exactly the key that is named', async (test) => {
    const { id, etcd, client } = await importLocal(hub, test);
    await fill(etcd, 300, 16, '/app/users/');
    const binary = Buffer.of(0x2f, 0xfb, 0xff, 0);
    for (const key of ['/app/config', '/app/config-2', '/app/jobs/a/b', 'top', binary])
      await client.put(key).value(key);

    expect(await hub.ok('get', keysAt(id, { prefix: '/app/' }))).toMatchObject({
      items: [
        { type: 'key', key: '/app/config', version: 1 },
        { type: 'key', key: '/app/config-2' },
        { type: 'prefix', key: '/app/jobs/', count: 1 },
        { type: 'prefix', key: '/app/users/', count: 300 },
      ],
      total: 303,
      continue: null,
    });
    const listed = await hub.cli(['keys', id, '--flat', '--limit', '0', '-o', 'json']);
    expect(JSON.parse(listed.stdout).items.map(({ keyBase64 }: any) => Buffer.from(keyBase64, 'base64'))).toEqual(
      await client.getAll().keyBuffers(),
    );
    const first = await hub.ok('get', keysAt(id, { prefix: '/app/users/' }));
    const second = await hub.ok('get', keysAt(id, { prefix: '/app/users/', continue: first.continue }));
    expect([...first.items, ...second.items].map(({ key }) => key)).toEqual(
      (await client.getAll().prefix('/app/users/').keys()).slice(0, 200),
    );
    expect(JSON.stringify(first)).not.toContain('value');

    expect(await valueOf(id, '/app/config')).toMatchObject({ format: 'text', text: '/app/config' });
    await hub.request('get', keysAt(id, { key: '/app/conf' })).expect(404);
    const { items } = await hub.ok('get', `${clusterPath(id)}/keys?keyBase64=${binary.toString('base64')}`);
    expect(items).toMatchObject([
      { key: '/\\xfb\\xff\\x00', value: { format: 'binary', base64: binary.toString('base64') } },
    ]);
    expect(await hub.cli(['key', id, 'top', '--raw'])).toMatchObject({ code: 0, stdout: 'top' });

    const wrong: Record<string, string>[] = [
      { prefix: '/other/', continue: first.continue },
      { key: 'a', prefix: 'b' },
      { keyBase64: '%' },
      { keyBase64: '==' },
      { key: '' },
    ];
    for (const query of wrong) await hub.request('get', keysAt(id, query)).expect(422);
    for (const method of ['put', 'post', 'delete'] as const)
      await hub.request(method, keysAt(id, { key: 'top' })).expect(404);
  });

  it('reads what is left without quorum, and says so', async (test) => {
    const { id, etcd, client } = await importLocal(hub, test, { size: 2 });
    await client.put('a').value('b');
    await etcd.etcdctl([`--endpoints=${etcd.endpoints[1]}`, 'get', 'a']);
    await etcd.members[0]!.stop();
    await hub.untilHealth(id, 'Unavailable');
    expect(await hub.ok('get', keysAt(id))).toMatchObject({ items: [{ key: 'a' }], stale: true });
    await etcd.members[1]!.stop();
    await hub.untilHealth(id, 'Unknown');
    expect((await hub.request('get', keysAt(id)).expect(502)).body.code).toBe('EtcdUnreachable');
  });

  it.skipIf(noKubernetes)(
    "shows the objects in an API server's own etcd as that server does",
    async ({ onTestFinished }) => {
      const namespace = await new Namespace(east).create();
      onTestFinished(() => namespace.remove());
      const labels = { app: 'web' };
      const container = {
        name: 'main',
        image: TOOLBOX_IMAGE,
        command: ['sleep', '3600'],
        env: [
          { name: 'A', value: 'on' },
          { name: 'B', valueFrom: { secretKeyRef: { name: 'login', key: 'password', optional: false } } },
        ],
        resources: { requests: { cpu: '1m', memory: '1Mi' } },
        securityContext: { runAsUser: 0 },
        readinessProbe: { httpGet: { port: 'web', path: '/' }, initialDelaySeconds: 3600 },
      };
      const template = {
        metadata: { labels },
        spec: { terminationGracePeriodSeconds: 0, containers: [container], volumes: [{ name: 'v', emptyDir: {} }] },
      };
      const app = (kind: string, spec: object) => ({
        apiVersion: 'apps/v1',
        kind,
        metadata: { name: 'web' },
        spec: { selector: { matchLabels: labels }, template, ...spec },
      });
      await namespace.apply(
        // In the node's network, the tunnel to this pod reaches the API server's store, as it does under kubeadm.
        {
          apiVersion: 'v1',
          kind: 'Pod',
          metadata: { name: 'store', labels: { component: 'etcd' } },
          spec: { ...template.spec, hostNetwork: true },
        },
        { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' }, stringData: { password: 'sesame' } },
        {
          apiVersion: 'v1',
          kind: 'ConfigMap',
          metadata: { name: 'web' },
          data: { text: 'a\nb', empty: '' },
          binaryData: { bytes: '/wA=' },
        },
        {
          apiVersion: 'v1',
          kind: 'Service',
          metadata: { name: 'web' },
          spec: { selector: labels, ports: [{ port: 80 }] },
        },
        app('Deployment', { replicas: 0, strategy: { rollingUpdate: { maxUnavailable: 0, maxSurge: '50%' } } }),
        app('StatefulSet', { replicas: 0 }),
        app('DaemonSet', {}),
      );
      await hub.addContexts(east);
      const id = 'shop/control-plane';
      const connection = { pods: { namespace: namespace.name, selector: 'component=etcd' } };
      await hub.apply(clusterManifest(id, { provider: 'imported', context: 'east', connection }));
      await hub.until(id, 'Ready');

      const [node] = await namespace.names('nodes');
      const own = (plural: string, name: string) => [`${plural}/${name}`, `${plural}/${namespace.name}/${name}`];
      const [[revision], [replicaSet]] = await eventually(async () => {
        const names = [await namespace.names('controllerrevisions'), await namespace.names('replicasets')];
        expect(names.map(({ length }) => length)).toEqual([2, 1]);
        return names as [string[], string[]];
      });
      for (const [object, key] of [
        ...['configmaps', 'deployments', 'statefulsets', 'daemonsets'].map((plural) => own(plural, 'web')),
        own('pods', 'store'),
        own('secrets', 'login'),
        own('serviceaccounts', 'default'),
        own('replicasets', replicaSet!),
        own('controllerrevisions', revision!),
        ['services/web', `services/specs/${namespace.name}/web`],
        [`namespaces/${namespace.name}`, `namespaces/${namespace.name}`],
        [`nodes/${node}`, `minions/${node}`],
        ['clusterroles/view', 'clusterroles/view'],
      ]) {
        await eventually(async () => {
          const served = JSON.parse(
            await namespace.kubectl('get', object!, '-o', 'json', '--show-managed-fields'),
            (_key, value) => value ?? undefined,
          );
          delete served.metadata.resourceVersion;
          const { yaml, note } = await valueOf(id, `/registry/${key}`, { reveal: 'true' });
          expect([parse(yaml, { version: '1.1' }), note]).toEqual([served, undefined]);
        }, 10_000);
      }

      const secret = await valueOf(id, `/registry/secrets/${namespace.name}/login`);
      expect(parse(secret.yaml).data).toEqual({ password: '(hidden)' });
      expect(JSON.stringify(secret)).not.toMatch(/sesame|c2VzYW1l|base64/);
      expect(await valueOf(id, '/registry/storageclasses/standard')).toMatchObject({
        kind: 'StorageClass',
        note: expect.stringContaining('only its metadata'),
      });
      const served = JSON.parse(await kubectl(east, ['get', 'apiservice', 'v1.apps', '-o', 'json']));
      const asJson = await valueOf(id, '/registry/apiregistration.k8s.io/apiservices/v1.apps');
      expect([asJson.text[0], parse(asJson.yaml).spec]).toEqual(['{', served.spec]);
      expect((await hub.cli(['keys', id, '/registry/'])).stdout).toMatch(/^\d+ +- +\/registry\/pods\/$/m);
    },
  );
});
