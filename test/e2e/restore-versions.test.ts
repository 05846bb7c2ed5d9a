import { afterAll, beforeAll, expect, inject, it } from 'vitest';
import { startLocalEtcd } from '../sandbox/index.js';
import { backUp, clientOf, fill, importOf, objectPath, restore } from '../support/backups.js';
import { describeInAll } from '../support/breadth.js';
import { Namespace, noKubernetes, west } from '../support/kubernetes.js';
import { eventually, TestHub } from '../support/test-hub.js';

describeInAll(noKubernetes)('every line of etcd', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(west);
  });
  afterAll(() => hub.stop());

  it.concurrent.for(inject('etcdBuilds'))(
    '$version is recorded exactly under writes, drilled and restored',
    async (build, { onTestFinished }) => {
      const namespace = new Namespace(west);
      const id = `${namespace.name}/source`;
      const etcd = await startLocalEtcd({ build, size: 1 });
      const client = clientOf(etcd);
      onTestFinished(async () => {
        client.close();
        await Promise.all([etcd.stop(), namespace.remove()]);
      });
      await hub.apply(importOf(id, etcd));
      expect((await backUp(hub, id)).status).toMatchObject({ revision: 1, keyCount: 0, flag: { reason: 'Empty' } });
      await fill(etcd, 300, 9000);

      // Each write adds one key and one revision. A drill fails unless the record is that of the snapshot's own moment.
      const busy = new AbortController();
      const writers = [1, 2, 3].map(async (writer) => {
        for (let index = 0; !busy.signal.aborted; index += 1) await client.put(`busy/${writer}/${index}`).value('x');
      });
      const { metadata, status } = await backUp(hub, id).finally(() => busy.abort());
      await Promise.all(writers);
      expect(status.keyCount).toBe(status.revision! - 1);
      const path = objectPath('backups', `${namespace.name}/${metadata.name}`);
      await hub.request('post', `${path}/verify`, { context: 'west' }).expect(202);
      const drill = await eventually(async () => {
        const found = (await hub.ok('get', path)).status.drill;
        expect(found.completionTime).toBeDefined();
        return found;
      }, 180_000);
      expect(drill.phase, drill.message).toBe('Passed');

      // Now the last changes are deletions that have been compacted away.
      await client.delete().prefix('busy/');
      const { header } = await client.delete().key('key/0');
      await etcd.etcdctl(['compact', '--physical', header.revision]);
      const compacted = await backUp(hub, id);
      expect(compacted.status).toMatchObject({ revision: Number(header.revision), keyCount: 299 });

      const restored = await restore(
        hub,
        `${namespace.name}/copy`,
        { backup: compacted.metadata.name },
        { context: 'west', size: 1 },
      );
      const bumps = build.line !== '3.4';
      expect(restored.status, restored.status.message).toMatchObject({
        phase: 'Completed',
        keyCount: 299,
        revision: Number(header.revision) + (bumps ? 1e9 : 0),
        revisionBumped: bumps,
      });
      expect(restored.status.message.includes('was not bumped')).toBe(!bumps);
    },
  );
});
