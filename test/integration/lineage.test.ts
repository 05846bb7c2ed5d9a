import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it, type TestContext } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import {
  backUp,
  backupManifest,
  endedBackup,
  fill,
  importOf,
  objectPath,
  scheduleManifest,
} from '../support/backups.js';
import { findingsOf, untilFinding } from '../support/findings.js';
import { newestEtcd } from '../support/kubernetes.js';
import { ensureRelease, RELEASES } from '../support/releases.js';
import { clusterPath, eventually, query, secretManifest, TestHub, unique } from '../support/test-hub.js';

const destination = { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .UID }}.db' };

async function startEtcd({ onTestFinished }: TestContext, keys: number, size = 1): Promise<LocalEtcd> {
  const etcd = await startLocalEtcd({ build: newestEtcd, size });
  onTestFinished(() => etcd.stop());
  await fill(etcd, keys);
  return etcd;
}

/** Wipes the member's data. The member starts again with the same settings, and so with the same cluster ID. */
async function wipe(etcd: LocalEtcd, keys: number, prefix = 'other/'): Promise<void> {
  const [member] = etcd.members;
  await member!.stop();
  await rm(member!.dataDir, { recursive: true });
  await member!.start();
  await fill(etcd, keys, 16, prefix);
}

async function compact(etcd: LocalEtcd): Promise<void> {
  const { header } = JSON.parse(await etcd.etcdctl(['put', 'zzz', 'last', '-w', 'json']));
  await etcd.etcdctl(['compact', String(header.revision)]);
}

const nameOf = ({ metadata }: EtcdBackup): string => metadata.name;

function untilLastBackup(hub: TestHub, id: string, backup: EtcdBackup | undefined): Promise<void> {
  return expect.poll(async () => (await hub.cluster(id)).status.lastBackup?.name).toBe(backup && nameOf(backup));
}

