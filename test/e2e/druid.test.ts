import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DRUID_RESOURCE, installCrd } from '../support/crds.js';
import { Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { postOperation } from '../support/operations.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { clusterManifest, clusterPath, conditionOf, eventually, TestHub } from '../support/test-hub.js';

const OPERATION = 'druid.gardener.cloud/operation';
const OBJECT = `${DRUID_RESOURCE}/db`;

describe.skipIf(noKubernetes)("the druid provider, on druid's CRD, with this test standing in for druid", () => {
  let hub: TestHub;
  const namespace = new Namespace(west);
  const id = `${namespace.name}/db`;
  const providerOptions = {
    etcd: { image: 'wrapper:1', defragmentationSchedule: '*/5 * * * *' },
    backup: { image: 'sidecar:1', store: { provider: 'S3', container: 'bucket', prefix: 'prod' } },
  };
  const labels = { 'app.kubernetes.io/managed-by': 'etcd-druid', 'app.kubernetes.io/part-of': 'db' };
  const time = '2027-01-04T00:00:00Z';
  const resource = () => namespace.get(OBJECT);
  const untilAsked = () =>
    eventually(async () => expect((await resource()).metadata.annotations[OPERATION]).toBe('reconcile'));
  const setStatus = (status: object) => namespace.patch(OBJECT, { status }, '--subresource=status');
  const lastOperation = (state: string) => ({
    type: 'Reconcile',
    state,
    description: 'It broke',
    runID: 'a',
    lastUpdateTime: time,
  });
  const child = (apiVersion: string, kind: string, name: string, spec?: object) => ({
    apiVersion,
    kind,
    metadata: { name, labels },
    spec,
  });
  const containers = [{ name: 'etcd', image: 'wrapper:1' }];

  /** What druid does when it is asked. */
  async function reconcile() {
    await namespace.apply(
      child('v1', 'ConfigMap', 'db-config'),
      ...['db-client', 'db-peer'].map((name) => child('v1', 'Service', name, { ports: [{ port: 2379 }] })),
      child('apps/v1', 'StatefulSet', 'db', {
        replicas: 0,
        selector: { matchLabels: { standIn: 'db' } },
        template: { metadata: { labels: { standIn: 'db' } }, spec: { containers } },
      }),
    );
    await setStatus({
      observedGeneration: (await resource()).metadata.generation,
      lastOperation: lastOperation('Succeeded'),
    });
    await namespace.kubectl('annotate', OBJECT, `${OPERATION}-`);
  }

  beforeAll(async () => {
    await installCrd(west, 'druid');
    hub = await TestHub.start({ env: { ETCDHUB_RESYNC_INTERVAL: '1s' } });
    await hub.addContexts(west);
  });
  afterAll(() => hub.stop().then(() => namespace.remove()));

  it("puts the cluster's UID in the store's prefix, and gives druid no Secret with the CA's key", async () => {
    await hub.apply(
      clusterManifest(id, {
        provider: 'druid',
        context: 'west',
        size: 1,
        version: newestEtcd.version,
        providerOptions,
      }),
    );
    const { metadata } = await hub.until(id, 'Synced');
    const { spec } = await resource();
    expect([spec.backup.store.prefix, spec.etcd.quota]).toEqual([`prod/${metadata.uid}`, '2Gi']);
    expect(JSON.stringify(spec)).not.toContain('db-ca');
    await standInForOperator('druid', namespace, 'db');
    await reconcile();
    await hub.until(id, 'Ready');
  });

  it('asks druid to act on an edit, holds the next one meanwhile, and is in sync only when druid is done', async () => {
    await hub.patchSpec(id, { args: ['--snapshot-count=5000'] });
    await untilAsked();
    await hub.patchSpec(id, { args: ['--snapshot-count=6000'] });
    await hub.until(id, 'Synced', { reason: 'Reconciling' });
    expect((await resource()).spec.etcd.snapshotCount).toBe(5000);
    await reconcile();
    await untilAsked();
    expect((await resource()).spec.etcd.snapshotCount).toBe(6000);
    await setStatus({ lastOperation: lastOperation('Error') });
    await hub.until(id, 'Synced', { reason: 'OperatorFailing', message: expect.stringContaining('It broke') });
    await reconcile();
    await hub.until(id, 'Synced');
    await hub.afterPolls(id, 3);
    expect((await resource()).metadata.annotations).not.toHaveProperty([OPERATION]);
  });

  it('asks it to bring back a Service, and says so if it has been suspended', async () => {
    await namespace.kubectl('annotate', OBJECT, 'druid.gardener.cloud/suspend-etcd-spec-reconcile=');
    await namespace.kubectl('delete', 'service/db-client');
    const suspended = await hub.until(id, 'Synced', { reason: 'OperatorSuspended' });
    expect(conditionOf(suspended, 'Synced')?.message).toContain('suspend-etcd-spec-reconcile. Remove it');
    await namespace.kubectl('annotate', OBJECT, 'druid.gardener.cloud/suspend-etcd-spec-reconcile-');
    await untilAsked();
    await reconcile();
    await hub.until(id, 'Synced');
  });

  it("shows druid's own backups", async () => {
    const lease = child('coordination.k8s.io/v1', 'Lease', 'db-full-snap', {
      holderIdentity: '42',
      renewTime: '2027-01-04T00:00:00.000000Z',
    });
    lease.metadata.labels = Object.assign({ 'app.kubernetes.io/component': 'etcd-snapshot-lease' }, labels);
    await namespace.apply(lease);
    const times = { lastTransitionTime: time, lastUpdateTime: time };
    await setStatus({
      conditions: [{ type: 'BackupReady', status: 'False', reason: 'BackupFailed', message: 'Stale', ...times }],
    });
    const cluster = await hub.until(id, 'OperatorBackupReady', {
      message: `Stale. Its last full snapshot, at ${time}, has revision 42`,
    });
    expect(conditionOf(cluster, 'OperatorBackupReady')).toMatchObject({ status: 'False', reason: 'BackupFailed' });
  });

  it.each(['Defragment', 'ReclaimSpace'])('refuses %s while the sidecar may be defragmenting', async (type) => {
    expect((await postOperation(hub, id, { type }).expect(409)).body.detail).toContain("druid's sidecar defragments");
  });

  it('does not adopt an Etcd with a change that druid has yet to make, and then keeps its prefix', async () => {
    await hub.delete(id, 'Orphan');
    await namespace.patch(OBJECT, { spec: { runAsRoot: true } });
    const { items } = await hub.ok('get', `/contexts/west/discovery?targetNamespace=${namespace.name}`);
    expect(items[0].manifest.spec.providerOptions).toEqual(providerOptions);
    await hub.apply(items[0].manifest);
    await hub.until(id, 'Synced', { reason: 'AdoptionMismatch', message: expect.stringContaining(OPERATION) });
    await reconcile();
    const before = await resource();
    await hub.until(id, 'Ready');
    const { metadata, spec } = await resource();
    expect([spec, metadata.annotations[OPERATION]]).toEqual([before.spec, undefined]);
  });

  it('is not gone until the Secrets that druid holds are', async () => {
    await namespace.patch('secret/db-peer-tls', { metadata: { finalizers: ['druid.gardener.cloud/etcd-druid'] } });
    await hub.ok('delete', clusterPath(id));
    await hub.until(id, 'Synced', { message: expect.stringContaining('Secrets') });
    expect(await resource()).toBeUndefined();
    await namespace.patch('secret/db-peer-tls', { metadata: { finalizers: null } });
    await hub.untilGone(id);
    expect([await namespace.names('secrets'), await namespace.names('persistentvolumeclaims')]).toEqual([
      [],
      ['db-db-0'],
    ]);
  });
});
