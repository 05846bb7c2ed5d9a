import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cutLink } from '../sandbox/index.js';
import { Chaos, IS_EXHAUSTIVE } from '../support/chaos.js';
import { east, noKubernetes, west } from '../support/kubernetes.js';
import { hubObjectsIn, startTraveller, untilWriting } from '../support/moves.js';
import { startOperation, untilEnded } from '../support/operations.js';
import { connectTo, NOTHING_MISSED } from '../support/steady-client.js';
import { eventually, type TestHub } from '../support/test-hub.js';

const PATIENCE_MS = 1_500_000;
/** The changes to etcd after which the link is cut. Between them, only Kubernetes and the hub's records change. */
const CUT_AFTER = IS_EXHAUSTIVE ? /Member(Add|Promote|Update|Remove)|MoveLeader/ : /MemberPromote/;
/** Every change to etcd, to a peer, to the placement and to the operation's steps. */
const EACH_STEP = /Member|MoveLeader|Alarm|^peer |placement |^Move saved/;

describe.skipIf(noKubernetes)(
  'a move under a writer and a watcher, while the hub is killed',
  { timeout: 2 * PATIENCE_MS },
  () => {
    let chaos: Chaos;
    let hub: TestHub;

    beforeAll(async () => {
      chaos = await Chaos.start();
      ({ hub } = chaos);
      await hub.addContexts(east, west);
    });
    afterAll(() => chaos.stop());

    it('goes live to its end with the link cut at each step, and stops writes only at an even split', async (context) => {
      const { id, namespace, created, client, ready } = await startTraveller(hub, context);
      const lease = connectTo(client.ways[0]!);
      const { ID } = await lease.leaseClient.leaseGrant({ TTL: 7200 });
      await lease.put('leased').value('x').lease(ID);
      lease.close();

      const outcomes = new Set<string>();
      const lookWhileCut = async () => {
        const { status } = await eventually(() => hub.afterPolls(id, 2), 120_000);
        const voters = status.members.filter(({ role }) => role !== 'Learner');
        const old = voters.filter(({ name }) => Number(name.slice(3)) < 3).length;
        const split = `${old}/${voters.length - old}`;
        if (2 * old !== voters.length) return untilWriting(client).then(() => `${split} writes`);
        await eventually(() => hub.untilHealth(id, 'Unavailable'), 120_000);
        const before = client.acknowledged.size;
        await eventually(() => hub.afterPolls(id, 1), 120_000);
        return `${split} ${client.acknowledged.size > before ? 'writes' : 'waits'}`;
      };
      let cut = Promise.resolve();
      chaos.whileDown = async (boundary) => {
        if (!CUT_AFTER.test(boundary)) return;
        // If the last cut still lasts, only a step that needs no link can have happened, and that cut covers it.
        if ((await Promise.race([cut, Promise.resolve('lasts')])) === 'lasts') return;
        const mend = await cutLink(east, west);
        cut = lookWhileCut()
          .catch(String)
          .then((outcome) => void outcomes.add(outcome))
          .finally(mend);
      };
      await chaos.arm('live move', IS_EXHAUSTIVE ? EACH_STEP : CUT_AFTER);
      await untilEnded(hub, await startOperation(hub, id, { type: 'Move', context: 'west' }), 'Completed', PATIENCE_MS);
      const { tally } = await chaos.disarm();
      chaos.whileDown = () => Promise.resolve();
      await cut;
      const { status } = await ready();
      await untilWriting(client);
      console.log(`live move: ${tally}; ${client.acknowledged.size} writes acknowledged`);

      expect(await client.stop()).toEqual(NOTHING_MISSED);
      const afterPromotions = ['3/1 writes', '2/2 waits', '1/3 writes'];
      const afterTheRest = IS_EXHAUSTIVE ? ['3/0 writes', '2/1 writes', '1/2 writes', '0/3 writes'] : [];
      expect(outcomes).toEqual(new Set([...afterPromotions, ...afterTheRest]));
      expect([status.clusterId, status.placement.context]).toEqual([created.status.clusterId, 'west']);
      expect(status.members.map(({ name }) => name)).toEqual(['db-3', 'db-4', 'db-5']);
      const moved = connectTo(client.ways[0]!);
      const { keys } = await moved.leaseClient.leaseTimeToLive({ ID, keys: true }).finally(() => moved.close());
      expect(keys.map(String)).toEqual(['leased']);
      expect(await hubObjectsIn(namespace)).toEqual([]);
    });

    it('goes by snapshot to its end with no link at all, and keeps the old volumes until they are released', async (context) => {
      const { id, namespace, there, created, client, ready } = await startTraveller(hub, context, {
        size: IS_EXHAUSTIVE ? 3 : 1,
      });
      const mend = await cutLink(east, west);
      context.onTestFinished(mend);
      await chaos.arm('move by snapshot', IS_EXHAUSTIVE ? EACH_STEP : /Alarm|^placement/);
      const move = await startOperation(hub, id, { type: 'Move', context: 'west', mode: 'Snapshot' });
      const { writesStoppedMs } = await untilEnded(hub, move, 'Completed', PATIENCE_MS);
      const { tally } = await chaos.disarm();
      const { status } = await ready();
      await untilWriting(client);
      console.log(`move by snapshot: ${tally}; ${client.acknowledged.size} writes acknowledged`);

      expect(await client.stop()).toEqual(NOTHING_MISSED);
      expect(writesStoppedMs).toBeGreaterThan(0);
      expect(status).toMatchObject({
        placement: { context: 'west' },
        otherPlacement: { role: 'Source', context: 'east' },
      });
      expect(await hub.reasons(id)).not.toContain('ClusterIdChanged');
      const claims = created.status.members.map(({ name }) => `PersistentVolumeClaim ${name}-data`);
      expect(await hubObjectsIn(namespace)).toEqual(claims);

      expect((await hub.cli(['release', id])).stderr).toContain('--yes');
      expect(await hub.cli(['release', id, '--yes'])).toMatchObject({ code: 0 });
      expect(await hubObjectsIn(namespace)).toEqual([]);
      expect(await there.names('persistentvolumeclaims')).toHaveLength(claims.length);
      expect((await ready()).status.otherPlacement).toBeUndefined();
    });
  },
);
