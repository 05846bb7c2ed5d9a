import { join } from 'node:path';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, inject, it } from 'vitest';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { endedBackup, filesIn, fill, importOf, objectPath, startBackup } from '../support/backups.js';
import { east, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { runOperation } from '../support/operations.js';
import { Relay } from '../support/relay.js';
import { holdEveryShard, jobHolders, ownerFirst, untilShared } from '../support/replicas.js';
import { clusterManifest, createDatabase, eventually, query, TestHub, unique } from '../support/test-hub.js';
import { startSilentStore } from '../support/silent-store.js';

const MIB = 2 ** 20;

describe('three hubs on one database', () => {
  let hubs: TestHub[];
  let etcd: LocalEtcd;
  const ids = Array.from({ length: 24 }, (_, index) => `fleet/db-${index}`);
  const signal = ({ process }: TestHub, name: NodeJS.Signals) => process.child.kill(name);
  const untilAllPolled = (hub: TestHub) => Promise.all(ids.map((id) => hub.afterPolls(id, 1)));

  beforeAll(async () => {
    const env = {
      ETCDHUB_DATABASE_URL: await createDatabase(),
      ETCDHUB_BACKUP_DIR: join(inject('scratchFolder'), unique('shared')),
    };
    etcd = await startLocalEtcd({ build: newestEtcd, size: 1 });
    hubs = await Promise.all([1, 2, 3].map(() => TestHub.start({ env })));
    await hubs[0]!.apply(...ids.map((id) => importOf(id, etcd, { allowMaintenance: true })));
    await untilShared(hubs);
  });
  afterEach(() => hubs.forEach((hub) => signal(hub, 'SIGCONT')));
  afterAll(() => Promise.all([etcd.stop(), ...hubs.map((hub) => hub.stop())]));

  it('split the fleet, and each serves all of it, operations too', async () => {
    const { items } = await hubs[1]!.ok('get', '/replicas');
    const shares = items.map(({ clusters }: { clusters: number }) => clusters);
    expect([shares.length, shares.reduce((sum: number, share: number) => sum + share)]).toEqual([3, ids.length]);
    expect((await hubs[0]!.cli(['replicas'])).stdout.trim().split('\n')).toHaveLength(4);
    await untilAllPolled(hubs[2]!);
    await fill(etcd, 1);
    for (const [index, id] of ids.slice(0, 6).entries())
      await runOperation(hubs[index % 3]!, id, { type: 'Defragment' });
    for (const id of ids) expect((await hubs[0]!.reasons(id)).filter((reason) => reason === 'Created')).toHaveLength(1);
  });

  it.each(['SIGTERM', 'SIGKILL'] as const)('take over from one that gets %s, and share with it again', async (name) => {
    const [leaving, ...others] = hubs as [TestHub, TestHub, TestHub];
    await leaving.stop(name);
    await untilShared(others);
    // One that drains has left by itself.
    expect(others.some(({ process }) => process.output().includes('A replica is gone'))).toBe(name === 'SIGKILL');
    await untilAllPolled(others[0]);
    await leaving.launch();
    await untilShared(hubs);
  });

  it("keep to the fleet's limit of backups and to one for each cluster, and take over those of one that dies", async (test) => {
    const silent = await startSilentStore();
    test.onTestFinished(silent.close);
    await hubs[0]!.apply(silent.secretIn('fleet'));
    const backups: string[] = [];
    for (const [index, id] of [ids[0]!, ...ids.slice(0, 6)].entries())
      backups.push(await startBackup(hubs[index % 3]!, id, silent.destination));
    const attempts = (hub: TestHub) =>
      Promise.all(backups.map(async (id) => (await hub.ok('get', objectPath('backups', id))).status.attempts));
    await expect.poll(silent.held).toBe(4);
    await untilAllPolled(hubs[0]!);
    expect(await attempts(hubs[0]!)).toEqual([1, 0, 1, 1, 1, 0, 0]);

    const holders = [...(await jobHolders(hubs[0]!)).values()];
    const dying = hubs.find(({ process }) => process.child.pid === holders[0])!;
    const other = hubs.find((hub) => hub !== dying)!;
    await dying.stop('SIGKILL');
    await expect.poll(silent.held).toBe(4 + holders.filter((pid) => pid === holders[0]).length);
    expect((await jobHolders(other)).size).toBe(4);
    expect((await attempts(other)).map((count) => count > 0)).toEqual([true, false, true, true, true, false, false]);
    silent.refuseAll();
    await Promise.all(backups.map((backup) => endedBackup(other, backup)));
    await dying.launch();
    await untilShared(hubs);
  });

  it('take a backup although another replica owns every shard', async (test) => {
    const env = { ETCDHUB_DATABASE_URL: await createDatabase() };
    const hub = await TestHub.start({ env });
    test.onTestFinished(() => hub.stop().then(() => undefined));
    await hub.apply(importOf('shop/alone', etcd));
    await hub.stop();
    await holdEveryShard(hub);
    await hub.launch();
    const backup = await startBackup(hub, 'shop/alone');
    expect((await endedBackup(hub, backup)).status.phase).toBe('Completed');
  });

  it('finish the backup of one that freezes with the inventory locked, which adds nothing when it wakes', async (test) => {
    const relay = await Relay.to(etcd.endpoints[0]!);
    test.onTestFinished(() => relay.close());
    const [any] = hubs as [TestHub];
    const addressMap = { [new URL(etcd.endpoints[0]!).host]: `127.0.0.1:${relay.port}` };
    await fill(etcd, 40, MIB / 4);
    await any.apply(
      clusterManifest('shop/orders', { provider: 'imported', connection: { endpoints: etcd.endpoints, addressMap } }),
    );
    relay.tamper = (_chunk, { to, bytes }) => (to === 'client' && bytes > 6 * MIB ? 'stall' : undefined);
    const backup = await startBackup(any, 'shop/orders', { objectURLTemplate: 'file:///frozen/a.db' });
    await expect
      .poll(async () => (await any.ok('get', objectPath('backups', backup))).status.progress?.doneBytes)
      .toBeGreaterThan(MIB);
    const [holder] = (await jobHolders(any)).values();
    const frozen = hubs.find(({ process }) => process.child.pid === holder)!;
    const others = hubs.filter((hub) => hub !== frozen) as [TestHub, TestHub];

    // A row that is locked here keeps its edit, and so the inventory's lock, waiting until it has been frozen.
    const blocker = new pg.Client(frozen.databaseUrl);
    await blocker.connect();
    await blocker.query("BEGIN; SELECT FROM clusters WHERE name = 'db-0' FOR NO KEY UPDATE");
    const edit = frozen
      .request('patch', '/namespaces/fleet/clusters/db-0', { metadata: { labels: { by: 'frozen' } } })
      .then(({ status }) => status);
    await expect
      .poll(() =>
        query(
          frozen.databaseUrl,
          "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'",
        ),
      )
      .toHaveLength(1);
    signal(frozen, 'SIGSTOP');
    await blocker.end();
    relay.tamper = undefined;

    await untilShared(others);
    await untilAllPolled(others[0]);
    const { status } = await endedBackup(others[0], backup);
    expect(status).toMatchObject({ phase: 'Completed', attempts: 2 });
    signal(frozen, 'SIGCONT');
    expect(await edit).toBe(503);
    await untilShared(hubs);
    await untilAllPolled(frozen);
    expect((await frozen.ok('get', objectPath('backups', backup))).status).toEqual(status);
    expect((await frozen.reasons('shop/orders')).filter((reason) => reason.startsWith('Backup'))).toEqual([
      'BackupSucceeded',
    ]);
    expect(await filesIn(frozen.fileOf('file:///frozen'))).toEqual(['a.db', 'a.db.etcdhub.json']);
    expect((await frozen.cluster(ids[0]!)).metadata.labels).toEqual({});
  });

  it.skipIf(noKubernetes)(
    'take each membership step once, when the owner freezes in the middle of growing a cluster',
    async (test) => {
      await hubs[0]!.addContexts(east);
      const { id, namespace, created, keys } = await startNativeCluster(hubs[0]!, test, { size: 1 });
      const [frozen, other] = (await ownerFirst(hubs, created.metadata.uid!)) as [TestHub, TestHub];
      await other.patchSpec(id, { size: 3 });
      await eventually(async () => expect((await other.cluster(id)).status.members.length).toBeGreaterThan(1), 90_000);
      signal(frozen, 'SIGSTOP');

      const grown = await other.until(id, 'Ready', { status: 'True' }, 180_000);
      expect(grown.status.members.map(({ name }) => name)).toEqual(['db-0', 'db-1', 'db-2']);
      const state = async () => [
        (await other.reasons(id)).filter((reason) => !/^(Finding|Health|Leader)/.test(reason)),
        await namespace.podIdentities(''),
        (await other.cluster(id)).status.members.map((member) => member.id),
      ];
      const before = await state();
      signal(frozen, 'SIGCONT');
      await untilShared(hubs);
      await frozen.afterPolls(id, 3);
      expect([await state(), await keys()]).toEqual([before, ['first']]);
      expect((await other.reasons(id)).filter((reason) => reason === 'MemberPromoted')).toHaveLength(2);
    },
  );
});
