import { rm } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { backUp, fill, importOf, objectPath, restore, startBackup } from '../support/backups.js';
import { Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { hasDone, untilOperation } from '../support/moves.js';
import { planOf, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { startSilentStore } from '../support/silent-store.js';
import { eventually, TestHub } from '../support/test-hub.js';

const SMALL = { size: 1, tls: { enabled: false } };

describe.skipIf(noKubernetes)("one cluster's backups, while the hub moves its data about", () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  let there: Namespace;
  let id: string;
  let first: EtcdBackup;

  beforeAll(async () => {
    there = new Namespace(west);
    id = `${there.name}/db`;
    [hub, etcd] = await Promise.all([
      TestHub.start({ env: { ETCDHUB_BACKUP_CONCURRENCY: '1' } }),
      startLocalEtcd({ build: newestEtcd, size: 1 }),
    ]);
    await Promise.all([hub.addContexts(west), fill(etcd, 20)]);
    await hub.apply(importOf(id, etcd, { allowMaintenance: true }));
    await hub.until(id, 'Ready');
    first = await backUp(hub, id);
  });
  afterAll(async () => {
    await hub.stop();
    await Promise.all([there.remove(), etcd.stop()]);
  });

  it("takes a move's snapshot while another backup of the cluster holds the only slot", async (context) => {
    const silent = await startSilentStore();
    context.onTestFinished(silent.close);
    await hub.apply(silent.secretIn(there.name));
    const move = await startOperation(hub, id, { type: 'Move', context: 'west', spec: SMALL });
    await untilOperation(hub, move, hasDone('BackUp'));
    const stuck = await startBackup(hub, id, silent.destination);
    await expect.poll(silent.held).toBe(1);

    await untilEnded(hub, move);
    expect((await hub.ok('get', objectPath('backups', stuck))).status).toMatchObject({
      phase: 'BackingUp',
      attempts: 1,
    });
    await hub.request('delete', objectPath('backups', stuck)).expect(202);
  });

  it('carries the lineage on through that move, and through a recovery of quorum', async () => {
    const { status } = await hub.until(id, 'Ready');
    const moved = await backUp(hub, id);
    expect(moved.status.clusterId).not.toBe(first.status.clusterId);
    expect([status.lineage, moved.status.lineage]).toEqual([{ id: first.status.lineage }, first.status.lineage]);

    await there.kubectl('delete', 'persistentvolumeclaim/db-0-data', 'pod/db-0-0');
    await hub.untilHealth(id, 'Unavailable');
    const recover = { type: 'RecoverQuorum', confirm: 'db', backup: first.metadata.name };
    await eventually(() => planOf(hub, id, recover));
    await runOperation(hub, id, recover);
    expect((await backUp(hub, id)).status.lineage).toBe(first.status.lineage);
    expect((await hub.reasons(id)).filter((reason) => /DataChanged|ClusterIdChanged/.test(reason))).toEqual([]);
  });

  it('gives a restored copy the lineage, and none of the backups that came after its own', async () => {
    const copy = `${there.name}/copy`;
    await restore(hub, copy, { backup: first.metadata.name }, { context: 'west', ...SMALL });
    await expect
      .poll(async () => (await hub.cluster(copy)).status)
      .toMatchObject({ lineage: { id: first.status.lineage }, lastBackup: { name: first.metadata.name } });
  });

  it('shows on the cluster a drill that was run by hand and failed', async () => {
    const { metadata, status } = await backUp(hub, id);
    await rm(hub.fileOf(status.objectURL!));
    await hub.ok('post', `${objectPath('backups', `${there.name}/${metadata.name}`)}/verify`, {});
    await expect
      .poll(async () => (await hub.cluster(id)).status.lastDrill)
      .toMatchObject({ phase: 'Failed', backup: metadata.name });
  });
});
