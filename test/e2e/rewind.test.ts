import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connectApplication, withApplication } from '../support/application.js';
import { endedRestore, objectPath, restoreManifest } from '../support/backups.js';
import { itInAll } from '../support/breadth.js';
import { findingsOf } from '../support/findings.js';
import {
  continuousSchedule,
  dumpOf,
  momentBetween,
  startOwnHub,
  TO_FILES,
  untilLogged,
  untilWindows,
} from '../support/history.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { planOf, postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { startApiServerOn } from '../support/own-api-server.js';
import { clusterManifest, conditionOf, eventually, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('going back on Kubernetes', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east, west);
  });
  afterAll(() => hub.stop());

  it.concurrent(
    "brings a deleted namespace back under a real API server, with the runbook's one command",
    async (test) => {
      const { id, namespace, created } = await startNativeCluster(hub, test, { size: 1 });
      await hub.apply(continuousSchedule(id));
      const api = await startApiServerOn(
        created.status.endpoints,
        await namespace.secretValues('db-client-tls'),
        test,
        { watchCache: true },
      );
      await Promise.all([api.write(), untilWindows(hub, id)]);
      await api.startNamespaceController();
      for (const name of ['shop', 'shopping']) {
        await api.kubectl('create', 'namespace', name);
        await api.kubectl('-n', name, 'create', 'configmap', 'limits', '--from-literal=most=7');
        await api.kubectl('-n', name, 'create', 'secret', 'generic', 'password', '--from-literal=word=hunter2');
        await api.kubectl('-n', name, 'create', 'deployment', 'web', '--image=web');
      }
      const objects = async () => {
        const { items } = JSON.parse(
          await api.kubectl('-n', 'shop', 'get', 'configmaps,secrets,deployments', '-ojson'),
        );
        const own = JSON.parse(await api.kubectl('get', 'namespace', 'shop', '-ojson'));
        return [own, ...items].map((object) => ({
          ...object,
          metadata: { ...object.metadata, resourceVersion: undefined },
        }));
      };
      const [before, time] = [await objects(), await momentBetween(hub, id)];
      await api.kubectl('delete', 'namespace', 'shop', '--wait=false');
      await api.kubectl('-n', 'shopping', 'delete', 'configmap', 'limits');
      await test.expect
        .poll(() => api.kubectl('get', 'namespaces', '-oname'), { timeout: 90_000, interval: 1000 })
        .not.toMatch(/shop$/m);
      // An API server compacts its etcd every five minutes.
      const revision = await withApplication(namespace, created, async (etcd) => (await dumpOf(etcd)).revision);
      await untilLogged(hub, id, revision);
      await runOperation(hub, id, { type: 'Compact', revision });

      expect((await hub.cli(['changes', id, '--prefix', '/registry/', '--since', '1h'])).stdout).toMatch(
        /Delete +\/registry\/secrets\/shop\/password/,
      );
      const restored = await hub.cli([
        'restore-keys',
        id,
        '--prefix',
        '/registry/',
        '--kubernetes-namespace',
        'shop',
        '--time',
        time,
      ]);
      expect(restored.stdout, restored.stderr).toMatch(/Made 4 keys again/);
      await test.expect.poll(() => objects().catch(() => [])).toEqual(before);
      expect(await api.kubectl('-n', 'shopping', 'get', 'configmaps', '-oname')).toBe('');
    },
  );

  it.concurrent('rewinds a cluster in place, through a crash of the hub, and can undo that', async (test) => {
    const own = await startOwnHub(test);
    await own.addContexts(east);
    const { id, namespace, created, put, keys, ready } = await startNativeCluster(own, test, { size: 3 });
    const files = await namespace.secretValues('db-client-tls');
    await own.apply(continuousSchedule(id));
    await untilWindows(own, id);
    await put('second');
    const [expected, time] = [await withApplication(namespace, created, dumpOf), await momentBetween(own, id)];
    await withApplication(namespace, created, (etcd) => etcd.delete().all().exec());
    await put('after');
    const claims = await namespace.names('persistentvolumeclaims');

    const plan = await planOf(own, id, { type: 'Rewind', time });
    expect(plan.warnings[0]).toBe(
      `The data goes back to ${time}, at revision 3, with 2 keys. Every later write is undone: 2 revisions so far.`,
    );
    expect((await postOperation(own, id, { type: 'Rewind', time }).expect(422)).body.errors[0].path).toBe('confirm');
    expect(
      (await postOperation(own, id, { type: 'Rewind', revision: 1, confirm: 'db' }).expect(422)).body.detail,
    ).toMatch(/nearest point/);
    const started = await startOperation(own, id, { type: 'Rewind', time, confirm: 'db' });
    await test.expect
      .poll(async () => (await own.ok('get', `/operations/${started.id}`)).steps[3].phase, { timeout: 120_000 })
      .toBe('Running');
    await own.restart('SIGKILL');
    const { message } = await untilEnded(own, started);

    const { status } = await ready();
    expect([status.endpoints, status.lineage]).toEqual([
      created.status.endpoints,
      (await own.cluster(id)).status.lineage,
    ]);
    expect(status.lineage!.previous).toBeUndefined();
    const application = await connectApplication(namespace, created, files);
    const found = await eventually(() => dumpOf(application)).finally(() => application.close());
    expect(found.keys).toEqual(expected.keys);
    expect(found.revision).toBeGreaterThan(1e9);
    expect(await namespace.names('persistentvolumeclaims')).toEqual(expect.arrayContaining(claims));
    expect((await untilWindows(own, id, 2))[1]).toMatchObject({
      toRevision: 5,
      toTime: expect.toSatisfy((end: string) => end > started.creationTime),
      endCause: 'A rewind, a recovery, a move or a failover has put the data in a new etcd cluster.',
    });
    expect((await findingsOf(own, id)).backupcheck?.message).not.toMatch(/gap/);

    await own.patchSpec(id, { size: 1 });
    await ready();
    const backup = /The backup is (\S+)\. To undo this/.exec(message)![1]!;
    const undone = await own.cli(['rewind', id, '--backup', backup, '--confirm', 'db']);
    expect([undone.code, await keys()], undone.stderr).toEqual([0, ['after']]);
  });

  it('drills a random point, and gives a new hub the data of a lost cluster, never an empty one', async (test) => {
    const { id, namespace, created, put } = await startNativeCluster(hub, test, { size: 1 });
    await hub.apply(continuousSchedule(id));
    await untilWindows(hub, id);
    for (const key of ['second', 'third']) await put(key);
    const [expected, time] = [await withApplication(namespace, created, dumpOf), await momentBetween(hub, id)];
    await put('too late');
    await untilLogged(hub, id, 5);
    const path = objectPath('backupschedules', `${namespace.name}/log`);
    await hub.ok('patch', path, { spec: { drill: { schedule: '@every 1s' } } });

    const [fresh, elsewhere] = [
      await startOwnHub(test, { env: { ETCDHUB_BACKUP_DIR: hub.fileOf('file://') } }),
      new Namespace(west, namespace.name),
    ];
    test.onTestFinished(() => elsewhere.remove());
    await fresh.addContexts(west);
    // A policy makes the schedule only after the cluster is declared, and the hub must wait for that too.
    const template = { schedule: '0 0 29 2 *', backupTemplate: { destination: TO_FILES }, continuous: {} };
    await fresh.apply({
      ...clusterManifest(`${namespace.name}/all`, { clusterSelector: {}, template }),
      kind: 'EtcdBackupPolicy',
    });
    await fresh.apply(
      clusterManifest(id, {
        provider: 'native',
        context: 'west',
        size: 1,
        version: newestEtcd.version,
        expose: { type: 'NodePort' },
      }),
    );
    const blocked = await fresh.until(id, 'Synced', { reason: 'HadData' });
    expect(conditionOf(blocked, 'Synced')!.message).toMatch(
      /its schedule has a log of it.*etcdhub restore db --time 20/,
    );
    expect((await fresh.cli(['bootstrap', id, '--from', 'db', '--time', time])).code).toBe(0);

    await test.expect
      .poll(async () => (await hub.ok('get', path)).status.lastDrill, { timeout: 120_000 })
      .toMatchObject({ phase: 'Passed', message: expect.stringMatching(/a point of the log/) });
    await hub.ok('delete', path);
    const found = await withApplication(elsewhere, await fresh.until(id, 'Ready'), dumpOf);
    expect([found.keys, found.revision > 1e9]).toEqual([expected.keys, true]);
    await untilWindows(fresh, id, 2);
    await test.expect
      .poll(async () => (await hub.ok('get', `/namespaces/${namespace.name}/restores`)).items, { timeout: 120_000 })
      .toEqual([]);
  });

  itInAll('restores the latest point of a deleted cluster on a new hub, from one apply', async (test) => {
    const { id, namespace, put } = await startNativeCluster(hub, test, { size: 1 });
    const schedule = continuousSchedule(id);
    await hub.apply(schedule);
    await untilWindows(hub, id);
    await put('last');
    await hub.delete(id, 'Delete');

    const fresh = await startOwnHub(test, { env: { ETCDHUB_BACKUP_DIR: hub.fileOf('file://') } });
    await fresh.addContexts(east);
    const clusterTemplate = { clusterName: 'db', spec: { provider: 'native', context: 'east', size: 3 } };
    await fresh.apply(
      restoreManifest(`${namespace.name}/back`, { source: { cluster: 'db' }, clusterTemplate }),
      schedule,
    );
    expect((await endedRestore(fresh, `${namespace.name}/back`)).status).toMatchObject({
      phase: 'Completed',
      snapshotRevision: 3,
      keyCount: 2,
    });
  });

  itInAll('rewinds a cluster that has lost its quorum', async (test) => {
    const { id, namespace, put, keys } = await startNativeCluster(hub, test, {
      size: 1,
      maintenance: { replace: { automatic: false } },
    });
    await hub.apply(continuousSchedule(id));
    await untilWindows(hub, id);
    await put('last');
    await untilLogged(hub, id, 3);
    await namespace.kubectl('delete', 'persistentvolumeclaims,pods', '--all');
    await hub.untilHealth(id, 'Unavailable');
    await runOperation(hub, id, { type: 'Rewind', revision: 3, confirm: 'db' });
    expect(await keys()).toEqual(['first', 'last']);
  });
});
