import type { TestContext } from 'vitest';
import { withApplication } from './application.js';
import { east, Namespace, newestEtcd } from './kubernetes.js';
import { clusterManifest, type TestHub } from './test-hub.js';

/** A native cluster `db` with the key `first`, in a namespace of its own, for the length of one test. */
export async function startNativeCluster(hub: TestHub, { onTestFinished }: TestContext, spec: object = {}) {
  const namespace = new Namespace(east);
  const id = `${namespace.name}/db`;
  onTestFinished(async () => {
    await hub.delete(id, 'Orphan').catch(() => undefined);
    await namespace.remove();
  });
  const defaults = { provider: 'native', context: 'east', version: newestEtcd.version, expose: { type: 'NodePort' } };
  await hub.apply(clusterManifest(id, { ...defaults, ...spec }));
  const ready = () => hub.until(id, 'Ready', { status: 'True' }, 180_000);
  const created = await ready();
  const put = (key: string) => withApplication(namespace, created, (etcd) => etcd.put(key).value('x').exec());
  await put('first');
  return {
    id,
    namespace,
    created,
    ready,
    put,
    keys: () => withApplication(namespace, created, (etcd) => etcd.getAll().keys()),
    memberNames: async () => (await ready()).status.members.map(({ name }) => name),
  };
}
