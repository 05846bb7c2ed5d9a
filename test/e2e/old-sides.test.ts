import { describe, expect } from 'vitest';
import { backUp, fill, importOf } from '../support/backups.js';
import { itInAll } from '../support/breadth.js';
import { COREOS_RESOURCE, installCrd } from '../support/crds.js';
import { startOwnEtcd, startOwnHub } from '../support/history.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { addLosableEast, inWest, TO_WEST, untilOldSide } from '../support/lost-context.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { planOf, postOperation, runOperation } from '../support/operations.js';
import { plainEtcdPod } from '../support/plain-etcd-pod.js';
import { clusterManifest, eventually } from '../support/test-hub.js';

const onlyKey = (key: string) => [{ action: 'Create', key }];
const allOf = (backup?: string) => ({ type: 'RestoreKeys', prefix: '', backup });

describe.skipIf(noKubernetes).concurrent('the old side of a failover', () => {
  itInAll('refuses writes once its leader answers, if it is an import', async (test) => {
    const [hub, etcd] = await Promise.all([startOwnHub(test), startOwnEtcd(test, { size: 3 })]);
    await hub.addContexts(west);
    const there = inWest(new Namespace(west), test);
    const [id, { client, members }] = [`${there.name}/db`, etcd];
    await fill(etcd, 3);
    await hub.apply(importOf(id, etcd, { allowMaintenance: true }));
    await hub.untilHealth(id, 'Healthy');
    await backUp(hub, id);
    await client.put('late').value('x');
    await Promise.all(members.slice(1).map((member) => member.stop()));
    await hub.untilHealth(id, 'Unavailable');

    const { request } = await runOperation(hub, id, { ...TO_WEST, spec: { expose: { type: 'NodePort' } } });
    expect(request.spec).toMatchObject({ size: 3, version: newestEtcd.version });
    await untilOldSide(hub, id, { phase: 'Waiting', message: expect.stringContaining('its leader does not') });
    await Promise.all(members.slice(1).map((member) => member.start()));
    const side = await untilOldSide(hub, id, { phase: 'Stopped', laterKeys: 1 });
    await expect(
      eventually(() => client.get('late').string()).then(() => client.put('more').value('x').exec()),
    ).rejects.toThrow(/space exceeded/);
    expect((await planOf(hub, id, allOf(side.backup))).keys!.items).toEqual(onlyKey('late'));
  });

  itInAll('is read before it is stopped, if it has no volumes', async (test) => {
    const hub = await startOwnHub(test);
    const [{ lose, relay }, namespace] = await Promise.all([
      addLosableEast(hub, test),
      new Namespace(east).create(),
      installCrd(east, 'on2it'),
    ]);
    test.onTestFinished(() => namespace.remove());
    inWest(namespace, test);
    const [id, { version, image }] = [`${namespace.name}/db`, newestEtcd];
    const [apiVersion, kind] = ['etcd.database.coreos.com/v1beta2', 'EtcdCluster'];
    await namespace.apply({ apiVersion, kind, metadata: { name: 'db' }, spec: { size: 1, version: `v${version}` } });
    // A stand-in for the operator, which keeps a member's data in its pod by default.
    const { uid } = (await namespace.get(`${COREOS_RESOURCE}/db`)).metadata;
    const pod = plainEtcdPod(namespace.name, 'db-x7k2m9q4zw', image);
    const ownerReferences = [{ apiVersion, kind, name: 'db', uid }];
    Object.assign(pod.metadata, { labels: { app: 'etcd', etcd_cluster: 'db' }, ownerReferences });
    await namespace.apply(pod);
    const spec = { provider: 'coreos', context: 'east', size: 1, version, tls: { enabled: false }, adopt: true };
    await hub.apply(clusterManifest(id, spec));
    await hub.untilHealth(id, 'Healthy');
    const put = (key: string) => namespace.kubectl('exec', pod.metadata.name, '--', 'etcdctl', 'put', key, 'x');
    await put('first');
    await backUp(hub, id);
    await lose();
    await put('late');

    await runOperation(hub, id, TO_WEST);
    relay.mend();
    const side = await untilOldSide(hub, id, { phase: 'Stopped', laterKeys: 1 });
    await test.expect.poll(() => namespace.names('pods'), { timeout: 30_000 }).toEqual([]);
    expect((await planOf(hub, id, allOf(side.backup))).keys!.items).toEqual(onlyKey('late'));
  });

  itInAll('is not called unchanged, and not deleted, on the word of one volume of three', async (test) => {
    const hub = await startOwnHub(test);
    const { lose, relay } = await addLosableEast(hub, test);
    const { id, namespace } = await startNativeCluster(hub, test);
    inWest(namespace, test);
    await backUp(hub, id);
    await lose();
    await runOperation(hub, id, { ...TO_WEST, spec: { size: 1 } });
    // Pods that have the readers' names, and no volume, stand in for readers that cannot read.
    await namespace.apply(
      ...[0, 1].map((index) => plainEtcdPod(namespace.name, `db-${index}-data-reader`, newestEtcd.image)),
    );

    relay.mend();
    await untilOldSide(hub, id, { phase: 'Comparing', message: expect.stringContaining('could not be read') });
    expect((await postOperation(hub, id, { type: 'Release' })).body.detail).toContain('keepData');
    expect(await namespace.names('persistentvolumeclaims')).toHaveLength(3);
  });

  itInAll('is found by its name, if its context comes back with credentials that show no identity', async (test) => {
    const hub = await startOwnHub(test);
    const { lose } = await addLosableEast(hub, test);
    const { id, namespace, put } = await startNativeCluster(hub, test, { size: 1 });
    inWest(namespace, test);
    await backUp(hub, id);
    await lose();
    await put('late');
    await runOperation(hub, id, TO_WEST);

    await hub.ok('delete', '/contexts/east?force=true');
    const kubeconfig = await namespace.kubeconfigWith([{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }]);
    await hub.ok('put', '/contexts/east', { kubeconfig });
    await untilOldSide(hub, id, { phase: 'Stopped', laterKeys: 1 });
    expect(await namespace.names('statefulsets')).toEqual([]);
  });
});
