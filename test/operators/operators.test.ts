import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { east as target, Namespace } from '../support/kubernetes.js';
import { clusterManifest, conditionOf, eventually, TestHub } from '../support/test-hub.js';
import { withClient } from './forwarded-client.js';
import { readSettings } from './settings.js';

const { subjects, from, to } = readSettings();
const PATIENCE_MS = 420_000;

describe.concurrent.each(subjects)('the real operator $name', (subject) => {
  const { spec, resource, podSelector, upgrade, restartsOnClaims } = subject;
  const namespace = new Namespace(target);
  const id = `${namespace.name}/db`;
  let hub: TestHub;

  const startHub = async () => {
    hub = await TestHub.start({ env: { ETCDHUB_POLL_INTERVAL: '3s', ETCDHUB_RESYNC_INTERVAL: '5s' } });
    await hub.addContextsAs('install-operator', target);
  };
  const declare = (more: object) =>
    hub.apply(clusterManifest(id, { ...spec, context: target.name, storage: { size: '1Gi' }, ...more }));
  const ready = () => hub.until(id, 'Ready', { status: 'True' }, PATIENCE_MS);
  const change = async (fields: object) => {
    await hub.patchSpec(id, fields);
    return (await ready()).status;
  };
  const write = async (value: string) =>
    withClient(namespace, await ready(), subject, (etcd) => etcd.put('key').value(value));
  const read = async () => withClient(namespace, await ready(), subject, (etcd) => etcd.get('key').string());
  const pods = () => namespace.podIdentities(podSelector);
  const claims = () => namespace.names('persistentvolumeclaims');
  const discovered = async () =>
    (await hub.ok('get', `/contexts/${target.name}/discovery?targetNamespace=${namespace.name}`)).items;

  describe('from creation to deletion', { concurrent: false }, () => {
    beforeAll(startHub);
    afterAll(() => Promise.all([hub.stop(), namespace.remove()]));

    it('makes a cluster that is healthy through the tunnel, takes a key, and is then left alone', async () => {
      await declare({ size: 3, version: from });
      expect((await ready()).status).toMatchObject({ health: 'Healthy', memberSummary: '3/3', faultTolerance: 1 });
      await write('first');
      await hub.afterPolls(id, 5);
      expect(await hub.reasons(id)).not.toContain('Repairing');
    });

    it('shrinks and grows again', async () => {
      expect((await change({ size: 2 })).memberSummary).toBe('2/2');
      expect((await change({ size: 3 })).memberSummary).toBe('3/3');
      expect(await read()).toBe('first');
    });

    it('is orphaned, and adopted by a new hub with no pod restarted', async () => {
      await eventually(async () => expect(await pods()).toHaveLength(3), PATIENCE_MS);
      const before = [await pods(), (await namespace.get(`${resource}/db`)).spec];
      await hub.delete(id, 'Orphan');
      await hub.stop();
      await startHub();
      const [found, ...others] = await discovered();
      expect([found.provider, others]).toEqual([spec.provider, []]);
      await hub.apply(found.manifest);
      expect(await read()).toBe('first');
      await hub.afterPolls(id, 5);
      expect([await pods(), (await namespace.get(`${resource}/db`)).spec]).toEqual(before);
    });

    it(`calls an upgrade done only when the members show it (${upgrade})`, async () => {
      const outcome = async () => {
        const cluster = await hub.afterPolls(id, 8);
        const versions = new Set(cluster.status.members.map(({ version }) => version));
        return [cluster.status.phase, conditionOf(cluster, 'Ready')?.reason, ...versions];
      };
      const upgraded = ['Running', 'Ready', to];
      await hub.patchSpec(id, { version: to });
      await (upgrade === 'rolling' ? ready() : hub.until(id, 'Synced'));
      expect(await outcome()).toEqual(upgrade === 'rolling' ? upgraded : ['Updating', 'VersionDiffers', from]);
      if (upgrade === 'never') return;
      if (upgrade === 'with a resize') await change({ size: 4 });
      expect([await outcome(), await read()]).toEqual([upgraded, 'first']);
    });

    it('keeps the claims under RetainData, and starts on them again where the operator can', async () => {
      const kept = await claims();
      expect(kept.length).toBeGreaterThanOrEqual(3);
      await hub.delete(id);
      await eventually(async () => expect(await namespace.names('pods')).toEqual([]), 90_000);
      const left = await namespace.list('persistentvolumeclaims');
      expect(left.map(({ metadata }) => [metadata.name, metadata.deletionTimestamp, metadata.ownerReferences])).toEqual(
        kept.map((name) => [name, undefined, undefined]),
      );

      const [{ source, manifest }] = await discovered();
      expect([source, manifest !== undefined]).toEqual(['retained volumes', restartsOnClaims]);
      await (manifest ? hub.apply(manifest) : declare({ size: 3, version: to }));
      await hub.until(id, 'Synced', { reason: manifest ? 'Synced' : 'RetainedData' });
      expect(manifest && (await read())).toBe(manifest && 'first');
      await hub.delete(id, 'Delete');
      expect(await claims()).toEqual(manifest ? [] : kept);
      await namespace.kubectl('delete', 'persistentvolumeclaims', '--all');
    });

    it('starts a lone member on its retained claim, and removes everything under Delete', async () => {
      await declare({ size: 1, version: from });
      await write('second');
      if (spec.provider !== 'coreos') {
        await hub.delete(id);
        await hub.apply((await discovered())[0].manifest);
      }
      expect(await read()).toBe('second');
      await hub.delete(id, 'Delete');
      expect(await claims()).toEqual([]);
      const kinds = `${resource},pods,services,secrets,deployments,statefulsets,roles,rolebindings`;
      await eventually(async () => expect(await namespace.names(kinds)).toEqual([]), 90_000);
    });
  });
});
