import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { connectApplication, withApplication } from '../support/application.js';
import { backUp } from '../support/backups.js';
import { itInAll } from '../support/breadth.js';
import { Chaos, IS_EXHAUSTIVE } from '../support/chaos.js';
import { installCrd } from '../support/crds.js';
import { copyDatabase } from '../support/database-copy.js';
import { findingsOf, untilFinding } from '../support/findings.js';
import { continuousSchedule, revisionOf, startOwnHub, untilLogged, untilWindows } from '../support/history.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { addLosableEast, inWest, TO_WEST, untilOldSide } from '../support/lost-context.js';
import { hasDone, hubObjectsIn, startTraveller, untilOperation, untilWriting } from '../support/moves.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { planOf, postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { clusterManifest, eventually, type TestHub } from '../support/test-hub.js';

const SET_ASIDE = ['--selector', 'etcdhub.dev/set-aside'];

function entriesOf(namespace: Namespace, cluster: EtcdCluster): Promise<Record<string, string>> {
  return withApplication(namespace, cluster, (etcd) => etcd.getAll().strings());
}

async function refusalOf(hub: TestHub, id: string, request: object): Promise<string> {
  const { status, body } = await postOperation(hub, id, request);
  expect(status).toBeGreaterThanOrEqual(400);
  return body.detail;
}

