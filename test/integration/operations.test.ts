import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { importSmallEtcd } from '../support/full-cluster.js';
import { newestEtcd } from '../support/kubernetes.js';
import {
  automaticOperation,
  operationsOf,
  planOf,
  postOperation,
  runOperation,
  startOperation,
  untilEnded,
} from '../support/operations.js';
import { holdEveryShard } from '../support/replicas.js';
import { eventually, TestHub } from '../support/test-hub.js';

describe('operations on an imported cluster', () => {
  let hub: TestHub;

  const start = (size: number, spec?: object) => importSmallEtcd(hub, newestEtcd, size, spec);
  const members = async (id: string) => (await hub.afterPolls(id, 1)).status.members;
  const leaderOf = async (id: string) => (await members(id)).find(({ role }) => role === 'Leader')!.name;
  const refusal = async (id: string, request: object) => {
    const { status, body } = await postOperation(hub, id, request);
    return `${status} ${body.code}: ${body.detail}`;
  };
  async function fragmented(size: number, spec?: object) {
    const started = await start(size, spec);
    for (let round = 0; round < 12; round += 1) await started.putLarge('large');
    await started.client.put('large').value('small');
    await runOperation(hub, started.id, { type: 'Compact' });
    return started;
  }

  beforeAll(async () => {
    hub = await TestHub.start();
  });
  afterAll(() => hub.stop());

  it('are refused with the field and the remedy, and leave nothing stored', async () => {
    const { id } = await start(1, { allowMaintenance: false });
    expect(await refusal(id, { type: 'Defragment' })).toMatch(/^409 MaintenanceNotAllowed: .*spec\.allowMaintenance/);
    await hub.patchSpec(id, { allowMaintenance: true });
    const cases: [object, RegExp][] = [
      [{ type: 'Defragmnt' }, /^422 .*type: .*Did you mean "Defragment"/],
      [{}, /^422 .*type: Must be Defragment or/],
      [{ type: 'Compact', revison: 1 }, /^422 .*revison: Unknown field. Did you mean "revision"/],
      [{ type: 'Compact', revision: 999 }, /^422 .*revision: The cluster is at revision 1\./],
      [{ type: 'Defragment', member: 'member-7' }, /^422 .*member: .*Did you mean "member-0"/],
      [{ type: 'MoveLeader' }, /^409 NotSafe: member-0 is the only healthy voter of 1/],
      [
        { type: 'ReplaceMember', member: 'member-0' },
        /^422 .*It offers Defragment, Compact, MoveLeader, ReclaimSpace, RestoreKeys, Move, Failover, Release\./,
      ],
    ];
    for (const [request, answer] of cases) expect(await refusal(id, request)).toMatch(answer);
    await hub.patchSpec(id, { paused: true });
    expect(await refusal(id, { type: 'Compact' })).toMatch(/^409 .*spec\.paused/);
    await hub.patchSpec(id, { paused: false });
    expect((await planOf(hub, id, { type: 'Compact' })).id).toBeUndefined();
    expect(await operationsOf(hub, id)).toEqual([]);
    await hub.request('get', "/operations/1'").expect(404);
  });

  it('defragment the followers first, and the leader once it no longer leads', async () => {
    const { id, client } = await fragmented(3);
    await expect(client.get('large').revision(2).string()).rejects.toThrow('compacted');
    const leader = await leaderOf(id);
    const { code, stdout, stderr } = await hub.cli(['defragment', id]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/completed\. Freed \d\d(\.\d)? MiB on 3 members/)]);
    expect(stderr).toMatch(
      new RegExp(`\\[3/4\\]: Move the leadership off ${leader}.*\\[4/4\\]: ${leader} went from [\\d.]+ MiB`, 's'),
    );
    expect(await leaderOf(id)).not.toBe(leader);
    for (const { dbSizeBytes } of await members(id)) expect(dbSizeBytes).toBeLessThan(200_000);

    expect((await hub.cli(['move-leader', id, leader])).code).toBe(0);
    expect(await leaderOf(id)).toBe(leader);
    expect((await hub.cli(['operation', 'list', id])).stdout).toMatch(
      /Compact .*\n.*Defragment .* 4\/4 .*\n.*MoveLeader/,
    );
  });

  it('touch no member while one is down, go on after a crash, and can be cancelled', async () => {
    const { id, etcd } = await fragmented(3);
    const leader = await leaderOf(id);
    const follower = etcd.members.findLast(({ name }) => name !== leader)!;
    // While another replica owns the cluster, the hub accepts an operation and does not begin it.
    async function startWithFollowerDown() {
      await hub.stop();
      const release = await holdEveryShard(hub);
      await hub.launch();
      const operation = await startOperation(hub, id, { type: 'Defragment' });
      await follower.stop();
      await release();
      await expect
        .poll(async () => (await hub.ok('get', `/operations/${operation.id}`)).message)
        .toMatch(/2 of 3 voters healthy/);
      return operation;
    }

    const cancelled = await startWithFollowerDown();
    expect(await refusal(id, { type: 'Compact' })).toMatch(`409 OperationInProgress`);
    expect((await hub.cluster(id)).status.operation).toEqual({ id: cancelled.id, type: 'Defragment' });
    expect((await hub.cli(['operation', 'cancel', cancelled.id!])).stdout).toContain('cancelled');
    expect(await refusal(id, { type: 'Defragment' })).toMatch(
      new RegExp(`^409 NotSafe: 2 of 3 voters healthy.*${follower.name}`),
    );
    await follower.start();
    await hub.until(id, 'Ready');
    for (const { dbSizeBytes } of await members(id)) expect(dbSizeBytes).toBeGreaterThan(6_000_000);

    const resumed = await startWithFollowerDown();
    await hub.restart('SIGKILL');
    await follower.start();
    await untilEnded(hub, resumed);
    for (const { dbSizeBytes } of await members(id)) expect(dbSizeBytes).toBeLessThan(200_000);
    await hub.request('post', `/operations/${resumed.id}/cancel`).expect(409);
  });

  it('take a full cluster back to accepting writes, or say why they cannot', async () => {
    const { id, client, fill } = await start(3);
    // A file reaches its quota with room to spare inside it, so it can take a few turns for the keys alone to fill it.
    let failed;
    for (let turn = 0; turn < 10 && failed?.phase !== 'Failed'; turn += 1) {
      await fill((round) => `live/${round}/${turn}`);
      failed = await untilEnded(hub, await startOperation(hub, id, { type: 'ReclaimSpace' }), /Completed|Failed/);
    }
    expect([failed?.reason, failed?.message]).toEqual([
      'StillFull',
      expect.stringMatching(/quota of 16 MiB\. Delete keys/),
    ]);
    await expect(client.put('new').value('x').exec()).rejects.toThrow('database space exceeded');

    await client.delete().prefix('live/1');
    await client.delete().prefix('live/2');
    await runOperation(hub, id, { type: 'ReclaimSpace' });
    await client.put('new').value('x');
    expect(await client.get('live/0/0').exists()).toBe(true);
    await hub.until(id, 'Ready');
  });

  it('defragment by themselves only what is fragmented enough, and only within the window', async () => {
    const inTwoHours = { schedule: `0 ${(new Date().getUTCHours() + 2) % 24} * * *`, duration: '30m' };
    const always = { schedule: '* * * * *', duration: '5m' };
    const { id } = await fragmented(1, { maintenance: { window: inTwoHours, defragment: { minUnused: '1Mi' } } });
    await hub.afterPolls(id, 2);
    await hub.patchSpec(id, { maintenance: { defragment: { minUnused: '2Mi' } } });
    await hub.afterPolls(id, 2);
    await hub.patchSpec(id, { maintenance: { window: always, defragment: { minUnused: '50Mi' } } });
    await hub.afterPolls(id, 2);
    expect((await operationsOf(hub, id)).map(({ type }) => type)).toEqual(['Compact']);

    await hub.patchSpec(id, { maintenance: { defragment: { minUnused: '1Mi' } } });
    await untilEnded(hub, await automaticOperation(hub, id, 'Defragment'));
    await eventually(async () => expect((await members(id))[0]!.dbSizeBytes).toBeLessThan(200_000));
  });
});
