import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { fill, importOf, objectPath, startBackup } from '../support/backups.js';
import { Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { runOperation } from '../support/operations.js';
import { startSilentStore } from '../support/silent-store.js';
import { TestHub } from '../support/test-hub.js';

const SMALL = { size: 1, tls: { enabled: false } };

describe.skipIf(noKubernetes)("one cluster's backups, while the hub moves its data about", () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  let there: Namespace;
  let id: string;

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
  });
  afterAll(async () => {
    await hub.stop();
    await Promise.all([there.remove(), etcd.stop()]);
  });

  it("takes a move's snapshot while another backup of the cluster holds the only slot", async (context) => {
    const silent = await startSilentStore();
    context.onTestFinished(silent.close);
    await hub.apply(silent.secretIn(there.name));
    const stuck = await startBackup(hub, id, silent.destination);
    await expect.poll(silent.held).toBe(1);

    await runOperation(hub, id, { type: 'Move', context: 'west', spec: SMALL });
    expect((await hub.ok('get', objectPath('backups', stuck))).status.phase).toBe('BackingUp');
    await hub.request('delete', objectPath('backups', stuck)).expect(202);
  });
});
