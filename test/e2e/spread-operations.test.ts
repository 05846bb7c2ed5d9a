import { afterAll, beforeAll, expect, inject, it, type TestContext } from 'vitest';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { startLoadBalancers } from '../sandbox/index.js';
import { withApplication } from '../support/application.js';
import { backUp, restore } from '../support/backups.js';
import { describeInAll } from '../support/breadth.js';
import { accessibilityFaults, openPage, startBrowser } from '../support/browser.js';
import { Chaos, IS_EXHAUSTIVE } from '../support/chaos.js';
import { installHubCrds } from '../support/crds.js';
import { continuousSchedule, startOwnHub, untilWindows } from '../support/history.js';
import { newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { untilOldSide } from '../support/lost-context.js';
import { hasDone, hubObjectsIn, limit, untilOperation, untilWriting } from '../support/moves.js';
import { planOf, postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { contextsOf, ONE_IN_EACH, REGIONS, Regions, spreadOf } from '../support/regions.js';
import { NOTHING_MISSED } from '../support/steady-client.js';
import { clusterManifest, conditionOf, eventually, TestHub, TOKEN, unique } from '../support/test-hub.js';

const [olderEtcd] = inject('etcdBuilds').slice(-2);
const EVERYWHERE = ['east', 'north', 'west'];

describeInAll(noKubernetes)('a spread cluster', () => {
  let regions: Regions;
  const start = async (test: TestContext, spec: object = ONE_IN_EACH) => {
    const hub = await startOwnHub(test);
    await regions.register(hub);
    return { hub, ...(await regions.declare(hub, test, spec)) };
  };
  const hide = (test: TestContext, ...names: (typeof REGIONS)[number][]) => {
    const undos = names.map((name) => regions.hide(name));
    const show = async () => {
      for (const undo of undos) await undo();
    };
    test.onTestFinished(show);
    return show;
  };

  beforeAll(async () => {
    regions = await Regions.start({}, [olderEtcd!, newestEtcd]);
  }, 300_000);
  afterAll(() => regions.stop());

  it(
    'is scaled, upgraded, repaired, rotated, defragmented and restarted under a writer',
    { timeout: 1_200_000 },
    async (test) => {
      const { hub, id, places, ready, client } = await start(test, {
        ...ONE_IN_EACH,
        version: olderEtcd!.version,
        networkPolicy: {},
      });
      expect(await places.north.names('networkpolicies')).toEqual(['db', 'db-move']);
      await runOperation(hub, id, { type: 'Upgrade', version: newestEtcd.version });
      await runOperation(hub, id, { type: 'ReplaceMember', member: 'db-1' });
      expect(await places.west.names('persistentvolumeclaims')).toEqual(['db-3-data']);
      await runOperation(hub, id, { type: 'RotateCertificates' });
      const secrets = await Promise.all(REGIONS.map((region) => places[region].secretValues('db-client-tls')));
      expect(new Set(secrets.map((files) => files['tls.crt'])).size).toBe(1);
      await runOperation(hub, id, { type: 'Defragment' });
      const podsOf = async () => (await Promise.all(REGIONS.map((region) => places[region].podIdentities('')))).flat();
      const pods = await podsOf();
      await runOperation(hub, id, { type: 'Restart' });
      expect((await podsOf()).map((pod) => pods.includes(pod))).toEqual([false, false, false]);
      await hub.patchSpec(id, spreadOf({ east: 2, west: 2, north: 1 }));
      const grown = await ready();
      expect([contextsOf(grown), grown.status.contextFaultTolerance]).toEqual([
        ['east', 'east', 'north', 'west', 'west'],
        1,
      ]);
      await hub.patchSpec(id, ONE_IN_EACH);
      const { status } = await ready();
      expect(status.members.map(({ version }) => version)).toEqual(Array(3).fill(newestEtcd.version));
      expect(await client.stop()).toEqual(NOTHING_MISSED);
    },
  );

  it('is adopted by a new hub with no restart, and starts again on its retained volumes', async (test) => {
    const { hub, id, manifest, places, created, client, pods } = await start(test);
    await untilWriting(client);
    const before = await pods();
    await hub.delete(id, 'Orphan');
    const next = await startOwnHub(test);
    await regions.register(next);
    const ready = () => next.until(id, 'Ready', { status: 'True' }, 180_000);
    const alone = { ...manifest.spec, spread: undefined, context: 'west', size: 1, adopt: true };
    await next.apply(clusterManifest(id, alone));
    await next.until(id, 'Synced', { reason: 'AdoptionMismatch', message: expect.stringContaining('spec.spread') });
    await next.delete(id, 'Orphan');
    const { stdout } = await next.cli(['discover', 'north']);
    expect(stdout).toMatch(/size: 3.*spread:.*context: east/s);
    await next.apply(clusterManifest(id, { ...manifest.spec, adopt: true }));
    expect([contextsOf(await ready()), await pods()]).toEqual([EVERYWHERE, before]);
    expect(await client.stop()).toEqual(NOTHING_MISSED);

    await next.delete(id);
    expect(await hubObjectsIn(places.north)).toEqual(['PersistentVolumeClaim db-2-data']);
    await next.apply(clusterManifest(id, { ...manifest.spec, adopt: true }));
    const again = await ready();
    expect(again.status.clusterId).toBe(created.status.clusterId);
    const stored = await withApplication(places.west, again, (etcd) => etcd.getAll().keys());
    expect(stored).toEqual(expect.arrayContaining([...client.acknowledged.keys()]));
  });

  it(
    'is recovered from its last context, restored as a spread copy, and rewound',
    { timeout: 1_200_000 },
    async (test) => {
      const { hub, id, places, ready, client } = await start(test);
      await untilWriting(client);
      const kept = [...client.acknowledged.keys()];
      const backup = await backUp(hub, id);
      const show = hide(test, 'east', 'west');
      const mend = await regions.cutOff('north');
      await hub.untilHealth(id, 'Unavailable');
      const recover = { type: 'RecoverQuorum', confirm: 'db' };
      await eventually(async () =>
        expect((await postOperation(hub, id, recover, { dryRun: true })).body.detail).toMatch(
          /majority, and may be serving.*spec.spread/,
        ),
      );
      await hub.patchSpec(id, spreadOf({ north: 3 }));
      expect((await planOf(hub, id, recover)).warnings.join(' ')).toContain('two clusters take writes');
      await runOperation(hub, id, recover);
      expect(contextsOf(await ready())).toEqual(['north', 'north', 'north']);
      await Promise.all([mend(), show()]);
      for (const [index, place] of [places.east, places.west].entries())
        await test.expect
          .poll(() => hubObjectsIn(place), { timeout: 90_000 })
          .toEqual([`PersistentVolumeClaim db-${index}-data`]);
      await client.abort();
      expect(await withApplication(places.north, await ready(), (etcd) => etcd.getAll().keys())).toEqual(
        expect.arrayContaining(kept),
      );
      await hub.delete(id, 'Delete');

      const copyId = id.replace('/db', '/copy');
      const spec = { provider: 'native', spread: ONE_IN_EACH.spread, expose: { type: 'NodePort' } };
      expect((await restore(hub, copyId, { backup: backup.metadata.name }, spec)).status.phase).toBe('Completed');
      const copy = await hub.until(copyId, 'Ready');
      await withApplication(places.west, copy, (etcd) => etcd.put('later').value('x').exec());
      await runOperation(hub, copyId, { type: 'Rewind', backup: backup.metadata.name, confirm: 'copy' });
      const rewound = await hub.until(copyId, 'Ready');
      const keys = await withApplication(places.north, rewound, (etcd) => etcd.getAll().keys());
      expect([contextsOf(rewound), keys.includes('later')]).toEqual([EVERYWHERE, false]);
      expect(keys).toEqual(expect.arrayContaining(kept));
    },
  );

  it(
    'is failed over when all of its contexts are lost, and outlives one that is removed by force',
    { timeout: 900_000 },
    async (test) => {
      const { hub, id, manifest, places, ready, client } = await start(test, spreadOf({ east: 1, west: 1 }));
      await hub.apply(continuousSchedule(id));
      await untilWindows(hub, id);
      const show = hide(test, 'east', 'west');
      await hub.untilHealth(id, 'Unknown');
      await hub.patchSpec(id, spreadOf({ north: 2 }));
      await runOperation(hub, id, { type: 'Failover', context: 'north', confirm: 'db' });
      await hub.apply(clusterManifest(id, { ...manifest.spec, ...spreadOf({ north: 2 }) }));
      expect(contextsOf(await ready())).toEqual(['north', 'north']);
      await show();
      await untilOldSide(hub, id, { phase: 'Stopped' });
      await test.expect
        .poll(async () => (await hub.cluster(id)).status.oldSides!.map(({ phase }) => phase), { timeout: 120_000 })
        .toEqual(['Stopped', 'Stopped']);
      expect([await places.east.names('statefulsets'), await places.west.names('statefulsets')]).toEqual([[], []]);

      await hub.patchSpec(id, ONE_IN_EACH);
      expect(contextsOf(await ready())).toEqual(EVERYWHERE);
      await hub.ok('delete', '/contexts/north?force=true');
      await hub.until(id, 'Synced', { reason: 'ContextUnreachable', message: expect.stringContaining('north') });
      await hub.patchSpec(id, spreadOf({ east: 2, west: 1 }));
      expect((await ready()).status.spread!.contexts.map(({ context, healthy }) => [context, healthy])).toEqual([
        ['east', 2],
        ['west', 1],
      ]);
      await untilWriting(client);
    },
  );

  it('stays in the inventory while two of its contexts are removed by force', async (test) => {
    const { hub, id, created, client } = await start(test);
    for (const region of ['west', 'east']) await hub.ok('delete', `/contexts/${region}?force=true`);
    expect((await hub.cluster(id)).status.placement.context).toBe('north');
    await regions.register(hub);
    const { status } = await eventually(async () => {
      const back = await hub.until(id, 'Ready');
      expect(contextsOf(back)).toEqual(EVERYWHERE);
      return back;
    });
    expect(status.members.map((member) => member.id)).toEqual(created.status.members.map((member) => member.id));
    expect(await client.stop()).toEqual(NOTHING_MISSED);
  });

  it('is declared, moved and deleted as a custom resource', { timeout: 900_000 }, async (test) => {
    const places = regions.namespaces(unique('test'));
    const [home, id] = [await places.north.create(), `${places.north.name}/db`];
    await installHubCrds(home.cluster);
    const hub = await TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: home.cluster.kubeconfigPath } });
    test.onTestFinished(() => hub.stop());
    await regions.register(hub);
    const declare = async ({ spread }: typeof ONE_IN_EACH) => {
      const spec = { provider: 'native', version: newestEtcd.version, deletionPolicy: 'Delete', spread };
      await home.apply(clusterManifest(id, spec));
      return eventually(async () => {
        const resource = await home.get('ehc/db');
        expect(resource.status.observedGeneration).toBe(resource.metadata.generation);
        expect(conditionOf(resource, 'Ready')).toMatchObject({ status: 'True' });
        return resource as EtcdCluster;
      }, 400_000);
    };
    const spread = await declare(ONE_IN_EACH);
    expect([contextsOf(spread), spread.status.contextFaultTolerance]).toEqual([EVERYWHERE, 1]);
    const moved = await declare(spreadOf({ west: 1 }));
    expect([contextsOf(moved), moved.status.clusterId]).toEqual([['west'], spread.status.clusterId]);
    await home.kubectl('delete', 'ehc/db', '--timeout=120s');
    expect(await Promise.all(REGIONS.map((region) => hubObjectsIn(places[region])))).toEqual([[], [], []]);
  });

  it('is declared and changed in the dashboard, past a context that is away', async (test) => {
    const [hub, browser] = await Promise.all([startOwnHub(test), startBrowser()]);
    test.onTestFinished(() => browser.close());
    await regions.register(hub);
    const show = hide(test, 'east');
    const namespace = unique('test');
    const id = `${namespace}/db`;
    test.onTestFinished(() => hub.delete(id, 'Delete'));
    const { page, faults } = await openPage(browser, `${hub.process.url}/#/login?token=${TOKEN}`);
    const see = async (text: RegExp) => {
      await test.expect.poll(() => page.getByRole('main').innerText(), { timeout: 180_000 }).toMatch(text);
      expect(await accessibilityFaults(page), page.url()).toEqual([]);
    };
    const apply = async (added: string[], preview: RegExp) => {
      for (const region of added) await page.getByLabel('Add a voter in').selectOption(region);
      await page.getByRole('button', { name: 'Preview' }).click();
      await see(preview);
      await page.getByRole('button', { name: 'Apply', exact: true }).click();
    };
    await page.getByRole('link', { name: 'Contexts' }).waitFor();
    await page.goto(`${hub.process.url}/#/new`);
    await page.getByLabel(/^Name\b/).fill('db');
    await page.getByLabel('Namespace', { exact: true }).fill(namespace);
    await page.getByLabel('etcd version').fill(newestEtcd.version);
    await apply([...REGIONS], /will be created/);
    await see(/Health, polled.*Context east cannot be used/s);
    await hub.patchSpec(id, spreadOf({ west: 1, north: 1 }));
    await see(/2 of 2 voters healthy.*may lose no context.*Losing context/s);
    await hub.until(id, 'Ready');
    await show();
    await eventually(async () => expect((await hub.ok('get', '/contexts/east')).status.reachable).toBe(true));
    await page.getByRole('link', { name: 'Edit' }).click();
    await page.getByLabel('Leader in').selectOption('north');
    await apply(['east'], /StatefulSet db-2 in east/);
    await see(/It may lose 1 context.*db-1\s+north\s+Leader/s);
    expect(faults).toEqual([]);
  });

  it('keeps its load balancers through a rewind that is cancelled, and while it gathers', async (test) => {
    const [hub, name] = [await startOwnHub(test), unique('test')];
    await regions.register(hub);
    test.onTestFinished(
      startLoadBalancers(
        REGIONS.map((region) => regions.cluster(region)),
        name,
      ),
    );
    const peerNetwork = { type: 'LoadBalancer', annotations: { 'example.com/internal': 'true' } };
    const { id, places, ready, created, client } = await regions.declare(
      hub,
      test,
      { ...ONE_IN_EACH, peerNetwork },
      name,
    );
    const backup = (await backUp(hub, id)).metadata.name;
    await limit(places.east, { persistentvolumeclaims: '1' });
    const rewind = await startOperation(hub, id, { type: 'Rewind', backup, confirm: 'db' });
    await untilOperation(hub, rewind, hasDone('Stop'));
    await hub.ok('post', `/operations/${rewind.id}/cancel`);
    await untilEnded(hub, rewind, 'Cancelled');
    const urlsOf = ({ status }: EtcdCluster) => status.members.map(({ peerURLs }) => peerURLs);
    await hub.afterPolls(id, 2);
    expect(urlsOf(await ready())).toEqual(urlsOf(created));

    await hub.patchSpec(id, { ...spreadOf({ north: 3 }), peerNetwork: null });
    await test.expect.poll(() => places.north.names('services'), { timeout: 120_000 }).toContain('db-4-bridge');
    const { metadata, spec } = await places.north.get('service/db-4-bridge');
    expect([spec.type, metadata.annotations]).toEqual([
      'LoadBalancer',
      expect.objectContaining(peerNetwork.annotations),
    ]);
    expect(contextsOf(await ready())).toEqual(['north', 'north', 'north']);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
  });

  it(
    'is spread, and then gathered in another context, through kills of the hub',
    { timeout: 3_600_000 },
    async (test) => {
      const chaos = await Chaos.start();
      test.onTestFinished(() => chaos.stop());
      const { hub } = chaos;
      await regions.register(hub);
      const { id, manifest, places, ready, created, client } = await regions.declare(hub, test, { context: 'east' });
      for (const [layout, contexts] of [
        [ONE_IN_EACH, EVERYWHERE],
        [spreadOf({ west: 3 }), ['west', 'west', 'west']],
      ] as const) {
        await chaos.arm(
          contexts.join(),
          IS_EXHAUSTIVE ? /./ : /placement|Cluster\/Member|BridgeClosed|DELETE .*-bridge/,
        );
        await hub.apply(clusterManifest(id, { ...manifest.spec, ...layout }));
        expect(contextsOf(await ready(1_700_000))).toEqual(contexts);
        console.log(`to ${contexts.join(', ')}: ${(await chaos.disarm()).tally}`);
      }
      const { status } = await ready();
      expect([status.clusterId, status.spread, status.placement.context]).toEqual([
        created.status.clusterId,
        undefined,
        'west',
      ]);
      expect([await hubObjectsIn(places.east), await hubObjectsIn(places.north)]).toEqual([[], []]);
      expect(await places.west.names('services')).toEqual(['db-client', 'db-peers']);
      await expect(hub.apply(manifest)).rejects.toThrow('make that the one entry of spec.spread');
      expect(await client.stop()).toEqual(NOTHING_MISSED);
    },
  );
});
