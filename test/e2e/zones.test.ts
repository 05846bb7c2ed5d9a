import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  freezeApiServer,
  kubectl,
  startSandbox,
  thawApiServer,
  type KubeCluster,
  type Sandbox,
  type SandboxNode,
} from '../sandbox/index.js';
import { withApplication } from '../support/application.js';
import { untilFinding } from '../support/findings.js';
import { Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { untilWriting } from '../support/moves.js';
import { automaticOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { NOTHING_MISSED, SteadyClient } from '../support/steady-client.js';
import { clusterManifest, eventually, TestHub } from '../support/test-hub.js';

const ZONES = ['a', 'b', 'c'];
const MEMBERS = ['--selector', 'etcdhub.dev/peer'];

// The tests share one cluster and one writer, and each leaves both sound for the next.
describe.skipIf(noKubernetes)('a cluster on three nodes in three zones, under a writer', () => {
  let hub: TestHub;
  let sandbox: Sandbox;
  let region: KubeCluster;
  let nodes: SandboxNode[];
  let namespace: Namespace;
  let client: SteadyClient;
  const id = 'shop/db';
  const ready = (name = id) => hub.until(name, 'Ready', { status: 'True' }, 240_000);
  const nodeNamed = (name: string) => nodes.find((node) => node.name === name)!;
  const nodeOfMembers = async (place = namespace): Promise<Record<string, string>> =>
    Object.fromEntries(
      (await place.list('pods', ...MEMBERS)).map(({ metadata, spec }) => [
        metadata.labels['etcdhub.dev/peer'],
        spec.nodeName,
      ]),
    );
  const usedNodes = async (place = namespace) => Object.values(await nodeOfMembers(place)).sort();
  const allNodes = () => nodes.map(({ name }) => name);
  const untilNodesReady = () => kubectl(region, ['wait', 'nodes', '--all', '--for=condition=Ready', '--timeout=120s']);

  beforeAll(async () => {
    const options = { clusters: ['region'], zones: { region: ZONES }, etcdLines: [newestEtcd.line] };
    [hub, sandbox] = await Promise.all([TestHub.start(), startSandbox(options)]);
    [region, nodes] = [sandbox.clusters[0]!, sandbox.nodes.region!];
    namespace = new Namespace(region, 'shop');
    await hub.addContexts(region);
    await hub.apply(
      clusterManifest(id, {
        provider: 'native',
        context: 'region',
        version: newestEtcd.version,
        expose: { type: 'NodePort' },
      }),
    );
    const { status } = await ready();
    const files = await namespace.secretValues('db-client-tls');
    client = new SteadyClient(status.endpoints.map((endpoint) => ({ endpoint, files })));
  }, 300_000);
  afterAll(() => Promise.all([client.abort(), hub.stop()]).finally(() => sandbox.stop()));

  it('has one member in each zone, also after one is replaced', async () => {
    expect(await usedNodes()).toEqual(allNodes());
    await untilFinding(hub, id, 'placement', { severity: 'ok', message: 'No node or zone holds a majority.' });
    const before = await nodeOfMembers();
    await runOperation(hub, id, { type: 'ReplaceMember', member: 'db-1' });
    expect(await nodeOfMembers()).toEqual({ 'db-0': before['db-0'], 'db-2': before['db-2'], 'db-3': before['db-1'] });
  });

  it('takes writes through a drain of each node in turn, and lets no second node drain meanwhile', async () => {
    const before = await nodeOfMembers();
    const drain = (name: string, ...flags: string[]) =>
      kubectl(region, ['drain', name, '--delete-emptydir-data', ...flags]);
    for (const [index, { name }] of nodes.entries()) {
      await drain(name, '--timeout=90s');
      await hub.untilHealth(id, 'Degraded');
      await untilWriting(client);
      const other = nodes[(index + 1) % nodes.length]!.name;
      await expect(drain(other, '--timeout=2s', '--dry-run=server')).rejects.toThrow('disruption budget');
      await kubectl(region, ['uncordon', name]);
      await ready();
    }
    expect(await nodeOfMembers()).toEqual(before);
  });

  it('comes back by itself, with the same members, after every node has lost power', async () => {
    const { status: before } = await ready();
    await Promise.all([freezeApiServer(region), ...nodes.map((node) => node.powerOff())]);
    await hub.untilHealth(id, 'Unknown');
    await Promise.all([thawApiServer(region), ...nodes.map((node) => node.powerOn())]);
    const { status } = await ready();
    expect([status.clusterId, status.members.map((member) => member.id)]).toEqual([
      before.clusterId,
      before.members.map((member) => member.id),
    ]);
    await untilWriting(client);
  });

  it('replaces the member of a node that has died for good with its volume, and has lost no write', async () => {
    const dead = nodeNamed((await nodeOfMembers())['db-0']!);
    onTestFinished(() =>
      dead
        .powerOn()
        .then(untilNodesReady)
        .then(() => undefined),
    );
    await dead.powerOff();
    await hub.patchSpec(id, { maintenance: { replace: { after: '10s' } } });
    const replacement = await automaticOperation(hub, id, 'ReplaceMember');
    await hub.patchSpec(id, { maintenance: null });
    await untilEnded(hub, replacement);
    expect(Object.keys(await nodeOfMembers())).toEqual(['db-2', 'db-3', 'db-4']);
    await untilFinding(hub, id, 'placement', { severity: 'warning' });
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
    await hub.delete(id, 'Orphan');
    await namespace.remove();
  });

  it('recovers quorum from the last zone, under a class that binds at once', async () => {
    const [place, lost] = [new Namespace(region, 'bank'), 'bank/db'];
    await namespace.apply({
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'eager' },
      provisioner: 'sandbox.invalid/local',
    });
    const spec = {
      provider: 'native',
      context: 'region',
      version: newestEtcd.version,
      expose: { type: 'NodePort' },
      storage: { storageClassName: 'eager' },
    };
    await hub.apply(clusterManifest(lost, spec));
    const created = await ready(lost);
    expect(await usedNodes(place)).toEqual(allNodes());
    const files = await place.secretValues('db-client-tls');
    const writer = new SteadyClient(created.status.endpoints.map((endpoint) => ({ endpoint, files })));
    onTestFinished(() => writer.abort());
    await untilWriting(writer);
    // The leader has every acknowledged write.
    const survivor = (await hub.afterPolls(lost, 1)).status.members.find(({ role }) => role === 'Leader')!.name;
    const { [survivor]: lastNode, ...others } = await nodeOfMembers(place);
    await Promise.all(Object.values(others).map((name) => nodeNamed(name).powerOff()));
    await kubectl(region, ['delete', 'nodes', ...Object.values(others)]);
    await place.kubectl('delete', 'pods', ...Object.keys(others).map((name) => `${name}-0`), '--force');
    await hub.untilHealth(lost, 'Unavailable');
    await writer.abort();

    // The class would go on making volumes in the lost zones.
    await hub.patchSpec(lost, { size: 1 });
    const recovery = await eventually(
      () => startOperation(hub, lost, { type: 'RecoverQuorum', confirm: 'db' }),
      60_000,
    );
    await untilEnded(hub, recovery);
    const keys = await withApplication(place, await ready(lost), (etcd) => etcd.getAll().keys());
    expect(keys).toEqual(expect.arrayContaining([...writer.acknowledged.keys()]));
    expect((await place.get('pvc/db-3-data')).metadata.annotations['volume.kubernetes.io/selected-node']).toBe(
      lastNode,
    );
    expect(await place.names('pods')).toEqual(['db-3-0']);
  });
});
