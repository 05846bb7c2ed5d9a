import pg from 'pg';
import { DataSource } from 'typeorm';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { alsoLock, Inventory } from '../../src/platform/database/inventory.js';
import { namespaceLock } from '../../src/platform/database/locks.js';
import { connectionOptions } from '../../src/platform/database/prepare.js';
import { clientWith, makeToken } from '../support/access.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { untilShared } from '../support/replicas.js';
import { clusterManifest, createDatabase, query, secretManifest, TestHub, unique } from '../support/test-hub.js';

let hubs: [TestHub, TestHub];
let kubeconfig: string;
let databaseUrl: string;

const native = (id: string, context: string, spec: object = {}, metadata: object = {}) =>
  clusterManifest(id, { provider: 'native', context, version: '3.6.4', ...spec }, metadata);
const statusOf = (request: PromiseLike<{ status: number }>) => Promise.resolve(request).then(({ status }) => status);
const waitingInPostgres = () =>
  query(databaseUrl, "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'");

/** Stands for a long request: an apply sticks at this Secret until the returned function is called. */
async function stickAt(id: string): Promise<() => Promise<void>> {
  await hubs[0].apply(secretManifest(id, { a: 'before' }));
  return lockRows(`secrets WHERE namespace || '/' || name = '${id}'`);
}

async function lockRows(rows: string): Promise<() => Promise<void>> {
  const blocker = new pg.Client(databaseUrl);
  await blocker.connect();
  await blocker.query(`BEGIN; SELECT FROM ${rows} FOR NO KEY UPDATE`);
  onTestFinished(() => blocker.end());
  return () => blocker.end();
}

beforeAll(async () => {
  databaseUrl = await createDatabase();
  const start = () => TestHub.start({ env: { ETCDHUB_DATABASE_URL: databaseUrl } });
  hubs = await Promise.all([start(), start()]);
  kubeconfig = kubeconfigFor(`http://127.0.0.1:${await closedPort()}`);
  await hubs[0].ok('put', '/contexts/shared', { kubeconfig });
  await untilShared(hubs);
});
afterAll(() => Promise.all(hubs.map((hub) => hub.stop())));

describe("a tenant's long request", () => {
  it("holds no other's write, nor does what queues behind it, on either hub", async () => {
    const relabelled = { labels: { round: 'two' } };
    await hubs[0].apply(native('slow/last', 'shared'));
    await hubs[0].until('slow/last', 'Synced', { reason: 'ContextUnreachable' });
    const release = await lockRows("clusters WHERE namespace = 'slow'");
    const documents = [native('slow/first', 'shared'), native('slow/last', 'shared', {}, relabelled)];
    const held = [statusOf(hubs[0].request('post', '/apply?dryRun=true', documents))];
    await expect.poll(waitingInPostgres).toHaveLength(1);

    // More requests than a pool has connections, and two writers that need the same context or the same two namespaces.
    for (const hub of hubs) {
      for (let index = 0; index < 30; index += 1)
        held.push(statusOf(hub.request('post', '/apply', [secretManifest(`slow/${unique('s')}`, { a: 'b' })])));
      held.push(statusOf(hub.request('put', '/contexts/shared', { labels: { tier: 'one' } })));
      const both = ['quick', 'slow'].map((namespace) => secretManifest(`${namespace}/${unique('s')}`, { a: 'b' }));
      held.push(statusOf(hub.request('post', '/apply', both)));
    }
    let ended = 0;
    for (const request of held) void request.then(() => (ended += 1));
    for (const hub of [...hubs, ...hubs]) {
      await hub.apply(native(`quick/${unique('db')}`, 'shared'));
      await makeToken(hub, { role: 'viewer' });
    }
    expect(ended).toBe(0);

    await release();
    expect(new Set(await Promise.all(held))).toEqual(new Set([200]));
  });

  it('leaves connections to others while the engine waits for its rows', async () => {
    const contexts = ['a', 'b', 'c', 'd', 'e', 'f'];
    for (const context of contexts) await hubs[0].ok('put', `/contexts/${context}`, { kubeconfig });
    const ids = Array.from({ length: 48 }, (_, index) => `wide/db-${index}`);
    await hubs[0].apply(...ids.map((id, index) => native(id, contexts[index % 6]!)));
    for (const id of ids) await hubs[0].until(id, 'Synced', { reason: 'ContextUnreachable' });
    // Each cluster now has something to store at its next pass, which a change of its context brings on.
    await query(databaseUrl, `UPDATE clusters SET spec = spec || '{"paused": true}' WHERE namespace = 'wide'`);
    const release = await lockRows("clusters WHERE namespace = 'wide'");
    for (const context of contexts) await hubs[0].ok('put', `/contexts/${context}`, { labels: { woken: 'yes' } });

    await hubs[1].apply(native('quick/beside', 'shared'));
    await hubs[0].until('quick/beside', 'Synced', { reason: 'ContextUnreachable' });
    expect(await waitingInPostgres()).toEqual([]);
    await release();
    for (const id of ids) await hubs[0].until(id, 'Synced', { reason: 'Paused' });
  });

  it('does not lock a namespace that it names and may not write in', async () => {
    const asTenant = clientWith(hubs[0], (await makeToken(hubs[0], { role: 'operator', namespaces: ['own'] })).token);
    const release = await stickAt('own/stuck');
    const documents = ['own/stuck', 'quick/foreign'].map((id) => secretManifest(id, { a: 'after' }));
    const held = statusOf(asTenant('post', '/apply', documents));
    await expect.poll(waitingInPostgres).toHaveLength(1);
    await hubs[1].apply(secretManifest('quick/foreign', { a: 'b' }));
    await release();
    expect(await held).toBe(403);
  });
});

