import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { kubectl } from '../sandbox/index.js';
import { connectApplication } from '../support/application.js';
import { IS_ALL, itInAll } from '../support/breadth.js';
import { untilFinding } from '../support/findings.js';
import { noKubernetes } from '../support/kubernetes.js';
import { hubObjectsIn, untilWriting } from '../support/moves.js';
import { operationsOf, postOperation } from '../support/operations.js';
import { contextsOf, ONE_IN_EACH, REGIONS, Regions, spreadOf, type Region } from '../support/regions.js';
import { NOTHING_MISSED } from '../support/steady-client.js';
import { clusterManifest, clusterPath, eventually, TestHub } from '../support/test-hub.js';

const LONG_MS = 900_000;

// The tests share one cluster and one writer, and each leaves both sound for the next.
describe.skipIf(noKubernetes)('a cluster with one voter in each of three contexts, under a writer', () => {
  let hub: TestHub;
  let regions: Regions;
  let db: Awaited<ReturnType<Regions['declare']>>;
  const cleanUps: (() => unknown)[] = [];
  const leaderContext = async () =>
    (await hub.cluster(db.id)).status.members.find(({ role }) => role === 'Leader')?.context;
  const prefer = async (region: Region) => {
    const spread = ONE_IN_EACH.spread.map((share) => ({ ...share, preferLeader: share.context === region }));
    await hub.patchSpec(db.id, { spread });
    await expect.poll(leaderContext, { timeout: 60_000 }).toBe(region);
    await db.ready();
  };
  const memberIds = async () => (await db.ready()).status.members.map(({ id }) => id);

  /** The leader's context is the one that fails. */
  async function lose(region: Region, fail: () => Promise<() => Promise<unknown>>): Promise<void> {
    await prefer(region);
    const before = await memberIds();
    db.client.longestGapMs = 0;
    const mend = await fail();
    await eventually(
      async () =>
        expect((await hub.cluster(db.id)).status).toMatchObject({ health: 'Degraded', contextFaultTolerance: 0 }),
      90_000,
    );
    await untilWriting(db.client);
    console.log(`without ${region}, the longest gap between two writes was ${Math.round(db.client.longestGapMs)} ms`);
    await untilFinding(hub, db.id, 'spread', { severity: 'warning', message: expect.stringContaining(region) });
    await mend();
    expect(await memberIds()).toEqual(before);
  }

  beforeAll(async () => {
    const zones = IS_ALL ? { east: ['a', 'b'], west: ['a'], north: ['a'] } : {};
    [hub, regions] = await Promise.all([TestHub.start(), Regions.start(zones)]);
    await regions.register(hub);
    const lasting = { onTestFinished: (cleanUp: any) => void cleanUps.unshift(cleanUp) };
    db = await regions.declare(hub, lasting, { spread: ONE_IN_EACH.spread, deletionPolicy: 'Delete' });
  }, 480_000);
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
    await hub.stop().finally(() => regions.stop());
  });

  it('serves the same data in each context, and says that it may lose one', async () => {
    const { spec, status } = db.created;
    expect([spec.size, contextsOf(db.created), status.contextFaultTolerance]).toEqual([
      3,
      ['east', 'north', 'west'],
      1,
    ]);
    expect(status.spread!.roundTripMs).toEqual(expect.any(Number));
    for (const [index, { context, endpoints }] of status.spread!.contexts.entries()) {
      const place = db.places[context as Region];
      const etcd = await connectApplication(place, { ...db.created, status: { ...status, endpoints } });
      await eventually(() => etcd.put(`from/${context}`).value('x').exec());
      expect(
        await etcd
          .getAll()
          .prefix('from/')
          .count()
          .finally(() => etcd.close()),
      ).toBe(index + 1);
      expect(await place.names('pods')).toEqual([`db-${index}-0`]);
    }
    await untilFinding(hub, db.id, 'spread', { severity: 'ok', message: 'It may lose 1 context of 3.' });
    expect((await hub.apply(db.manifest)).items[0].action).toBe('unchanged');
    expect((await hub.ok('get', '/clusters?context=north')).items).toHaveLength(1);
    expect((await postOperation(hub, db.id, { type: 'Move', context: 'west' })).body.detail).toContain('spec.spread');
    await hub.request('delete', '/contexts/north').expect(409);
    const smaller = JSON.stringify(clusterManifest(db.id, { ...db.manifest.spec, ...spreadOf({ east: 2, west: 1 }) }));
    expect((await hub.cli(['apply', '-f', '-', '--dry-run'], smaller)).stdout).toMatch(
      /east: create StatefulSet \S+db-3.*north: delete PersistentVolumeClaim \S+db-2-data/s,
    );
    expect((await hub.cli(['status', db.id])).stdout).toMatch(/or the loss of 1 context.*north +1\/1 +db-2/s);
  });

  it('replaces no member of a context that is cut off, and goes on without it', async () => {
    await hub.patchSpec(db.id, { maintenance: { replace: { after: '10s' } } });
    await lose('east', async () => {
      const mend = await regions.cutOff('east');
      await hub.until(db.id, 'Synced', { reason: 'ContextCutOff' });
      await untilFinding(hub, db.id, 'healthy', { remedy: expect.stringContaining('No member in context east') });
      return mend;
    });
    expect(await operationsOf(hub, db.id)).toEqual([]);
    await hub.patchSpec(db.id, { maintenance: null });
  });

  itInAll('goes on without each other context that is cut off', async () => {
    for (const region of ['west', 'north'] as const) await lose(region, () => regions.cutOff(region));
  });

  itInAll(
    'goes on while each context in turn has no power',
    async () => {
      for (const region of REGIONS) await lose(region, () => regions.powerOff(region));
    },
    LONG_MS,
  );

  itInAll('gives a member time to start after a long outage', async () => {
    await hub.patchSpec(db.id, { maintenance: { replace: { after: '45s' } } });
    const before = await memberIds();
    const powerOn = await regions.powerOff('north');
    await hub.afterPolls(db.id, 25);
    await hub.afterPolls(db.id, 25);
    await powerOn();
    expect([await memberIds(), await operationsOf(hub, db.id)]).toEqual([before, []]);
    await hub.patchSpec(db.id, { maintenance: null });
  });

  itInAll('lets one context at a time evict its member', async () => {
    const nodeOf = async (region: Region) => (await db.places[region].list('pods'))[0].spec.nodeName as string;
    const [nodes, both] = [{ west: await nodeOf('west'), north: await nodeOf('north') }, ['west', 'north'] as const];
    const run = (region: 'west' | 'north', verb: string, ...flags: string[]) =>
      kubectl(regions.cluster(region), [verb, nodes[region], ...flags]);
    const drain = (region: 'west' | 'north', ...flags: string[]) =>
      run(region, 'drain', '--delete-emptydir-data', ...flags);
    await expect(drain('west', '--timeout=2s', '--dry-run=server')).rejects.toThrow('disruption budget');
    const drains = both.map((region) => drain(region, '--timeout=240s').then(() => region));
    const first = await Promise.race(drains);
    const second = both.find((region) => region !== first)!;
    await hub.afterPolls(db.id, 15);
    expect((await hub.cluster(db.id)).status.memberSummary).toBe('2/3');
    await untilWriting(db.client);
    await run(first, 'uncordon');
    await Promise.all(drains);
    await untilWriting(db.client);
    await run(second, 'uncordon');
    await db.ready();
  });

  itInAll('follows the nodes through which a member is dialled, without a restart', async () => {
    const urlsOf = async () => (await hub.cluster(db.id)).status.members.find(({ name }) => name === 'db-0')!.peerURLs;
    const [{ spec }] = await db.places.east.list('pods');
    const spare = regions.workers('east').find(({ name }) => name !== spec.nodeName)!;
    const isListed = async () => (await urlsOf()).some((url) => url.includes(`${spare.nodeAddress}:`));
    expect([await isListed(), await urlsOf()]).toEqual([true, expect.objectContaining({ length: 2 })]);
    const before = await db.pods();
    await spare.powerOff();
    await kubectl(regions.cluster('east'), ['delete', 'node', spare.name]);
    await expect.poll(isListed, { timeout: 90_000 }).toBe(false);
    await spare.powerOn();
    await expect.poll(isListed, { timeout: 120_000 }).toBe(true);
    await db.ready();
    expect(await db.pods()).toEqual(before);
  });

  it('makes up the member of a context that is away once that is taken out, and clears it when it is back', async () => {
    await prefer('east');
    const show = regions.hide('east');
    await hub.until(db.id, 'Synced', {
      reason: 'ContextUnreachable',
      message: expect.stringContaining('db-0 is left as it is'),
    });
    const evacuation = await eventually(async () => {
      const { code, stdout } = await hub.cli(['context', 'evacuate', 'east', '--to', 'west', '--confirm', 'east']);
      expect(code, stdout).toBe(0);
      return stdout;
    });
    expect(evacuation).toContain('Of 1 cluster: 1 skipped.');
    await hub.patchSpec(db.id, spreadOf({ west: 2, north: 1 }));
    const moved = await db.ready();
    expect([contextsOf(moved), moved.status.placement.context]).toEqual([['north', 'west', 'west'], 'west']);
    expect([moved.status.contextFaultTolerance, moved.status.runningSpec]).toEqual([0, undefined]);
    await untilFinding(hub, db.id, 'spread', { message: expect.stringContaining('Losing context west') });
    await show();
    await expect.poll(() => hubObjectsIn(db.places.east), { timeout: 90_000 }).toEqual([]);
    await expect.poll(async () => (await hub.cluster(db.id)).status.spread!.contexts).toHaveLength(2);
    expect(await db.client.stop()).toEqual(NOTHING_MISSED);
  });

  it('is deleted from the contexts that answer, and from the last once that is back', async () => {
    const show = regions.hide('west');
    await hub.until(db.id, 'Synced', { reason: 'ContextUnreachable' });
    await hub.request('delete', clusterPath(db.id)).expect(202);
    await hub.until(db.id, 'Synced', { message: expect.stringContaining('Only context west is left') });
    expect(await hubObjectsIn(db.places.north)).toEqual([]);
    await show();
    await hub.untilGone(db.id);
    expect(await hubObjectsIn(db.places.west)).toEqual([]);
  });
});
