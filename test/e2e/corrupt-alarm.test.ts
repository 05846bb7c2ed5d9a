import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { withApplication } from '../support/application.js';
import { backUp, restore } from '../support/backups.js';
import { east, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { runOperation } from '../support/operations.js';
import { TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('a native cluster with an alarm CORRUPT that names no member', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it('is backed up, is restored without the alarm, and takes writes again once a member is replaced', async (test) => {
    const { id, namespace, created, put, memberNames } = await startNativeCluster(hub, test);
    await withApplication(namespace, created, (etcd) =>
      etcd.maintenance.alarm({ action: 'Activate', memberID: '0', alarm: 'Corrupt' }),
    );
    await hub.until(id, 'EtcdAvailable', { reason: 'Alarm' });
    const backup = await backUp(hub, id);
    const copy = `${namespace.name}/copy`;
    test.onTestFinished(() => hub.delete(copy, 'Orphan'));
    const spec = { context: 'east', size: 1, version: newestEtcd.version };
    const [restored] = await Promise.all([
      restore(hub, copy, { backup: backup.metadata.name }, spec),
      runOperation(hub, id, { type: 'ReplaceMember', member: 'db-2' }),
    ]);
    expect(restored.status.phase).toBe('Completed');
    expect(await memberNames()).toEqual(['db-0', 'db-1', 'db-3']);
    await put('after');
  });
});
