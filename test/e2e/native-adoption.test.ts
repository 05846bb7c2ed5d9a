import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { startWriter, withApplication } from '../support/application.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { clusterManifest, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('a native cluster whose hub has lost its database', () => {
  let hub: TestHub;
  const namespace = new Namespace(east);
  const id = 'shop/db';
  const spec = () => ({
    provider: 'native',
    context: 'east',
    targetNamespace: namespace.name,
    version: newestEtcd.version,
    expose: { type: 'NodePort' },
    args: ['--log-level=warn'],
    pod: { labels: { 'example.com/team': 'storage' }, resources: { requests: { cpu: 0.01 } } },
  });
  const startHub = async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  };
  const discover = async () => (await hub.cli(['discover', 'east', '--target-namespace', namespace.name])).stdout;
  const storedKeys = async () =>
    withApplication(namespace, await hub.until(id, 'Ready'), (etcd) => etcd.getAll().keys());

  beforeAll(async () => {
    await startHub();
    // The cluster is scaled, so that the peers' names have a gap and not all of them founded it.
    await hub.apply(clusterManifest(id, { ...spec(), size: 2 }));
    for (const size of [1, 3]) {
      await hub.until(id, 'Ready');
      await hub.patchSpec(id, { size });
    }
  });
  afterAll(() => hub.stop());

  it('is adopted under writes, with its CA, and no pod or certificate is replaced', async () => {
    const cluster = await hub.until(id, 'Ready');
    const snapshot = async () => [
      await namespace.podIdentities(''),
      (await namespace.list('secrets')).map(({ data }) => data),
    ];
    const before = await snapshot();
    const writer = startWriter(namespace, cluster);
    await hub.stop('SIGKILL');
    await startHub();

    await hub.apply(clusterManifest(id, spec()));
    await hub.until(id, 'Synced', { reason: 'NotOwned', message: expect.stringContaining('spec.adopt') });
    await hub.apply(clusterManifest(id, { ...spec(), adopt: true, size: 5, pod: {} }));
    await hub.until(id, 'Synced', {
      reason: 'AdoptionMismatch',
      message: expect.stringMatching(/spec\.size is 5, and must be 3.*spec\.pod/),
    });

    const manifest = await discover();
    expect(parse(manifest)).toMatchObject({
      metadata: { namespace: 'shop' },
      spec: { ...spec(), size: 3, adopt: true },
    });
    expect((await hub.cli(['apply', '-f', '-'], manifest)).code).toBe(0);
    expect((await hub.until(id, 'Ready')).status).toMatchObject({
      clusterId: cluster.status.clusterId,
      endpoints: cluster.status.endpoints,
    });
    await hub.afterPolls(id, 2);
    expect(await snapshot()).toEqual(before);
    const acknowledged = await writer.stop();
    expect(await storedKeys()).toEqual(expect.arrayContaining(acknowledged));
  });

  it('gets a new member that the old ones trust, under a name not used before', async () => {
    await hub.patchSpec(id, { size: 4 });
    const { members } = (await hub.until(id, 'Ready')).status;
    expect(members.map(({ name }) => name).sort()).toEqual(['db-0', 'db-2', 'db-3', 'db-4']);
  });

  it('starts again on its retained volumes, only when asked and only as it was', async () => {
    const keys = await storedKeys();
    const { clusterId } = (await hub.cluster(id)).status;
    await hub.delete(id, 'RetainData');
    await hub.apply(clusterManifest(id, { ...spec(), size: 4 }));
    await hub.until(id, 'Synced', { reason: 'RetainedData' });
    await hub.patchSpec(id, { adopt: true, tls: { enabled: false } });
    await hub.until(id, 'Synced', { reason: 'AdoptionMismatch', message: expect.stringContaining('spec.tls.enabled') });
    await hub.patchSpec(id, { tls: { enabled: true } });
    expect([await storedKeys(), (await hub.cluster(id)).status.clusterId]).toEqual([keys, clusterId]);

    await hub.patchSpec(id, { size: 3 });
    await hub.until(id, 'Ready');
    await hub.delete(id, 'Delete');
    expect(await namespace.names('persistentvolumeclaims,pods,secrets')).toEqual([]);
  });
});
