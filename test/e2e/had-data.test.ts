import { afterAll, beforeAll, describe, expect, it, type TestContext } from 'vitest';
import { parse } from 'yaml';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { kubectl } from '../sandbox/index.js';
import { withApplication } from '../support/application.js';
import { backUp, endedRestore, objectPath, restoreManifest } from '../support/backups.js';
import { installCrd, installHubCrds, KSTONE_RESOURCE } from '../support/crds.js';
import { untilFinding } from '../support/findings.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { untilOperation } from '../support/moves.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { clusterManifest, clusterPath, conditionOf, eventually, TestHub } from '../support/test-hub.js';

const HAD_DATA = { status: 'False', reason: 'HadData' } as const;
const NATIVE = {
  provider: 'native',
  context: 'east',
  size: 1,
  version: newestEtcd.version,
  expose: { type: 'NodePort' },
};

const keysOf = (namespace: Namespace, cluster: EtcdCluster) =>
  withApplication(namespace, cluster, (etcd) => etcd.getAll().keys());
const put = (namespace: Namespace, cluster: EtcdCluster, key: string) =>
  withApplication(namespace, cluster, (etcd) => etcd.put(key).value('x').exec());

/** The command of the message that begins with these words, as the shell would split it. */
function commandIn(cluster: EtcdCluster, start: string): string[] {
  const command = new RegExp(`\`(${start}[^\`]*)\``).exec(conditionOf(cluster, 'Synced')!.message)![1]!;
  return command.replaceAll("'", '').split(' ').slice(1);
}

/** The reclaim policy and the phase of each volume that a claim of this namespace has had. */
async function volumesOf({ cluster, name }: Namespace): Promise<string[]> {
  const { items } = JSON.parse(await kubectl(cluster, ['get', 'persistentvolumes', '-o', 'json']));
  const own = items.filter(({ spec }: any) => spec.claimRef?.namespace === name);
  return own.map(({ spec, status }: any) => `${spec.persistentVolumeReclaimPolicy} ${status.phase}`);
}

async function startHub(test: TestContext, env = {}): Promise<TestHub> {
  const hub = await TestHub.start({ env });
  test.onTestFinished(() => hub.stop().then(() => undefined));
  await hub.addContexts(east, west);
  return hub;
}

