import { X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { kubectl } from '../sandbox/index.js';
import { connectApplication } from '../support/application.js';
import { itInAll } from '../support/breadth.js';
import { east, noKubernetes, type Namespace } from '../support/kubernetes.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { automaticOperation, operationsOf, planOf, runOperation, untilEnded } from '../support/operations.js';
import { startApiServerOn } from '../support/own-api-server.js';
import { clusterPath, eventually, TestHub } from '../support/test-hub.js';

const versionOf = (line: string) => inject('etcdBuilds').find((build) => build.line === line)!.version;

async function endOf(namespace: Namespace, secret: string, file: string): Promise<number> {
  return Date.parse(new X509Certificate((await namespace.secretValues(secret))[file]!).validTo);
}

describe.skipIf(noKubernetes).concurrent('the upkeep of a native cluster', () => {
  let hub: TestHub;

  const refusalOf = async (id: string, spec: object) =>
    (await hub.request('patch', clusterPath(id), { spec }).expect(422)).body.detail;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it('upgrades nothing without a backup, halts on a member that does not come back, and recovers when reverted', async (test) => {
    const version = versionOf('3.5');
    const { id, namespace, ready, keys } = await startNativeCluster(hub, test, { version });
    expect(await refusalOf(id, { version: '3.5.33' })).toMatch(/never downgrades/);
    expect(await refusalOf(id, { version: '3.7.5', args: ['--experimental-x'] })).toMatch(/3\.7 has dropped this flag/);
    const plan = await planOf(hub, id, { type: 'Upgrade', version: '3.7.5' });
    expect(plan.steps.map(({ action }) => action)).toEqual(['BackUp', 'Roll', 'BackUp', 'Roll']);
    expect((await hub.cluster(id)).spec.version).toBe(version);

    const pods = await namespace.podIdentities('');
    await hub.cli(['backup', 'create', id, '--to', `file:///${id}.db`]);
    const taken = { destination: { objectURLTemplate: `file:///${id}.db` } };
    await hub.patchSpec(id, { version: '3.6.99', maintenance: { upgrade: taken } });
    expect((await untilEnded(hub, await automaticOperation(hub, id, 'Upgrade'), 'Failed')).reason).toBe('BackupFailed');
    expect(await namespace.podIdentities('')).toEqual(pods);

    await hub.patchSpec(id, { maintenance: null });
    const halted = await automaticOperation(hub, id, 'Upgrade', 1);
    await eventually(
      async () => expect((await hub.ok('get', `/operations/${halted.id}`)).message).toMatch(/halted.*unable to pull/),
      90_000,
    );
    expect((await namespace.podIdentities('')).filter((pod) => pods.includes(pod))).toHaveLength(2);
    await hub.patchSpec(id, { version });
    await untilEnded(hub, halted, 'Cancelled');
    expect((await ready()).status.members.map((member) => member.version)).toEqual([version, version, version]);
    expect(await keys()).toEqual(['first']);
  });

  it('takes an old certificate until the overlap ends, and serves those who know only the old CA until they are cut off', async (test) => {
    const { id, namespace, created, keys } = await startNativeCluster(hub, test, { size: 1 });
    const currentFiles = () => namespace.secretValues('db-client-tls');
    const oldFiles = await currentFiles();
    const readWith = async (files: Record<string, string>) => {
      const etcd = await connectApplication(namespace, created, files);
      return etcd
        .get('first')
        .string()
        .finally(() => etcd.close());
    };
    const readTrusting = async (files: Record<string, string>) =>
      readWith({ ...(await currentFiles()), 'ca.crt': files['ca.crt']! });
    const apiServer = await startApiServerOn(created.status.endpoints, oldFiles, test);
    await apiServer.write();

    await runOperation(hub, id, { type: 'RotateCertificates', overlap: '1h' });
    expect([await eventually(() => readWith(oldFiles)), await keys()]).toEqual([
      'x',
      expect.arrayContaining(['first']),
    ]);
    const secondFiles = await currentFiles();
    expect(secondFiles['tls.crt']).not.toBe(oldFiles['tls.crt']);

    await runOperation(hub, id, { type: 'RotateCertificates', overlap: '0s' });
    expect(await eventually(() => readTrusting(secondFiles))).toBe('x');
    await expect(readWith(secondFiles)).rejects.toThrow(/UNAVAILABLE|CANCELLED|INTERNAL/);
    const { 'ca.crt': trusted, 'tls.crt': signing } = await namespace.secretValues('db-ca');
    expect(trusted).toBe(signing);
    // The API server reads its certificate for each connection, but its CA only once.
    await apiServer.updateFiles(await currentFiles());
    await apiServer.write();

    const thirdFiles = await currentFiles();
    await runOperation(hub, id, { type: 'RotateCertificates', overlap: '0s', cutOff: true });
    expect(await keys()).toContain('first');
    await expect(readTrusting(thirdFiles)).rejects.toThrow(/UNAVAILABLE/);
  });

  it('renews its certificates without a restart before they expire', async (test) => {
    const { namespace, keys } = await startNativeCluster(hub, test, {
      size: 1,
      maintenance: { certificates: { lifetime: '1m' } },
    });
    const [pods, leafEnd] = [await namespace.podIdentities(''), await endOf(namespace, 'db-0-tls', 'server.crt')];
    await eventually(
      async () => expect(await endOf(namespace, 'db-0-tls', 'server.crt')).toBeGreaterThan(leafEnd),
      90_000,
    );
    expect([await keys(), await namespace.podIdentities('')]).toEqual([['first'], pods]);
  });

  itInAll('rotates its CA by itself before it expires', async (test) => {
    const certificates = { lifetime: '1m', authorityLifetime: '90s' };
    const { id, namespace, keys } = await startNativeCluster(hub, test, { size: 1, maintenance: { certificates } });
    const authorityEnd = await endOf(namespace, 'db-ca', 'tls.crt');
    await hub.patchSpec(id, { maintenance: { certificates: { authorityLifetime: null } } });
    await untilEnded(hub, await automaticOperation(hub, id, 'RotateCertificates'));
    expect(await endOf(namespace, 'db-ca', 'tls.crt')).toBeGreaterThan(authorityEnd);
    expect([await keys(), (await operationsOf(hub, id)).length]).toEqual([['first'], 1]);
  });

  it('refuses the eviction that would cost the quorum, and spreads and compacts by default', async (test) => {
    const { id, namespace } = await startNativeCluster(hub, test);
    const evict = (name: string) =>
      kubectl(east, ['create', '--raw', `/api/v1/namespaces/${namespace.name}/pods/${name}/eviction`, '-f', '-'], {
        input: JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } }),
      });
    const { spec } = await namespace.get('pod/db-0-0');
    expect(spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution).toHaveLength(1);
    expect(spec.topologySpreadConstraints[0].topologyKey).toBe('topology.kubernetes.io/zone');
    expect(await namespace.kubectl('logs', 'db-0-0')).toMatch(/"auto-compaction-retention":"1h0m0s"/);

    // The quota keeps the evicted pod from coming back.
    await namespace.kubectl('create', 'quota', 'two-pods', '--hard=pods=2');
    await eventually(() => evict('db-0-0'));
    await hub.untilHealth(id, 'Degraded');
    await expect(evict('db-1-0')).rejects.toThrow('disruption budget');
    await hub.patchSpec(id, { maintenance: { disruptionBudget: false } });
    await eventually(async () => expect(await namespace.names('poddisruptionbudgets')).toEqual([]));
  });

  it('grows its volumes where their class allows it, and says so where it does not', async (test) => {
    const storageClassName = `growing-${Date.now()}`;
    const storageClass = {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: storageClassName },
    };
    const input = JSON.stringify({ ...storageClass, provisioner: 'sandbox.invalid/local' });
    await kubectl(east, ['apply', '-f', '-'], { input });
    const { id, namespace, ready } = await startNativeCluster(hub, test, {
      size: 1,
      storage: { size: '1Gi', storageClassName },
    });
    expect(await refusalOf(id, { storage: { size: '500Mi' } })).toMatch(/only grow/);
    await hub.patchSpec(id, { storage: { size: '2Gi' } });
    await hub.until(id, 'Synced', { reason: 'VolumeNotExpandable' });

    await namespace.patch(`storageclass/${storageClassName}`, { allowVolumeExpansion: true });
    await hub.until(id, 'Synced', { message: expect.stringContaining('Waiting for the volumes of db-0') });
    const claim = 'persistentvolumeclaim/db-0-data';
    expect((await namespace.get(claim)).spec.resources.requests.storage).toBe('2Gi');
    // The sandbox has no driver that resizes, so this stands in for one.
    await namespace.patch(claim, { status: { capacity: { storage: '2Gi' } } }, '--subresource=status');
    await ready();
  });
});
