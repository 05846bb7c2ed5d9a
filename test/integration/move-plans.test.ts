import { afterAll, beforeAll, describe, it, type TestContext } from 'vitest';
import { startLocalEtcd } from '../sandbox/index.js';
import { backUp, fill, importOf, objectPath, restoreManifest } from '../support/backups.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { planOf, postOperation } from '../support/operations.js';
import { plainEtcdPod } from '../support/plain-etcd-pod.js';
import { clusterManifest, TestHub, unique } from '../support/test-hub.js';

const MOVE = { type: 'Move', context: 'east' };

describe.skipIf(noKubernetes).concurrent('what a move or a restore proves before it begins', () => {
  let hub: TestHub;

  async function importWith(args: string[], { onTestFinished }: TestContext) {
    const [id, etcd] = [`${unique('test')}/db`, await startLocalEtcd({ build: newestEtcd, size: 1, args })];
    onTestFinished(() => etcd.stop());
    await fill(etcd, 5);
    await hub.apply(importOf(id, etcd, { allowMaintenance: true }));
    await hub.until(id, 'Ready');
    const argsOf = async (spec?: object) => ((await planOf(hub, id, { ...MOVE, spec })).request as any).spec.args;
    return { id, etcd, argsOf };
  }

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it("keeps an import's quota and compaction beside the flags that are asked for", async (test) => {
    const own = [
      '--quota-backend-bytes=500000000',
      '--auto-compaction-mode=revision',
      '--auto-compaction-retention=9000',
    ];
    const { argsOf } = await importWith([own[0]!, own[1]!, '-auto-compaction-retention', '9000'], test);
    test.expect(await argsOf({ args: ['--log-level=warn'] })).toEqual([...own, '--log-level=warn']);
  });

  it('compacts no import that has kept its history, and asks about one that something has compacted', async (test) => {
    const { id, etcd, argsOf } = await importWith([], test);
    test.expect(await argsOf()).toEqual(['--auto-compaction-retention=0']);
    await etcd.etcdctl(['compact', '3', '--physical']);
    const { body } = await postOperation(hub, id, MOVE, { dryRun: true }).expect(422);
    test
      .expect(body.errors)
      .toMatchObject([{ path: 'spec.args', message: test.expect.stringContaining('how the source is compacted') }]);
    test.expect(await argsOf({ args: ['--auto-compaction-retention=8h'] })).toEqual(['--auto-compaction-retention=8h']);
  });

  it('refuses to stop the writes of pods whose liveness probe would then restart them', async (test) => {
    const namespace = await new Namespace(east).create();
    test.onTestFinished(() => namespace.remove());
    const [id, pod] = [`${namespace.name}/moved`, plainEtcdPod(namespace.name, 'db', newestEtcd.image)];
    const container = pod.spec!.containers[0]!;
    container.args!.push('--listen-metrics-urls=http://0.0.0.0:2381');
    container.env = [{ name: 'ETCD_AUTO_COMPACTION_RETENTION', value: '72h' }];
    container.livenessProbe = { httpGet: { path: '/health', port: 2381 } };
    await namespace.apply(pod);
    const connection = { pods: { selector: 'app=db' } };
    await hub.apply(clusterManifest(id, { provider: 'imported', context: 'east', connection, allowMaintenance: true }));
    await hub.until(id, 'Ready');
    const { body } = await postOperation(hub, id, MOVE, { dryRun: true }).expect(422);
    test.expect(body.detail).toContain('liveness probe of pod db');
    const { request } = await planOf(hub, id, { ...MOVE, allowRestarts: true });
    test.expect(request).toMatchObject({ spec: { args: ['--auto-compaction-retention=72h'] } });
  });

  it('refuses a restore whose quota or volume is too small for the backup, and stores nothing', async (test) => {
    const { id, etcd } = await importWith([], test);
    await fill(etcd, 8, 1_000_000);
    const source = { backup: (await backUp(hub, id)).metadata.name };
    const spec = {
      provider: 'native',
      context: 'east',
      args: ['--quota-backend-bytes=4000000'],
      storage: { size: '100Mi' },
    };
    const manifest = restoreManifest(id, { source, clusterTemplate: { clusterName: 'copy', spec } });
    const { body } = await hub.request('post', '/apply', manifest).expect(422);
    test
      .expect(body.errors.map(({ path }: any) => path))
      .toEqual(['spec.clusterTemplate.spec.storage.size', 'spec.clusterTemplate.spec.args']);
    await hub.request('get', objectPath('restores', id)).expect(404);
  });
});
