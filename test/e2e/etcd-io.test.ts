import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { signalPod } from '../sandbox/index.js';
import { ETCD_IO_RESOURCE, installCrd, removeCrd } from '../support/crds.js';
import { Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { automaticOperation, untilEnded } from '../support/operations.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { clusterManifest, clusterPath, conditionOf, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)("the etcd-io provider, on a real API server with the operator's CRDs", () => {
  let hub: TestHub;
  const namespace = new Namespace(west);
  const id = `${namespace.name}/db`;
  const base = () => ({ provider: 'etcd-io', context: 'west', size: 1, version: newestEtcd.version });
  const resource = () => namespace.get(`${ETCD_IO_RESOURCE}/db`);
  const versionAt = (minors: number, patch: number) =>
    `3.${Number(newestEtcd.version.split('.')[1]) + minors}.${patch}`;

  beforeAll(async () => {
    await removeCrd(west, ETCD_IO_RESOURCE);
    hub = await TestHub.start();
    await hub.addContexts(west);
  });
  afterAll(() => hub.stop());

  it('says what to install, and which field the released CRD lacks', async () => {
    await hub.apply(
      clusterManifest(id, {
        ...base(),
        args: ['--log-level=warn'],
        pod: { labels: { a: 'b' }, nodeSelector: { disk: 'ssd' } },
      }),
    );
    await hub.until(id, 'Synced', {
      reason: 'OperatorMissing',
      message: expect.stringContaining('etcd-io/etcd-operator'),
    });
    await installCrd(west, 'etcd-io v0.2.0');
    await hub.until(id, 'Synced', {
      reason: 'FieldNotServed',
      message: expect.stringContaining('spec.podTemplate.spec'),
    });
    await hub.patchSpec(id, { pod: { nodeSelector: null } });
    const { spec, status } = await hub.until(id, 'Synced');
    expect([spec.tls, status.endpoints]).toEqual([
      { enabled: false },
      [`http://db-0.db.${namespace.name}.svc.cluster.local:2379`],
    ]);
    expect((await resource()).spec).toEqual({
      size: 1,
      version: `v${newestEtcd.version}`,
      imageRegistry: 'quay.io/coreos/etcd',
      storageSpec: { volumeSizeRequest: '8Gi' },
      etcdOptions: ['--log-level=warn'],
      podTemplate: { metadata: { labels: { a: 'b' } } },
    });
  });

  it.each([
    ['spec.tls.enabled', { tls: { enabled: true } }],
    ['spec.pod.resources', { pod: { resources: { requests: { cpu: 1 } } } }],
    ['spec.pod.labels.app', { pod: { labels: { app: 'x' } } }],
  ])('refuses %s', async (path, spec) => {
    const { body } = await hub
      .request('post', '/apply', clusterManifest('default/bad', { ...base(), ...spec }))
      .expect(422);
    expect(body.errors).toMatchObject([{ path }]);
  });

  it('takes a backup first, does not call an upgrade done until the members show it, and lets it be taken back', async () => {
    await standInForOperator('etcd-io', namespace, 'db');
    await hub.until(id, 'Ready');
    for (const version of [versionAt(2, 0), versionAt(-1, 9)]) {
      expect(
        (await hub.request('patch', clusterPath(id), { spec: { version } }).expect(422)).body.errors,
      ).toMatchObject([{ path: 'spec.version' }]);
    }

    const upgrade = await hub.apply(clusterManifest(id, { ...(await hub.cluster(id)).spec, version: versionAt(1, 0) }));
    expect(upgrade.items[0].warnings).toMatchObject([{ path: 'spec.version' }]);
    const { steps, message } = await untilEnded(hub, await automaticOperation(hub, id, 'Upgrade'));
    expect([steps.map(({ action }) => action), message]).toEqual([
      ['BackUp', 'Roll'],
      expect.stringContaining('spec.size'),
    ]);
    expect((await resource()).spec.version).toBe(`v${versionAt(1, 0)}`);
    const cluster = await hub.afterPolls(id, 2);
    expect([cluster.status.phase, cluster.status.health]).toEqual(['Updating', 'Healthy']);
    expect(conditionOf(cluster, 'Ready')).toMatchObject({
      status: 'False',
      reason: 'VersionDiffers',
      message: expect.stringContaining('spec.size'),
    });

    await hub.patchSpec(id, { version: newestEtcd.version });
    await hub.until(id, 'Ready');
  });

  it("removes a removed member's claim before growing, and only once etcd shows that it has no such member", async () => {
    const { apiVersion, kind, metadata } = await resource();
    // The StatefulSet gives the member count. Its own pod cannot be made, since the stand-in's pod has that name.
    const labels = { standIn: 'db' };
    const template = {
      metadata: { labels },
      spec: {
        schedulingGates: [{ name: 'example.com/never' }],
        containers: [{ name: 'none', image: newestEtcd.image }],
      },
    };
    await namespace.apply(
      {
        apiVersion: 'apps/v1',
        kind: 'StatefulSet',
        metadata: { name: 'db', ownerReferences: [{ apiVersion, kind, name: 'db', uid: metadata.uid }] },
        spec: { replicas: 1, selector: { matchLabels: labels }, template },
      },
      {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { name: 'etcd-data-db-1' },
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      },
    );
    const { items } = await hub.ok(
      'post',
      '/apply?dryRun=true',
      clusterManifest(id, { ...(await hub.cluster(id)).spec, size: 2 }),
    );
    expect(items[0].downstream[0].objects[0]).toMatchObject({ action: 'delete', name: 'etcd-data-db-1' });

    await signalPod(west, namespace.name, 'db-0', 'SIGSTOP');
    await hub.patchSpec(id, { size: 2 });
    await hub.until(id, 'Synced', { reason: 'NoQuorum' });
    expect([(await resource()).spec.size, await namespace.names('persistentvolumeclaims')]).toEqual([
      1,
      ['etcd-data-db-0', 'etcd-data-db-1'],
    ]);

    await signalPod(west, namespace.name, 'db-0', 'SIGCONT');
    await hub.until(id, 'Synced');
    expect([(await resource()).spec.size, await namespace.names('persistentvolumeclaims')]).toEqual([
      2,
      ['etcd-data-db-0'],
    ]);
  });

  it('records on retained claims the size and version that ran, not those that were asked for', async () => {
    await hub.patchSpec(id, { version: versionAt(1, 0) });
    await hub.delete(id);
    const { items } = await hub.ok('get', `/contexts/west/discovery?targetNamespace=${namespace.name}`);
    expect(items).toMatchObject([{ manifest: { spec: { size: 1, version: newestEtcd.version, adopt: true } } }]);
  });
});
