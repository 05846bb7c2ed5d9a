import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { IMPROBABLE_RESOURCE, installCrd, removeCrd } from '../support/crds.js';
import { Namespace, noKubernetes, west } from '../support/kubernetes.js';
import { clusterManifest, clusterPath, eventually, TestHub } from '../support/test-hub.js';

const API_VERSION = 'etcd.improbable.io/v1alpha1';
const base = { provider: 'improbable', context: 'west', version: 'v3.2.28' };
const ondat = { providerOptions: { flavour: 'ondat' } };

describe.skipIf(noKubernetes)("the improbable provider, on a real API server with the operator's CRDs", () => {
  let hub: TestHub;
  const namespace = new Namespace(west);
  const id = `${namespace.name}/db`;
  const resource = (name = 'db') => namespace.get(`${IMPROBABLE_RESOURCE}/${name}`);

  beforeAll(async () => {
    await removeCrd(west, IMPROBABLE_RESOURCE);
    hub = await TestHub.start();
    await hub.addContexts(west);
  });
  afterAll(() => hub.stop());

  it("says what to install, then writes the operator's defaults and the context's default class", async () => {
    await hub.apply(
      clusterManifest(id, { ...base, pod: { annotations: { note: 'x' }, resources: { limits: { cpu: 0.2 } } } }),
    );
    await hub.until(id, 'Synced', {
      reason: 'OperatorMissing',
      message: expect.stringContaining('etcd-cluster-operator'),
    });
    await installCrd(west, 'improbable peers');
    await installCrd(west, 'improbable');
    const { spec, status } = await hub.until(id, 'Synced');
    expect([spec.tls, spec.image, status.endpoints]).toEqual([
      { enabled: false },
      undefined,
      [`http://db.${namespace.name}.svc:2379`],
    ]);
    const volumeClaimTemplate = {
      accessModes: ['ReadWriteOnce'],
      volumeMode: 'Filesystem',
      storageClassName: 'standard',
      resources: { requests: { storage: '8Gi' } },
    };
    expect((await resource()).spec).toEqual({
      replicas: 3,
      version: '3.2.28',
      storage: { volumeClaimTemplate },
      podTemplate: { metadata: { annotations: { note: 'x' } }, resources: { limits: { cpu: '200m' } } },
    });
  });

  it.each([
    ['spec.pod.annotations.etcd.improbable.io/x', { pod: { annotations: { 'etcd.improbable.io/x': '' } } }],
    ['spec.pod.nodeSelector', { pod: { nodeSelector: { a: 'b' } } }],
    ['spec.image.repository', { image: { repository: 'registry.example/etcd' } }],
    ['spec.tls.enabled', { tls: { enabled: true } }],
    ['spec.args', { args: ['--snapshot-count=1'] }],
    ['spec.pod.tolerations', { pod: { tolerations: [{ operator: 'Exists' }] } }],
    ['spec.args[1]', { ...ondat, args: ['--snapshot-count=1', '--log-level=debug'] }],
    ['spec.pod.env[0].name', { ...ondat, pod: { env: [{ name: 'TZ', value: 'UTC' }] } }],
  ])('refuses to create with %s', async (path, spec) => {
    const { body } = await hub
      .request('post', '/apply', clusterManifest('default/bad', { ...base, ...spec }))
      .expect(422);
    expect(body.errors).toMatchObject([{ path }]);
  });

  it.each([
    ['spec.storage.size', { storage: { size: '9Gi' } }],
    ['spec.pod.annotations.note', { pod: { annotations: { note: 'y' } } }],
    ['spec.pod.resources', { pod: { resources: null } }],
  ])('refuses a change to %s', async (path, spec) => {
    expect((await hub.request('patch', clusterPath(id), { spec }).expect(422)).body.errors).toMatchObject([{ path }]);
  });

  it('changes the size and the version', async () => {
    await hub.patchSpec(id, { size: 5, version: '3.3.25' });
    await hub.until(id, 'Synced');
    expect((await resource()).spec).toMatchObject({ replicas: 5, version: '3.3.25' });
  });

  it("shows the operator's peers, and stores each of its events once, across a restart", async () => {
    const peer = (name: string, clusterName: string) => ({
      apiVersion: API_VERSION,
      kind: 'EtcdPeer',
      metadata: { name },
      spec: { clusterName, version: '3.3.25' },
    });
    const event = (name: string, reason: string, involved: object) => ({
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name },
      involvedObject: { apiVersion: API_VERSION, namespace: namespace.name, ...involved },
      type: 'Normal',
      reason,
      message: name,
    });
    const { uid } = (await resource()).metadata;
    await namespace.apply(
      peer('db-1', 'db'),
      peer('db-0', 'db'),
      peer('other-0', 'other'),
      event('own', 'PeerCreated', { kind: 'EtcdCluster', name: 'db', uid }),
      event('of-a-peer', 'PeerRemoved', { kind: 'EtcdPeer', name: 'db-2' }),
      event('of-a-predecessor', 'MemberAdded', { kind: 'EtcdCluster', name: 'db', uid: 'another' }),
      event('of-a-neighbour', 'MemberAdded', { kind: 'EtcdCluster', name: 'other' }),
    );
    await namespace.patch('etcdpeers/db-0', { status: { serverVersion: '3.2.28' } }, '--subresource=status');
    await eventually(async () =>
      expect((await hub.cluster(id)).status.peers).toEqual([
        { name: 'db-0', version: '3.3.25', runningVersion: '3.2.28', deleting: false },
        { name: 'db-1', version: '3.3.25', deleting: false },
      ]),
    );
    await hub.afterPolls(id, 1);
    await hub.restart();
    await hub.afterPolls(id, 2);
    const relayed = (await hub.events(id)).filter(({ message }) => message.startsWith('The operator reports'));
    expect(relayed.map(({ reason }) => reason).sort()).toEqual(['PeerCreated', 'PeerRemoved']);
    expect((await hub.cli(['status', id])).stdout).toMatch(/db-0 +3\.3\.25 +3\.2\.28/);
  });

  it("uses the fork's additions, with TLS on by default, once its CRD has them", async () => {
    const pod = { tolerations: [{ key: 'dedicated', operator: 'Exists' }] };
    await hub.apply(clusterManifest(`${id}-fork`, { ...base, ...ondat, pod, args: ['--snapshot-count=5'] }));
    await hub.until(`${id}-fork`, 'Synced', { reason: 'FieldNotServed' });
    await installCrd(west, 'ondat');
    await hub.until(`${id}-fork`, 'Synced');
    expect((await resource('db-fork')).spec).toMatchObject({
      tls: { enabled: true },
      podTemplate: { ...pod, etcdEnv: [{ name: 'ETCD_SNAPSHOT_COUNT', value: '5' }] },
    });
  });
});
