import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { COREOS_RESOURCE, installCrd } from '../support/crds.js';
import { Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { postOperation, startOperation, untilEnded } from '../support/operations.js';
import { plainEtcdPod } from '../support/plain-etcd-pod.js';
import { clusterManifest, eventually, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)("ReplaceMember under coreos, with this test standing in for CoreOS's operator", () => {
  let hub: TestHub;
  const namespace = new Namespace(west);
  const id = `${namespace.name}/db`;
  let ownerReferences: object[];
  const labels = { app: 'etcd', etcd_cluster: 'db' };
  const urlOf = (name: string, port: number) => `http://${name}.db.${namespace.name}.svc:${port}`;
  const etcdctl = (pod: string, ...args: string[]) =>
    eventually(() => namespace.kubectl('exec', pod, '--', 'etcdctl', ...args), 60_000);

  function member(name: string, all: string[], state: 'new' | 'existing') {
    const pod = plainEtcdPod(namespace.name, name, newestEtcd.image);
    pod.metadata.labels = labels;
    const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: name } }];
    Object.assign(pod.spec!, { hostname: name, subdomain: 'db', volumes });
    pod.spec!.containers[0]!.args = [
      '--listen-client-urls=http://0.0.0.0:2379',
      '--listen-peer-urls=http://0.0.0.0:2380',
      `--advertise-client-urls=${urlOf(name, 2379)}`,
      `--initial-advertise-peer-urls=${urlOf(name, 2380)}`,
      `--initial-cluster=${all.map((one) => `${one}=${urlOf(one, 2380)}`).join()}`,
      `--initial-cluster-state=${state}`,
    ];
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    return [
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name, labels, ownerReferences }, spec },
      pod,
    ];
  }

  const first = ['db-a', 'db-b', 'db-c'];
  beforeAll(async () => {
    await Promise.all([installCrd(west, 'coreos'), namespace.create()]);
    hub = await TestHub.start({ env: { ETCDHUB_RESYNC_INTERVAL: '1s' } });
    await hub.addContexts(west);
    const spec = { provider: 'coreos', context: west.name, version: newestEtcd.version, tls: { enabled: false } };
    await hub.apply(clusterManifest(id, { ...spec, providerOptions: { flavour: 'on2it' } }));
    await eventually(async () => expect(await namespace.get(`${COREOS_RESOURCE}/db`)).toBeDefined());
    const { apiVersion, kind, metadata } = await namespace.get(`${COREOS_RESOURCE}/db`);
    ownerReferences = [{ apiVersion, kind, name: 'db', uid: metadata.uid, controller: true }];
    const headless = { clusterIP: 'None', publishNotReadyAddresses: true, selector: labels };
    await namespace.apply(
      { apiVersion: 'v1', kind: 'Service', metadata: { name: 'db' }, spec: headless },
      ...first.flatMap((name) => member(name, first, 'new')),
    );
    await hub.until(id, 'Ready');
  });
  afterAll(() => hub.stop().then(() => namespace.remove()));

  it('asks once, survives a crash, and keeps the old volume until the successor is healthy', async () => {
    const { members } = (await hub.cluster(id)).status;
    const leader = members.find(({ role }) => role === 'Leader')!;
    const others = first.filter((name) => name !== leader.name);
    const volume = `persistentvolume/${(await namespace.get(`pvc/${leader.name}`)).spec.volumeName}`;
    const policy = async () => (await namespace.get(volume))?.spec.persistentVolumeReclaimPolicy;
    await eventually(async () => expect(await policy()).toBe('Retain'));

    const operation = await startOperation(hub, id, { type: 'ReplaceMember', member: leader.name });
    await eventually(async () => expect(await namespace.names('pods')).toEqual(others));
    await hub.restart('SIGKILL');
    await etcdctl(others[0]!, 'member', 'remove', leader.id);
    await hub.afterPolls(id, 3);
    expect([await policy(), (await hub.ok('get', `/operations/${operation.id}`)).phase]).toEqual(['Retain', 'Running']);

    await etcdctl(others[0]!, 'member', 'add', 'db-d', `--peer-urls=${urlOf('db-d', 2380)}`);
    await namespace.apply(...member('db-d', [...others, 'db-d'], 'existing'));
    expect((await untilEnded(hub, operation)).message).toContain(`${leader.name} has been replaced`);
    await eventually(async () => expect(await policy()).toBeUndefined());
    expect(await namespace.names('pods')).toEqual([...others, 'db-d']);
  });

  it('is refused where the removal would cost the quorum', async () => {
    const [down, healthy] = await namespace.names('pods');
    await namespace.kubectl('delete', `pod/${down}`);
    await hub.untilHealth(id, 'Degraded');
    const { status, body } = await postOperation(hub, id, { type: 'ReplaceMember', member: healthy });
    expect([status, body.code]).toEqual([409, 'NotSafe']);
  });
});
