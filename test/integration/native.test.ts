import { Etcd3 } from 'etcd3';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { signalPod } from '../sandbox/index.js';
import { readFromRetainedClaim, withApplication } from '../support/application.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { clusterManifest, secretManifest, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('one native cluster, from creation to deletion, on real pods', () => {
  let hub: TestHub;
  let created: EtcdCluster;
  const namespace = new Namespace(east);
  const id = 'shop/orders';

  const readKey = () => withApplication(namespace, created, (etcd) => etcd.get('first').string());
  const resize = async (size: number) => {
    await hub.patchSpec(id, { size });
    const { status } = await hub.until(id, 'Ready');
    expect([status.clusterId, await readKey()]).toEqual([created.status.clusterId, 'still here']);
    return status.members.map(({ name }) => name);
  };

  beforeAll(async () => {
    await namespace.create({ 'pod-security.kubernetes.io/enforce': 'restricted' });
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop().then(() => namespace.remove()));

  it('starts three members under the restricted Pod Security level', async () => {
    const spec = { provider: 'native', context: 'east', targetNamespace: namespace.name, version: newestEtcd.version };
    await hub.apply(clusterManifest(id, { ...spec, storage: { size: '1Gi' }, expose: { type: 'NodePort' } }));
    created = await hub.until(id, 'Ready');
    expect(created.status).toMatchObject({ phase: 'Running', health: 'Healthy', faultTolerance: 1 });
    expect(created.status.members.map(({ name }) => name)).toEqual(['orders-0', 'orders-1', 'orders-2']);
    expect(created.status.endpoints).toEqual([expect.stringContaining(`https://${east.nodeAddress}:`)]);
    const reasons = await hub.reasons(id);
    expect(['ServiceCreated', 'PeerCreated'].map((reason) => reasons.filter((one) => one === reason).length)).toEqual([
      2, 3,
    ]);
    expect((await hub.events(id)).filter(({ type }) => type === 'Warning')).toEqual([]);
  });

  it('serves an application that has the client Secret, and no client without a certificate', async () => {
    await withApplication(namespace, created, (etcd) => etcd.put('first').value('still here').exec());
    const rootCertificate = Buffer.from((await namespace.secretValues('orders-client-tls'))['ca.crt']!);
    const stranger = new Etcd3({
      hosts: created.status.endpoints,
      credentials: { rootCertificate },
      grpcOptions: { 'grpc.enable_http_proxy': 0 },
    });
    await expect(stranger.get('first').string()).rejects.toThrow(/UNAVAILABLE|CANCELLED|INTERNAL/);
    stranger.close();
  });

  it('gets its deleted client Service back on the same node port', async () => {
    const { metadata } = await namespace.get('service/orders-client');
    await namespace.kubectl('delete', 'service/orders-client');
    await expect
      .poll(async () => (await namespace.get('service/orders-client'))?.metadata.uid ?? metadata.uid)
      .not.toBe(metadata.uid);
    expect(await readKey()).toBe('still here');
    expect((await hub.until(id, 'Ready')).status.endpoints).toEqual(created.status.endpoints);
  });

  it('can be imported by pod selector, with TLS verified through the tunnel', async () => {
    const pods = { namespace: namespace.name, selector: 'etcdhub.dev/cluster=orders' };
    const spec = { provider: 'imported', context: 'east', connection: { pods, secretRef: { name: 'view' } } };
    await hub.apply(
      secretManifest('shop/view', await namespace.secretValues('orders-client-tls')),
      clusterManifest('shop/view', spec),
    );
    expect((await hub.until('shop/view', 'Ready')).status).toMatchObject({
      clusterId: created.status.clusterId,
      memberSummary: '3/3',
    });
    await hub.patchSpec('shop/view', { connection: { serverName: 'another.example' } });
    await hub.until('shop/view', 'EtcdAvailable', { status: 'Unknown', reason: 'TLSFailed' });
    await hub.delete('shop/view');
  });

  it('scales down and up, one member at a time, and never uses a name again', async () => {
    const earlier = (await hub.events(id)).length;
    expect(await resize(2)).toEqual(['orders-0', 'orders-1']);
    expect(await namespace.names('persistentvolumeclaims')).toEqual(['orders-0-data', 'orders-1-data']);
    expect(await resize(4)).toEqual(['orders-0', 'orders-1', 'orders-3', 'orders-4']);
    const growth = ['MemberAdded', 'PeerCreated', 'MemberPromoted'];
    const steps = (await hub.reasons(id)).slice(earlier).filter((reason) => /^(Member|Peer)/.test(reason));
    expect(steps).toEqual(['PeerLeaving', 'MemberRemoved', 'PeerRemoved', ...growth, ...growth]);
  });

  // This test follows the scaling: a member that was just thawed may look unhealthy, and would be the one to leave.
  it('is Degraded with one member stopped and Unavailable with two, each within two polls', async () => {
    await signalPod(east, namespace.name, 'orders-0-0', 'SIGSTOP');
    expect((await hub.afterPolls(id, 2)).status.health).toBe('Degraded');
    await signalPod(east, namespace.name, 'orders-1-0', 'SIGSTOP');
    expect((await hub.afterPolls(id, 2)).status.health).toBe('Unavailable');
    for (const pod of ['orders-0-0', 'orders-1-0']) await signalPod(east, namespace.name, pod, 'SIGCONT');
    await hub.until(id, 'Ready');
  });

  it('takes a new node port, and says so, when another Service has taken its own', async () => {
    const { port } = new URL(created.status.endpoints[0]!);
    await hub.patchSpec(id, { paused: true });
    await hub.until(id, 'Synced', { reason: 'Paused' });
    await namespace.kubectl('delete', 'service/orders-client');
    await namespace.kubectl('create', 'service', 'nodeport', 'rival', '--tcp=80', `--node-port=${port}`);
    await hub.patchSpec(id, { paused: false });
    await hub.until(id, 'Synced');
    const moved = await hub.until(id, 'Ready');
    await namespace.kubectl('delete', 'service/rival');
    expect(new URL(moved.status.endpoints[0]!).port).not.toBe(port);
    expect(await withApplication(namespace, moved, (etcd) => etcd.get('first').string())).toBe('still here');
    expect(await hub.reasons(id)).toContain('AddressChanged');
  });

  it('keeps the key on its volumes after deletion', async () => {
    await hub.delete(id);
    expect(await namespace.names('pods,statefulsets,services,secrets')).toEqual([]);
    expect(await readFromRetainedClaim(namespace, 'orders-4-data', 'first')).toBe('still here');
  });
});
