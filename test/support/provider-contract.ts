import { afterAll, beforeAll, describe, it, type TestContext } from 'vitest';
import type { KubeCluster } from '../sandbox/index.js';
import { backUp } from './backups.js';
import { SUBJECTS, type Subject, type SubjectName } from './contract-subjects.js';
import { installCrd } from './crds.js';
import { allowAccount } from './hub-account.js';
import { withProviderModule } from './hub-process.js';
import { Namespace, newestEtcd, noKubernetes } from './kubernetes.js';
import { clusterManifest, clusterPath, eventually, TestHub } from './test-hub.js';

const KINDS = 'services,secrets,configmaps,statefulsets,persistentvolumeclaims,pods';

/** One cluster of a subject, in a namespace of its own. */
async function openBench(hub: TestHub, cluster: KubeCluster, subject: Subject, { onTestFinished }: TestContext) {
  const namespace = await new Namespace(cluster).create();
  const id = `${namespace.name}/db`;
  onTestFinished(async () => {
    if ((await hub.request('get', clusterPath(id))).ok) await hub.delete(id, 'Orphan');
    await namespace.remove();
  });
  const kinds = subject.crds ? `${KINDS},${subject.downstream!.object.split('/')[0]}` : KINDS;
  const objects = async () =>
    (await namespace.list(kinds, '--show-managed-fields')).filter(
      ({ metadata }) => metadata.name !== 'kube-root-ca.crt',
    );
  const manifest = (more: object = {}) =>
    clusterManifest(id, { provider: subject.type, context: cluster.name, ...subject.spec(), ...more });
  return {
    namespace,
    id,
    manifest,
    objects,
    inventory: async () =>
      (await objects()).map(
        ({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.uid} ${metadata.deletionTimestamp ?? ''}`,
      ),
    discover: async () =>
      (await hub.ok('get', `/contexts/${cluster.name}/discovery?targetNamespace=${namespace.name}`)).items,
    run: async () => {
      await hub.apply(manifest());
      await subject.bringUp?.(namespace);
      return hub.until(id, 'Ready');
    },
  };
}

/** What every provider must do, on a real API server that checks fields strictly. */
export function describeContract(name: SubjectName, cluster: KubeCluster): void {
  const subject: Subject = SUBJECTS[name];
  const { type, unsupported, downstream } = subject;

  describe.skipIf(noKubernetes)(`the provider contract: ${name}`, () => {
    let hub: TestHub;
    const open = (context: TestContext) => openBench(hub, cluster, subject, context);

    beforeAll(async () => {
      for (const crd of subject.crds ?? []) await installCrd(cluster, crd);
      if (type === 'pocket') await allowAccount(cluster, 'pockets.pocket.example.com');
      const args = type === 'pocket' ? withProviderModule('pocket-provider.ts') : undefined;
      hub = await TestHub.start({ args, env: { ETCDHUB_RESYNC_INTERVAL: '1s' } });
      await hub.addContexts(cluster);
    });
    afterAll(() => hub.stop());

    // This test runs alone, since it restarts the hub.
    it('reports health from etcd, is backed up, stays quiet once settled, and is let go of and found again as it runs', async (context) => {
      const { expect } = context;
      const { namespace, id, manifest, objects, inventory, discover, run } = await open(context);
      const { status } = await run();
      expect(status).toMatchObject({
        phase: 'Running',
        health: 'Healthy',
        placement: { context: cluster.name, provider: type },
      });
      expect(status.members).toMatchObject([{ role: 'Leader', version: newestEtcd.version }]);
      expect(await discover()).toMatchObject([{ provider: type, knownAs: id }]);

      expect((await backUp(hub, id)).status).toMatchObject({ phase: 'Completed', clusterId: status.clusterId });

      // The resync interval is one second here, so these polls span several passes.
      const written = async () =>
        (await objects()).flatMap(
          ({ metadata }) => metadata.managedFields?.filter(({ manager }: any) => manager === 'etcdhub') ?? [],
        );
      const before = [await hub.events(id), await written(), await inventory()];
      await hub.restart();
      await hub.afterPolls(id, 3);
      const [unchanged] = (await hub.ok('post', '/apply?dryRun=true', manifest())).items;
      expect([unchanged.action, unchanged.downstream]).toEqual(['unchanged', undefined]);
      expect([await hub.events(id), await written(), await inventory()]).toEqual(before);

      // A provider that only watches must do the same under the default policy.
      const running = async () => [
        await namespace.podIdentities(''),
        (await objects()).map(({ kind, spec, data }) =>
          kind === 'Secret' ? data : kind === 'StatefulSet' ? spec.template.spec : spec,
        ),
      ];
      const ran = await running();
      await hub.delete(id, downstream && 'Orphan');
      expect(await inventory()).toEqual(before[2]);

      const [found, ...others] = await discover();
      expect(others).toEqual([]);
      await hub.apply(found.manifest);
      expect((await hub.until(id, 'Ready')).status.clusterId).toBe(status.clusterId);
      await hub.afterPolls(id, 2);
      expect([await inventory(), await running()]).toEqual([before[2], ran]);
      if (!downstream) return;

      await hub.delete(id, 'Delete');
      expect(await namespace.names('pods,persistentvolumeclaims')).toEqual([]);
      await eventually(async () => expect(await inventory()).toEqual([]));
    });

    it.concurrent('refuses a field that it cannot honour', async (context) => {
      const { manifest } = await open(context);
      const { body } = await hub.request('post', '/apply', manifest(unsupported[1])).expect(422);
      context.expect(body.errors).toMatchObject([{ path: unsupported[0] }]);
    });

    if (!downstream) return;

    it.concurrent('shows in a dry run what it would make, and makes none of it', async (context) => {
      const { expect } = context;
      const { id, manifest, inventory } = await open(context);
      const { items } = await hub.ok('post', '/apply?dryRun=true', manifest());
      const previewed = items[0].downstream[0].objects.map(
        ({ action, kind, name: object }: any) => `${action} ${kind} ${object}`,
      );
      expect(JSON.stringify(items)).not.toContain(btoa('-----BEGIN').slice(0, 12));
      expect(await inventory()).toEqual([]);

      await hub.apply(manifest());
      await hub.until(id, 'Synced');
      const made = (await hub.events(id)).flatMap(
        ({ message }) => /^Created (\w+) \S+\/(\S+)$/.exec(message)?.slice(1).join(' ') ?? [],
      );
      expect(new Set(previewed)).toEqual(new Set(made.map((object) => `create ${object}`)));
    });

    it.concurrent(
      "repairs its own fields but not while paused, leaves others' alone, and brings back what is deleted",
      async (context) => {
        const { expect } = context;
        const { namespace, id, manifest } = await open(context);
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
      },
    );

    it.concurrent('never overwrites, deletes or adopts unasked an object that it does not own', async (context) => {
      const { expect } = context;
      const { namespace, id, manifest } = await open(context);
      await namespace.apply(downstream.rival);
      const rival = await namespace.get(downstream.object);
      await hub.apply(manifest());
      await hub.until(id, 'Synced', { status: 'False', reason: 'NotOwned' });
      expect(await hub.reasons(id)).toContain('NotOwned');

      // The rival is not what the spec describes.
      await hub.apply(manifest({ adopt: true }));
      await hub.until(id, 'Synced', { status: 'False', reason: subject.crds ? 'AdoptionMismatch' : 'NothingToAdopt' });
      await hub.delete(id, 'Delete');
      expect(await namespace.get(downstream.object)).toEqual(rival);
    });

    it.concurrent('makes nothing when there is nothing to adopt', async (context) => {
      const { id, manifest, inventory } = await open(context);
      await hub.apply(manifest({ adopt: true }));
      await hub.until(id, 'Synced', { status: 'False', reason: 'NothingToAdopt' });
      context.expect(await inventory()).toEqual([]);
    });

    it.concurrent('keeps only the volumes under RetainData, and makes no new cluster over them', async (context) => {
      const { expect } = context;
      const { namespace, id, manifest, inventory, discover, run } = await open(context);
      await run();
      const claims = (await inventory()).filter((line) => line.startsWith('PersistentVolumeClaim'));
      expect(claims).toHaveLength(1);
      await hub.delete(id);
      expect(await namespace.names('pods')).toEqual([]);
      await eventually(async () => expect(await inventory()).toEqual(claims));
      expect(await discover()).toMatchObject([{ source: 'retained volumes', provider: type, name: 'db' }]);

      await hub.apply(manifest());
      await hub.until(id, 'Synced', { status: 'False', reason: 'RetainedData' });
      await hub.delete(id, 'Delete');
      expect(await inventory()).toEqual(claims);
    });
  });
}
