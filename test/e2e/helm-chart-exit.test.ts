import { afterAll, beforeAll, describe, expect, it, type TestContext } from 'vitest';
import { parse, stringify } from 'yaml';
import { itInAll } from '../support/breadth.js';
import { applicationPod, installRelease, PASSWORD, RELEASE, releaseObjects } from '../support/chart-stand-in.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { hasDone, hubObjectsIn, untilOperation } from '../support/moves.js';
import { planOf, postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { eventually, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)("leaving a stand-in for Bitnami's chart", () => {
  let hub: TestHub;

  async function importRelease({ onTestFinished }: TestContext, options?: Parameters<typeof installRelease>[1]) {
    const namespace = await new Namespace(east).create();
    const id = `${namespace.name}/${RELEASE}`;
    onTestFinished(() => hub.delete(id, 'Orphan').then(() => namespace.remove()));
    await installRelease(namespace, options);
    await namespace.apply(applicationPod());
    const { stdout } = await hub.cli(['discover', 'east', '--target-namespace', namespace.name]);
    expect(stdout).toContain("Bitnami's Helm chart");
    expect(stdout).not.toContain(PASSWORD);
    await hub.apply(parse(stdout));
    await hub.patchSpec(id, { allowMaintenance: true });
    await hub.until(id, 'Ready');
    const keysIn = async (container: string): Promise<string[]> =>
      (await namespace.kubectl('logs', 'app', '-c', container)).match(/^app\/\d+$/gm) ?? [];
    /** The application writes again, and its one watch has seen every write once. */
    const untilServed = async () => {
      const before = (await eventually(() => keysIn('writer'))).length;
      await eventually(async () => expect((await keysIn('writer')).length).toBeGreaterThan(before + 2), 60_000);
      const written = await keysIn('writer');
      await eventually(async () => {
        const log = await namespace.kubectl('logs', 'app', '-c', 'watcher', '--tail=30');
        expect(
          (await keysIn('watcher')).filter((key) => written.includes(key)),
          log,
        ).toEqual(written);
      });
    };
    await untilServed();
    const service = () => namespace.get(`service/${RELEASE}`);
    return { id, namespace, untilServed, service };
  }

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it('takes one move, and the application changes nothing, even when Helm is run again', async (test) => {
    const { id, namespace, untilServed, service } = await importRelease(test);
    const before = await service();
    const plan = await hub.cli(['move', id, '--dry-run']);
    expect(plan.stdout + plan.stderr).toMatch(
      /Service shop-etcd keeps its name and address.*connect and log in again.*no helm upgrade/s,
    );
    const moved = await hub.cli(['move', id, '--yes']);
    expect(moved, moved.stderr).toMatchObject({ code: 0, stdout: expect.stringContaining('Writes were stopped for') });
    await untilServed();
    const { status } = await hub.until(id, 'Ready');
    expect(status.endpoints).toEqual([`http://${RELEASE}.${namespace.name}.svc:2379`]);
    expect(status.runningSpec).toMatchObject({
      size: 3,
      storage: { size: '6Gi' },
      args: ['--max-txn-ops=512', '--auto-compaction-retention=0'],
      networkPolicy: {
        from: expect.arrayContaining([{ podSelector: { matchLabels: { 'shop-etcd-client': 'true' } } }]),
      },
    });
    expect(await service()).toMatchObject({
      metadata: { uid: before.metadata.uid },
      spec: { ports: [{ port: 2379 }] },
    });
    expect(
      await namespace.names('pods,persistentvolumeclaims', '--selector', 'app.kubernetes.io/instance=shop'),
    ).toEqual([0, 1, 2].map((n) => `data-${RELEASE}-${n}`));

    // An upgrade adds the chart's labels to the Service's selector, and an uninstall deletes whatever has the chart's names.
    const { selector } = (await service()).spec;
    await namespace.patch(`service/${RELEASE}`, { spec: { selector: before.spec.selector } });
    await eventually(async () => expect((await service()).spec.selector).toEqual(selector));
    await namespace.kubectl(
      'delete',
      ...releaseObjects(namespace.name).map(({ kind, metadata }) => `${kind}/${metadata.name}`),
    );
    await eventually(async () => expect((await service()).spec.clusterIP).toBe(before.spec.clusterIP));
    await untilServed();
    await runOperation(hub, id, { type: 'Release' });
    await hub.untilHealth(id, 'Healthy');
  });

  itInAll(
    "minds an old chart's hook and probe, is undone whole, and ends in a manifest from the chart's values",
    async (test) => {
      const { id, namespace, untilServed, service } = await importRelease(test, { isOld: true, type: 'NodePort' });
      const [before, pods] = [await service(), await namespace.podIdentities('app.kubernetes.io/name=etcd')];
      expect((await planOf(hub, id, { type: 'Move' })).warnings.join()).toMatch(/for 100s at most.*removes itself/);
      const refused = await postOperation(hub, id, { type: 'Move', writeStopLimit: '15m', allowRestarts: true });
      expect(refused.body.detail).toContain('would then remove the member');

      const cancelled = await startOperation(hub, id, { type: 'Move' });
      await untilOperation(hub, cancelled, hasDone('Restore'));
      await hub.ok('post', `/operations/${cancelled.id}/cancel`);
      await untilEnded(hub, cancelled, 'Cancelled');
      await untilServed();
      expect([
        await service(),
        await namespace.podIdentities('app.kubernetes.io/name=etcd'),
        await hubObjectsIn(namespace),
      ]).toEqual([before, pods, []]);

      const move = await startOperation(hub, id, { type: 'Move' });
      await untilOperation(hub, move, hasDone('Switch'));
      await hub.restart('SIGKILL');
      await untilEnded(hub, move);
      await untilServed();
      const { nodePort } = before.spec.ports[0];
      expect((await hub.until(id, 'Ready')).status.endpoints).toEqual([`http://${east.nodeAddress}:${nodePort}`]);

      const values = {
        replicaCount: 3,
        image: { tag: `${newestEtcd.version}-debian-12-r0` },
        persistence: { size: '6Gi' },
        service: { type: 'NodePort' },
      };
      const converted = await hub.cli(
        ['convert', '-f', '-', '--release', 'shop', '-n', namespace.name, '--context', 'east'],
        stringify(values),
      );
      const applied = await hub.cli(['apply', '-f', '-'], converted.stdout);
      expect(applied, applied.stderr).toMatchObject({ code: 0 });
      await eventually(async () => expect((await hub.cluster(id)).status.runningSpec).toBeUndefined());
      await hub.until(id, 'Ready');
      await untilServed();

      await hub.patchSpec(id, { expose: { serviceName: 'renamed' } });
      await eventually(async () =>
        expect((await namespace.get('service/renamed')).spec).toMatchObject({
          clusterIP: before.spec.clusterIP,
          ports: [{ nodePort }],
        }),
      );
      expect(await service()).toBeUndefined();
    },
  );
});
