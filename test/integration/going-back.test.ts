import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it, type TestContext } from 'vitest';
import type { Etcd3 } from 'etcd3';
import { clientWith, makeToken } from '../support/access.js';
import { backUp, importOf } from '../support/backups.js';
import {
  momentBetween,
  revisionOf,
  startLogged,
  startOwnEtcd,
  startOwnHub,
  statusOfSnapshot,
  untilLogged,
} from '../support/history.js';
import { newestEtcd } from '../support/kubernetes.js';
import { planOf, postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { Relay } from '../support/relay.js';
import { clusterManifest, clusterPath, query, TestHub, unique } from '../support/test-hub.js';

async function putAll(client: Etcd3, values: Record<string, string | Buffer>): Promise<void> {
  const puts = Object.entries(values).map(([key, value]) => ({
    request_put: { key: Buffer.from(key), value: Buffer.from(value) },
  }));
  while (puts.length > 0) await client.kv.txn({ success: puts.splice(0, 100) });
}

const many = (amount: number, prefix: string) =>
  Object.fromEntries(Array.from({ length: amount }, (_, index) => [prefix + index, `value ${index}`]));
const compactAll = async (client: Etcd3) => client.kv.compact({ revision: await revisionOf(client), physical: true });

describe('going back', { concurrent: true }, () => {
  let hub: TestHub;

  const get = (id: string, route: string) => hub.ok('get', `${clusterPath(id)}/${route}`);
  const shown = ({ items }: { items: any[] }) => items.map(({ revision, type, key }) => `${revision} ${type} ${key}`);

  /** An import with no log. */
  async function startPlain(test: TestContext, spec: object = { allowMaintenance: true }, args: string[] = []) {
    const [etcd, id] = [await startOwnEtcd(test, { args }), `${unique('team')}/db`];
    await hub.apply(importOf(id, etcd, spec));
    await hub.untilHealth(id, 'Healthy');
    return { etcd, id };
  }

  beforeAll(async () => void (hub = await TestHub.start()));
  afterAll(() => hub.stop());

  it('shows the keys of any time, their changes and the largest deletion, after etcd has forgotten them', async (test) => {
    const { etcd, id, namespace } = await startLogged(hub, test);
    const { client } = etcd;
    await putAll(client, { ...many(30, '/app/config/'), '/app/\x01odd': 'x' });
    await client.put('/app/config/7').value('edited');
    const before = await momentBetween(hub, id);
    await client.delete().prefix('/app/config/');
    await client.put('/app/config/7').value('again');
    await untilLogged(hub, id, 6);
    await compactAll(client);

    expect(await get(id, `keys?prefix=/app/&time=${before}`)).toMatchObject({
      revision: 4,
      time: before,
      items: [{ key: '/app/\\x01odd' }, { key: '/app/config/', count: 30 }],
    });
    expect((await get(id, 'keys?key=/app/config/7&revision=3')).items[0]).toMatchObject({
      version: 1,
      value: { text: 'value 7' },
    });
    await hub.request('get', `${clusterPath(id)}/keys?key=/app/config/7&revision=5`).expect(404);
    expect(shown(await get(id, 'changes?key=/app/config/7'))).toEqual(
      ['3 Put', '4 Put', '5 Delete', '6 Put'].map((one) => `${one} /app/config/7`),
    );
    expect(shown(await get(id, `changes?prefix=/app/config/7&until=${before}`))).toHaveLength(2);
    const paged: string[] = [];
    for (let token: string | null = ''; token !== null;) {
      const page = await get(id, `changes?since=${before}&limit=7&continue=${token}`);
      paged.push(...shown(page));
      token = page.continue;
    }
    expect([paged.length, new Set(paged).size]).toEqual([31, 31]);

    const listed = await hub.cli(['changes', id, '--prefix', '/app/', '--since', '1h']);
    expect(listed.stdout).toMatch(/Z +5 +Delete +\/app\/config\/12\n/);
    expect(listed.stderr).toContain(`etcdhub restore-keys ${id} --prefix /app/config/ --revision 4 --dry-run`);
    expect((await hub.cli(['key', id, '/app/config/7', '--time', before])).stdout).toBe('edited\n');
    const file = join(inject('scratchFolder'), unique('cli'));
    expect((await hub.cli(['backup', 'download', id, file, '--revision', '4'])).stderr).toMatch(
      /As of revision 4, at 20/,
    );
    expect((await statusOfSnapshot(file, newestEtcd)).revision).toBe(4);
    expect((await hub.cli(['status', id])).stdout).toMatch(/RECOVERABLE FROM.*\n.* 2 to 6/);

    for (const [point, detail] of [
      [
        'time=2001-01-01T00:00:00Z',
        /outside every recovery window .* nearest point is .*, at revision 2\. etcd itself has the revisions 6 to 6/,
      ],
      ['time=2999-01-01T00:00:00Z', /has yet to come/],
      ['revision=900', /nearest point is .*, at revision 6/],
      ['time=14:31', /time: Has no time zone/],
      ['time=1m&revision=3', /revision: Cannot stand with time/],
    ] as const)
      expect((await hub.request('get', `${clusterPath(id)}/keys?${point}`).expect(422)).body.detail).toMatch(detail);

    await hub.delete(id);
    expect((await get(id, `keys?prefix=/app/config/&time=${before}`)).total).toBe(30);
    const audited = await query(
      hub.databaseUrl,
      `SELECT DISTINCT action FROM audit WHERE namespace = '${namespace}' AND action ~ 'read|download'`,
    );
    expect(audited.map(({ action }: any): string => action).sort()).toEqual(['download', 'read changes', 'read keys']);
  });

  it('needs no log where etcd still has the history', async (test) => {
    const { etcd, id } = await startPlain(test);
    await putAll(etcd.client, { a: '1', b: '1' });
    await etcd.client.put('a').value('2');
    await etcd.client.delete().all();
    await etcd.client.kv.compact({ revision: 2 });

    const changes = await get(id, 'changes?since=1h');
    expect([shown(changes), changes.notes]).toEqual([
      ['3 Put a', '4 Delete a', '4 Delete b'],
      [expect.stringMatching(/begins at revision 3/), expect.stringMatching(/keeps no times/)],
    ]);
    expect((await get(id, 'deletions')).items).toEqual([
      { count: 2, prefix: '', prefixBase64: '', fromRevision: 4, toRevision: 4 },
    ]);
    expect((await get(id, 'keys?key=a&revision=2')).items[0].value.text).toBe('1');
    expect((await hub.request('get', `${clusterPath(id)}/keys?revision=1`).expect(422)).body.detail).toMatch(
      /etcd itself has the revisions 2 to 4/,
    );

    const { uid } = (await hub.cluster(id)).metadata;
    await test.expect
      .poll(() =>
        query(
          hub.databaseUrl,
          `UPDATE history SET time = time - interval '1 day', revision = 3 WHERE cluster_uid = '${uid}' RETURNING 1`,
        ),
      )
      .not.toEqual([]);
    expect(await get(id, 'keys?time=1h')).toMatchObject({
      revision: 3,
      notes: [expect.stringMatching(/No log has that time/)],
    });
    const guess = await postOperation(hub, id, { type: 'RestoreKeys', prefix: '', time: '1h ago' }).expect(422);
    expect(guess.body.detail).toMatch(/nearest that the hub can date is revision 3/);
    await runOperation(hub, id, { type: 'RestoreKeys', prefix: '', revision: 3 });
    expect(await etcd.client.getAll().strings()).toEqual({ a: '2', b: '1' });
  });

  it('puts back what is missing, or with Exact all as it was, and says what it does with leases', async (test) => {
    const { etcd, id } = await startLogged(hub, test);
    const { client } = etcd;
    const [live, ended] = await Promise.all(
      [600, 600].map(async (TTL) => (await client.leaseClient.leaseGrant({ TTL })).ID),
    );
    await putAll(client, {
      '/p/deleted': 'old',
      '/p/edited': 'old',
      '/p/same': 'old',
      '/p/large': randomBytes(1_400_000),
      '/q/deleted': 'old',
    });
    await client.put('/p/live').value('old').lease(live!);
    await client.put('/p/ended').value('old').lease(ended!);
    const time = await momentBetween(hub, id);
    for (const key of ['/p/deleted', '/p/large', '/p/live', '/q/deleted']) await client.delete().key(key);
    await client.leaseClient.leaseRevoke({ ID: ended! });
    await putAll(client, { '/p/edited': 'new', '/p/same': 'old', '/p/added': 'new' });
    await untilLogged(hub, id, await revisionOf(client));
    await compactAll(client);
    const state = async () => ({
      ...(await client.getAll().prefix('/').strings()),
      '/p/large': (await client.get('/p/large').buffer())?.length,
    });
    const [request, before] = [{ type: 'RestoreKeys', prefix: '/p/', time }, await revisionOf(client)];

    const plan = await planOf(hub, id, { ...request, mode: 'Exact' });
    expect(plan.keys!.items.map(({ action, key }) => `${action} ${key}`)).toEqual([
      'Delete /p/added',
      'Create /p/deleted',
      'Revert /p/edited',
      'Skip /p/ended',
      'Create /p/large',
      'Create /p/live',
    ]);
    expect(plan.warnings.join()).toMatch(/leaves out 1 key whose lease has ended/);
    expect(await revisionOf(client)).toBe(before);

    const done = await runOperation(hub, id, request);
    expect(done.message).toMatch(/^Made 3 keys again, left out 1 whose lease has ended, from revision 5/);
    expect(JSON.stringify(done)).not.toContain('/p/deleted');
    const missing = {
      '/p/added': 'new',
      '/p/deleted': 'old',
      '/p/edited': 'new',
      '/p/large': 1_400_000,
      '/p/live': 'old',
      '/p/same': 'old',
    };
    expect(await state()).toEqual(missing);
    expect((await client.get('/p/live').exec()).kvs[0]!.lease).toBe(live);

    expect((await hub.cli(['restore-keys', id, '--prefix', '/p/', '--time', time, '--mode', 'exact'])).code).toBe(1);
    const exact = await hub.cli([
      'restore-keys',
      id,
      '--prefix',
      '/p/',
      '--time',
      time,
      '--mode',
      'exact',
      '--ended-leases',
      'Detach',
      '--yes',
    ]);
    expect(exact.stdout).toMatch(/Made 1 key again, reverted 1, deleted 1/);
    expect(await state()).toEqual({ ...missing, '/p/added': undefined, '/p/edited': 'old', '/p/ended': 'old' });
    expect((await client.get('/p/ended').exec()).kvs[0]!.lease).toBe('0');
  });

  it("takes keys from another cluster's backup, within etcd's limits on a transaction", async (test) => {
    const { etcd, id } = await startPlain(test, undefined, ['--max-txn-ops=8']);
    const [other, otherId] = [await startOwnEtcd(test), id.replace('/db', '/other')];
    await other.client.put('/same-revision').value('theirs');
    await putAll(other.client, many(40, '/k/'));
    await etcd.client.put('/same-revision').value('ours');
    await hub.apply(importOf(otherId, other));
    await hub.untilHealth(otherId, 'Healthy');
    const { metadata } = await backUp(hub, otherId, { compression: 'gzip' });
    await runOperation(hub, id, { type: 'RestoreKeys', prefix: '/', backup: metadata.name, mode: 'Exact' });
    expect(await etcd.client.getAll().strings()).toEqual(await other.client.getAll().strings());
  });

  it('leaves alone what is written meanwhile, and goes on after a crash', async (test) => {
    const own = await startOwnHub(test);
    const [etcd, id] = [await startOwnEtcd(test), `${unique('team')}/db`];
    const relay = await Relay.to(etcd.endpoints[0]!);
    test.onTestFinished(() => relay.close());
    const addressMap = { [new URL(etcd.endpoints[0]!).host]: `127.0.0.1:${relay.port}` };
    await own.apply(
      clusterManifest(id, {
        provider: 'imported',
        allowMaintenance: true,
        connection: { endpoints: etcd.endpoints, addressMap },
      }),
    );
    await own.untilHealth(id, 'Healthy');
    const wanted = { ...many(600, '/k/'), '/z/deleted': 'old', '/z/edited': 'old', '/z/kept': 'old' };
    await putAll(etcd.client, wanted);
    const revision = await revisionOf(etcd.client);
    await etcd.client.delete().prefix('/k/');
    await etcd.client.delete().key('/z/deleted');
    await putAll(etcd.client, { '/z/edited': 'bad', '/z/new': 'bad' });
    // The hub dies as it sends the value of the 200th key or so.
    const killed = new Promise((resolve) => {
      relay.tamper = (chunk, { to }) => {
        if (to === 'server' && chunk.includes('value 299')) resolve(own.stop('SIGKILL'));
      };
    });
    const operation = await startOperation(own, id, { type: 'RestoreKeys', prefix: '/', revision, mode: 'Exact' });
    await killed;
    relay.tamper = undefined;
    expect(await etcd.client.getAll().prefix('/k/').count()).toBeLessThan(600);
    await putAll(etcd.client, { '/z/deleted': 'theirs', '/z/edited': 'theirs', '/z/new': 'theirs' });
    await etcd.client.delete().key('/z/kept');
    await own.launch();

    expect((await untilEnded(own, operation)).message).toMatch(
      /^Made 600 keys again, left 3 that somebody wrote meanwhile/,
    );
    const theirs = { '/z/deleted': 'theirs', '/z/edited': 'theirs', '/z/new': 'theirs', '/z/kept': undefined };
    expect(await etcd.client.getAll().strings()).toEqual({ ...wanted, ...theirs });
  });

  it('asks for the right to read keys, for allowMaintenance, and for one point', async (test) => {
    const { id } = await startPlain(test, {});
    const request = { type: 'RestoreKeys', prefix: '/', revision: 1 };
    expect((await postOperation(hub, id, request).expect(409)).body.code).toBe('MaintenanceNotAllowed');
    await hub.patchSpec(id, { allowMaintenance: true });
    const blind = clientWith(hub, (await makeToken(hub, { role: 'operator', namespaces: [id.split('/')[0]] })).token);
    for (const route of ['snapshot', 'changes', 'deletions', 'keys?revision=1'])
      await blind('get', `${clusterPath(id)}/${route}`).expect(403);
    await blind('post', `${clusterPath(id)}/operations?dryRun=true`, request).expect(403);
    for (const [fields, path] of [
      [{ prefix: undefined }, 'prefix'],
      [{ revision: undefined }, 'time'],
      [{ backup: 'any' }, 'backup'],
      [{ revision: undefined, backup: 'none' }, 'backup'],
      [{ mode: 'exact' }, 'mode'],
      [{ type: 'Rewind', prefix: undefined }, 'type'],
    ] as const)
      expect((await postOperation(hub, id, { ...request, ...fields }).expect(422)).body.errors[0].path).toBe(path);
  });
});