describe.skipIf(noKubernetes)('a name that had data', () => {
  it('is not started empty by a hub that has lost its database, where a move has taken it elsewhere', async (test) => {
    const [home, id] = await new Namespace(east).create().then((made) => [made, `${made.name}/db`] as const);
    const away = new Namespace(west, home.name);
    const env = { ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath };
    await installHubCrds(east);
    const first = await startHub(test, env);
    await home.apply(clusterManifest(id, NATIVE));
    await put(home, await eventually(() => first.until(id, 'Ready')), 'first');
    await runOperation(first, id, { type: 'Move', context: 'west', mode: 'Snapshot' });
    await runOperation(first, id, { type: 'Release' });
    const { status } = await first.until(id, 'Ready');
    const written = async () => (await home.get('ehc/db')).status;
    await expect.poll(written).toMatchObject({ placement: { context: 'west' }, clusterId: status.clusterId });
    await first.stop();

    // Declared over HTTP, the cluster's only sign of earlier data is the volumes in the other context.
    const plain = await startHub(test);
    const [preview] = (await plain.ok('post', '/apply?dryRun=true', clusterManifest(id, NATIVE))).items[0].downstream;
    expect(preview).toMatchObject({ objects: [], note: expect.stringContaining('context west has its volumes') });
    // Naming the backup that the cluster first started from is no better than naming none.
    await plain.apply(clusterManifest(id, { ...NATIVE, bootstrap: { from: { backup: 'long-ago' } } }));
    expect(commandIn(await plain.until(id, 'Synced', HAD_DATA), 'etcdhub bootstrap')).toContain('west');
    await plain.stop();

    const hub = await startHub(test, env);
    test.onTestFinished(async () => {
      await home.patch('ehc/db', { spec: { deletionPolicy: 'Delete' } });
      await home.kubectl('delete', 'ehc/db');
      await Promise.all([home.remove(), away.remove()]);
    });
    const stopped = await eventually(() => hub.until(id, 'Synced', HAD_DATA));
    await expect.poll(async () => conditionOf({ status: await written() }, 'Synced')).toMatchObject(HAD_DATA);
    expect(await written()).toMatchObject({ placement: { context: 'west' }, clusterId: status.clusterId });
    expect(await home.names('statefulsets,persistentvolumeclaims,services')).toEqual([]);

    await kubectl(east, commandIn(stopped, 'kubectl patch'));
    const adopted = await hub.until(id, 'Ready');
    expect([adopted.status.clusterId, await keysOf(away, adopted)]).toEqual([status.clusterId, ['first']]);
  });

  it.concurrent('is restored by the command that it gives, after its context was removed by force', async (test) => {
    const hub = await startHub(test);
    const args = ['--log-level=warn'];
    const { id, namespace } = await startNativeCluster(hub, test, { size: 1, args, bootstrap: { empty: true } });
    const there = new Namespace(west, namespace.name);
    test.onTestFinished(() => there.remove());
    const backup = await backUp(hub, id);
    await hub.ok('delete', '/contexts/east?force=true');

    const manifest = clusterManifest(id, { ...NATIVE, context: 'west' });
    await hub.apply(clusterManifest(id, { ...NATIVE, context: 'west', bootstrap: { empty: true } }));
    await hub.until(id, 'Synced', { ...HAD_DATA, message: expect.stringContaining('does not count') });
    // Deleting a cluster that never ran says nothing about the earlier cluster that did.
    await hub.delete(id);
    await hub.apply(manifest);
    const message = expect.stringContaining('see that context east is added again');
    const command = commandIn(await hub.until(id, 'Synced', { ...HAD_DATA, message }), 'etcdhub restore');
    test.expect(await there.names('statefulsets,persistentvolumeclaims')).toEqual([]);

    const source = { source: { backup: backup.metadata.name } };
    const template = { clusterTemplate: { clusterName: 'other', spec: { provider: 'native', context: 'west' } } };
    const other = await hub.ok(
      'post',
      `/namespaces/${namespace.name}/restores`,
      restoreManifest(`${namespace.name}/r`, { ...source, ...template }),
    );
    test.expect((await hub.cluster(`${namespace.name}/other`)).spec.args).toEqual(args);
    await hub.ok('delete', objectPath('restores', `${namespace.name}/${other.metadata.name}`));

    test.expect(await hub.cli(command)).toMatchObject({ code: 0 });
    test.expect(await keysOf(there, await hub.until(id, 'Ready'))).toEqual(['first']);
    const later = await backUp(hub, id);

    await hub.delete(id, 'Delete');
    await hub.apply(manifest);
    test.expect(await keysOf(there, await hub.until(id, 'Ready'))).toEqual([]);

    // The empty cluster is lost too, and no backup is of its data.
    await hub.ok('delete', '/contexts/west?force=true');
    await hub.addContexts(east);
    await hub.apply(clusterManifest(id, { ...NATIVE, targetNamespace: `${namespace.name}-other` }));
    await hub.until(id, 'Synced', { ...HAD_DATA, message: expect.stringContaining('knows no backup of that data') });

    // The first cluster still runs. Its backups must not push out those of the history that went on without it.
    await hub.patchSpec(id, { adopt: true, args, targetNamespace: namespace.name });
    await untilFinding(hub, id, 'lineage', { message: expect.stringContaining(later.metadata.name) });
    test.expect((await backUp(hub, id)).status.lineage).not.toBe(later.status.lineage);
  });

  it.concurrent(
    "keeps the volume of an operator's cluster that someone deletes, and starts empty only when asked",
    async (test) => {
      const [hub, namespace] = await Promise.all([
        startHub(test),
        new Namespace(east).create(),
        installCrd(east, 'kstone'),
      ]);
      const id = `${namespace.name}/db`;
      test.onTestFinished(() => namespace.remove());
      await hub.apply(
        clusterManifest(id, { provider: 'kstone', context: 'east', size: 1, version: newestEtcd.version }),
      );
      await standInForOperator('kstone', namespace, 'db');
      await hub.until(id, 'Ready');
      await test.expect.poll(() => volumesOf(namespace)).toEqual(['Retain Bound']);

      await namespace.kubectl('delete', `${KSTONE_RESOURCE}/db`);
      await hub.until(id, 'Synced', HAD_DATA);
      await test.expect.poll(() => volumesOf(namespace)).toEqual(['Retain Released']);
      test.expect(await namespace.names(KSTONE_RESOURCE)).toEqual([]);

      test.expect(await hub.cli(['bootstrap', id, '--empty', '--yes'])).toMatchObject({ code: 0 });
      await hub.until(id, 'Synced');
      test
        .expect([await namespace.names(KSTONE_RESOURCE), await volumesOf(namespace)])
        .toEqual([['db'], ['Retain Released']]);

      // `bootstrap.empty` is still in the spec, and must not count as consent for the next accident.
      await namespace.kubectl('delete', `${KSTONE_RESOURCE}/db`);
      const again = await hub.until(id, 'Synced', { ...HAD_DATA, message: expect.stringContaining('does not count') });
      test.expect(await namespace.names(KSTONE_RESOURCE)).toEqual([]);
      const command = commandIn(again, 'etcdhub bootstrap \\S+ --empty');
      test.expect(await hub.cli([...command, '--yes'])).toMatchObject({ code: 0 });
      await hub.until(id, 'Synced');
      test.expect(await namespace.names(KSTONE_RESOURCE)).toEqual(['db']);
      await hub.delete(id, 'Delete');
      await test.expect.poll(() => volumesOf(namespace)).toEqual([]);
    },
  );

  it.concurrent('comes back at its address from the volumes that outlive its namespace', async (test) => {
    const hub = await startHub(test);
    const { id, namespace, created, keys } = await startNativeCluster(hub, test, { size: 2, deletionPolicy: 'Delete' });
    test.expect(await volumesOf(namespace)).toEqual(['Delete Bound', 'Delete Bound']);
    // A pause does not keep the volumes from being retained.
    await hub.patchSpec(id, { paused: true, deletionPolicy: 'RetainData' });
    await test.expect.poll(() => volumesOf(namespace)).toEqual(['Retain Bound', 'Retain Bound']);
    await hub.patchSpec(id, { paused: false });
    await namespace.kubectl('delete', 'namespace', namespace.name);
    await hub.until(id, 'Synced', { reason: 'VolumeLost' });
    await untilFinding(hub, id, 'volumes', { severity: 'warning', message: expect.stringContaining('2 volumes') });
    await untilFinding(hub, id, 'healthy', { remedy: expect.stringContaining('spec.adopt') });
    const { body } = await postOperation(hub, id, { type: 'RecoverQuorum' }, { dryRun: true });
    test.expect(body.detail).toMatch(/has kept 2 volumes.*spec\.adopt/);

    await hub.patchSpec(id, { adopt: true });
    const { status } = await hub.until(id, 'Ready');
    test.expect([status.clusterId, status.endpoints]).toEqual([created.status.clusterId, created.status.endpoints]);
    test.expect(await keys()).toEqual(['first']);

    await hub.patchSpec(id, { size: 1 });
    await test.expect.poll(() => volumesOf(namespace), { timeout: 90_000 }).toEqual(['Retain Bound']);
    await hub.delete(id, 'Delete');
    await test.expect.poll(() => volumesOf(namespace)).toEqual([]);
  });

  it.concurrent('has a finding that says what to grant, where its volumes cannot be retained', async (test) => {
    const [hub, namespace] = await Promise.all([startHub(test), new Namespace(east).create()]);
    const id = `${namespace.name}/db`;
    test.onTestFinished(() => namespace.remove());
    const all = { apiGroups: ['*'], resources: ['*'], verbs: ['*'] };
    const kubeconfig = await namespace.kubeconfigWith([all]);
    await hub.ok('put', '/contexts/confined', { kubeconfig });
    await hub.apply(clusterManifest(id, { ...NATIVE, context: 'confined', expose: undefined }));
    await hub.until(id, 'Ready');
    const remedy = expect.stringContaining('get, list and patch on persistentvolumes');
    await untilFinding(hub, id, 'volumes', { severity: 'warning', remedy });

    // An operation that cannot read the cluster's mark says why, and can still be cancelled.
    await namespace.patch('role/hub', { rules: [{ ...all, resources: ['pods', 'pods/portforward'] }] });
    const operation = await startOperation(hub, id, { type: 'Defragment' });
    await untilOperation(hub, operation, ({ message }) => /Cannot look.*services.*forbidden/.test(message));
    await hub.ok('post', `/operations/${operation.id}/cancel`);
    await untilEnded(hub, operation, 'Cancelled', 30_000);
  });
});