describe('the lineage of a real etcd', () => {
  let hub: TestHub;

  async function declare(etcd: LocalEtcd, id = `${unique('team')}/db`, spec: object = {}) {
    await hub.apply(importOf(id, etcd, spec));
    await hub.until(id, 'Ready');
    return { id, namespace: id.split('/')[0]! };
  }
  const untilCleared = (id: string) => expect.poll(async () => (await findingsOf(hub, id)).lineage).toBeUndefined();

  beforeAll(async () => {
    hub = await TestHub.start();
  });
  afterAll(() => hub.stop());

  it('keeps the last good backup of data that was wiped and refilled while the hub was down', async (context) => {
    const etcd = await startEtcd(context, 5);
    const { id, namespace } = await declare(etcd);
    const backupTemplate = { source: { cluster: 'db' }, destination };
    const spec = { schedule: '@every 1s', backupTemplate, retention: { keep: 2 } };
    await hub.apply(scheduleManifest(`${namespace}/every`, spec));
    const backups = async (): Promise<EtcdBackup[]> => (await hub.ok('get', `/namespaces/${namespace}/backups`)).items;
    const before = await eventually(async () => {
      const { status } = await hub.cluster(id);
      expect(status.lastBackup).toBeDefined();
      return status;
    });

    await hub.stop();
    await wipe(etcd, 12);
    await hub.launch();
    const successes = async () => (await hub.reasons(id)).filter((reason) => reason === 'BackupSucceeded').length;
    await expect.poll(successes).toBeGreaterThan((await successes()) + 3);
    await hub.ok('patch', objectPath('backupschedules', `${namespace}/every`), { spec: { paused: true } });
    await expect.poll(async () => (await backups()).map(({ status }) => status.keyCount)).toEqual([5, 12, 12]);

    const [old, , latest] = await backups();
    const { status } = await hub.cluster(id);
    expect([old!.status.lineage, latest!.status.lineage]).toEqual([before.lineage!.id, status.lineage!.id]);
    expect(status).toMatchObject({
      clusterId: before.clusterId,
      lastBackup: { name: nameOf(latest!) },
      lineage: { previous: { id: before.lineage!.id, lastBackup: { name: nameOf(old!) } } },
    });
    const { remedy } = await untilFinding(hub, id, 'lineage', {
      severity: 'critical',
      message: expect.stringMatching(`data changed.*${nameOf(old!)}`),
    });
    const record = JSON.parse(await readFile(hub.fileOf(`${old!.status.objectURL}.etcdhub.json`), 'utf8'));
    expect(record).toMatchObject({ format: 1, lineage: before.lineage!.id });

    expect((await hub.cli(/"etcdhub (backup accept \S+)"/.exec(remedy!)![1]!.split(' '))).code).toBe(0);
    await untilCleared(id);
    expect(await hub.reasons(id)).toEqual(expect.arrayContaining(['DataChanged', 'DataAccepted']));
    expect((await backups())[0]).toEqual(old);
  });

  it('lasts through a restart and a compaction, but not through a refill with the same keys', async (context) => {
    const etcd = await startEtcd(context, 50);
    const { id } = await declare(etcd);
    const first = await backUp(hub, id);
    await etcd.etcdctl(['del', 'key/1', '--prefix']);
    await compact(etcd);
    await etcd.members[0]!.stop();
    await etcd.members[0]!.start();
    expect((await backUp(hub, id)).status.lineage).toBe(first.status.lineage);

    // The hub is frozen until the new data is past the old revision, and that revision is compacted.
    hub.process.child.kill('SIGSTOP');
    await wipe(etcd, 80, 'key/')
      .then(() => compact(etcd))
      .finally(() => hub.process.child.kill('SIGCONT'));
    await untilFinding(hub, id, 'lineage', { message: expect.stringContaining('were not there then') });
    await untilLastBackup(hub, id, undefined);
  });

  it('ends when the revision goes back, and says so until the last backup of it is deleted', async (context) => {
    const etcd = await startEtcd(context, 3);
    const { id, namespace } = await declare(etcd);
    const backup = await backUp(hub, id);
    await fill(etcd, 5, 16, 'lost/');
    await hub.afterPolls(id, 2);
    const [member] = etcd.members;
    await member!.stop();
    await member!.restore(hub.fileOf(backup.status.objectURL!));
    await member!.start();

    await untilFinding(hub, id, 'lineage', { message: expect.stringContaining('went back from 9 to 4') });
    await hub.request('delete', objectPath('backups', `${namespace}/${nameOf(backup)}`)).expect(202);
    await untilCleared(id);
  });

  it('gives a backup that starts at once the new lineage, and takes the old one up again if its data returns', async (context) => {
    const [etcd, other] = await Promise.all([startEtcd(context, 3), startEtcd(context, 4)]);
    const { id, namespace } = await declare(etcd);
    const first = await backUp(hub, id);
    await hub.apply(
      importOf(id, other),
      backupManifest(`${namespace}/now`, { source: { cluster: 'db' }, destination }),
    );
    const { status } = await endedBackup(hub, `${namespace}/now`);
    expect([status.keyCount, status.lineage === first.status.lineage]).toEqual([4, false]);
    await untilFinding(hub, id, 'lineage', { message: expect.stringContaining('its cluster ID went from') });

    await hub.apply(importOf(id, etcd));
    await untilLastBackup(hub, id, first);
    await untilCleared(id);
  });

  it('goes with the data to a cluster that adopts it, and not to other data with its name and ID', async (context) => {
    const etcd = await startEtcd(context, 3);
    const { id, namespace } = await declare(etcd);
    const backup = await backUp(hub, id);
    await hub.delete(id, 'Orphan');
    await fill(etcd, 2, 16, 'later/');
    await declare(etcd, id);
    await untilLastBackup(hub, id, backup);

    await hub.delete(id, 'Orphan');
    const renamed = await declare(etcd, `${namespace}/renamed`, { finalBackup: { destination } });
    await untilLastBackup(hub, renamed.id, backup);
    await hub.delete(renamed.id);
    await declare(etcd, renamed.id, { finalBackup: { destination } });
    await expect.poll(async () => (await hub.cluster(renamed.id)).status.lineage?.id).toBe(backup.status.lineage);
    await hub.delete(renamed.id);
    expect((await hub.ok('get', `/namespaces/${namespace}/backups?cluster=renamed`)).items).toHaveLength(2);

    await wipe(etcd, 12);
    await declare(etcd, renamed.id);
    await untilFinding(hub, renamed.id, 'lineage', { message: expect.stringContaining('renamed-final-') });
    expect((await hub.cluster(renamed.id)).status.lastBackup).toBeUndefined();
  });

  it('is kept for an address that no cluster has', async (context) => {
    const etcd = await startEtcd(context, 3);
    const lineageNow = async () => {
      const id = `bare/${unique('backup')}`;
      await hub.apply(backupManifest(id, { source: { clusterURL: etcd.endpoints[0] }, destination }));
      return (await endedBackup(hub, id)).status.lineage;
    };
    const [first, second] = [await lineageNow(), await lineageNow()];
    await wipe(etcd, 12);
    expect([second, new Set([first, await lineageNow(), undefined]).size]).toEqual([first, 3]);
  });

  it('backs up the member that is furthest ahead when there is no quorum, and deletes nothing on that', async (context) => {
    const etcd = await startEtcd(context, 3, 4);
    for (const command of ['user add root:sesame', 'user grant-role root root', 'auth enable'])
      await etcd.etcdctl(command.split(' '));
    await hub.apply(secretManifest('split/login', { username: 'root', password: 'sesame' }));
    const connection = { endpoints: etcd.endpoints, secretRef: { name: 'login' } };
    const { id } = await declare(etcd, 'split/db', { connection, finalBackup: { destination } });
    const good = await backUp(hub, id);

    const [behind, ahead, ...rest] = etcd.members;
    await behind!.stop();
    await eventually(() => etcd.etcdctl(['--user=root:sesame', `--endpoints=${ahead!.clientUrl}`, 'put', 'late', 'x']));
    await Promise.all(rest.map((member) => member.stop()));
    await hub.untilHealth(id, 'Unavailable');
    await behind!.start();

    const { status } = await backUp(hub, id);
    expect(status, status.message).toMatchObject({
      phase: 'Completed',
      flag: { reason: 'NoQuorum' },
      withoutQuorum: true,
      keyCount: 4,
      lineage: good.status.lineage,
    });
    expect((await hub.cluster(id)).status.lastBackup?.name).toBe(nameOf(good));

    await hub.request('delete', clusterPath(id)).expect(202);
    const { conditions } = (await hub.until(id, 'Synced', { reason: 'FinalBackupFlagged' })).status;
    const accept = /etcdhub (backup accept \S+)/.exec(conditions.find(({ type }) => type === 'Synced')!.message)![1]!;
    expect((await hub.cli(accept.split(' '))).code).toBe(0);
    await hub.untilGone(id);
  });
});