describe('changes of different namespaces', () => {
  it('give a name in a context to one of them, in whatever order they ask', async () => {
    const places = ['one', 'two', 'three'];
    const statuses = await Promise.all(
      [0, 1, 2, 3].map((index) => {
        const documents = places.map((place) =>
          native(`rival-${index}/${place}`, 'shared', { targetNamespace: place }),
        );
        return statusOf(hubs[index % 2]!.request('post', '/apply', index < 2 ? documents : documents.toReversed()));
      }),
    );
    expect(statuses.toSorted((a, b) => a - b)).toEqual([200, 409, 409, 409]);
  });

  it('keep a context from being removed under a cluster that is being stored', async () => {
    await hubs[0].ok('put', '/contexts/doomed', { kubeconfig });
    await hubs[0].apply(native('late/last', 'shared'));
    await hubs[0].until('late/last', 'Synced', { reason: 'ContextUnreachable' });
    const release = await lockRows("clusters WHERE namespace = 'late'");
    const documents = [native('late/first', 'doomed'), native('late/last', 'shared', { paused: true })];
    const applied = statusOf(hubs[0].request('post', '/apply', documents));
    await expect.poll(waitingInPostgres).toHaveLength(1);
    const removed = Promise.resolve(hubs[1].request('delete', '/contexts/doomed'));
    await hubs[1].apply(secretManifest('quick/meanwhile', { a: 'b' }));
    await release();
    expect([await applied, (await removed).body.code]).toEqual([200, 'ContextInUse']);
  });
});

describe('the inventory', () => {
  async function twoInventories(): Promise<[Inventory, Inventory]> {
    const dataSource = await new DataSource(connectionOptions(databaseUrl)).initialize();
    onTestFinished(() => dataSource.destroy());
    return [new Inventory(dataSource), new Inventory(dataSource)];
  }

  /** Resolves once the change runs, to the function that ends it. */
  function holdOpen(inventory: Inventory, namespace: string, bulkOf?: string): Promise<() => Promise<void>> {
    return new Promise((running) => {
      const work = () => new Promise<void>((end) => running(() => (end(), change)));
      const change: Promise<void> = inventory.change({ namespace }, work, { bulkOf });
    });
  }

  it("gives up a wait with its signal's reason, whichever hub has the lock and whenever it is asked for", async () => {
    const [here, there] = await twoInventories();
    const end = await holdOpen(here, 'taken');
    for (const inventory of [here, there])
      for (const namespace of ['taken', 'free']) {
        const signal = AbortSignal.timeout(100);
        const change = inventory.change({ namespace }, (manager) => alsoLock(manager, namespaceLock('taken')), {
          signal,
        });
        expect(await change.catch((error: unknown) => error)).toBe(signal.reason ?? 'not aborted');
      }
    await end();
    await expect(there.change({ namespace: 'taken' }, () => Promise.resolve('ran'))).resolves.toBe('ran');
  });

  it("runs one bulk change of a tenant at a time, beside other tenants'", async () => {
    const [inventory] = await twoInventories();
    const endFirst = await holdOpen(inventory, 'first', 'greedy');
    let hasStarted = false;
    const second = holdOpen(inventory, 'second', 'greedy').finally(() => (hasStarted = true));
    await (
      await holdOpen(inventory, 'third', 'modest')
    )();
    expect(hasStarted).toBe(false);
    await endFirst();
    await (
      await second
    )();
  });

  it('takes more namespaces than Postgres has locks', async () => {
    const [inventory] = await twoInventories();
    const locks = Array.from({ length: 50_000 }, (_, index) => namespaceLock(`n-${index}`));
    await expect(inventory.change(locks, () => Promise.resolve('ran'))).resolves.toBe('ran');
  });
});
