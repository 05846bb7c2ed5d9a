import { copyFile, readFile, rm } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import {
  backUp,
  endedBackup,
  fill,
  importOf,
  objectPath,
  scheduleManifest,
  sha256,
  startBackup,
} from '../support/backups.js';
import { newestEtcd } from '../support/kubernetes.js';
import { startSilentStore } from '../support/silent-store.js';
import { TestHub } from '../support/test-hub.js';

const DEFAULT = { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .ClusterName }}/{{ .Name }}.db' };

describe('namespaces that share the slots and the folder for backups', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  const statusOf = async (backup: string) => (await hub.ok('get', objectPath('backups', backup))).status;
  const to = (path: string) => ({ objectURLTemplate: `file:///${path}` });

  beforeAll(async () => {
    [hub, etcd] = await Promise.all([
      TestHub.start({ env: { ETCDHUB_BACKUP_CONCURRENCY: '2' } }),
      startLocalEtcd({ build: newestEtcd, size: 1 }),
    ]);
    await fill(etcd, 10, 100_000);
    await hub.apply(...['a/c', 'a/d', 'a/e', 'b/ledger', 'c/db'].map((id) => importOf(id, etcd)));
  });
  afterAll(() => Promise.all([hub.stop(), etcd.stop()]));

  it("takes a backup while other namespaces' backups to a silent bucket hold every slot", async (context) => {
    const silent = await startSilentStore();
    context.onTestFinished(silent.close);
    await hub.apply(silent.secretIn('a'), silent.secretIn('c'));
    const held: string[] = [];
    for (const id of ['a/c', 'a/d', 'a/e', 'c/db']) held.push(await startBackup(hub, id, silent.destination));
    await expect.poll(silent.held).toBe(3);

    expect((await backUp(hub, 'b/ledger')).status.phase).toBe('Completed');
    expect(await Promise.all(held.map(statusOf))).toMatchObject([1, 1, 0, 1].map((attempts) => ({ attempts })));
    silent.refuseAll();
    await Promise.all(held.map((backup) => endedBackup(hub, backup)));
  });

  it('takes a backup that was asked for before a scheduled one, also after a restart', async (context) => {
    const silent = await startSilentStore();
    context.onTestFinished(silent.close);
    for (const id of ['a/c', 'a/d']) await startBackup(hub, id, silent.destination);
    await expect.poll(silent.held).toBe(2);
    const backupTemplate = { source: { cluster: 'e' }, destination: DEFAULT };
    await hub.apply(scheduleManifest('a/every', { schedule: '@every 1s', backupTemplate }));
    const schedule = objectPath('backupschedules', 'a/every');
    await expect.poll(async () => (await hub.ok('get', schedule)).status.lastBackup).toBeDefined();
    const { lastBackup } = (await hub.ok('patch', schedule, { spec: { paused: true } })).status;
    const asked = await startBackup(hub, 'a/e');

    await hub.restart();
    await expect.poll(silent.held).toBe(4);
    silent.refuseAll();
    const [first, second] = await Promise.all([asked, `a/${lastBackup}`].map((backup) => endedBackup(hub, backup)));
    expect(first!.status.startTime! < second!.status.startTime!).toBe(true);
  });

  it.each(['b', 'b/ledger'])("keeps a file out of the place of another namespace's folder %s", async (path) => {
    await rm(hub.fileOf('file:///b'), { recursive: true, force: true });
    await rm(hub.fileOf('file:///_namespaces'), { recursive: true, force: true });
    const { status } = await backUp(hub, 'a/c', to(path));
    expect(status).toMatchObject({ phase: 'Completed', objectURL: `file:///_namespaces/a/${path}` });
    expect((await backUp(hub, 'b/ledger', DEFAULT)).status.objectURL).toMatch(/^file:\/\/\/b\/ledger\//);
  });

  it.each([
    ['a file in the place of its folder', 'one', 'one/x.db'],
    ['a file at its path', 'two.db', 'two.db'],
    ['a folder at its path', 'three.db/x', 'three.db'],
    ['a folder in the place of its record', 'four.db.etcdhub.json/x', 'four.db'],
  ])('stores a backup although another namespace has %s', async (_name, taken, wanted) => {
    expect((await backUp(hub, 'a/c', to(taken))).status.objectURL).toBe(`file:///${taken}`);
    const intruder = await backUp(hub, 'a/c', to(`_namespaces/b/${wanted}`));
    expect(intruder.status.objectURL).toBe(`file:///_namespaces/a/_namespaces/b/${wanted}`);

    const { status } = await backUp(hub, 'b/ledger', to(wanted));
    expect(status.objectURL).toBe(`file:///_namespaces/b/${wanted}`);
    expect(sha256(await readFile(hub.fileOf(status.objectURL!)))).toBe(status.sha256);
    expect((await backUp(hub, 'b/ledger', to(wanted))).status.reason).toBe('ObjectExists');
  });

  it.each([
    ['with its record', ['', '.etcdhub.json']],
    ['beside the old record', ['']],
  ])("sends no byte of another's file that lies at a backup's path, %s", async (_name, suffixes) => {
    await etcd.etcdctl(['defrag']);
    const mine = await backUp(hub, 'a/c');
    await etcd.etcdctl(['put', 'key/1', 'not for a']);
    await etcd.etcdctl(['defrag']);
    const theirs = await backUp(hub, 'b/ledger');
    for (const suffix of suffixes)
      await copyFile(hub.fileOf(theirs.status.objectURL! + suffix), hub.fileOf(mine.status.objectURL! + suffix));

    const id = `a/${mine.metadata.name}`;
    const { ok, body } = await hub.request('get', `${objectPath('backups', id)}/snapshot`);
    expect([ok, body.detail]).toEqual([false, expect.stringContaining('does not have the size and SHA-256')]);
    expect((await statusOf(id)).flag.reason).toBe('Damaged');
  });

  it('still gives out its own file when only the record is lost', async () => {
    const { metadata, status } = await backUp(hub, 'a/c');
    await rm(hub.fileOf(`${status.objectURL}.etcdhub.json`));
    const { body } = await hub.request('get', `${objectPath('backups', `a/${metadata.name}`)}/snapshot`).expect(200);
    expect(sha256(body)).toBe(status.sha256);
  });
});
