import { expect, it } from 'vitest';
import { east, noKubernetes, west } from '../support/kubernetes.js';
import { hasDone, hubObjectsIn, limit, startTraveller, untilOperation, untilWriting } from '../support/moves.js';
import { runOperation, startOperation, untilEnded } from '../support/operations.js';
import { ensureRelease, RELEASES } from '../support/releases.js';
import { NOTHING_MISSED } from '../support/steady-client.js';
import { createDatabase, eventually, query, TestHub } from '../support/test-hub.js';

const BY_SNAPSHOT = { type: 'Move', context: 'west', mode: 'Snapshot' };

const PEERS = `
  SELECT namespace, peers.name || ' ' || peers.state || ' ' || coalesce(role || ' ' || placements.context, 'nowhere') AS peer
  FROM peers JOIN clusters ON uid = peers.cluster_uid LEFT JOIN placements ON id = placement_id ORDER BY ordinal`;

it.skipIf(noKubernetes).for(RELEASES)(
  'finishes each kind of move that $version was in the middle of, under writers',
  { timeout: 900_000 },
  async (release, context) => {
    const env = { ETCDHUB_DATABASE_URL: await createDatabase() };
    const hub = await TestHub.start({ env, args: [await ensureRelease(release, console.error), 'serve'] });
    context.onTestFinished(() => hub.stop().then(() => undefined));
    await hub.addContexts(east, west);
    const [live, copying, switched] = await Promise.all([
      startTraveller(hub, context, { size: 1 }),
      startTraveller(hub, context, { size: 2 }),
      startTraveller(hub, context, { size: 1 }),
    ]);

    // Each move is held at one point: by its pause, by a quota that lets one new member start, and by a finalizer.
    await copying.there.create();
    await limit(copying.there, { 'count/statefulsets.apps': '1' });
    const setFinalizers = (finalizers: string[]) =>
      switched.namespace.kubectl(
        'patch',
        'pod/db-0-0',
        '--type=merge',
        '-p',
        JSON.stringify({ metadata: { finalizers } }),
      );
    await setFinalizers(['example.com/held']);
    const moves = [
      await startOperation(hub, live.id, { type: 'Move', context: 'west', pause: true }),
      await startOperation(hub, copying.id, BY_SNAPSHOT),
      await startOperation(hub, switched.id, BY_SNAPSHOT),
    ] as const;
    await untilOperation(hub, moves[0], ({ reason }) => reason === 'AwaitingResume');
    await untilOperation(hub, moves[1], ({ message }) => message.includes('exceeded quota'));
    await untilOperation(hub, moves[2], hasDone('Open'));
    await eventually(async () => expect(await copying.there.names('pods')).toEqual(['db-2-0']));
    const running = async () => [
      ...(await live.namespace.podIdentities('etcdhub.dev/peer')),
      ...(await live.there.podIdentities('etcdhub.dev/peer')),
      ...(await copying.there.podIdentities('etcdhub.dev/peer')),
      ...(await switched.there.podIdentities('etcdhub.dev/peer')),
    ];
    const before = await running();

    await hub.upgrade();
    for (const { id } of [live, copying, switched]) await hub.afterPolls(id, 2);
    const rows = await query<{ namespace: string; peer: string }>(hub.databaseUrl, PEERS);
    const peersOf = ({ namespace }: typeof live) =>
      rows.filter((row) => row.namespace === namespace.name).map(({ peer }) => peer);
    expect([live, copying, switched].map(peersOf)).toEqual([
      ['db-0 Joined Home east', 'db-1 Joined Bridged west'],
      ['db-0 Joined Home east', 'db-1 Joined Home east', 'db-2 Joined Target west', 'db-3 Joined Target west'],
      ['db-0 Joined Source east', 'db-1 Joined Home west'],
    ]);
    expect([before.length, await running()]).toEqual([4, before]);

    const skipsAddressCheck = async () => JSON.stringify(await live.there.list('pods')).includes('skip-client-san');
    expect(await skipsAddressCheck()).toBe(true);
    await hub.ok('post', `/operations/${moves[0].id}/resume`);
    await copying.there.kubectl('delete', 'quota', 'room');
    await setFinalizers([]);
    for (const move of moves) await untilEnded(hub, move);
    for (const { id } of [copying, switched]) await runOperation(hub, id, { type: 'Release' });
    for (const { ready, client, namespace } of [live, copying, switched]) {
      const { status } = await ready();
      expect([status.placement.context, status.otherPlacement]).toEqual(['west', undefined]);
      await untilWriting(client);
      expect(await client.stop()).toEqual(NOTHING_MISSED);
      expect(await hubObjectsIn(namespace)).toEqual([]);
    }
    expect(await skipsAddressCheck()).toBe(false);
  },
);
