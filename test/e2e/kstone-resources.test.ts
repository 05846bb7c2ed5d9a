import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { installCrd, installHubCrds, KSTONE_OWN_RESOURCE, KSTONE_RESOURCE, removeCrd } from '../support/crds.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { clusterManifest, clusterPath, eventually, secretManifest, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)("a hub in the place of kstone's controller", () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  const home = new Namespace(east);
  const idOf = (name: string) => `${home.name}/${name}`;
  const own = (name: string) => `${KSTONE_OWN_RESOURCE}/${name}`;
  const env = () => ({
    ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath,
    ETCDHUB_FOLLOW_KSTONE: 'true',
    ETCDHUB_DEFAULT_CONTEXT: 'east',
  });

  const resource = (
    name: string,
    clusterType: string,
    annotations: object,
    spec: object = {},
    version = 'v1alpha2',
  ) => ({
    apiVersion: `kstone.tkestack.io/${version}`,
    kind: 'EtcdCluster',
    metadata: { name, namespace: home.name, annotations },
    spec: {
      clusterType,
      name,
      description: '',
      size: 1,
      version: newestEtcd.version,
      diskSize: 1,
      diskType: '',
      ...spec,
    },
  });
  const untilStatus = (name: string, status: object) =>
    eventually(async () => {
      const found = await home.get(own(name));
      expect(found.status).toMatchObject(status);
      return found;
    }, 60_000);

  beforeAll(async () => {
    [etcd] = await Promise.all([
      startLocalEtcd({ build: newestEtcd, size: 3, tls: 'mutual' }),
      home.create(),
      installCrd(east, 'kstone'),
      installHubCrds(east),
      removeCrd(east, KSTONE_OWN_RESOURCE),
    ]);
    hub = await TestHub.start({ env: env() });
    await hub.addContexts(east);
  });
  afterAll(async () => {
    await Promise.all([hub.stop(), etcd.stop()]);
    // With no hub to remove them, finalizers would hold up whoever removes the CRD next.
    for (const name of await home.names(KSTONE_OWN_RESOURCE))
      await home.patch(own(name), { metadata: { finalizers: null } });
    await removeCrd(east, KSTONE_OWN_RESOURCE);
  });

  it('follows v1alpha1 where that is what is served, and keeps the cluster when the CRD goes', async () => {
    await installCrd(east, 'kstone v1alpha1');
    await home.apply(resource('old', 'kstone-etcd-operator', {}, { totalCpu: 1, totalMem: 2 }, 'v1alpha1'));
    await untilStatus('old', { phase: 'Creating', conditions: [{ type: 'Create', status: 'True' }] });
    const both = { cpu: '1', memory: '2Gi' };
    expect((await home.get(`${KSTONE_RESOURCE}/old`)).spec.template.resources).toEqual({
      requests: both,
      limits: both,
    });

    await removeCrd(east, KSTONE_OWN_RESOURCE);
    expect(await hub.reasons(idOf('old'))).toContain('ResourceGone');
    await installCrd(east, 'kstone v1alpha2');
  });

  it("imports with kstone's Secret keys, and writes status in kstone's form", async () => {
    const { ca, cert, key } = etcd.tls!;
    const address = new URL(etcd.endpoints[0]!).host;
    const annotations = {
      importedAddr: address,
      certName: idOf('certs'),
      extClientURL: `${address}->${address.replace('127.0.0.1', 'localhost')}`,
      featureGates: 'monitor=true',
    };
    await home.apply(
      secretManifest(idOf('certs'), {
        'ca.pem': ca,
        'client.pem': cert,
        'client-key.pem': key,
        username: '',
        password: '',
      }),
      {
        ...resource('seen', 'imported', annotations, { version: '', totalCpu: 2, totalMem: 4096 }),
        status: { phase: 'Init', featureGatesStatus: { monitor: 'done' } },
      },
    );
    const { status, metadata } = await untilStatus('seen', {
      phase: 'Running',
      serviceName: `https://${address}`,
      featureGatesStatus: { monitor: 'done' },
    });
    const { members } = (await hub.cluster(idOf('seen'))).status;
    expect(status.members.map(({ memberId }: any) => BigInt(memberId).toString(16))).toEqual(
      members.map(({ id }) => BigInt(`0x${id}`).toString(16)),
    );
    expect(status.members).toContainEqual(
      expect.objectContaining({
        endpoint: '127.0.0.1',
        port: address.split(':')[1],
        clientUrl: `https://${address}`,
        extensionClientUrl: `https://${address.replace('127.0.0.1', 'localhost')}`,
        status: 'Running',
        version: newestEtcd.version,
      }),
    );
    expect(await hub.reasons(idOf('seen'))).toContain('NotCarriedOver');
    await hub.afterPolls(idOf('seen'), 3);
    expect((await home.get(own('seen'))).metadata.resourceVersion).toBe(metadata.resourceVersion);

    await etcd.members[2]!.stop();
    const degraded = await untilStatus('seen', { phase: 'UnHealthy' });
    expect(degraded.status.members).toContainEqual(
      expect.objectContaining({ role: 'UnKnown', status: 'UnHealthy', errors: [expect.any(String)] }),
    );
  });

  it('takes over what kstone made, changing only who owns it, and then follows edits', async () => {
    await hub.stop();
    // The resources are as kstone leaves them: with its own labels and results, and an affinity it never passed on.
    const affinity = {
      nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: {} }] },
    };
    const made = resource(
      'orders',
      'kstone-etcd-operator',
      { scheme: 'https', certName: idOf('orders-etcd-client-cert') },
      { affinity, resources: { requests: { cpu: '1' } } },
    );
    await home.apply({
      ...made,
      metadata: { ...made.metadata, labels: { clusterType: 'kstone-etcd-operator' } },
      status: { phase: 'Running', conditions: [{ type: 'Create', status: 'True', startTime: '2022-01-01T00:00:00Z' }] },
    });
    const { apiVersion, kind, metadata } = await home.get(own('orders'));
    const autoTLSCert = { autoGenerateServerCert: true, autoGeneratePeerCert: true, autoGenerateClientCert: true };
    const template = {
      annotations: { scheme: 'https' },
      extraArgs: ['logger=zap', 'client-cert-auth=true'],
      resources: { requests: { cpu: '1', memory: '0' } },
      persistentVolumeClaimSpec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    };
    const spec = { size: 1, version: newestEtcd.version, secure: { tls: { autoTLSCert } }, template };
    const ownerReferences = [{ apiVersion, kind, name: 'orders', uid: metadata.uid, controller: true }];
    await home.apply({
      apiVersion: 'etcd.tkestack.io/v1alpha1',
      kind,
      metadata: { name: 'orders', ownerReferences },
      spec,
    });
    await standInForOperator('kstone', home, 'orders');
    const downstream = () => home.get(`${KSTONE_RESOURCE}/orders`);
    const before = await downstream();

    await hub.launch();
    await eventually(() => hub.cluster(idOf('orders')));
    const cluster = await hub.until(idOf('orders'), 'Ready');
    expect(cluster.status.providerStatus.keptAsFound).toContain('spec.template.affinity');
    const after = await downstream();
    expect([after.spec, after.metadata.uid, after.metadata.generation]).toEqual([spec, before.metadata.uid, 1]);
    expect([after.metadata.ownerReferences, after.metadata.labels['etcdhub.dev/cluster-uid']]).toEqual([
      undefined,
      cluster.metadata.uid,
    ]);
    const followed = await untilStatus('orders', { phase: 'Running', members: [{ role: 'Leader' }] });
    expect(followed.status.conditions[0]).toMatchObject({ type: 'Create', startTime: '2022-01-01T00:00:00Z' });
    expect(followed.metadata.annotations.importedAddr).toBe(`https://orders-etcd.${home.name}.svc.cluster.local:2379`);

    await home.patch(own('orders'), { spec: { size: 3 } });
    await untilStatus('orders', { phase: 'Updating' });
    await eventually(async () => expect((await downstream()).spec).toEqual({ ...spec, size: 3 }));
  });

  it('goes on polling when an edit is refused, and says why in the condition', async () => {
    await home.patch(own('orders'), { spec: { diskSize: 2 } });
    const refused = {
      type: 'Update',
      status: 'False',
      reason: expect.stringContaining('spec.diskSize: Cannot be changed'),
    };
    await untilStatus('orders', { conditions: [{ type: 'Create' }, refused] });
    expect((await hub.afterPolls(idOf('orders'), 1)).status.health).toBe('Healthy');
    await home.patch(own('orders'), { spec: { diskSize: 1, size: 1 } });
    await untilStatus('orders', {
      phase: 'Running',
      conditions: [{ type: 'Create' }, { type: 'Update', status: 'True' }],
    });
  });

  it("hands a cluster on to the hub's own resource only when that asks to adopt it", async () => {
    const { spec, metadata } = await hub.cluster(idOf('orders'));
    const manifest = (adopt: boolean) =>
      clusterManifest(
        idOf('orders'),
        { ...spec, adopt },
        { labels: metadata.labels, annotations: metadata.annotations },
      );
    await home.apply(manifest(false));
    await eventually(async () =>
      expect((await home.get('ehc/orders')).status.conditions[0].reason).toBe('AlreadyExists'),
    );
    await home.apply(manifest(true));
    await home.kubectl('wait', '--for=condition=Ready', 'ehc/orders', '--timeout=60s');
    await home.kubectl('delete', own('orders'), '--timeout=60s');
    expect((await hub.afterPolls(idOf('orders'), 1)).metadata).toMatchObject({
      uid: metadata.uid,
      managedBy: 'CustomResource',
    });
    await home.kubectl('delete', 'ehc/orders', '--timeout=60s');
  });

  it('deletes by the policy in the annotation, and destroys nothing by one that it cannot read', async () => {
    const names = { gone: 'Delete', kept: 'Delet' };
    await home.apply(
      ...Object.keys(names).map((name) =>
        resource(name, 'kstone-etcd-operator', { 'etcdhub.dev/deletion-policy': 'Delete' }),
      ),
    );
    for (const [name, policy] of Object.entries(names)) {
      await untilStatus(name, { conditions: [{ status: 'True' }] });
      await home.patch(own(name), { metadata: { annotations: { 'etcdhub.dev/deletion-policy': policy } } });
      await home.kubectl('delete', own(name), '--timeout=60s');
    }
    expect(await home.names(KSTONE_RESOURCE)).toEqual(['kept', 'old']);
  });

  it('makes no twin of a cluster that kstone has made, and destroys none that it never took over', async () => {
    const made = { importedAddr: 'http://etcd.invalid:2379' };
    await home.apply(
      resource('elsewhere', 'kstone-etcd-operator', made),
      resource('stuck', 'kstone-etcd-operator', made, { diskSize: 2 }),
    );
    await untilStatus('elsewhere', {
      conditions: [{ status: 'False', reason: expect.stringContaining('has no kstone cluster') }],
    });

    const { apiVersion, kind, metadata } = await home.get(own('stuck'));
    const template = { persistentVolumeClaimSpec: { resources: { requests: { storage: '1Gi' } } } };
    const ownerReferences = [{ apiVersion, kind, name: 'stuck', uid: metadata.uid }];
    await home.apply({
      apiVersion: 'etcd.tkestack.io/v1alpha1',
      kind,
      metadata: { name: 'stuck', ownerReferences },
      spec: { size: 1, version: newestEtcd.version, template },
    });
    await home.patch(own('stuck'), { spec: { description: 'Its diskSize was raised, and kstone could not' } });
    await untilStatus('stuck', {
      conditions: [{ status: 'False', reason: expect.stringContaining('spec.storage.size') }],
    });
    await home.kubectl('delete', own('stuck'), own('elsewhere'), '--timeout=60s');
    expect((await home.get(`${KSTONE_RESOURCE}/stuck`)).metadata.ownerReferences).toBeUndefined();
    expect(await home.names(KSTONE_RESOURCE)).toEqual(['kept', 'old', 'stuck']);

    await home.apply(resource('anew', 'kstone-etcd-operator', made));
    await untilStatus('anew', { conditions: [{ status: 'False' }] });
    await home.patch(own('anew'), { metadata: { annotations: { 'etcdhub.dev/adopt': 'false' } } });
    await eventually(async () => expect(await home.names(KSTONE_RESOURCE)).toContain('anew'));
  });

  it('hands its clusters to the HTTP API when the setting is turned off', async () => {
    await hub.request('delete', clusterPath(idOf('seen'))).expect(409);
    await hub.stop();
    hub = await TestHub.start({
      env: { ...env(), ETCDHUB_FOLLOW_KSTONE: 'false', ETCDHUB_DATABASE_URL: hub.databaseUrl },
    });
    await hub.delete(idOf('seen'));
    expect((await home.get(own('seen'))).metadata.deletionTimestamp).toBeUndefined();
  });
});