describe.skipIf(noKubernetes).concurrent('a failover', () => {
  it('goes on from the log with the same CA, and then stops the old side and brings its keys over', async (test) => {
    const hub = await startOwnHub(test);
    const { lose, relay, kubeconfig } = await addLosableEast(hub, test);
    const expose = { type: 'NodePort', hostnames: ['db.example.com'] };
    const { id, namespace, created, put, ready } = await startNativeCluster(hub, test, { size: 1, expose });
    const [there, files] = [inWest(namespace, test), await namespace.secretValues('db-client-tls')];
    expect(await refusalOf(hub, id, TO_WEST)).toContain(`etcdhub move ${id} --to-context west`);
    await hub.apply(continuousSchedule(id));
    await untilWindows(hub, id);
    for (const key of ['both', 'deleted-there', 'deleted-here']) await put(key);
    await untilLogged(hub, id, 5);
    const lineage = (await hub.cluster(id)).status.lineage!.id;

    await lose();
    await put('only-there');
    await withApplication(namespace, created, (etcd) => etcd.put('both').value('theirs').exec());
    await withApplication(namespace, created, (etcd) => etcd.delete().key('deleted-there').exec());
    const { warnings } = await planOf(hub, id, { type: 'Failover', context: 'west' });
    expect(warnings.join(' ')).toMatch(
      /revision 5 of the log, with 4 keys.*may still be serving.*Point db.example.com/,
    );
    expect((await planOf(hub, id, { ...TO_WEST, revision: 3 })).warnings[0]).toContain('at least 2 revisions');
    expect(await refusalOf(hub, id, { type: 'Move', context: 'west' })).toContain('etcdhub failover');
    expect(await refusalOf(hub, id, { ...TO_WEST, confirm: undefined })).toContain("Must be the cluster's name");
    expect(await refusalOf(hub, id, { ...TO_WEST, context: 'east' })).toContain('Name another');
    const failed = await hub.cli(['failover', id, '--to-context', 'west', '--confirm', 'db']);
    expect(failed.stdout, failed.stderr).toMatch(/runs in namespace .* of context west .*\(revision 5\)/);

    const moved = await ready();
    expect(moved.status).toMatchObject({
      placement: { context: 'west' },
      oldSides: [{ phase: 'Waiting', revision: 5 }],
    });
    const application = await connectApplication(there, moved, files);
    test.onTestFinished(() => application.close());
    expect(await eventually(() => application.getAll().keys())).toEqual([
      'both',
      'deleted-here',
      'deleted-there',
      'first',
    ]);
    expect(await revisionOf(application)).toBeGreaterThan(1e9);
    await application.put('only-here').value('x');
    await application.delete().key('deleted-here');
    await hub.apply(clusterManifest(id, created.spec));
    await untilWindows(hub, id, 2);
    expect((await hub.cluster(id)).status).toMatchObject({ placement: { context: 'west' }, lineage: { id: lineage } });
    await untilFinding(hub, id, 'failover', {
      severity: 'warning',
      message: expect.stringContaining('may still be serving'),
    });
    expect(await refusalOf(hub, id, { type: 'Release' })).toContain('keepData');

    await hub.ok('delete', '/contexts/east?force=true');
    await hub.restart('SIGKILL');
    relay.mend();
    await hub.ok('put', '/contexts/east-again', { kubeconfig });
    const side = await untilOldSide(hub, id, {
      phase: 'Stopped',
      context: 'east-again',
      laterKeys: 2,
      laterRevisions: 3,
    });
    await test.expect
      .poll(() => hubObjectsIn(namespace), { timeout: 30_000 })
      .toEqual(['PersistentVolumeClaim db-0-data']);
    expect(await namespace.names('persistentvolumeclaims', ...SET_ASIDE)).toEqual(['db-0-data']);
    await untilFinding(hub, id, 'failover', { remedy: expect.stringContaining(`--backup ${side.backup}`) });
    expect((await hub.cluster(id)).status.lastBackup!.name).not.toBe(side.backup);

    const restore = { type: 'RestoreKeys', prefix: '', backup: side.backup };
    expect((await planOf(hub, id, restore)).keys!.items).toEqual([{ action: 'Create', key: 'only-there' }]);
    await runOperation(hub, id, { ...restore, mode: 'Exact' });
    expect(await application.getAll().strings()).toEqual({
      both: 'theirs',
      first: 'x',
      'only-here': 'x',
      'only-there': 'x',
    });
    await runOperation(hub, id, { type: 'Release' });
    expect(await hubObjectsIn(namespace)).toEqual([]);
    expect(await hub.reasons(id)).toEqual(expect.not.arrayContaining(['ClusterIdChanged']));
    expect(await hub.reasons(id)).toEqual(expect.not.arrayContaining(['DataChanged']));
  });

  itInAll(
    'loses only the last seconds under a writer, through kills of the hub, and goes back by a move',
    async (test) => {
      const chaos = await Chaos.start();
      test.onTestFinished(() => chaos.stop());
      const { hub } = chaos;
      const { lose, relay } = await addLosableEast(hub, test);
      const { id, namespace, there, created, client, ready } = await startTraveller(hub, test);
      await hub.apply(continuousSchedule(id));
      await untilWindows(hub, id);
      await untilWriting(client);
      const beforeLoss = [...client.acknowledged.keys()];
      await pause(10_000);
      await lose();

      await chaos.arm('failover', IS_EXHAUSTIVE ? /./ : /placement|^Failover saved/);
      await untilEnded(hub, await startOperation(hub, id, TO_WEST), 'Completed', 1_500_000);
      const { tally } = await chaos.disarm();
      const moved = await ready();
      await untilWriting(client);
      expect(Object.keys(await entriesOf(there, moved))).toEqual(expect.arrayContaining(beforeLoss));
      expect(await refusalOf(hub, id, { type: 'Move', context: 'east' })).toContain('Context east cannot be used');

      await chaos.arm('old side', IS_EXHAUSTIVE ? /./ : /old side/);
      relay.mend();
      const side = await eventually(() => untilOldSide(hub, id, { phase: 'Stopped' }), 900_000);
      const stopped = await chaos.disarm();
      console.log(`failover: ${tally}; old side: ${stopped.tally}; ${side.laterKeys} keys only there`);
      expect(await namespace.names('persistentvolumeclaims', ...SET_ASIDE)).toHaveLength(3);
      await runOperation(hub, id, { type: 'RestoreKeys', prefix: 'steady/', backup: side.backup });

      await ready();
      await runOperation(hub, id, { type: 'Move', context: 'east' });
      await runOperation(hub, id, { type: 'Release' });
      const back = await ready();
      expect([back.status.placement.context, back.status.oldSides]).toEqual(['east', undefined]);
      expect(back.status.endpoints).toEqual(created.status.endpoints);
      expect((await client.stop()).lost).toEqual([]);
      expect(await namespace.names('persistentvolumeclaims')).toEqual(['db-6-data', 'db-7-data', 'db-8-data']);
    },
    3_000_000,
  );

  itInAll("takes an operator's cluster up from its last backup, and deletes the old resource", async (test) => {
    const hub = await startOwnHub(test);
    const [{ lose, relay }, namespace] = await Promise.all([
      addLosableEast(hub, test),
      new Namespace(east).create(),
      installCrd(east, 'on2it'),
    ]);
    test.onTestFinished(() => namespace.remove());
    const [id, there] = [`${namespace.name}/db`, inWest(namespace, test)];
    await hub.apply(
      clusterManifest(id, {
        provider: 'coreos',
        context: 'east',
        size: 1,
        version: newestEtcd.version,
        tls: { enabled: false },
      }),
    );
    await standInForOperator('coreos', namespace, 'db');
    await hub.untilHealth(id, 'Healthy');
    const put = (key: string) => namespace.kubectl('exec', 'db-x7k2m9q4zw', '--', 'etcdctl', 'put', key, 'x');
    await put('first');
    await lose();
    expect(await refusalOf(hub, id, TO_WEST)).toContain('has no log and no good backup');
    relay.mend();
    await hub.untilHealth(id, 'Healthy');
    const { metadata } = await backUp(hub, id);
    await put('late');
    await hub.afterPolls(id, 2);
    await lose();

    const request = { ...TO_WEST, spec: { expose: { type: 'NodePort' } } };
    expect((await planOf(hub, id, request)).warnings[0]).toMatch(
      new RegExp(`the backup ${metadata.name}.*at least 1 revision`),
    );
    await runOperation(hub, id, request);
    const moved = await hub.until(id, 'Ready');
    expect(moved.status.placement).toEqual({ context: 'west', provider: 'native' });
    expect(await entriesOf(there, moved)).toEqual({ first: 'x' });
    relay.mend();
    await untilOldSide(hub, id, { phase: 'Stopped', laterKeys: 1 });
    await test.expect.poll(() => namespace.names('pods'), { timeout: 30_000 }).toEqual([]);
    expect(await namespace.names('persistentvolumeclaims', ...SET_ASIDE)).toEqual(['db-x7k2m9q4zw']);
  });

  itInAll('is undone when it is cancelled, or when the quorum is back before the switch', async (test) => {
    const hub = await startOwnHub(test);
    const { lose, relay } = await addLosableEast(hub, test);
    const { id, namespace, keys, ready } = await startNativeCluster(hub, test, { size: 1 });
    const there = await inWest(namespace, test).create();
    await backUp(hub, id);
    await there.apply({
      apiVersion: 'v1',
      kind: 'LimitRange',
      metadata: { name: 'huge' },
      spec: { limits: [{ type: 'Container', defaultRequest: { 'ephemeral-storage': '900Ti' } }] },
    });
    await lose();
    const stuck = await startOperation(hub, id, TO_WEST);
    await untilOperation(hub, stuck, ({ message }) => /db-1-restore/.test(message));
    expect(await refusalOf(hub, id, TO_WEST)).toContain('one operation at a time');
    await hub.ok('post', `/operations/${stuck.id}/cancel`);
    await untilEnded(hub, stuck, 'Cancelled');
    expect(await hubObjectsIn(there)).toEqual([]);

    await there.kubectl('delete', 'limitrange', 'huge');
    const late = await startOperation(hub, id, TO_WEST);
    relay.mend();
    expect((await untilEnded(hub, late, 'Failed')).reason).toBe('QuorumIsBack');
    expect(await hubObjectsIn(there)).toEqual([]);
    expect([(await ready()).status.placement.context, await keys()]).toEqual(['east', ['first']]);
  });

  itInAll(
    "works from a dump of the hub's database, and never deletes the cluster on an older one's word",
    async (test) => {
      const hub = await startOwnHub(test);
      const { lose, relay } = await addLosableEast(hub, test);
      const { id, namespace, put, ready } = await startNativeCluster(hub, test, { size: 1 });
      const there = inWest(namespace, test);
      await hub.apply(continuousSchedule(id));
      await untilWindows(hub, id);
      const [loadDump, loadItAgain] = [await copyDatabase(hub), await copyDatabase(hub)];
      await hub.patchSpec(id, { size: 2 });
      await ready();
      await put('after-the-dump');
      await untilLogged(hub, id, 3);
      await lose();
      await loadDump();

      const { warnings } = await runOperation(hub, id, TO_WEST);
      expect(warnings.join(' ')).toContain('database is from a dump');
      const moved = await ready();
      expect(await entriesOf(there, moved)).toEqual({ first: 'x', 'after-the-dump': 'x' });
      relay.mend();
      await untilOldSide(hub, id, { phase: 'Stopped' });
      expect(await namespace.names('statefulsets')).toEqual([]);
      await lose();
      await loadItAgain();
      expect(await refusalOf(hub, id, TO_WEST)).toContain('adopt it there');
      expect(Object.keys(await entriesOf(there, moved))).toHaveLength(2);
    },
  );

  itInAll('takes the place of a move that the loss has stopped halfway', async (test) => {
    const hub = await startOwnHub(test);
    const { lose, relay } = await addLosableEast(hub, test);
    const { id, namespace, ready } = await startNativeCluster(hub, test, { size: 1 });
    const there = inWest(namespace, test);
    const move = await startOperation(hub, id, { type: 'Move', context: 'west', mode: 'Snapshot' });
    await untilOperation(hub, move, hasDone('StopWrites'));
    await lose();

    const { warnings } = await runOperation(hub, id, TO_WEST);
    expect(warnings).toContain('Its Move is dropped where it stands.');
    await untilEnded(hub, move, 'Cancelled');
    const moved = await ready();
    await withApplication(there, moved, (etcd) => etcd.put('second').value('x').exec());
    expect(await entriesOf(there, moved)).toEqual({ first: 'x', second: 'x' });
    relay.mend();
    await untilOldSide(hub, id, { phase: 'Stopped', context: 'east', laterRevisions: 0 });
    expect(await refusalOf(hub, id, { type: 'Release' })).toContain("Must name an old side's context");
    for (const { context } of moved.status.oldSides!) await runOperation(hub, id, { type: 'Release', context });
    expect(await there.names('persistentvolumeclaims')).toEqual(['db-2-data']);
    expect((await findingsOf(hub, id)).move).toBeUndefined();
  });
});
