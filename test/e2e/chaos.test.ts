import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { startWriter, withApplication } from '../support/application.js';
import { Chaos } from '../support/chaos.js';
import { east, Namespace, noKubernetes } from '../support/kubernetes.js';
import { automaticOperation, startOperation, untilEnded } from '../support/operations.js';
import { clusterManifest, eventually, type TestHub } from '../support/test-hub.js';

const PATIENCE_MS = 900_000;

const versions = inject('etcdBuilds').flatMap(({ line, version }) => (line === '3.4' ? [] : version));

describe.skipIf(noKubernetes)(
  'a native cluster under writes, while the hub is killed between steps',
  { timeout: 2 * PATIENCE_MS },
  () => {
    const namespace = new Namespace(east);
    const id = `${namespace.name}/db`;
    let chaos: Chaos;
    let hub: TestHub;
    let created: EtcdCluster;

    const ready = () => hub.until(id, 'Ready', { status: 'True' }, PATIENCE_MS);
    const run = async (request: object) =>
      untilEnded(hub, await startOperation(hub, id, request), 'Completed', PATIENCE_MS);
    const counts = (...reasons: string[]) =>
      eventually(async () => {
        const all = await hub.reasons(id);
        return reasons.map((reason) => all.filter((one) => one === reason).length);
      });

    async function underChaos(scenario: string, act: () => Promise<unknown>): Promise<EtcdCluster> {
      const writer = startWriter(namespace, created, scenario);
      await chaos.arm(scenario);
      await act();
      await ready();
      const { tally, kills } = await chaos.disarm();
      const cluster = await ready();
      const acknowledged = await writer.stop();
      const stored = new Set(
        await withApplication(namespace, cluster, (etcd) => etcd.getAll().prefix(scenario).keys()),
      );
      console.log(`${scenario}: ${tally}; ${acknowledged.length} writes acknowledged`);

      expect(acknowledged.filter((key) => !stored.has(key))).toEqual([]);
      expect([kills > 0, acknowledged.length > 10]).toEqual([true, true]);
      expect(cluster.status.clusterId).toBe(created.status.clusterId);
      expect(await namespace.names('persistentvolumeclaims')).toHaveLength(3);
      return cluster;
    }

    beforeAll(async () => {
      if (versions.length < 3) throw new Error('This needs etcd 3.5, 3.6 and 3.7. Install Go.');
      chaos = await Chaos.start();
      ({ hub } = chaos);
      await hub.addContexts(east);
      await hub.apply(
        clusterManifest(id, {
          provider: 'native',
          context: 'east',
          version: versions[0],
          expose: { type: 'NodePort' },
        }),
      );
      created = await ready();
    });
    afterAll(async () => {
      await chaos.stop();
      await namespace.remove();
    });

    it('scales up and down, and changes each member once', async () => {
      await underChaos('scaling', async () => {
        for (const size of [4, 3]) {
          await hub.patchSpec(id, { size });
          await ready();
        }
      });
      expect(await counts('MemberAdded', 'MemberPromoted', 'MemberRemoved', 'PeerRemoved')).toEqual([1, 1, 1, 1]);
    });

    it('replaces its leader, and removes no other member', async () => {
      const leader = (await ready()).status.members.find(({ role }) => role === 'Leader')!.name;
      const { status } = await underChaos('replacement', () => run({ type: 'ReplaceMember', member: leader }));
      expect(status.members.map(({ name }) => name)).toEqual(
        ['db-0', 'db-1', 'db-2', 'db-4'].filter((name) => name !== leader),
      );
      expect(await counts('MemberAdded', 'MemberRemoved')).toEqual([2, 2]);
    });

    it('goes from 3.5 through 3.6 to 3.7 on one change of its spec, with a backup before each', async () => {
      const { status } = await underChaos('upgrade', async () => {
        await hub.patchSpec(id, { version: versions[2] });
        await untilEnded(hub, await automaticOperation(hub, id, 'Upgrade'), 'Completed', PATIENCE_MS);
      });
      expect(status.members.map(({ version }) => version)).toEqual([versions[2], versions[2], versions[2]]);
      const { items } = await hub.ok('get', `/namespaces/${namespace.name}/backups`);
      expect(items.map((backup: any) => [backup.status.phase, backup.status.etcdVersion])).toEqual([
        ['Completed', versions[0]],
        ['Completed', versions[1]],
      ]);
    });

    it('rotates its CA', async () => {
      const before = await namespace.secretValues('db-ca');
      await underChaos('rotation', () => run({ type: 'RotateCertificates' }));
      const after = await namespace.secretValues('db-ca');
      expect(after['tls.crt']).not.toBe(before['tls.crt']);
      expect(after['ca.crt']).toBe(before['tls.crt']! + after['tls.crt']!);
    });

    it('is defragmented', async () => {
      await withApplication(namespace, created, async (etcd) => {
        for (let round = 0; round < 8; round += 1) await etcd.put('large').value(Buffer.alloc(1_000_000));
        await etcd.put('large').value('');
      });
      await run({ type: 'Compact' });
      await underChaos('defragmentation', () => run({ type: 'Defragment' }));
      for (const { dbSizeBytes } of (await hub.afterPolls(id, 1)).status.members)
        expect(dbSizeBytes).toBeLessThan(4_000_000);
    });
  },
);
