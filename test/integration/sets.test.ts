import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { EtcdClusterSet } from '../../src/api/cluster-set.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import {
  COREOS_RESOURCE,
  ETCD_IO_RESOURCE,
  installCrd,
  installHubCrds,
  KSTONE_RESOURCE,
  removeCrd,
} from '../support/crds.js';
import { accountKubeconfig } from '../support/hub-account.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { closedPort, kubeconfigFor, Relay } from '../support/relay.js';
import {
  clusterManifest,
  clusterPath,
  conditionOf,
  eventually,
  secretManifest,
  setManifest,
  TestHub,
} from '../support/test-hub.js';

// Imports become Ready as soon as their address answers, and a relay decides when that is.
describe.skipIf(noKubernetes)('cluster sets', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  let kubeconfig: string;

  const pathOf = (id: string) => `/namespaces/${id.replace('/', '/clustersets/')}`;
  const addContext = (name: string, labels: object, more: object = {}) =>
    hub.ok('put', `/contexts/${name}`, { kubeconfig, labels, ...more });
  const importing = (endpoint = etcd.endpoints[0]) => ({ provider: 'imported', connection: { endpoints: [endpoint] } });
  const statesOf = ({ status }: EtcdClusterSet) =>
    Object.fromEntries(status.clusters.map(({ context, state }) => [context, state]));
  const untilStates = (id: string, states: Record<string, string>) =>
    eventually(async () => {
      const set: EtcdClusterSet = await hub.ok('get', pathOf(id));
      expect(statesOf(set)).toEqual(states);
      return set;
    }, 60_000);
  /** A set over three new contexts: `<name>-a`, `-b` and the canary `-c`. */
  async function startFleet(name: string, rollout: object) {
    const [a, b, c] = ['a', 'b', 'c'].map((letter) => `${name}-${letter}`) as [string, string, string];
    for (const context of [a, b, c])
      await addContext(context, { fleet: name, ring: context === c ? 'canary' : 'main' });
    const id = `default/${name}`;
    const spec = {
      contextSelector: { matchLabels: { fleet: name } },
      rollout: { canarySelector: { matchLabels: { ring: 'canary' } }, ...rollout },
    };
    const point = (endpoint?: string) =>
      hub.apply(setManifest(id, { ...spec, template: { spec: importing(endpoint) } }));
    await point();
    await untilStates(id, { [a]: 'Ready', [b]: 'Ready', [c]: 'Ready' });
    return { id, a, b, c, point };
  }
  async function closedGate() {
    const relay = await Relay.to(etcd.endpoints[0]!);
    relay.cut();
    return { relay, endpoint: `http://127.0.0.1:${relay.port}` };
  }

  beforeAll(async () => {
    kubeconfig = await accountKubeconfig(east);
    [etcd] = await Promise.all([
      startLocalEtcd({ build: newestEtcd, size: 1 }),
      installCrd(east, 'kstone'),
      installCrd(east, 'on2it'),
      installCrd(east, 'etcd-io'),
      installHubCrds(east),
    ]);
    hub = await TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath } });
  });
  afterAll(async () => {
    await Promise.all([hub.stop(), etcd.stop()]);
    await Promise.all([removeCrd(east, COREOS_RESOURCE), removeCrd(east, ETCD_IO_RESOURCE)]);
  });

  it.concurrent(
    'gives each matching context its cluster, with its overrides, and keeps one that stops matching',
    async () => {
      const namespace = new Namespace(east);
      const id = `${namespace.name}/db`;
      await addContext('big', { shop: 'yes', size: 'big' });
      await addContext('closed', { shop: 'yes' }, { allowedNamespaces: ['other'] });
      await addContext('late', {});
      const template = {
        metadata: { labels: { tier: 'gold' } },
        spec: {
          provider: 'kstone',
          version: '3.5.21',
          size: 1,
          deletionPolicy: 'Delete',
          storage: { storageClassName: 'fast' },
        },
      };
      const overrides = [
        { contextSelector: { matchLabels: { size: 'big' } }, spec: { size: 5, storage: { size: '50Gi' } } },
      ];
      const manifest = setManifest(id, { contextSelector: { matchLabels: { shop: 'yes' } }, template, overrides });
      const { items } = await hub.ok('post', '/apply?dryRun=true', manifest);
      expect(items[0].downstream).toMatchObject([
        { context: 'big', objects: [{ action: 'create', name: 'db-big', after: { spec: { size: 5 } } }] },
      ]);

      await hub.request('post', `/namespaces/${namespace.name}/clustersets`, manifest).expect(201);
      await untilStates(id, { big: 'NotReady' });
      const big = await hub.until(`${id}-big`, 'Synced');
      expect(big.spec).toMatchObject({
        context: 'big',
        size: 5,
        deletionPolicy: 'Delete',
        storage: { size: '50Gi', storageClassName: 'fast' },
      });
      expect(big.metadata).toMatchObject({
        labels: { tier: 'gold', 'etcdhub.dev/set': 'db' },
        managedBy: 'EtcdClusterSet',
      });
      for (const method of ['patch', 'delete'] as const) {
        expect((await hub.request(method, clusterPath(`${id}-big`), { spec: { size: 3 } }).expect(409)).body.code).toBe(
          'ManagedBySet',
        );
      }

      await addContext('late', { shop: 'yes' });
      await untilStates(id, { big: 'NotReady', late: 'NotReady' });
      await hub.until(`${id}-late`, 'Synced');
      const before = await namespace.get(`${KSTONE_RESOURCE}/db-late`);
      await addContext('late', {});
      expect((await untilStates(id, { big: 'NotReady', late: 'Unselected' })).status.counts).toMatchObject({
        selected: 1,
        unselected: 1,
      });
      await hub.until(`${id}-late`, 'SelectedBySet', { status: 'False', reason: 'ContextNotSelected' });
      await hub.afterPolls(`${id}-late`, 2);
      expect(await namespace.get(`${KSTONE_RESOURCE}/db-late`)).toEqual(before);

      // A cluster that is edited by hand meanwhile returns to the template when its context is selected again.
      await hub.patchSpec(`${id}-late`, { size: 3 });
      await addContext('late', { shop: 'yes' });
      await eventually(async () => expect((await hub.cluster(`${id}-late`)).spec.size).toBe(1));
      await addContext('late', {});
      await hub.until(`${id}-late`, 'SelectedBySet', { status: 'False' });
      await hub.delete(`${id}-late`);

      const refused = await hub.cli(['delete', 'set', id]);
      expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('destroys the data of 1 cluster')]);
      expect((await hub.cli(['delete', 'set', id, '--yes'])).code).toBe(0);
      expect(await namespace.names(KSTONE_RESOURCE)).toEqual([]);
    },
  );

  it('rolls a change through the canary first, one at a time, waiting for health, across a restart', async () => {
    const { id, a, b, c, point } = await startFleet('waves', {});
    const { relay, endpoint } = await closedGate();
    await point(endpoint);
    await untilStates(id, { [a]: 'Waiting', [b]: 'Waiting', [c]: 'Updating' });
    await hub.restart();
    await hub.afterPolls(`${id}-${c}`, 2);
    const waiting = await untilStates(id, { [a]: 'Waiting', [b]: 'Waiting', [c]: 'Updating' });
    expect(waiting.status).toMatchObject({ rollout: { phase: 'Progressing' }, counts: { updated: 1 } });

    relay.mend();
    expect((await hub.cli(['wait', 'set', id, '--timeout', '60s'])).code).toBe(0);
    const timeOf = async (context: string, wanted: string) =>
      (await hub.events(`${id}-${context}`)).findLast(({ reason }) => reason === wanted)!.time;
    const times = [
      await timeOf(c, 'RolledOut'),
      await timeOf(c, 'Healthy'),
      await timeOf(a, 'RolledOut'),
      await timeOf(a, 'Updated'),
      await timeOf(b, 'RolledOut'),
    ];
    expect(times).toEqual(times.toSorted());
    expect((await hub.cli(['get', 'sets'])).stdout).toMatch(/waves +imported +3\/3 +3\/3 +0 +Complete/);
    relay.close();
  });

  it.concurrent('halts on a failure, whatever else is edited, and recovers when the template is set back', async () => {
    const { id, a, b, c, point } = await startFleet('halts', { progressDeadline: '2s' });
    await point(`http://127.0.0.1:${await closedPort()}`);
    const halted = await untilStates(id, { [a]: 'Waiting', [b]: 'Waiting', [c]: 'Failed' });
    expect(halted.status.rollout).toMatchObject({ phase: 'Halted', message: expect.stringContaining(c) });
    await eventually(async () => expect(await hub.reasons(`${id}-${c}`)).toContain('RolloutHalted'));

    await hub.ok('patch', pathOf(id), {
      spec: {
        rollout: { maxConcurrent: 3, progressDeadline: '1h', canarySelector: null },
        template: { metadata: { labels: { a: 'b' } } },
      },
    });
    await hub.afterPolls(`${id}-${c}`, 3);
    await untilStates(id, { [a]: 'Waiting', [b]: 'Waiting', [c]: 'Failed' });
    expect((await hub.cli(['status', 'set', id])).code).toBe(3);
    expect((await hub.cli(['status', id])).stderr).toContain(`Did you mean "etcdhub status set ${id}"?`);

    await point();
    await untilStates(id, { [a]: 'Ready', [b]: 'Ready', [c]: 'Ready' });
    expect(await hub.reasons(`${id}-${a}`)).not.toContain('RolledOut');

    await hub.request('delete', `${pathOf(id)}?keepClusters=true`).expect(202);
    await hub.request('get', pathOf(id)).expect(404);
    const { metadata } = await hub.patchSpec(`${id}-${a}`, { allowMaintenance: true });
    expect(metadata.deletionTimestamp).toBeUndefined();

    // The clusters carry the set's label, so a set of the same name takes them back.
    await point();
    await untilStates(id, { [a]: 'Ready', [b]: 'Ready', [c]: 'Ready' });
    expect(await hub.cluster(`${id}-${a}`)).toMatchObject({
      metadata: { uid: metadata.uid, managedBy: 'EtcdClusterSet' },
      spec: { allowMaintenance: false },
    });
  });

  it.concurrent(
    'is held up by neither a dead context nor a name that is taken, and catches up with the context',
    async () => {
      const { id, a, b, c, point } = await startFleet('dead', {});
      await hub.apply(clusterManifest(`${id}-taken`, importing()));
      await addContext('taken', { fleet: 'dead' });
      await hub.ok('put', `/contexts/${c}`, { kubeconfig: kubeconfigFor(`https://127.0.0.1:${await closedPort()}`) });
      await point(etcd.endpoints[0]!.replace('127.0.0.1', 'localhost'));
      await untilStates(id, { [a]: 'Ready', [b]: 'Ready', [c]: 'Unreachable', taken: 'Refused' });
      await hub.ok('put', `/contexts/${c}`, { kubeconfig });
      expect(
        (await untilStates(id, { [a]: 'Ready', [b]: 'Ready', [c]: 'Ready', taken: 'Refused' })).status.counts.updated,
      ).toBe(3);
      // The set takes the name at once, so it may never be seen to be free.
      await hub.request('delete', clusterPath(`${id}-taken`)).expect(202);
      await eventually(
        async () => expect((await hub.cluster(`${id}-taken`)).metadata.managedBy).toBe('EtcdClusterSet'),
        10_000,
      );
    },
  );

  it.concurrent('follows a custom resource, with the Secrets that it names, until it is deleted', async (test) => {
    const home = await new Namespace(east).create();
    // A custom resource may not import the other tests' etcd, which belongs to their namespaces.
    const own = await startLocalEtcd({ build: newestEtcd, size: 1 });
    test.onTestFinished(() => own.stop());
    const id = `${home.name}/seen`;
    await addContext('by-resource', { from: 'resource' });
    const template = {
      spec: { provider: 'imported', connection: { endpoints: own.endpoints, secretRef: { name: 'login' } } },
    };
    await home.apply(
      secretManifest(`${home.name}/login`, { 'client.pem': '' }),
      setManifest(id, { contextSelector: { matchLabels: { from: 'resource' } }, template }),
    );
    await home.kubectl('wait', '--for=condition=Ready', 'ehcs/seen', '--timeout=60s');
    expect(await home.kubectl('get', 'ehcs')).toMatch(/seen +imported +1 +1 +1 +Complete/);
    expect((await hub.request('delete', pathOf(id)).expect(409)).body.code).toBe('ManagedByResource');

    await home.patch('ehcs/seen', { spec: { template: { spec: { size: 3 } } } });
    await eventually(async () =>
      expect(conditionOf(await home.get('ehcs/seen'), 'Ready')).toMatchObject({
        reason: 'InvalidSpec',
        message: expect.stringContaining('spec.template.spec.size'),
      }),
    );
    await home.patch('ehcs/seen', { spec: { template: { spec: { paused: true } } } });
    await home.kubectl('delete', 'ehcs/seen', '--wait=false');
    await eventually(async () =>
      expect(await hub.cluster(`${id}-by-resource`)).toMatchObject({
        spec: { paused: true },
        status: { phase: 'Deleting' },
      }),
    );
    await home.patch('ehcs/seen', { spec: { template: { spec: { paused: false } } } });
    await home.kubectl('wait', '--for=delete', 'ehcs/seen', '--timeout=60s');
    for (const path of [clusterPath(`${id}-by-resource`), `/namespaces/${home.name}/secrets/login`])
      await hub.request('get', path).expect(404);
  });

  it.concurrent('is not Complete while it selects nothing, or while its clusters do not run', async () => {
    const id = 'default/stillborn';
    const template = { spec: importing(`http://127.0.0.1:${await closedPort()}`) };
    await hub.apply(setManifest(id, { contextSelector: { matchLabels: { fleet: 'stillborn' } }, template }));
    expect((await untilStates(id, {})).status.rollout.phase).toBe('Empty');

    await addContext('stillborn', { fleet: 'stillborn' });
    expect((await untilStates(id, { stillborn: 'NotReady' })).status).toMatchObject({
      rollout: { phase: 'Progressing', message: expect.stringContaining('Not Ready: stillborn') },
      conditions: [{ status: 'False', reason: 'ClustersNotReady' }],
    });
    await hub.ok('patch', pathOf(id), { spec: { rollout: { progressDeadline: '1s' } } });
    await eventually(async () => expect((await hub.cli(['get', 'sets'])).stdout).toMatch(/stillborn .* Degraded/));
  });

  /** A canary and one more cluster, each of one member, and a change of their pods that has reached the canary. */
  async function deferUnder(provider: 'coreos' | 'etcd-io') {
    const namespace = await new Namespace(east).create();
    const [id, canary, other] = [`${namespace.name}/db`, `${provider}-canary`, `${provider}-other`];
    for (const context of [canary, other]) await addContext(context, { under: provider, name: context });
    const spec = { provider, version: newestEtcd.version, size: 1, tls: { enabled: false } };
    const change = (pod?: object) =>
      hub.apply(
        setManifest(id, {
          contextSelector: { matchLabels: { under: provider } },
          rollout: { canarySelector: { matchLabels: { name: canary } } },
          template: { spec: { ...spec, pod } },
        }),
      );
    await change();
    await Promise.all([canary, other].map((context) => standInForOperator(provider, namespace, `db-${context}`)));
    const untilBoth = (first: string, second: string) => untilStates(id, { [canary]: first, [other]: second });
    expect((await untilBoth('Ready', 'Ready')).status.rollout.phase).toBe('Complete');

    const { items } = await change({ labels: { tier: 'gold' } });
    expect(items[0].warnings).toMatchObject([{ path: 'spec.template.spec.pod.labels' }]);
    await untilBoth('Deferred', 'Waiting');
    await hub.afterPolls(`${id}-${canary}`, 3);
    expect((await untilBoth('Deferred', 'Waiting')).status).toMatchObject({
      rollout: { phase: 'Deferred' },
      counts: { updated: 0, ready: 2 },
      conditions: [{ status: 'False', reason: 'RolloutDeferred' }],
    });
    return { namespace, name: `db-${canary}`, change, untilBoth };
  }

  it.concurrent('waits at a coreos canary until the member that runs the old template is replaced', async () => {
    const { namespace, name, untilBoth } = await deferUnder('coreos');
    await namespace.kubectl('delete', 'pods', '--selector', `etcd_cluster=${name}`);
    await standInForOperator('coreos', namespace, name);
    // The real operator records each change of its members in its resource, which wakes the hub.
    await namespace.kubectl('annotate', `${COREOS_RESOURCE}/${name}`, 'replaced=once');
    expect((await untilBoth('Ready', 'Deferred')).status.rollout.phase).toBe('Deferred');
    await namespace.remove();
  });

  it.concurrent('waits at an etcd-io canary, and is Complete again when the change is taken back', async () => {
    const { namespace, change, untilBoth } = await deferUnder('etcd-io');
    await change();
    expect((await untilBoth('Ready', 'Ready')).status.rollout.phase).toBe('Complete');
    await namespace.remove();
  });

  const native = { provider: 'native', version: '3.6.17' };
  const anywhere = { matchLabels: {} };

  it.each([
    ['spec.contextSelector', { contextSelector: { matchLabels: { none: 'yet' } } }],
    [
      'spec.rollout.canarySelector',
      { contextSelector: { matchLabels: { size: 'big' } }, rollout: { canarySelector: { matchLabels: { a: 'b' } } } },
    ],
  ])('warns when %s matches nothing', async (path, spec) => {
    const { items } = await hub.ok(
      'post',
      '/apply?dryRun=true',
      setManifest('default/odd', { ...spec, template: { spec: native } }),
    );
    expect(items[0].warnings).toMatchObject([{ path }]);
  });

  it.each([
    ['spec.contextSelector', { template: { spec: native } }],
    ['spec.template.spec.context', { contextSelector: anywhere, template: { spec: { ...native, context: 'big' } } }],
    [
      'spec.template.spec.version',
      { contextSelector: { matchLabels: { none: 'yet' } }, template: { spec: { provider: 'native' } } },
    ],
    [
      'spec.overrides[0].spec.args[0]',
      {
        contextSelector: anywhere,
        template: { spec: native },
        overrides: [{ contextSelector: anywhere, spec: { args: ['--name=x'] } }],
      },
    ],
  ])('refuses a set with a bad %s', async (path, spec) => {
    expect(
      (await hub.request('post', '/apply', setManifest('default/bad', spec)).expect(422)).body.errors,
    ).toMatchObject([{ path }]);
  });
});