describe.skipIf(noKubernetes).concurrent('custom resources', () => {
  let hub: TestHub;
  let backup: string;
  const home = new Namespace(east);
  const idOf = (name: string) => `${home.name}/${name}`;
  const restoreInto = (clusterName: string) =>
    restoreManifest(idOf(clusterName), { source: { backup }, clusterTemplate: { clusterName, spec: NATIVE } });
  const untilTaken = (name: string) =>
    eventually(async () => {
      const cluster = await hub.cluster(idOf(name));
      expect([cluster.metadata.managedBy, conditionOf(cluster, 'Ready')?.status]).toEqual(['CustomResource', 'True']);
      return cluster;
    }, 150_000);
  const untilRestored = (name: string) => eventually(() => endedRestore(hub, idOf(name)));

  beforeAll(async () => {
    await Promise.all([installHubCrds(east), home.create()]);
    hub = await TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath } });
    await hub.addContexts(east);
    await home.apply(clusterManifest(idOf('source'), NATIVE));
    await put(home, await untilTaken('source'), 'first');
    backup = (await backUp(hub, idOf('source'))).metadata.name;
  });
  afterAll(async () => {
    await home.kubectl('delete', 'namespace', home.name, '--timeout=120s');
    await hub.stop();
  });

  it('give a cluster the data of a restore that is applied just after it', async ({ expect }) => {
    await home.apply(clusterManifest(idOf('soon'), NATIVE), restoreInto('soon'));
    expect(await keysOf(home, await untilTaken('soon'))).toEqual(['first']);
    expect(await hub.reasons(idOf('soon'))).toContain('RestoreSucceeded');
  });

  it('do so too when the restore comes late, as long as nothing has been written', async ({ expect }) => {
    await home.apply(clusterManifest(idOf('late'), NATIVE));
    await untilTaken('late');
    await home.apply(restoreInto('late'));
    expect((await untilRestored('late')).status.phase).toBe('Completed');
    expect(await keysOf(home, await untilTaken('late'))).toEqual(['first']);
  });

  it('end a restore for good that names a cluster with data', async ({ expect }) => {
    await home.apply(clusterManifest(idOf('used'), { ...NATIVE, deletionPolicy: 'Delete' }));
    await put(home, await untilTaken('used'), 'own');
    await home.apply(restoreInto('used'));
    expect((await untilRestored('used')).status).toMatchObject({ phase: 'Failed', reason: 'AlreadyExists' });
    await put(home, await untilTaken('used'), 'more');

    await home.kubectl('delete', 'ehc/used');
    await home.kubectl('annotate', 'ehr/used', 'look=again');
    await expect
      .poll(async () => (await hub.ok('get', objectPath('restores', idOf('used')))).metadata.annotations.look)
      .toBe('again');
    await hub.request('get', clusterPath(idOf('used'))).expect(404);
  });

  it('start a cluster from bootstrap.from, and never empty while that cannot be had', async ({ expect }) => {
    await home.apply(clusterManifest(idOf('born'), { ...NATIVE, bootstrap: { from: { backup: 'absent' } } }));
    const message = expect.stringContaining('spec.bootstrap.from.backup');
    await eventually(() => hub.until(idOf('born'), 'Synced', { reason: 'RestoreFailed', message }));
    await home.patch('ehc/born', { spec: { bootstrap: { from: { backup } } } });
    expect(await keysOf(home, await untilTaken('born'))).toEqual(['first']);
  });

  it('let their namespace go without its final backup, and leave volumes that can be adopted', async (test) => {
    const namespace = await new Namespace(east).create();
    const id = `${namespace.name}/db`;
    const finalBackup = { destination: { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .Name }}.db' } };
    const manifest = clusterManifest(id, { ...NATIVE, finalBackup });
    await namespace.apply(manifest);
    await put(namespace, await eventually(() => hub.until(id, 'Ready')), 'first');
    const earlier = await backUp(hub, id);
    // Pausing makes sure that the pod is gone before the backup is tried.
    await namespace.patch('ehc/db', { spec: { paused: true } });
    await hub.until(id, 'Synced', { reason: 'Paused' });
    await namespace.remove();
    await test.expect.poll(() => namespace.names('pods'), { timeout: 90_000 }).toEqual([]);
    await namespace.patch('ehc/db', { spec: { paused: false } });
    await namespace.kubectl('wait', '--for=delete', `namespace/${namespace.name}`, '--timeout=120s');
    test.expect(await volumesOf(namespace)).toEqual(['Retain Released']);
    const { stdout } = await hub.cli(['discover', 'east', '--target-namespace', namespace.name]);
    test.expect(parse(stdout)).toMatchObject({ metadata: { name: 'db' }, spec: { adopt: true, size: 1 } });

    await namespace.create();
    await namespace.apply(manifest);
    await kubectl(east, commandIn(await eventually(() => hub.until(id, 'Synced', HAD_DATA)), 'kubectl patch'));
    test.expect(await keysOf(namespace, await hub.until(id, 'Ready'))).toEqual(['first']);
    await test.expect.poll(async () => (await hub.cluster(id)).status.lastBackup?.name).toBe(earlier.metadata.name);
    await namespace.patch('ehc/db', { spec: { deletionPolicy: 'Delete' } });
    await namespace.kubectl('delete', 'ehc/db');
    await test.expect.poll(() => volumesOf(namespace)).toEqual([]);
    await namespace.remove();
  });
});