/** Leaves a backup with its object and its record stored, as a hub does that stops just before it marks it completed. */
async function almostBackUp(hub: TestHub, id: string, cluster: string): Promise<() => Promise<unknown>> {
  const sql = (text: string) => query(hub.databaseUrl, text);
  await sql(`
    CREATE SEQUENCE refusals;
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE '%', nextval('refusals'); END $$;
    CREATE TRIGGER refuse BEFORE UPDATE ON backups FOR EACH ROW WHEN (NEW.phase > OLD.phase) EXECUTE FUNCTION refuse()`);
  await hub.apply(backupManifest(id, { source: { cluster }, destination }));
  await expect.poll(() => sql('SELECT is_called FROM refusals')).toEqual([{ is_called: true }]);
  return () => sql('DROP FUNCTION refuse CASCADE');
}

it('finds the lineages in what release 0.1.0 stored', { timeout: 900_000 }, async (context) => {
  const env = { ETCDHUB_BACKUP_DIR: join(inject('scratchFolder'), unique('backups')) };
  const old = await TestHub.start({ env, args: [await ensureRelease(RELEASES[0]!), 'serve'] });
  context.onTestFinished(() => old.stop().then(() => undefined));
  const [steady, replaced, wiped] = await Promise.all([3, 4, 5].map((keys) => startEtcd(context, keys)));
  const sources = { 'shop/same': steady!, 'shop/adopted': steady!, 'shop/replaced': replaced!, 'shop/wiped': wiped! };
  await old.apply(...Object.entries(sources).map(([id, etcd]) => importOf(id, etcd)));
  const [same, adopted, beforeChange, beforeWipe] = await Promise.all(
    Object.keys(sources).map((id) => backUp(old, id)),
  );
  await old.delete('shop/adopted', 'Orphan');
  await old.apply(importOf('shop/adopted', steady!), importOf('shop/replaced', steady!));
  const afterChange = await backUp(old, 'shop/replaced');
  const letEnd = await almostBackUp(old, 'shop/cut-short', 'same');
  await old.stop();
  await letEnd();
  await wipe(wiped!, 2);

  const hub = await TestHub.start({ env: { ...env, ETCDHUB_DATABASE_URL: old.databaseUrl } });
  context.onTestFinished(() => hub.stop().then(() => undefined));
  await untilLastBackup(hub, 'shop/adopted', adopted);
  await untilFinding(hub, 'shop/replaced', 'lineage', { message: expect.stringContaining(nameOf(beforeChange!)) });
  await untilLastBackup(hub, 'shop/replaced', afterChange);
  await untilFinding(hub, 'shop/wiped', 'lineage', { message: expect.stringContaining(nameOf(beforeWipe!)) });
  await untilLastBackup(hub, 'shop/wiped', undefined);
  const { lineage } = (await endedBackup(hub, `shop/${nameOf(same!)}`)).status;
  expect((await endedBackup(hub, 'shop/cut-short')).status).toMatchObject({ phase: 'Completed', lineage });
  expect((await backUp(hub, 'shop/same')).status.lineage).toBe(lineage);
  expect((await hub.cluster('shop/same')).status.lineage).toEqual({ id: lineage });
  await hub.request('get', `${objectPath('backups', `shop/${nameOf(same!)}`)}/snapshot`).expect(200);
});
