import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import { installCrd, KSTONE_RESOURCE, removeCrd } from '../support/crds.js';

import { Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { clusterManifest, clusterPath, conditionOf, eventually, TestHub } from '../support/test-hub.js';

const RESOURCE = `${KSTONE_RESOURCE}/orders`;
const zone = (value: string) => ({
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: 'zone', operator: 'In', values: [value] }] }],
    },
  },
});
const spec = {
  provider: 'kstone',
  context: 'west',
  size: 3,
  version: 'v3.5.21',
  storage: { size: '1024Mi', storageClassName: 'fast' },
  image: { repository: 'registry.example/etcd' },
  args: ['--quota-backend-bytes=4294967296'],
  providerOptions: { extraServerCertSANs: ['etcd.example'], externalCASecret: 'our-ca' },
  pod: {
    resources: { requests: { cpu: 0.5 }, limits: { cpu: 1, memory: '2048Mi' } },
    env: [{ name: 'TZ', value: 'UTC' }],
    affinity: zone('a'),
    tolerations: [{ key: 'dedicated', operator: 'Exists' }],
    labels: { role: 'store' },
  },
};

describe.skipIf(noKubernetes)("the kstone provider, on a real API server with the operator's CRD", () => {
  let hub: TestHub;
  const namespace = new Namespace(west);
  const id = `${namespace.name}/orders`;
  const template = async () => (await namespace.get(RESOURCE)).spec.template;

  beforeAll(async () => {
    await removeCrd(west, KSTONE_RESOURCE);
    hub = await TestHub.start();
    await hub.addContexts(west);
  });
  afterAll(() => hub.stop());

  it('says what to install, can be deleted meanwhile, and goes on by itself once the CRD is there', async () => {
    const metadata = { labels: { tier: 'gold' }, annotations: { remark: 'main' } };
    await hub.apply(clusterManifest(id, spec, metadata), clusterManifest(`${id}-twin`, spec));
    const waiting = await hub.until(id, 'Synced', {
      reason: 'OperatorMissing',
      message: expect.stringContaining('kstone-etcd-operator'),
    });
    expect(waiting.status.phase).toBe('Pending');
    await hub.delete(`${id}-twin`);
    await installCrd(west, 'kstone');
    await hub.until(id, 'Synced');
  });

  it('translates every field', async () => {
    const resource = await namespace.get(RESOURCE);
    expect(resource.metadata.annotations.remark).toBe('main');
    expect(resource.spec).toEqual({
      size: 3,
      version: '3.5.21',
      repository: 'registry.example/etcd',
      secure: {
        tls: {
          autoTLSCert: {
            autoGenerateServerCert: true,
            autoGeneratePeerCert: true,
            autoGenerateClientCert: true,
            extraServerCertSANs: ['etcd.example'],
            externalCASecret: 'our-ca',
          },
        },
      },
      template: {
        labels: { tier: 'gold', role: 'store' },
        annotations: { remark: 'main' },
        env: spec.pod.env,
        affinity: zone('a'),
        tolerations: spec.pod.tolerations,
        extraArgs: ['logger=zap', 'client-cert-auth=true', 'quota-backend-bytes=4294967296'],
        resources: { requests: { cpu: '500m', memory: '0' }, limits: { cpu: '1', memory: '2Gi' } },
        persistentVolumeClaimSpec: {
          accessModes: ['ReadWriteOnce'],
          storageClassName: 'fast',
          resources: { requests: { storage: '1Gi' } },
        },
      },
    });
  });

  it('records how to reach the cluster, and keeps that true after scaling', async () => {
    const address = `https://orders-etcd.${namespace.name}.svc.cluster.local:2379`;
    const pair = (n: number) =>
      `orders-etcd-${n}:2379->orders-etcd-${n}.orders-etcd-headless.${namespace.name}.svc.cluster.local:2379`;
    expect((await hub.cluster(id)).status).toMatchObject({
      endpoints: [address],
      providerStatus: {
        importedAddr: address,
        certName: `${namespace.name}/orders-etcd-client-cert`,
        extClientURL: [0, 1, 2].map(pair).join(),
      },
    });
    await hub.patchSpec(id, { size: 5 });
    expect((await hub.until(id, 'Synced')).status.providerStatus.extClientURL).toBe([0, 1, 2, 3, 4].map(pair).join());
    expect((await namespace.get(RESOURCE)).spec.size).toBe(5);
  });

  it.each([
    { repository: 'elsewhere/etcd' },
    { version: '3.5.0' },
    { secure: { tls: { autoTLSCert: { extraServerCertSANs: ['a', 'b'] } } } },
    { template: { affinity: zone('z') } },
    { template: { tolerations: null } },
    { template: { labels: { tier: 'tin' } } },
    { template: { annotations: { remark: null } } },
    { template: { env: [...spec.pod.env, { name: 'EXTRA', value: '1' }] } },
    { template: { extraArgs: [] } },
    { template: { resources: { limits: { memory: '1Mi' } } } },
    { template: { persistentVolumeClaimSpec: { storageClassName: 'slow' } } },
  ])('repairs drift to %j', async (drift) => {
    const wanted = (await namespace.get(RESOURCE)).spec;
    await namespace.patch(RESOURCE, { spec: drift });
    await eventually(async () => expect((await namespace.get(RESOURCE)).spec).toEqual(wanted));
  });

  it("drops a field that leaves the spec, and keeps the operator's own", async () => {
    await namespace.patch(RESOURCE, { spec: { learners: ['4'] } });
    await hub.ok('patch', clusterPath(id), {
      metadata: { labels: { tier: null } },
      spec: { pod: { tolerations: null } },
    });
    await expect
      .poll(async () => [(await template()).tolerations, (await template()).labels])
      .toEqual([undefined, { role: 'store' }]);
    expect((await namespace.get(RESOURCE)).spec.learners).toEqual(['4']);
  });

  it('passes on spread constraints, which count the members unless they have a selector', async () => {
    const constraint = { topologyKey: 'topology.kubernetes.io/zone', maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' };
    await hub.patchSpec(id, { pod: { topologySpreadConstraints: [constraint] } });
    await expect
      .poll(async () => (await template()).topologySpreadConstraints)
      .toEqual([
        { ...constraint, labelSelector: { matchLabels: { 'etcdcluster.etcd.tkestack.io/cluster-name': 'orders' } } },
      ]);
  });

  it('refuses a downgrade, as the operator would', async () => {
    const { body } = await hub.request('patch', clusterPath(id), { spec: { version: '3.5.9' } }).expect(422);
    expect(body.errors).toMatchObject([{ path: 'spec.version' }]);
  });

  it("takes health and size from etcd, whatever the operator's status says", async () => {
    await namespace.patch(RESOURCE, { status: { phase: 'Running' } }, '--subresource=status');
    expect((await hub.until(id, 'OperatorRunning')).status).toMatchObject({ phase: 'Creating', health: 'Unknown' });

    await standInForOperator('kstone', namespace, 'orders');
    const cluster = await hub.untilHealth(id, 'Healthy');
    expect(cluster.status.phase).toBe('Updating');
    expect(conditionOf(cluster, 'Ready')).toMatchObject({
      status: 'False',
      message: 'etcd has 1 voting members, and the spec asks for 5',
    });
    expect(conditionOf(cluster, 'VersionReached')).toMatchObject({
      status: 'False',
      message: expect.stringContaining(newestEtcd.version),
    });
    await hub.delete(id, 'Delete');
  });
});
