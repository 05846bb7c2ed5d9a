import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { standInForKstoneOperator } from '../support/kstone-stand-in.js';
import { east, installKstoneCrd, KSTONE_RESOURCE, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { plainEtcdPod } from '../support/plain-etcd-pod.js';
import { clusterManifest, clusterPath, eventually, TestHub } from '../support/test-hub.js';

/** What the contract needs to know about a provider. Every cluster here is named "db". */
interface Subject {
  type: string;
  spec: () => object;
  unsupported: [path: string, spec: object];
  /** Does what something other than the hub must do for etcd to run. */
  bringUp?: (namespace: Namespace) => Promise<unknown>;
  /** For a provider that creates clusters. */
  downstream?: {
    /** One object that it makes, a hand-made one of the same name, and a change to a field that the hub owns. */
    object: string;
    rival: object;
    drift: object;
  };
}

const managed = () => ({ size: 1, version: newestEtcd.version, storage: { size: '1Gi' } });

const SUBJECTS: Subject[] = [
  {
    type: 'native',
    spec: managed,
    unsupported: ['spec.connection', { connection: { endpoints: ['http://127.0.0.1:1'] } }],
    downstream: {
      object: 'service/db-client',
      rival: { apiVersion: 'v1', kind: 'Service', metadata: { name: 'db-client' }, spec: { ports: [{ port: 80 }] } },
      drift: { spec: { selector: { 'etcdhub.dev/cluster': 'another' } } },
    },
  },
  {
    type: 'kstone',
    spec: managed,
    unsupported: ['spec.expose.type', { expose: { type: 'NodePort' } }],
    bringUp: (namespace) => standInForKstoneOperator(namespace, 'db'),
    downstream: {
      object: `${KSTONE_RESOURCE}/db`,
      rival: {
        apiVersion: 'etcd.tkestack.io/v1alpha1',
        kind: 'EtcdCluster',
        metadata: { name: 'db' },
        spec: { size: 5, version: '3.4.13' },
      },
      drift: { spec: { size: 7 } },
    },
  },
  {
    type: 'imported',
    spec: () => ({ connection: { pods: { selector: 'app=db' } } }),
    unsupported: ['spec.size', { size: 3 }],
    bringUp: (namespace) => namespace.apply(plainEtcdPod(namespace.name, 'db', newestEtcd.image)),
  },
];

const KINDS = `services,secrets,configmaps,statefulsets,persistentvolumeclaims,pods,${KSTONE_RESOURCE}`;

describe.skipIf(noKubernetes)('the provider contract', () => {
  let hub: TestHub;

  beforeAll(async () => {
    await installKstoneCrd(east);
    hub = await TestHub.start({ env: { ETCDHUB_RESYNC_INTERVAL: '1s' } });
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it('covers every provider that the hub lists', async () => {
    const { items } = await hub.ok('get', '/providers');
    const listed = items.map(({ type, supports }: any) => [type, supports.createsClusters]);
    expect(Object.fromEntries(listed)).toEqual(
      Object.fromEntries(SUBJECTS.map(({ type, downstream }) => [type, !!downstream])),
    );
  });

  describe.each(SUBJECTS)('$type', ({ type, spec, unsupported, bringUp, downstream }) => {
    let namespace: Namespace;
    let id: string;

    const manifest = (more: object = {}) =>
      clusterManifest(id, { provider: type, context: 'east', ...spec(), ...more });
    const run = async () => {
      await hub.apply(manifest());
      await bringUp?.(namespace);
      return hub.until(id, 'Ready');
    };
    const inventory = async () => {
      const objects = (await namespace.list(KINDS)).filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt');
      return objects.map(
        ({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.uid} ${metadata.deletionTimestamp ?? ''}`,
      );
    };

    beforeEach(async () => {
      namespace = await new Namespace(east).create();
      id = `${namespace.name}/db`;
    });
    afterEach(async () => {
      if ((await hub.request('get', clusterPath(id))).ok) await hub.delete(id, 'Orphan');
      await namespace.remove();
    });

    it('refuses a field that it cannot honour', async () => {
      const { body } = await hub.request('post', '/apply', manifest(unsupported[1])).expect(422);
      expect(body.errors).toMatchObject([{ path: unsupported[0] }]);
    });

    it('reports health from etcd, stays quiet once settled, and leaves everything running when orphaned', async () => {
      const { status } = await run();
      expect(status).toMatchObject({
        phase: 'Running',
        health: 'Healthy',
        placement: { context: 'east', provider: type },
      });
      expect(status.members).toMatchObject([{ role: 'Leader', version: newestEtcd.version }]);

      // The resync interval is one second here, so these polls span several passes.
      const written = async () => {
        const objects = await namespace.list(KINDS, '--show-managed-fields');
        return objects.flatMap(
          ({ metadata }) => metadata.managedFields?.filter(({ manager }: any) => manager === 'etcdhub') ?? [],
        );
      };
      const before = [await hub.events(id), await written(), await inventory()];
      await hub.restart();
      await hub.afterPolls(id, 3);
      expect((await hub.apply(manifest())).items[0].action).toBe('unchanged');
      expect([await hub.events(id), await written(), await inventory()]).toEqual(before);

      // A provider that only watches must do the same under the default policy.
      await hub.delete(id, downstream && 'Orphan');
      expect(await inventory()).toEqual(before[2]);
    });

    if (!downstream) return;

    it("repairs its own fields but not while paused, leaves others' alone, and brings back what is deleted", async () => {
      await hub.apply(manifest());
      await hub.until(id, 'Synced');
      const original = await namespace.get(downstream.object);
      await hub.patchSpec(id, { paused: true });
      await hub.until(id, 'Synced', { reason: 'Paused' });
      await namespace.patch(downstream.object, { ...downstream.drift, metadata: { labels: { team: 'storage' } } });
      await hub.afterPolls(id, 2);
      expect(await namespace.get(downstream.object)).toMatchObject(downstream.drift);

      await hub.patchSpec(id, { paused: false });
      await eventually(async () => expect((await namespace.get(downstream.object)).spec).toEqual(original.spec));
      expect((await namespace.get(downstream.object)).metadata.labels.team).toBe('storage');

      await namespace.kubectl('delete', downstream.object);
      await eventually(async () => {
        const { metadata } = await namespace.get(downstream.object);
        expect(metadata.uid).not.toBe(original.metadata.uid);
        expect(metadata.ownerReferences).toBeUndefined();
      });
    });

    it('never overwrites or deletes an object that it does not own', async () => {
      await namespace.apply(downstream.rival);
      const rival = await namespace.get(downstream.object);
      await hub.apply(manifest());
      await hub.until(id, 'Synced', { status: 'False', reason: 'NotOwned' });
      expect(await hub.reasons(id)).toContain('NotOwned');
      await hub.delete(id, 'Delete');
      expect(await namespace.get(downstream.object)).toEqual(rival);
    });

    it('removes everything under Delete', async () => {
      await run();
      await hub.delete(id, 'Delete');
      expect(await namespace.names('pods,persistentvolumeclaims')).toEqual([]);
      await expect.poll(inventory).toEqual([]);
    });

    it('keeps only the volumes under RetainData, and makes no new cluster over them', async () => {
      await run();
      const claims = (await inventory()).filter((line) => line.startsWith('PersistentVolumeClaim'));
      expect(claims).toHaveLength(1);
      await hub.delete(id);
      expect(await namespace.names('pods')).toEqual([]);
      await expect.poll(inventory).toEqual(claims);

      await hub.apply(manifest());
      await hub.until(id, 'Synced', { status: 'False', reason: 'RetainedData' });
      await hub.delete(id, 'Delete');
      expect(await inventory()).toEqual(claims);
    });
  });
});
