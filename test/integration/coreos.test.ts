import { X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { signalPod } from '../sandbox/index.js';
import { COREOS_RESOURCE, installCrd, removeCrd } from '../support/crds.js';
import { Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { plainEtcdPod } from '../support/plain-etcd-pod.js';
import { clusterManifest, clusterPath, conditionOf, eventually, TestHub } from '../support/test-hub.js';

const OPERATOR_OBJECTS = ['serviceaccount', 'role', 'rolebinding', 'deployment'].map((kind) => `${kind}/etcd-operator`);
const STATUS = {
  phase: 'Running',
  size: 1,
  currentVersion: '',
  targetVersion: '',
  minAvailable: 0,
  members: { ready: ['db-x7k2m9q4zw'] },
};

describe.skipIf(noKubernetes)("the coreos provider, on a real API server with the operator's CRDs", () => {
  let hub: TestHub;
  const base = () => ({ provider: 'coreos', context: 'west', size: 1, version: newestEtcd.version });

  async function declare(spec: object, namespace = new Namespace(west), name = 'db') {
    const id = `${namespace.name}/${name}`;
    await hub.apply(clusterManifest(id, { ...base(), ...spec }));
    return { id, namespace, resource: () => namespace.get(`${COREOS_RESOURCE}/${name}`) };
  }

  beforeAll(async () => {
    await removeCrd(west, COREOS_RESOURCE);
    hub = await TestHub.start({ env: { ETCDHUB_RESYNC_INTERVAL: '1s' } });
    await hub.addContextsAs('install-operator', west);
  });
  afterAll(() => hub.stop());

  it('says what to install, and tells the flavours apart by their CRDs', async () => {
    const first = await declare({});
    await hub.until(first.id, 'Synced', { reason: 'OperatorMissing', message: expect.stringContaining('ON2IT') });
    await installCrd(west, 'coreos');
    expect((await hub.until(first.id, 'Synced')).status.providerStatus.flavour).toBe('original');

    await installCrd(west, 'on2it');
    const second = await declare({});
    expect((await hub.until(second.id, 'Synced')).status.providerStatus.flavour).toBe('on2it');
    const versions = [(await first.resource()).spec.version, (await second.resource()).spec.version];
    expect(versions).toEqual([newestEtcd.version, `v${newestEtcd.version}`]);
  });

  describe.concurrent('with the fork', () => {
    it('translates every field, and issues the three Secrets', async () => {
      const pod = {
        resources: { requests: { cpu: 0.5 } },
        nodeSelector: { disk: 'ssd' },
        tolerations: [{ key: 'dedicated', operator: 'Exists' }],
        labels: { role: 'store' },
        annotations: { note: 'x' },
        env: [{ name: 'TZ', value: 'UTC' }],
      };
      const { id, namespace, resource } = await declare({
        size: 3,
        pod,
        storage: { size: '2048Mi', storageClassName: 'fast' },
        args: ['--quota-backend-bytes=4096', '--enable-pprof'],
        providerOptions: { priorityClassName: 'high', busyboxImage: 'registry.example/busybox:1.28' },
      });
      await hub.until(id, 'Synced');
      const { env, ...passed } = pod;
      expect((await resource()).spec).toEqual({
        size: 3,
        version: `v${newestEtcd.version}`,
        repository: 'quay.io/coreos/etcd',
        TLS: {
          static: {
            member: { peerSecret: 'db-peer-tls', serverSecret: 'db-server-tls' },
            operatorSecret: 'db-client-tls',
          },
        },
        pod: {
          ...passed,
          resources: { requests: { cpu: '500m' } },
          etcdEnv: [
            ...env,
            { name: 'ETCD_QUOTA_BACKEND_BYTES', value: '4096' },
            { name: 'ETCD_ENABLE_PPROF', value: 'true' },
          ],
          persistentVolumeClaimSpec: {
            accessModes: ['ReadWriteOnce'],
            storageClassName: 'fast',
            resources: { requests: { storage: '2Gi' } },
          },
          priorityClassName: 'high',
          busyboxImage: 'registry.example/busybox:1.28',
        },
      });

      const authority = new X509Certificate((await namespace.secretValues('db-ca'))['tls.crt']!);
      const member = `db-abc.db.${namespace.name}.svc`;
      const roles = {
        peer: [member],
        server: [member, `db-client.${namespace.name}.svc`, 'localhost'],
        'etcd-client': [],
      };
      for (const [role, hosts] of Object.entries(roles)) {
        const files = await namespace.secretValues(`db-${role.replace('etcd-', '')}-tls`);
        const certificate = new X509Certificate(files[`${role}.crt`]!);
        expect([certificate.verify(authority.publicKey), files[`${role}-ca.crt`], files[`${role}.key`]]).toEqual([
          true,
          authority.toString(),
          expect.stringContaining('PRIVATE KEY'),
        ]);
        expect(hosts.filter((host) => !certificate.checkHost(host))).toEqual([]);
      }

      await hub.patchSpec(id, { pod: { nodeSelector: null } });
      await eventually(async () => expect(await hub.reasons(id)).toContain('ChangeDeferred'));
      expect((await resource()).spec.pod.nodeSelector).toBeUndefined();
    });

    it("passes on a platform's settings, and gives default requests only to a resource that begins with them", async ({
      expect,
    }) => {
      const pod = { securityContext: { runAsUser: 1000 }, priorityClassName: 'high' };
      const expose = { annotations: { internal: 'true' }, hostnames: ['db.example.com'] };
      const [fresh, bare] = await Promise.all([declare({ pod, expose }), declare({ pod: { resources: {} } })]);
      await Promise.all([hub.until(fresh.id, 'Synced'), hub.until(bare.id, 'Synced')]);
      expect((await fresh.resource()).spec).toMatchObject({
        pod: { ...pod, resources: { requests: { cpu: '50m', memory: '128Mi' } } },
        service: { annotations: expose.annotations },
      });
      const certificate = new X509Certificate((await fresh.namespace.secretValues('db-server-tls'))['server.crt']!);
      expect(certificate.checkHost('db.example.com')).toBe('db.example.com');

      await hub.patchSpec(bare.id, { pod: { resources: null, labels: { edited: 'yes' } } });
      await expect.poll(async () => (await bare.resource()).spec.pod.labels).toEqual({ edited: 'yes' });
      expect((await bare.resource()).spec.pod.resources?.requests).toBeUndefined();
    });

    it('shares one operator in a namespace, changes it only by agreement, and removes it with the last cluster', async () => {
      const namespace = new Namespace(west);
      const installOperator = {
        image: 'registry.example/operator:1',
        resources: { limits: { memory: '64Mi' } },
        nodeSelector: { pool: 'system' },
      };
      const both = await Promise.all(
        ['one', 'two'].map((name) => declare({ providerOptions: { installOperator } }, namespace, name)),
      );
      const [one, two] = both.map(({ id }) => id) as [string, string];
      for (const id of [one, two]) await hub.until(id, 'Synced');
      const podSpec = async () => (await namespace.get('deployment/etcd-operator')).spec.template.spec;
      expect(await podSpec()).toMatchObject({
        serviceAccountName: 'etcd-operator',
        nodeSelector: installOperator.nodeSelector,
        containers: [
          { image: installOperator.image, resources: installOperator.resources, args: ['-create-crd=false'] },
        ],
      });
      const account = `--as=system:serviceaccount:${namespace.name}:etcd-operator`;
      expect(await namespace.kubectl('auth', 'can-i', 'update', 'leases', account)).toBe('yes\n');
      await expect(namespace.kubectl('auth', 'can-i', 'list', 'secrets', account)).rejects.toThrow('can-i');
      await hub.until(one, 'OperatorInstalled', { status: 'False', reason: 'NotAvailable' });

      const newer = { providerOptions: { installOperator: { image: 'registry.example/operator:2' } } };
      await hub.patchSpec(one, newer);
      await hub.until(one, 'Synced');
      expect((await podSpec()).containers[0].image).toBe(installOperator.image);
      await hub.patchSpec(two, newer);
      await eventually(async () => expect((await podSpec()).containers[0].image).toBe('registry.example/operator:2'));

      await namespace.kubectl('delete', 'role/etcd-operator');
      await eventually(async () =>
        expect(Object.keys((await namespace.get('role/etcd-operator')).metadata.labels)).toHaveLength(4),
      );

      await hub.delete(one, 'Delete');
      expect(await Promise.all(OPERATOR_OBJECTS.map((object) => namespace.get(object)))).not.toContain(undefined);
      await hub.patchSpec(two, { providerOptions: { installOperator: false } });
      await hub.until(two, 'Synced');
      expect(await Promise.all(OPERATOR_OBJECTS.map((object) => namespace.get(object)))).toEqual(
        OPERATOR_OBJECTS.map(() => undefined),
      );
    });

    it('keeps the operator for a cluster that relies on it without having asked for it', async () => {
      const asker = await declare({ providerOptions: { installOperator: true } }, undefined, 'asker');
      const rider = await declare({}, asker.namespace, 'rider');
      for (const { id } of [asker, rider]) await hub.until(id, 'Synced');
      await hub.delete(asker.id);
      expect(await asker.namespace.names('deployments')).toEqual(['etcd-operator']);
      await hub.delete(rider.id);
      expect(await asker.namespace.names('deployments,roles,rolebindings')).toEqual([]);
    });

    it('leaves alone an operator that it did not install', async () => {
      const namespace = await new Namespace(west).create();
      await namespace.kubectl('create', 'serviceaccount', 'etcd-operator');
      const theirs = await namespace.get('serviceaccount/etcd-operator');
      const { id } = await declare({ providerOptions: { installOperator: true } }, namespace);
      await hub.until(id, 'Synced', { reason: 'NotOwned' });
      await hub.delete(id, 'Delete');
      expect(await namespace.get('serviceaccount/etcd-operator')).toEqual(theirs);
    });

    it('treats an adopted cluster as running, even while its operator cannot be installed', async () => {
      const namespace = await new Namespace(west).create();
      await namespace.kubectl('create', 'serviceaccount', 'etcd-operator');
      const spec = { size: 1, version: `v${newestEtcd.version}` };
      await namespace.apply({
        apiVersion: 'etcd.database.coreos.com/v1beta2',
        kind: 'EtcdCluster',
        metadata: { name: 'db' },
        spec,
      });
      const { id, resource } = await declare(
        { adopt: true, tls: { enabled: false }, providerOptions: { installOperator: true } },
        namespace,
      );
      await hub.until(id, 'Synced', { reason: 'NotOwned' });
      await hub.request('patch', clusterPath(id), { spec: { tls: { enabled: true } } }).expect(422);

      await hub.patchSpec(id, { providerOptions: { installOperator: false, flavour: 'original' } });
      await hub.until(id, 'Synced', { reason: 'FlavourUnknown' });
      expect((await resource()).spec).toEqual(spec);
    });

    it('lets live health override a stale Available, and never recreates a failed cluster', async () => {
      const { id, namespace, resource } = await declare({});
      await hub.until(id, 'EtcdAvailable', { status: 'False', reason: 'EtcdScalingUp' });
      await standInForOperator('coreos', namespace, 'db');
      const status = { ...STATUS, conditions: [{ type: 'Available', status: 'True' }] };
      await namespace.patch(`${COREOS_RESOURCE}/db`, { status });
      await hub.until(id, 'EtcdAvailable', { status: 'True', reason: 'EtcdRunning' });
      const { uid } = (await resource()).metadata;

      await signalPod(west, namespace.name, 'db-x7k2m9q4zw', 'SIGSTOP');
      await hub.until(id, 'EtcdAvailable', { status: 'Unknown', reason: 'EtcdStatusUnknown' });
      await namespace.kubectl('delete', 'pod', 'db-x7k2m9q4zw', '--now');
      await hub.until(id, 'EtcdAvailable', { status: 'False', reason: 'EtcdFailed' });
      await namespace.patch(`${COREOS_RESOURCE}/db`, { status: { phase: 'Failed', reason: 'all pods are dead' } });
      await hub.until(id, 'OperatorRunning', {
        status: 'False',
        message: expect.stringContaining('all pods are dead'),
      });

      // The hub's writes must not touch the status, which is part of the main object here.
      await hub.patchSpec(id, { size: 3 });
      await hub.until(id, 'Synced');
      expect(conditionOf(await hub.afterPolls(id, 2), 'EtcdAvailable')?.reason).toBe('EtcdFailed');
      expect(await resource()).toMatchObject({ metadata: { uid }, spec: { size: 3 }, status: { phase: 'Failed' } });
    });

    it("does not step in while the operator's restore has taken the resource away", async () => {
      await installCrd(west, 'coreos restores');
      const { id, namespace, resource } = await declare({});
      await hub.until(id, 'Synced');
      const spec = { backupStorageType: 'S3', etcdCluster: { name: 'db' } };
      await namespace.apply({
        apiVersion: 'etcd.database.coreos.com/v1beta2',
        kind: 'EtcdRestore',
        metadata: { name: 'db' },
        spec,
      });
      await namespace.kubectl('delete', `${COREOS_RESOURCE}/db`);
      await hub.until(id, 'Synced', { reason: 'Restoring' });
      expect(await resource()).toBeUndefined();
    });

    it('adopts a hand-made cluster without claims as it is, and will not pretend to retain its data', async () => {
      const namespace = await new Namespace(west).create();
      const spec = { size: 1, version: `v${newestEtcd.version}`, pod: { tmpfs: true, nodeSelector: { a: 'b' } } };
      await namespace.apply({
        apiVersion: 'etcd.database.coreos.com/v1beta2',
        kind: 'EtcdCluster',
        metadata: { name: 'db' },
        spec,
      });
      const { id, resource } = await declare({ adopt: true }, namespace);
      await hub.until(id, 'Synced', {
        reason: 'AdoptionMismatch',
        message: expect.stringContaining('spec.tls.enabled is true, and must be false'),
      });
      await hub.patchSpec(id, { tls: { enabled: false }, pod: { nodeSelector: { a: 'b' } } });
      expect((await hub.until(id, 'Synced')).status.providerStatus.keptAsFound).toContain(
        'spec.pod.persistentVolumeClaimSpec',
      );
      expect((await resource()).spec).toEqual(spec);

      await hub.patchSpec(id, { size: 3, pod: { nodeSelector: null } });
      await hub.until(id, 'Synced');
      expect((await resource()).spec).toEqual({ ...spec, size: 3, pod: { tmpfs: true } });

      const { apiVersion, kind, metadata } = await resource();
      const pod = plainEtcdPod(namespace.name, 'db-x7k2m9q4zw', newestEtcd.image);
      await namespace.apply({
        ...pod,
        metadata: {
          ...pod.metadata,
          labels: { etcd_cluster: 'db' },
          ownerReferences: [{ apiVersion, kind, name: 'db', uid: metadata.uid }],
        },
      });
      await hub.request('delete', `/namespaces/${namespace.name}/clusters/db`).expect(202);
      await hub.until(id, 'Synced', { reason: 'NoVolumes' });
      expect(await resource()).toBeDefined();
    });
  });

  it.each([
    ['spec.pod.labels.app', { pod: { labels: { app: 'x' } } }],
    ['spec.pod.labels.etcd_role', { pod: { labels: { etcd_role: 'x' } } }],
    ['spec.providerOptions.flavour', { providerOptions: { flavour: 'fork' } }],
    ['spec.providerOptions.installOperator.imag', { providerOptions: { installOperator: { imag: 'x' } } }],
    ['spec.providerOptions.tlsSecrets', { providerOptions: { tlsSecrets: { client: 'only' } } }],
  ])('refuses %s', async (path, spec) => {
    const { body } = await hub
      .request('post', '/apply', clusterManifest('default/bad', { ...base(), ...spec }))
      .expect(422);
    expect(body.errors).toMatchObject([{ path }]);
  });
});
