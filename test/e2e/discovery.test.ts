import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { COREOS_RESOURCE, installCrd, KSTONE_RESOURCE } from '../support/crds.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { plainEtcdPod } from '../support/plain-etcd-pod.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('discovery', () => {
  let hub: TestHub;
  const namespace = new Namespace(east);
  const idOf = (name: string) => `${namespace.name}/${name}`;
  const discover = () => hub.cli(['discover', 'east', '--target-namespace', namespace.name]);
  const pod = (name: string, labels: object, args?: string[]) => {
    const made = plainEtcdPod(namespace.name, name, newestEtcd.image);
    if (args)
      Object.assign(made.spec!, { schedulingGates: [{ name: 'example.com/never' }] }).containers[0]!.args = args;
    return { ...made, metadata: { ...made.metadata, labels } };
  };

  beforeAll(async () => {
    await Promise.all([namespace.create(), installCrd(east, 'kstone'), installCrd(east, 'on2it')]);
    hub = await TestHub.start();
    await hub.addContexts(east, west);
    const owner = JSON.parse(await namespace.kubectl('create', 'configmap', 'control-plane', '-o', 'json')).metadata;
    const ownerReferences = [
      { apiVersion: 'v1', kind: 'ConfigMap', name: owner.name, uid: owner.uid, controller: true },
    ];
    const version = newestEtcd.version;
    const kubeadm = { component: 'etcd', tier: 'control-plane' };
    await namespace.apply(
      {
        apiVersion: 'etcd.tkestack.io/v1alpha1',
        kind: 'EtcdCluster',
        metadata: { name: 'orders', labels: { 'app.kubernetes.io/managed-by': 'Helm' } },
        spec: { size: 1, version },
      },
      {
        apiVersion: 'etcd.database.coreos.com/v1beta2',
        kind: 'EtcdCluster',
        metadata: { name: 'hosted', ownerReferences },
        spec: { size: 1, version },
      },
      pod('cache-0', { app: 'cache', 'statefulset.kubernetes.io/pod-name': 'cache-0' }),
      pod('bare', {}, []),
      ...['a', 'b'].map((node) => pod(`etcd-node-${node}`, kubeadm, ['--listen-client-urls=https://127.0.0.1:2379'])),
    );
    await Promise.all([
      standInForOperator('kstone', namespace, 'orders'),
      standInForOperator('coreos', namespace, 'hosted'),
    ]);
  });
  afterAll(() => Promise.all([hub.stop(), namespace.remove()]));

  it("lists operators' clusters, kubeadm's and other pods, and prints manifests that the hub takes", async () => {
    const everything = () => namespace.list(`${KSTONE_RESOURCE},${COREOS_RESOURCE}`);
    const before = await everything();
    const { code, stdout, stderr } = await discover();
    expect([code, await everything(), (await hub.ok('get', '/clusters')).items]).toEqual([0, before, []]);
    expect(stderr).toMatch(/hosted: .* ConfigMap control-plane controls it/);
    expect(stderr).toMatch(/bare: .* No label sets them apart/);
    expect(stdout).toMatch(/# Its labels say that Helm manages it/);
    expect(stdout).toMatch(/# It uses TLS.*healthcheck-client\.crt/);

    const specs = Object.fromEntries(
      parseAllDocuments(stdout).map((document) => [document.toJS().metadata.name, document.toJS().spec]),
    );
    const pods = (selector: string) => ({ pods: { namespace: namespace.name, selector, port: 2379 } });
    expect(specs).toEqual({
      orders: {
        provider: 'kstone',
        context: 'east',
        size: 1,
        version: newestEtcd.version,
        tls: { enabled: false },
        adopt: true,
        deletionPolicy: 'Orphan',
      },
      hosted: { provider: 'imported', context: 'east', connection: pods('app=etcd,etcd_cluster=hosted') },
      cache: { provider: 'imported', context: 'east', connection: pods('app=cache') },
      'east-control-plane': {
        provider: 'imported',
        context: 'east',
        connection: { ...pods('component=etcd,tier=control-plane'), secretRef: { name: 'east-control-plane-client' } },
      },
    });

    expect((await hub.cli(['apply', '--dry-run', '-f', '-'], stdout)).stdout).toContain(
      `east: adopt EtcdCluster.etcd.tkestack.io ${idOf('orders')}`,
    );
    expect((await hub.cli(['apply', '-f', '-'], stdout)).code).toBe(0);
    for (const name of ['orders', 'hosted', 'cache']) await hub.until(idOf(name), 'Ready');
    const again = await discover();
    expect([again.stdout, again.stderr.match(/ as test-/g)?.length]).toEqual(['', 4]);
  });

  it('does not adopt what another controller owns', async () => {
    const spec = {
      provider: 'coreos',
      context: 'east',
      targetNamespace: namespace.name,
      size: 1,
      version: newestEtcd.version,
      tls: { enabled: false },
      adopt: true,
    };
    await hub.apply(clusterManifest('default/hosted', spec));
    await hub.until('default/hosted', 'Synced', { reason: 'NotOwned' });
    expect((await namespace.get(`${COREOS_RESOURCE}/hosted`)).metadata.labels).toBeUndefined();
  });

  it('moves a namesake from another context to a hub namespace of its own', async () => {
    const twin = await new Namespace(west, namespace.name).create();
    await twin.apply(pod('cache-0', { app: 'cache' }, []));
    const { items } = await hub.ok('get', `/contexts/west/discovery?targetNamespace=${twin.name}`);
    expect(items).toMatchObject([{ manifest: { metadata: { name: 'cache', namespace: `${twin.name}-west` } } }]);
    await twin.remove();
  });

  it('says so when it cannot look, rather than that it found nothing', async () => {
    await hub.ok('put', '/contexts/dark', { kubeconfig: kubeconfigFor(`https://127.0.0.1:${await closedPort()}`) });
    expect((await hub.request('get', '/contexts/dark/discovery').expect(502)).body.code).toBe('ContextUnreachable');
    await hub.ok('put', '/contexts/blind', { kubeconfig: await namespace.kubeconfigWith([]) });
    const { code, stderr } = await hub.cli(['discover', 'blind']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/Could not look for imported: .*forbidden/)]);
  });
});
