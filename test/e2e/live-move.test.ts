import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import type { Operation } from '../../src/api/operation.js';
import { cutLink, joinNetworks, startLoadBalancers } from '../sandbox/index.js';
import { itInAll } from '../support/breadth.js';
import { accountKubeconfig } from '../support/hub-account.js';
import { east, noKubernetes, west } from '../support/kubernetes.js';
import { hasDone, hubObjectsIn, limit, startTraveller, untilOperation, untilWriting } from '../support/moves.js';
import { operationsOf, postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { NOTHING_MISSED } from '../support/steady-client.js';
import { clusterManifest, clusterPath, eventually, TestHub } from '../support/test-hub.js';

const TO_WEST = { type: 'Move', context: 'west' };
const MEMBERS = 'etcdhub.dev/peer';

describe.skipIf(noKubernetes).concurrent('a live move', { timeout: 900_000 }, () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east, west);
  });
  afterAll(() => hub.stop());

  it('pauses with both sets of endpoints, and walks back when it is cancelled there', async (context) => {
    const { id, namespace, there, created, client, ready } = await startTraveller(hub, context);
    const paused = await hub.cli(['move', id, '--to-context', 'west', '--pause']);
    expect(paused, paused.stderr).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('etcdhub operation resume'),
    });
    const [move] = (await operationsOf(hub, id)) as [Operation];
    expect(move.reason).toBe('AwaitingResume');
    const { status } = await hub.afterPolls(id, 2);
    expect(status.endpoints.map((url) => new URL(url).hostname)).toEqual([east.nodeAddress, west.nodeAddress]);
    expect(status.members.map(({ peerURLs: [url] }) => new URL(url!).hostname)).toEqual(
      [east, west, west, west].map((one) => one.nodeAddress),
    );
    expect(status.members[0]!.role).toBe('Follower');
    const edit = await hub.request('patch', clusterPath(id), { spec: { size: 5 } });
    expect([edit.status, edit.body.code]).toEqual([409, 'OperationInProgress']);

    const cancelled = await hub.cli(['operation', 'cancel', move.id!]);
    expect(cancelled, cancelled.stderr).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Every member is in context east'),
    });
    const back = await ready();
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
    const { clusterId, placement, endpoints } = created.status;
    expect(back.status).toMatchObject({ clusterId, placement, endpoints, memberSummary: '3/3' });
    expect(await hub.reasons(id)).not.toContain('DataChanged');
    expect([back.status.otherPlacement, back.status.runningSpec]).toEqual([undefined, undefined]);
    expect(back.status.members.flatMap(({ peerURLs }) => peerURLs.filter((url) => !url.includes('.svc:')))).toEqual([]);
    expect(await namespace.names('services')).toEqual(['db-client', 'db-peers']);
    expect(await hubObjectsIn(there)).toEqual([]);
  });

  it('changes no member without room or a route, and then crosses a flat network', async (context) => {
    // The flag for peers behind NAT has another name before 3.6.
    const { version } = inject('etcdBuilds').find(({ line }) => line === '3.5') ?? inject('etcdBuilds').at(-1)!;
    // The probes must share each context's only node with a member that wants to be alone.
    const apart = {
      topologyKey: 'kubernetes.io/hostname',
      labelSelector: { matchLabels: { 'etcdhub.dev/cluster': 'db' } },
    };
    const pod = { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } } };
    const { id, namespace, there, created, client, ready } = await startTraveller(hub, context, {
      size: 1,
      version,
      pod,
    });
    const pods = await namespace.podIdentities(MEMBERS);
    const noClass = await postOperation(hub, id, { ...TO_WEST, spec: { storage: { storageClassName: 'fast' } } });
    expect(noClass.body.detail).toMatch(/west has no storage class "fast".*: standard/);
    await limit(await there.create(), { pods: '0' });
    expect(await runOperation(hub, id, TO_WEST, 'Failed')).toMatchObject({
      reason: 'NoRoom',
      message: expect.stringContaining('exceeded quota'),
    });
    await there.kubectl('delete', 'resourcequota', 'room');
    const flat = { ...TO_WEST, network: 'ClusterIP' };
    expect(await runOperation(hub, id, flat, 'Failed')).toMatchObject({
      reason: 'Unreachable',
      message: expect.stringContaining('From context east'),
    });
    expect(await namespace.podIdentities(MEMBERS)).toEqual(pods);
    expect([await hubObjectsIn(there), await namespace.names('services,pods')]).toEqual([
      [],
      ['db-0-0', 'db-client', 'db-peers'],
    ]);

    const part = await joinNetworks(east, west);
    context.onTestFinished(part);
    const move = await startOperation(hub, id, { ...flat, pause: true, spec: { storage: { size: '9Gi' } } });
    await untilOperation(hub, move, ({ reason }) => reason === 'AwaitingResume');
    expect(await hub.cli(['operation', 'resume', move.id!])).toMatchObject({ code: 0 });
    const moved = await ready();
    expect([moved.spec, moved.status.placement.context]).toEqual([created.spec, 'west']);
    expect((await there.get('persistentvolumeclaim/db-1-data')).spec.resources.requests.storage).toBe('9Gi');
    expect((await hub.apply(clusterManifest(id, created.spec))).items[0].action).toBe('unchanged');
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
    const { items: backups } = await hub.ok('get', `/namespaces/${namespace.name}/backups`);
    expect(backups.map(({ status }: any) => status.phase)).toEqual(Array(3).fill('Completed'));
  });

  itInAll('goes there and back through load balancers, without TLS', { concurrent: false }, async (context) => {
    const { id, namespace, created, client, ready } = await startTraveller(hub, context, {
      size: 1,
      tls: { enabled: false },
    });
    context.onTestFinished(startLoadBalancers([east, west], namespace.name));
    const { body } = await postOperation(hub, id, { ...TO_WEST, network: 'LoadBalancer' });
    expect(body.detail).toContain('would open its members to anyone');
    const serviceAnnotations = { 'service.beta.kubernetes.io/load-balancer-source-ranges': '10.0.0.0/8,172.16.0.0/12' };
    for (const to of ['west', 'east']) {
      await runOperation(hub, id, { type: 'Move', context: to, network: 'LoadBalancer', serviceAnnotations });
      expect((await ready()).status).toMatchObject({ clusterId: created.status.clusterId, placement: { context: to } });
    }
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
  });

  itInAll('goes on in the target when the source is removed by force', { concurrent: false }, async (context) => {
    await hub.ok('put', '/contexts/doomed', { kubeconfig: await accountKubeconfig(east, 'manage') });
    const { id, there, client, ready } = await startTraveller(hub, context, { context: 'doomed' });
    const move = await startOperation(hub, id, { ...TO_WEST, pause: true });
    await untilOperation(hub, move, ({ reason }) => reason === 'AwaitingResume', 400_000);
    context.onTestFinished(await cutLink(east, west));
    await hub.request('delete', '/contexts/doomed').expect(409);
    expect((await hub.ok('delete', '/contexts/doomed?force=true')).leftBehind).toMatchObject([
      { namespace: there.name },
    ]);
    await untilEnded(hub, move);
    expect((await ready()).status).toMatchObject({ placement: { context: 'west' }, memberSummary: '3/3' });
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
  });

  itInAll('says what to do when most voters run in a removed context', { concurrent: false }, async (context) => {
    await hub.ok('put', '/contexts/forgotten', { kubeconfig: await accountKubeconfig(west, 'manage') });
    const { id, there, client, ready } = await startTraveller(hub, context);
    const move = await startOperation(hub, id, { ...TO_WEST, context: 'forgotten', pause: true });
    await untilOperation(hub, move, ({ reason }) => reason === 'AwaitingResume', 400_000);
    await hub.ok('delete', '/contexts/forgotten?force=true');
    await eventually(async () => {
      const { conditions } = (await hub.ok('get', clusterPath(id))).status;
      expect(conditions.find(({ type }: any) => type === 'Synced').message).toMatch(
        /^Most voters still run in context forgotten.*recover-quorum/,
      );
    });
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);

    await there.kubectl('delete', 'statefulsets', '--all', '--cascade=foreground');
    await untilEnded(hub, move, 'Failed', 300_000);
    const recovered = await hub.cli(['recover-quorum', id, '--confirm', 'db']);
    expect(recovered, recovered.stderr).toMatchObject({ code: 0 });
    expect((await ready()).status).toMatchObject({ placement: { context: 'east' }, memberSummary: '3/3' });
  });

  itInAll('leaves nothing in either context when its cluster is deleted halfway', async (context) => {
    const { id, namespace, there } = await startTraveller(hub, context, { size: 1, deletionPolicy: 'Delete' });
    const move = await startOperation(hub, id, { ...TO_WEST, pause: true });
    await untilOperation(hub, move, ({ reason }) => reason === 'AwaitingResume');
    await hub.request('delete', clusterPath(id)).expect(202);
    await hub.untilGone(id, 400_000);
    expect([await hubObjectsIn(namespace), await hubObjectsIn(there)]).toEqual([[], []]);
  });

  itInAll('is undone when the target runs out of room halfway', async (context) => {
    const { id, there, client, ready } = await startTraveller(hub, context);
    await limit(await there.create(), { pods: '2' });
    const failed = await untilEnded(hub, await startOperation(hub, id, TO_WEST), 'Failed', 600_000);
    expect([failed.reason, hasDone('Replace')(failed)]).toEqual(['NoRoom', true]);
    expect((await ready()).status).toMatchObject({ placement: { context: 'east' }, memberSummary: '3/3' });
    expect(await client.stop()).toEqual(NOTHING_MISSED);
    expect(await hubObjectsIn(there)).toEqual([]);
  });
});
