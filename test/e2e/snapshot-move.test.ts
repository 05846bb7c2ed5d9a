import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, type TestContext } from 'vitest';
import { INVENTORY_LOCK, namespaceLock } from '../../src/platform/database/locks.js';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { startLocalEtcd } from '../sandbox/index.js';
import { itInAll } from '../support/breadth.js';
import { fill, importOf } from '../support/backups.js';
import { COREOS_RESOURCE, installCrd, installHubCrds } from '../support/crds.js';
import { untilFinding } from '../support/findings.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { followEndpoints, hasDone, hubObjectsIn, limit, untilOperation, untilWriting } from '../support/moves.js';
import { postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { NOTHING_MISSED } from '../support/steady-client.js';
import { clusterManifest, clusterPath, conditionOf, eventually, TestHub } from '../support/test-hub.js';

const TO_WEST = {
  type: 'Move',
  context: 'west',
  spec: { size: 1, tls: { enabled: false }, expose: { type: 'NodePort' } },
};

describe.skipIf(noKubernetes).concurrent('a move by snapshot', () => {
  let hub: TestHub;

  async function startImport(context: TestContext) {
    const there = new Namespace(west);
    const id = `${there.name}/db`;
    const etcd = await startLocalEtcd({ build: newestEtcd, size: 1 });
    context.onTestFinished(async () => {
      if ((await hub.request('get', clusterPath(id))).ok) await hub.delete(id, 'Orphan');
      await Promise.all([there.remove(), etcd.stop()]);
    });
    await fill(etcd, 20);
    await hub.apply(importOf(id, etcd, { allowMaintenance: true }));
    const waysOf = ({ status }: EtcdCluster) => status.endpoints.map((endpoint) => ({ endpoint }));
    const client = followEndpoints(hub, id, waysOf(await hub.until(id, 'Ready')), waysOf, context);
    return { id, there, etcd, client };
  }

  beforeAll(async () => {
    await Promise.all([installHubCrds(east), installCrd(east, 'on2it')]);
    hub = await TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath } });
    await hub.addContexts(east, west);
  });
  afterAll(() => hub.stop());

  it("takes a custom resource's cluster off its operator, and keeps its address and certificates", async (context) => {
    const namespace = await new Namespace(east).create();
    const id = `${namespace.name}/db`;
    const spec = { provider: 'coreos', context: 'east', size: 1, version: newestEtcd.version };
    context.onTestFinished(async () => {
      await namespace.kubectl('delete', 'ehc', 'db');
      await namespace.remove();
    });
    await namespace.apply(clusterManifest(id, spec));
    await standInForOperator('coreos', namespace, 'db');
    const { apiVersion, kind, metadata } = await namespace.get(`${COREOS_RESOURCE}/db`);
    const ownerReferences = [{ apiVersion, kind, name: 'db', uid: metadata.uid }];
    const service = { type: 'NodePort', selector: { etcd_cluster: 'db' }, ports: [{ port: 2379 }] };
    await namespace.apply({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'db-client', ownerReferences },
      spec: service,
    });
    await hub.untilHealth(id, 'Healthy');
    // As a pod would: whatever is behind the Service's name, under that name, with the certificate that it has.
    const files = await namespace.secretValues('db-client-tls');
    const waysOf = async () => {
      const { nodePort } = (await namespace.get('service/db-client')).spec.ports[0];
      return [
        {
          endpoint: `https://${east.nodeAddress}:${nodePort ?? 1}`,
          files,
          serverName: `db-client.${namespace.name}.svc`,
        },
      ];
    };
    const client = followEndpoints(hub, id, await waysOf(), waysOf, context);
    await untilWriting(client);

    const command = ['move', id, '--to-provider', 'native', '--expose', 'NodePort'];
    expect((await hub.cli(command)).stderr).toMatch(/Stop writes at the source.*This stops writes for a while/s);
    const moved = await hub.cli([...command, '--yes']);
    expect(moved, moved.stderr).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Writes were stopped for [\d.]+ s/),
    });
    const [audited] = (await hub.ok('get', `/audit?namespace=${namespace.name}&action=start operation`)).items;
    expect(audited.detail).toContain('"spec":["expose"]');
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
    expect(await namespace.get(`${COREOS_RESOURCE}/db`)).toBeUndefined();
    expect(await namespace.names('persistentvolumeclaims')).toEqual(['db-0-data', 'db-x7k2m9q4zw']);
    await eventually(async () => {
      const resource = await namespace.get('ehc/db');
      expect([resource.spec.provider, resource.status.placement.provider]).toEqual(['coreos', 'native']);
      expect(conditionOf(resource, 'Ready')?.status).toBe('True');
    });

    await namespace.apply(clusterManifest(id, { ...spec, provider: 'etcd-io' }));
    await eventually(async () =>
      expect(conditionOf(await namespace.get('ehc/db'), 'Synced')?.message).toContain(`etcdhub move ${id}`),
    );
    const pods = await namespace.podIdentities('etcdhub.dev/peer');
    await namespace.apply(clusterManifest(id, { ...spec, provider: 'native', expose: { type: 'NodePort' } }));
    await eventually(async () => expect((await hub.cluster(id)).status.runningSpec).toBeUndefined());
    await runOperation(hub, id, { type: 'Release' });
    await hub.until(id, 'Ready');
    expect(await namespace.names('persistentvolumeclaims')).toEqual(['db-0-data']);
    expect(await namespace.podIdentities('etcdhub.dev/peer')).toEqual(pods);
  });

  it('copies an import again when a delete gets through, and reports a later change to it', async (context) => {
    const { id, there, etcd, client } = await startImport(context);
    const twin = `${there.name}/twin`;
    await hub.apply(importOf(twin, etcd, { allowMaintenance: true }));
    const move = await startOperation(hub, id, TO_WEST);
    await untilOperation(hub, move, hasDone('Restore'));
    await etcd.etcdctl(['del', 'key/', '--prefix']);
    expect((await postOperation(hub, twin, { type: 'ReclaimSpace' })).body.detail).toMatch(
      /A move or a failover has raised the alarm/,
    );
    const ended = await untilEnded(hub, move);
    expect(ended.steps.filter(({ action }) => ['Snapshot', 'Discard'].includes(action))).toHaveLength(3);
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
    expect((await hub.ok('get', `${clusterPath(id)}/keys?prefix=key/`)).items).toEqual([]);
    expect((await hub.cluster(id)).status.placement).toEqual({ context: 'west', provider: 'native' });

    await expect(etcd.etcdctl(['put', 'late', 'x'])).rejects.toThrow('database space exceeded');
    await untilFinding(hub, id, 'move', { severity: 'ok', message: expect.stringContaining('is unchanged') });
    await etcd.etcdctl(['del', 'steady/', '--prefix']);
    await untilFinding(hub, id, 'move', {
      severity: 'critical',
      message: expect.stringContaining('has gone from revision'),
    });
    expect((await postOperation(hub, id, { type: 'Move', context: 'east' })).body.detail).toContain(
      `etcdhub release ${id}`,
    );
    await runOperation(hub, id, { type: 'Release' });
    await runOperation(hub, twin, { type: 'ReclaimSpace' });
    await hub.delete(twin);
  });

  it("loses no delete while its switch waits for the namespace's lock", async (context) => {
    const { id, there, etcd } = await startImport(context);
    const move = await startOperation(hub, id, TO_WEST);
    await untilOperation(hub, move, hasDone('Snapshot'));
    // A stand-in for a long apply on another replica.
    const holder = new pg.Client(hub.databaseUrl);
    await holder.connect();
    try {
      const lock = [namespaceLock(there.name).name, INVENTORY_LOCK[0]];
      await holder.query('SELECT pg_advisory_lock(hashtextextended($1, $2))', lock);
      await untilOperation(hub, move, ({ message }) => message.includes('Waiting for another change'));
      await etcd.etcdctl(['del', 'key/', '--prefix']);
      await untilOperation(hub, move, ({ steps }) => steps.some(({ action }) => action === 'Discard'));
    } finally {
      await holder.end();
    }
    await untilEnded(hub, move);
    await hub.until(id, 'Ready');
    expect((await hub.ok('get', `${clusterPath(id)}/keys?prefix=key/`)).items).toEqual([]);
  });

  itInAll('makes a deletion wait until its copy is gone, but not the writes', async (context) => {
    const { id, there, etcd } = await startImport(context);
    await untilOperation(hub, await startOperation(hub, id, TO_WEST), hasDone('Restore'));
    const claim = `persistentvolumeclaim/${(await there.names('persistentvolumeclaims'))[0]}`;
    await there.patch(claim, { metadata: { finalizers: ['example.com/hold'] } });
    await hub.request('delete', clusterPath(id)).expect(202);
    await hub.until(id, 'Synced', { status: 'False', reason: 'OperationRunning' });
    await eventually(async () => expect((await there.get(claim)).metadata.deletionTimestamp).toBeDefined(), 90_000);
    await eventually(() => etcd.etcdctl(['put', 'writable', 'again']));
    expect((await hub.cluster(id)).status.phase).toBe('Deleting');

    await there.patch(claim, { metadata: { finalizers: null } });
    await hub.untilGone(id, 200_000);
    expect(await hubObjectsIn(there)).toEqual([]);
  });

  it('leaves the source whole and writable when there is no room, the source keeps changing, or it is cancelled', async (context) => {
    const { id, there, etcd, client } = await startImport(context);
    await limit(await there.create(), { persistentvolumeclaims: '0' });
    const refused = await runOperation(hub, id, TO_WEST, 'Failed');
    expect([refused.reason, refused.writesStoppedMs]).toEqual(['NoRoom', undefined]);
    await there.kubectl('delete', 'resourcequota', 'room');

    const spoilt = await startOperation(hub, id, { ...TO_WEST, attempts: 1 });
    await untilOperation(hub, spoilt, hasDone('Snapshot'));
    await etcd.etcdctl(['del', 'key/', '--prefix']);
    expect(await untilEnded(hub, spoilt, 'Failed')).toMatchObject({
      reason: 'SourceChanged',
      writesStoppedMs: expect.any(Number),
    });
    await untilWriting(client);

    const cancelled = await startOperation(hub, id, TO_WEST);
    await untilOperation(hub, cancelled, hasDone('Restore'));
    await hub.ok('post', `/operations/${cancelled.id}/cancel`);
    expect((await untilEnded(hub, cancelled, 'Cancelled')).message).toContain('The source takes writes again');
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
    expect(await hubObjectsIn(there)).toEqual([]);
    const { status } = await hub.until(id, 'Ready');
    expect([status.placement.provider, status.otherPlacement]).toEqual(['imported', undefined]);
  });
});
