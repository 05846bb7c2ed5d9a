import { afterAll, beforeAll, expect, inject, it } from 'vitest';
import { describeInAll } from '../support/breadth.js';
import { importSmallEtcd } from '../support/full-cluster.js';
import { runOperation } from '../support/operations.js';
import { TestHub } from '../support/test-hub.js';

describeInAll()('a full cluster of each earlier etcd line', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
  });
  afterAll(() => hub.stop());

  // Before 3.6 the quota is unknown, and only a write shows whether the cluster is still over it.
  it.each(inject('etcdBuilds').slice(0, -1))(
    '$version accepts writes again once its keys are deleted',
    async (build) => {
      const { id, client, fill } = await importSmallEtcd(hub, build, 1);
      await fill((round) => `live/${round}`);
      await client.delete().all();
      await runOperation(hub, id, { type: 'ReclaimSpace' });
      await client.put('new').value('x');
      expect((await hub.until(id, 'Ready')).status.members[0]!.dbSizeBytes).toBeLessThan(200_000);
    },
  );
});
