import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import { kubectl, startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';

import { CLUSTER_RESOURCE, installCrd, installHubCrds, KSTONE_RESOURCE } from '../support/crds.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { clusterManifest, clusterPath, conditionOf, eventually, secretManifest, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('CR sync, with east as the hub cluster', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  const home = new Namespace(east);
  const away = new Namespace(west, home.name);
  const idOf = (name: string) => `${home.name}/${name}`;
  const kstone = { provider: 'kstone', context: 'west', version: '3.5.21' };

  const declare = async (name: string, spec: object = kstone) => {
    await home.apply(clusterManifest(idOf(name), spec));
    await home.kubectl('wait', '--for=condition=Synced', `ehc/${name}`, '--timeout=60s');
  };
  const rejection = (name: string, reason: string) =>
    eventually(async () => {
      const synced = conditionOf(await home.get(`ehc/${name}`), 'Synced');
      expect(synced).toMatchObject({ status: 'False', reason });
      return synced!.message;
    });
  const downstream = (name: string) => away.get(`${KSTONE_RESOURCE}/${name}`);

  beforeAll(async () => {
    [etcd] = await Promise.all([
      startLocalEtcd({ build: newestEtcd, size: 1, tls: 'mutual' }),
      home.create(),
      installCrd(west, 'kstone'),
    ]);
    // The CRD comes second: the hub must pick it up without a restart.
    hub = await TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath } });
    await hub.addContexts(west);
    await installHubCrds(east);
  });
  afterAll(() => Promise.all([hub.stop(), etcd.stop()]));

  it('follows a resource and the Secret that it names, until kubectl wait sees it Ready', async () => {
    const connection = { endpoints: etcd.endpoints, secretRef: { name: 'client' } };
    await declare('seen', { provider: 'imported', connection });
    await hub.until(idOf('seen'), 'EtcdAvailable', { reason: 'LoginFailed' });
    await home.apply(
      secretManifest(idOf('client'), { 'ca.crt': etcd.tls!.ca, 'tls.crt': etcd.tls!.cert, 'tls.key': etcd.tls!.key }),
    );
    await home.kubectl('wait', '--for=condition=Ready', 'ehc/seen', '--timeout=60s');

    const resource = await home.get('ehc/seen');
    expect(resource.metadata.finalizers).toEqual(['etcdhub.dev/cleanup']);
    expect(resource.status).toMatchObject({ health: 'Healthy', observedGeneration: 1, members: [{ role: 'Leader' }] });
    expect(await home.kubectl('get', 'ehc')).toMatch(
      /PROVIDER +CONTEXT +VERSION +MEMBERS +PHASE +HEALTH +READY.*\nseen +imported .* 1\/1 +Running +Healthy +True/,
    );
    const published = async () =>
      (await home.list('events', '--field-selector=involvedObject.name=seen')).map(({ reason }) => reason);
    const stored = (await hub.reasons(idOf('seen'))).sort();
    await expect.poll(async () => ((await published()) as string[]).sort()).toEqual(stored);
  });

  it('writes nothing to a settled resource', async () => {
    const before = (await home.get('ehc/seen')).metadata.resourceVersion;
    await hub.afterPolls(idOf('seen'), 3);
    expect((await home.get('ehc/seen')).metadata.resourceVersion).toBe(before);
  });

  it('answers an HTTP write with a 409 that names the resource', async () => {
    const path = clusterPath(idOf('seen'));
    const current = await hub.cluster(idOf('seen'));
    const writes = [
      hub.request('put', path, current),
      hub.request('patch', path, { spec: { paused: true } }),
      hub.request('delete', path),
      hub.request('post', '/apply', current),
    ];
    for (const { status, body } of await Promise.all(writes)) {
      expect([status, body.code]).toEqual([409, 'ManagedByResource']);
      expect(body.detail).toContain(`EtcdCluster resource ${idOf('seen')}`);
    }
    await hub.request('delete', `/namespaces/${home.name}/secrets/client`).expect(409);
  });

  it('stops using a Secret that is deleted, and follows it even while the latest spec is refused', async () => {
    await home.patch('ehc/seen', { spec: { size: 3 } });
    await rejection('seen', 'InvalidSpec');
    const values = await home.secretValues('client');
    await home.kubectl('delete', 'secret/client');
    expect((await hub.until(idOf('seen'), 'EtcdAvailable', { reason: 'LoginFailed' })).status.health).toBe('Unknown');
    await home.apply(secretManifest(idOf('client'), values));
    await hub.untilHealth(idOf('seen'), 'Healthy');
  });

  it('drops its copy of a Secret with the last resource that names it', async () => {
    await home.kubectl('delete', 'ehc/seen');
    await hub.request('get', clusterPath(idOf('seen'))).expect(404);
    await hub.request('get', `/namespaces/${home.name}/secrets/client`).expect(404);
  });

  it('makes the cluster in its context, follows edits, and holds the resource until clean-up', async () => {
    await declare('remote');
    await home.patch('ehc/remote', { spec: { size: 5 } });
    await home.kubectl('wait', '--for=condition=Synced', 'ehc/remote', '--timeout=60s');
    expect((await downstream('remote')).spec.size).toBe(5);

    await away.patch(`${KSTONE_RESOURCE}/remote`, { metadata: { finalizers: ['example.com/slow'] } });
    await home.kubectl('delete', 'ehc/remote', '--wait=false');
    await expect.poll(async () => (await home.get('ehc/remote')).status.phase).toBe('Deleting');
    await away.patch(`${KSTONE_RESOURCE}/remote`, { metadata: { finalizers: null } });
    await expect.poll(() => home.get('ehc/remote')).toBeUndefined();
    expect(await downstream('remote')).toBeUndefined();
  });

  it('reports a spec that it refuses, stores none of it, and takes it once the context exists', async () => {
    await expect(home.apply(clusterManifest(idOf('zero'), { ...kstone, size: 0 }))).rejects.toThrow('spec.size');
    await home.apply(clusterManifest(idOf('early'), { ...kstone, context: 'later' }));
    expect(await rejection('early', 'InvalidSpec')).toContain('spec.context');
    await hub.request('get', clusterPath(idOf('early'))).expect(404);
    await expect.poll(() => home.kubectl('get', 'events')).toMatch(/Warning +InvalidSpec/);
    await hub.addContexts({ ...west, name: 'later' });
    await home.kubectl('wait', '--for=condition=Synced', 'ehc/early', '--timeout=60s');

    await home.patch('ehc/early', { spec: { storage: { size: '99Gi' }, size: 7 } });
    expect(await rejection('early', 'InvalidSpec')).toContain('spec.storage.size');
    expect((await hub.cluster(idOf('early'))).spec.size).toBe(3);
    await expect.poll(() => hub.reasons(idOf('early'))).toContain('InvalidSpec');
  });

  it('leaves alone a cluster of the same name that came from the HTTP API', async () => {
    await hub.apply(clusterManifest(idOf('taken'), kstone));
    await home.apply(clusterManifest(idOf('taken'), { ...kstone, size: 1 }));
    await rejection('taken', 'AlreadyExists');
    await home.kubectl('delete', 'ehc/taken');
    expect(await hub.cluster(idOf('taken'))).toMatchObject({
      spec: { size: 3 },
      status: { phase: expect.not.stringMatching('Deleting') },
    });
  });

  it('honours a policy that was set, and a deletion that was asked for, while it was down', async () => {
    await declare('spared');
    await hub.stop('SIGKILL');
    await home.patch('ehc/spared', { spec: { deletionPolicy: 'Orphan' } });
    await home.kubectl('delete', 'ehc/spared', '--wait=false');
    await hub.launch();
    await expect.poll(() => home.get('ehc/spared')).toBeUndefined();
    expect(await downstream('spared')).toBeDefined();
  });

  it('deletes nothing when a resource is missing from the list, and takes it back when it returns', async () => {
    await declare('lost', { ...kstone, deletionPolicy: 'Delete' });
    const { uid } = (await downstream('lost')).metadata;
    await hub.stop();
    await home.patch('ehc/lost', { metadata: { finalizers: null } });
    await home.kubectl('delete', 'ehc/lost');
    await hub.launch();
    await expect.poll(() => hub.reasons(idOf('lost'))).toContain('ResourceGone');
    await declare('lost', { ...kstone, deletionPolicy: 'Delete' });
    expect([(await downstream('lost')).metadata.uid, (await hub.cluster(idOf('lost'))).metadata.managedBy]).toEqual([
      uid,
      'CustomResource',
    ]);
  });

  it('orphans everything when the CRD is removed', async () => {
    await kubectl(east, ['delete', 'crd', CLUSTER_RESOURCE, '--timeout=60s']);
    const { metadata, status } = await hub.afterPolls(idOf('lost'), 2);
    expect([metadata.managedBy, metadata.deletionTimestamp, status.phase]).toEqual([undefined, undefined, 'Creating']);
    expect(await downstream('lost')).toBeDefined();
  });
});
