import { afterAll, beforeAll, expect, inject, it } from 'vitest';
import { startWriter, withApplication } from '../support/application.js';
import { describeInAll } from '../support/breadth.js';
import { east, Namespace, noKubernetes } from '../support/kubernetes.js';
import { clusterManifest, TestHub } from '../support/test-hub.js';

describeInAll(noKubernetes)('a native cluster on each etcd line', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it.concurrent.each(inject('etcdBuilds'))(
    '$version scales 1, 3, 5, 3, 1 under writes, loses none, and is deleted with its data',
    async ({ version }) => {
      const namespace = new Namespace(east);
      const id = `${namespace.name}/db`;
      await hub.apply(
        clusterManifest(id, { provider: 'native', context: 'east', version, size: 1, expose: { type: 'NodePort' } }),
      );
      const created = await hub.until(id, 'Ready');
      await withApplication(namespace, created, (etcd) => etcd.put('first').value('still here').exec());

      const writer = startWriter(namespace, created);
      for (const size of [3, 5, 3, 1]) {
        await hub.patchSpec(id, { size });
        const { status } = await hub.until(id, 'Ready', { status: 'True' }, 180_000);
        expect(status).toMatchObject({ clusterId: created.status.clusterId, memberSummary: `${size}/${size}` });
      }
      const acknowledged = await writer.stop();
      expect(acknowledged.length).toBeGreaterThan(50);
      expect(await withApplication(namespace, created, (etcd) => etcd.getAll().keys())).toEqual(
        expect.arrayContaining(['first', ...acknowledged]),
      );

      await hub.delete(id, 'Delete');
      expect(await namespace.names('pods,statefulsets,services,secrets,persistentvolumeclaims')).toEqual([]);
    },
  );
});
