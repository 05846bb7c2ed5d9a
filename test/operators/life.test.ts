import { describe, expect, it } from 'vitest';
import { operationsOf, postOperation } from '../support/operations.js';
import { clusterPath, conditionOf, eventually } from '../support/test-hub.js';
import { Bench, PATIENCE_MS } from './bench.js';
import { readSettings } from './settings.js';

describe.concurrent.each(readSettings().subjects)('the real operator $name', (subject) => {
  const { spec, resource, upgrade, restartsOnClaims, lacks } = subject;

  describe('from creation to deletion', { concurrent: false }, () => {
    const bench = new Bench(subject);
    const { namespace, id, from, to } = bench;
    const memberIds = async () => (await bench.ready()).status.members.map((member) => member.id).sort();

    it('makes a cluster that is healthy through the tunnel, takes a key, and is then left alone', async () => {
      await bench.declare({ size: 3, version: from });
      expect((await bench.ready()).status).toMatchObject({
        health: 'Healthy',
        memberSummary: '3/3',
        faultTolerance: 1,
      });
      await bench.write('first');
      await bench.hub.afterPolls(id, 5);
      expect(await bench.hub.reasons(id)).not.toContain('Repairing');
    });

    it.runIf(lacks.includes('shrinking'))('refuses to shrink', async () => {
      const { body } = await bench.hub.request('patch', clusterPath(id), { spec: { size: 2 } }).expect(422);
      expect(body.errors).toMatchObject([{ path: 'spec.size' }]);
    });

    it.skipIf(lacks.includes('shrinking'))('shrinks and grows again', async () => {
      expect((await bench.change({ size: 2 })).memberSummary).toBe('2/2');
      expect((await bench.change({ size: 3 })).memberSummary).toBe('3/3');
      expect(await bench.read()).toBe('first');
    });

    it('is orphaned, and adopted by a new hub with no pod restarted', async () => {
      await eventually(async () => expect(await bench.pods()).toHaveLength(3), PATIENCE_MS);
      const running = async () => [await bench.pods(), (await namespace.get(`${resource}/db`)).spec];
      const before = await running();
      await bench.delete('Orphan');
      await bench.hub.stop();
      await bench.startHub();
      const [found, ...others] = await bench.discovered();
      expect([found.provider, others]).toEqual([spec.provider, []]);
      await bench.hub.apply(found.manifest);
      expect(await bench.read()).toBe('first');
      await bench.hub.afterPolls(id, 5);
      expect(await running()).toEqual(before);
    });

    it.skipIf(lacks.includes('Restart'))('restarts every member on its own data, under a writer', async () => {
      const [pods, members] = [await bench.pods(), await memberIds()];
      await bench.underWriter('restart/', () => bench.run({ type: 'Restart' }));
      expect((await bench.pods()).filter((pod) => pods.includes(pod))).toEqual([]);
      expect(await memberIds()).toEqual(members);
    });

    it.runIf(lacks.includes('ReplaceMember'))("gives the operator's own steps for replacing a member", async () => {
      const request = { type: 'ReplaceMember', member: (await bench.ready()).status.members[0]!.name };
      expect((await postOperation(bench.hub, id, request).expect(422)).text).toContain('lower spec.size');
    });

    it.skipIf(lacks.includes('ReplaceMember'))('replaces the leader under a writer', async () => {
      const { members } = (await bench.ready()).status;
      const leader = members.find(({ role }) => role === 'Leader')!;
      const request = { type: 'ReplaceMember', member: leader.name };
      const volumes = async () =>
        (await namespace.list('persistentvolumes')).filter((one) => one.spec.claimRef?.namespace === namespace.name);
      const { length } = await volumes();
      await bench.underWriter('replace/', () => bench.run(request));
      const now = await memberIds();
      expect([now.length, now.includes(leader.id)]).toEqual([3, false]);
      await eventually(async () => expect(await volumes()).toHaveLength(length), 90_000);
    });

    it(`takes a backup before an upgrade, and calls it done only when the members show it (${upgrade})`, async () => {
      const outcome = async () => {
        const cluster = await bench.hub.afterPolls(id, 8);
        const versions = new Set(cluster.status.members.map(({ version }) => version));
        return [cluster.status.phase, conditionOf(cluster, 'Ready')?.reason, ...versions];
      };
      const upgradesDone = async () =>
        (await operationsOf(bench.hub, id)).filter(({ type, phase }) => type === 'Upgrade' && phase === 'Completed');
      const upgraded = ['Running', 'Ready', to];
      const start = async () => {
        await bench.hub.patchSpec(id, { version: to });
        await eventually(async () => expect(await upgradesDone()).toHaveLength(1), PATIENCE_MS);
      };
      await (upgrade === 'rolling' ? bench.underWriter('upgrade/', start) : start());
      expect(await outcome()).toEqual(upgrade === 'rolling' ? upgraded : ['Updating', 'VersionDiffers', from]);
      if (upgrade === 'with a resize') await bench.change({ size: 4 });
      const { items } = await bench.hub.ok('get', `/namespaces/${namespace.name}/backups`);
      expect(items.map(({ status }: any) => status.etcdVersion)).toEqual(
        upgrade === 'with a resize' ? [from, from] : [from],
      );
      if (upgrade === 'never') return;
      expect([await outcome(), await bench.read()]).toEqual([upgraded, 'first']);
    });

    it('keeps the claims under RetainData, and starts on them again where the operator can', async () => {
      const kept = await bench.claims();
      expect(kept.length).toBeGreaterThanOrEqual(3);
      await bench.delete();
      await eventually(async () => expect(await namespace.names('pods')).toEqual([]), 90_000);
      const left = await namespace.list('persistentvolumeclaims');
      expect(left.map(({ metadata }) => [metadata.name, metadata.deletionTimestamp, metadata.ownerReferences])).toEqual(
        kept.map((name) => [name, undefined, undefined]),
      );

      const [{ source, manifest }] = await bench.discovered();
      expect([source, manifest !== undefined]).toEqual(['retained volumes', restartsOnClaims === 'any']);
      await (manifest ? bench.hub.apply(manifest) : bench.declare({ size: 3, version: to }));
      await bench.hub.until(id, 'Synced', { reason: manifest ? 'Synced' : 'RetainedData' });
      expect(manifest && (await bench.read())).toBe(manifest && 'first');
      await bench.delete('Delete');
      expect(await bench.claims()).toEqual(manifest ? [] : kept);
      await namespace.kubectl('delete', 'persistentvolumeclaims', '--all');
    });

    it('starts a lone member on its retained claim, grows it, and removes everything under Delete', async () => {
      await bench.declare({ size: 1, version: from, bootstrap: { empty: true } });
      await bench.write('second');
      if (restartsOnClaims !== 'none') {
        await bench.delete();
        await bench.hub.apply((await bench.discovered())[0].manifest);
        await bench.ready();
      }
      expect((await bench.change({ size: 3 })).memberSummary).toBe('3/3');
      expect(await bench.read()).toBe('second');
      await bench.delete('Delete');
      expect(await bench.claims()).toEqual([]);
      const kinds = `${resource},pods,services,secrets,deployments,statefulsets,roles,rolebindings`;
      await eventually(async () => expect(await namespace.names(kinds)).toEqual([]), 90_000);
    });
  });
});
