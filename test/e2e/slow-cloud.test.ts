import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { kubectl, startLoadBalancers } from '../sandbox/index.js';
import { describeInAll } from '../support/breadth.js';
import { east, noKubernetes, west } from '../support/kubernetes.js';
import { startTraveller, untilOperation, untilWriting } from '../support/moves.js';
import { startOperation, untilEnded } from '../support/operations.js';
import { NOTHING_MISSED } from '../support/steady-client.js';
import { TestHub, unique } from '../support/test-hub.js';

const FOUR_MINUTES_MS = 240_000;
const PATIENTLY = { concurrent: true, timeout: 900_000 };

describeInAll(noKubernetes)('an operation in a cloud that takes four minutes', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east, west);
  });
  afterAll(() => hub.stop());

  it('waits for a node: in a move, and in a replacement', PATIENTLY, async (context) => {
    const pool = unique('pool');
    const label = (cluster: typeof east, edit: string) => kubectl(cluster, ['label', 'node', cluster.name, edit]);
    await label(east, `${pool}=etcd`);
    const spec = { size: 1, pod: { nodeSelector: { [pool]: 'etcd' } } };
    const [moved, repaired] = await Promise.all([
      startTraveller(hub, context, spec),
      startTraveller(hub, context, { ...spec, size: 3 }),
    ]);
    await label(east, `${pool}-`);
    const operations = [
      await startOperation(hub, moved.id, { type: 'Move', context: 'west', mode: 'Snapshot' }),
      await startOperation(hub, repaired.id, { type: 'ReplaceMember', member: 'db-0' }),
    ];
    const isWaiting = ({ message }: { message: string }) =>
      /not scheduled .*node affinity.* waits up to 15m/.test(message);
    for (const operation of operations) await untilOperation(hub, operation, isWaiting);
    await pause(FOUR_MINUTES_MS);
    for (const cluster of [east, west]) await label(cluster, `${pool}=etcd`);
    for (const operation of operations) await untilEnded(hub, operation);
    for (const { client } of [moved, repaired]) {
      await untilWriting(client);
      expect((await client.stop()).lost).toEqual([]);
    }
  });

  it("waits for a load balancer's name, in a live move", PATIENTLY, async (context) => {
    const { id, namespace, client, ready } = await startTraveller(hub, context, { size: 1 });
    context.onTestFinished(startLoadBalancers([east, west], namespace.name, { resolvesAfterMs: FOUR_MINUTES_MS }));
    const move = await startOperation(hub, id, { type: 'Move', context: 'west', network: 'LoadBalancer' });
    await untilOperation(hub, move, ({ message }) =>
      message.includes('Waiting up to 15m for the load balancers to forward'),
    );
    await untilEnded(hub, move, 'Completed', 600_000);
    expect((await ready()).status.placement.context).toBe('west');
    await untilWriting(client);
    expect(await client.stop()).toEqual(NOTHING_MISSED);
  });
});
