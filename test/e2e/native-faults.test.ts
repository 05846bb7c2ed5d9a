import { afterAll, beforeAll, describe, expect, it, type TestContext } from 'vitest';
import { freezeApiServer, signalPod, thawApiServer } from '../sandbox/index.js';
import { startWriter, withApplication } from '../support/application.js';
import { itInAll } from '../support/breadth.js';
import { east, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { runOperation } from '../support/operations.js';
import { clusterManifest, conditionOf, eventually, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('a three-member native cluster', () => {
  let hub: TestHub;

  const spec = () => ({
    provider: 'native',
    context: 'east',
    version: newestEtcd.version,
    expose: { type: 'NodePort' },
  });

  async function start(test: TestContext) {
    const cluster = await startNativeCluster(hub, test);
    const { id, namespace, created, ready, keys } = cluster;
    return {
      ...cluster,
      podUids: async () => (await namespace.list('pods')).map(({ metadata }) => metadata.uid),
      countOf: async (reason: string) => (await hub.reasons(id)).filter((one) => one === reason).length,
      expectSameCluster: async () => {
        expect((await ready()).status.clusterId).toBe(created.status.clusterId);
        expect(await keys()).toContain('first');
      },
    };
  }

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east, west);
  });
  afterAll(() => hub.stop());

  it('comes back by itself when every pod is deleted while the hub is away', async (test) => {
    const { namespace, keys, expectSameCluster } = await start(test);
    await hub.stop('SIGKILL');
    await namespace.kubectl('delete', 'pods', '--all');
    expect(await keys()).toContain('first');
    await hub.launch();
    await expectSameCluster();
  });

  itInAll('goes on being polled and scaled while another context is frozen', async (test) => {
    const { id, namespace, expectSameCluster } = await start(test);
    const other = `${namespace.name}/other`;
    await hub.apply(clusterManifest(other, { ...spec(), context: 'west', size: 1, tls: { enabled: false } }));
    await hub.until(other, 'Ready');
    await freezeApiServer(west);
    try {
      await hub.patchSpec(other, { size: 2 });
      await hub.untilHealth(other, 'Unknown');
      await hub.patchSpec(id, { size: 4 });
      await expectSameCluster();
      expect((await hub.cluster(other)).status).toMatchObject({ health: 'Unknown', members: [{ name: 'other-0' }] });
    } finally {
      await thawApiServer(west);
    }
    expect((await hub.until(other, 'Ready', { status: 'True' }, 180_000)).status.memberSummary).toBe('2/2');
    await hub.delete(other, 'Delete');
  });

  itInAll('gets back each deleted object, and the same members', { concurrent: true }, async (test) => {
    const { namespace, created, ready, expectSameCluster } = await start(test);
    const authority = await namespace.secretValues('db-ca');
    const objects = [
      'statefulset/db-1',
      'configmap/db-1-bootstrap',
      'secret/db-1-tls',
      'secret/db-ca',
      'secret/db-client-tls',
      'service/db-peers',
    ];
    await namespace.kubectl('delete', ...objects);
    for (const object of objects) await eventually(async () => expect(await namespace.get(object)).toBeDefined());
    await expectSameCluster();
    expect(await namespace.secretValues('db-ca')).toEqual(authority);
    expect((await ready()).status.members.map((member) => member.id)).toEqual(
      created.status.members.map((member) => member.id),
    );
  });

  it.concurrent(
    'never starts a member on an empty volume, and can be told to replace it only when asked',
    async (test) => {
      const { id, namespace, ready, expectSameCluster } = await start(test);
      await hub.patchSpec(id, { maintenance: { replace: { automatic: false } } });
      await ready();
      await namespace.kubectl('delete', 'persistentvolumeclaim/db-0-data', 'pod/db-0-0');
      const lost = await hub.until(id, 'Synced', { reason: 'VolumeLost' });
      expect([await namespace.get('persistentvolumeclaim/db-0-data'), lost.status.members.length]).toEqual([
        undefined,
        3,
      ]);

      const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
      await namespace.apply({
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { name: 'db-0-data' },
        spec: claim,
      });
      await eventually(
        async () =>
          expect(await namespace.kubectl('logs', 'db-0-0')).toMatch(/"level":"fatal"|cannot fetch cluster info/),
        90_000,
      );
      expect((await hub.afterPolls(id, 2)).status.health).toBe('Degraded');

      await runOperation(hub, id, { type: 'ReplaceMember', member: 'db-0' });
      await expectSameCluster();
      expect((await ready()).status.members.map(({ name }) => name)).toEqual(['db-1', 'db-2', 'db-3']);
    },
  );

  itInAll(
    'is Unavailable, and not made afresh, when its whole namespace is deleted',
    { concurrent: true },
    async (test) => {
      const { id, namespace, created } = await start(test);
      await namespace.kubectl('delete', 'namespace', namespace.name);
      const { status } = await hub.until(id, 'Synced', {
        reason: 'VolumeLost',
        message: expect.stringContaining('no empty cluster'),
      });
      expect(status.clusterId).toBe(created.status.clusterId);
      await hub.untilHealth(id, 'Unavailable');
      expect(await namespace.names('persistentvolumeclaims')).toEqual([]);
    },
  );

  it.concurrent('changes no member without quorum, and goes on when it returns', async (test) => {
    const { id, namespace, countOf, expectSameCluster } = await start(test);
    for (const pod of ['db-0-0', 'db-1-0']) await signalPod(east, namespace.name, pod, 'SIGSTOP');
    await hub.patchSpec(id, { size: 1 });
    await hub.until(id, 'Synced', { reason: 'NoQuorum' });
    await signalPod(east, namespace.name, 'db-2-0', 'SIGSTOP');
    await hub.until(id, 'EtcdAvailable', { status: 'False', reason: 'PodsDown' });
    expect(await countOf('PeerLeaving')).toBe(0);
    await hub.patchSpec(id, { size: 3 });
    for (const pod of ['db-0-0', 'db-1-0', 'db-2-0']) await signalPod(east, namespace.name, pod, 'SIGCONT');
    await expectSameCluster();
    expect(await countOf('MemberRemoved')).toBe(0);
  });

  it.concurrent(
    'rolls a change through one member at a time, halts on one that fails, and recovers when reverted',
    async (test) => {
      const { id, namespace, created, keys, podUids, countOf, expectSameCluster } = await start(test);
      const writer = startWriter(namespace, created);
      const original = await podUids();
      await hub.patchSpec(id, { args: ['--no-such-flag'] });
      // PodFailing takes three restarts, each after a longer backoff.
      await hub.until(
        id,
        'Synced',
        { reason: 'PodFailing', message: expect.stringContaining('kubectl logs') },
        180_000,
      );
      expect((await hub.afterPolls(id, 3)).status.health).toBe('Degraded');
      expect((await podUids()).filter((uid) => original.includes(uid))).toHaveLength(2);
      expect(await countOf('Unavailable')).toBe(0);

      // A member whose turn has not come must return on the spec that worked.
      const { metadata } = (await namespace.list('pods')).find((pod) => original.includes(pod.metadata.uid));
      await namespace.kubectl('delete', 'pod', metadata.name);
      await eventually(async () =>
        expect((await namespace.get(`pod/${metadata.name}`)).status.containerStatuses[0].ready).toBe(true),
      );
      await hub.untilHealth(id, 'Degraded');

      await hub.patchSpec(id, { args: ['--log-level=warn'] });
      await expectSameCluster();
      for (const pod of await namespace.list('pods')) expect(pod.spec.containers[0].args).toContain('--log-level=warn');
      const acknowledged = await writer.stop();
      expect(await keys()).toEqual(expect.arrayContaining(acknowledged));
    },
  );

  it.concurrent(
    'is still repaired while Kubernetes refuses its spec, and recovers when that is reverted',
    async (test) => {
      const { id, namespace, expectSameCluster } = await start(test);
      // A toleration with a time limit must have the effect NoExecute.
      await hub.patchSpec(id, {
        pod: { tolerations: [{ operator: 'Exists', effect: 'NoSchedule', tolerationSeconds: 1 }] },
      });
      const refused = await hub.until(id, 'Synced', {
        reason: 'PodRefused',
        message: expect.stringContaining('NoExecute'),
      });
      const bystander = ['db-0', 'db-1'].find((name) => !conditionOf(refused, 'Synced')!.message.includes(name))!;
      await namespace.kubectl('delete', 'statefulset', bystander);
      await eventually(async () => expect(await namespace.get(`statefulset/${bystander}`)).toBeDefined());
      await hub.patchSpec(id, { pod: null });
      await expectSameCluster();
    },
  );

  it.concurrent('keeps serving its key after it is orphaned, whatever a new cluster of its name does', async (test) => {
    const { id, keys, podUids } = await start(test);
    const before = await podUids();
    await hub.delete(id, 'Orphan');
    await hub.apply(clusterManifest(id, spec()));
    await hub.until(id, 'Synced', { reason: 'NotOwned', message: expect.stringContaining('is running') });
    await hub.delete(id, 'Delete');
    expect([await keys(), await podUids()]).toEqual([['first'], before]);
  });

  it.concurrent('gives its certificates the new addresses when it is exposed, with no restart', async (test) => {
    const { id, namespace, ready, podUids } = await start(test);
    const before = await podUids();
    await hub.patchSpec(id, { expose: { type: 'LoadBalancer' } });
    await hub.until(id, 'Ready', { status: 'False', reason: 'AddressPending' });
    await namespace.patch(
      'service/db-client',
      { status: { loadBalancer: { ingress: [{ hostname: 'etcd.example' }] } } },
      '--subresource=status',
    );
    expect((await ready()).status.endpoints).toEqual(['https://etcd.example:2379']);

    await hub.patchSpec(id, { expose: { type: 'NodePort' } });
    const exposed = await ready();
    expect([await withApplication(namespace, exposed, (etcd) => etcd.getAll().keys()), await podUids()]).toEqual([
      ['first'],
      before,
    ]);
  });
});
