import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import supertest from 'supertest';
import { afterEach, beforeEach, describe, expect, inject, it } from 'vitest';
import { migrations } from '../../migrations/index.js';
import { SEALED_COLUMNS } from '../../src/core/sealed-columns.store.js';
import { SEALED_USER_KEYS } from '../../src/features/users/user.store.js';
import { LeaseLost, runFenced, type LeaseKey } from '../../src/lib/fence.js';
import { findProcess } from '../../src/lib/processes.js';
import { DataFolder } from '../../src/platform/config/data-folder.js';
import { GuardedClient } from '../../src/platform/database/guarded-client.js';
import { run } from '../sandbox/run.js';
import { runCommand, spawnHub, type HubProcess } from '../support/hub-process.js';
import { closedPort, kubeconfigFor, Relay } from '../support/relay.js';
import { untilShared } from '../support/replicas.js';
import { clusterManifest, createDatabase, eventually, query, secretManifest, TestHub } from '../support/test-hub.js';

describe.each([
  ['the first Postgres found', undefined],
  ['the packaged Postgres', 'packaged'],
])("the hub's own database, on %s, under a private home folder", (_which, ETCDHUB_POSTGRES_BIN) => {
  let home: string;
  let hub: HubProcess;

  const dataDir = () => join(home, 'deep/data');
  const start = () => spawnHub({ env: { ETCDHUB_DATA_DIR: dataDir(), ETCDHUB_POSTGRES_BIN } });
  const postgresPid = async () => parseInt(await readFile(join(dataDir(), 'postgres/data/postmaster.pid'), 'utf8'));
  // No token is given: the CLI finds the one that the hub generated.
  const cli = (args: string[], input?: string) =>
    runCommand(args, { input, env: { ETCDHUB_SERVER: hub.url, ETCDHUB_DATA_DIR: dataDir() } });
  const store = (name: string) =>
    cli(['apply', '-f', '-'], JSON.stringify(secretManifest(`default/${name}`, { password: name })));

  beforeEach(async () => {
    home = await mkdtemp(join(tmpdir(), 'etcdhub-home-'));
    await mkdir(join(home, 'deep'), { mode: 0o700 });
    hub = await start();
  });
  afterEach(() => hub.stop().then(() => rm(home, { recursive: true })));

  it('keeps what was stored through kill -9 of the hub, of Postgres, and of both', async () => {
    expect((await store('first')).stdout).toContain('created');
    const orphan = await postgresPid();
    await hub.stop('SIGKILL');
    hub = await start();
    expect(findProcess(orphan)).toBeUndefined();

    process.kill(await postgresPid(), 'SIGKILL');
    await expect.poll(() => hub.output()).toContain('Postgres ended unexpectedly');
    await eventually(async () => expect((await store('second')).code).toBe(0));

    const last = await postgresPid();
    await hub.stop('SIGKILL');
    process.kill(last, 'SIGKILL');
    hub = await start();
    for (const name of ['first', 'second']) expect((await store(name)).stdout).toContain('unchanged');
  });

  it('lets a token in after a restart, but not from a copy of the folder that is put back', async () => {
    const token = (await cli(['token', 'create', 'ci', '--role', 'viewer'])).stdout.trim();
    const whoami = () => cli(['whoami', '--token', token]);
    await hub.stop();
    await run('cp', ['-a', dataDir(), join(home, 'copy')]);
    hub = await start();
    expect(await whoami()).toMatchObject({ code: 0 });
    await hub.stop();
    await rm(dataDir(), { recursive: true });
    await run('cp', ['-a', join(home, 'copy'), dataDir()]);
    hub = await start();
    expect(await whoami()).toMatchObject({ code: 1, stderr: expect.stringContaining('etcdhub dump confirm token ci') });
  });

  it('admits one hub, keeps its files private, and takes Postgres down with it', async () => {
    await expect(start()).rejects.toThrow(/Another hub \(process \d+\) is using/);
    for (const path of [home, dataDir(), join(dataDir(), 'admin-token'), join(dataDir(), 'encryption-key')]) {
      expect([path, (await stat(path)).mode & 0o077]).toEqual([path, 0]);
    }
    const pid = await postgresPid();
    expect(await hub.stop()).toBe(0);
    expect([findProcess(pid), existsSync(join(dataDir(), 'hub.lock'))]).toEqual([undefined, false]);
  });
});

it('lets one of many hubs take the stale lock of a data folder, even after a crash during its removal', async (test) => {
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-lock-'));
  test.onTestFinished(() => rm(folder, { recursive: true }));
  for (let round = 0; round < 30; round += 1) {
    for (const name of round % 2 ? ['hub.lock'] : ['hub.lock', 'hub.lock.removal'])
      await writeFile(join(folder, name), '1\nlong ago\n');
    const claims = await Promise.allSettled(Array.from({ length: 8 }, () => DataFolder.claim(folder)));
    const refusals = claims.flatMap((claim) => (claim.status === 'rejected' ? String(claim.reason) : []));
    expect(refusals).toEqual(Array(7).fill(expect.stringContaining('Another hub')));
  }
});

describe('a database given by URL', () => {
  const importOf = async (id: string) =>
    clusterManifest(id, {
      provider: 'imported',
      connection: { endpoints: [`http://127.0.0.1:${await closedPort()}`] },
    });

  it('is migrated once by hubs that start together', async () => {
    const env = { ETCDHUB_DATABASE_URL: await createDatabase() };
    const hubs = await Promise.all([1, 2, 3].map(() => TestHub.start({ env })));
    expect(await query(env.ETCDHUB_DATABASE_URL, 'SELECT name FROM migrations')).toHaveLength(migrations.length);
    await untilShared(hubs);
    await Promise.all(hubs.map((hub) => hub.stop()));
  });

  it('refuses the writes of a hub whose lease has ended, even while that hub believes in it', async () => {
    const hub = await TestHub.start();
    const [lease] = await query<LeaseKey>(hub.databaseUrl, 'SELECT epoch, id FROM replicas');
    const client = new GuardedClient({ connectionString: `${hub.databaseUrl}?sslmode=disable` });
    await client.connect();
    await client.query('CREATE TABLE written (n int)');
    const send = (...statements: string[]) =>
      runFenced({ lease: lease!, holds: () => true }, async () => {
        for (const statement of statements) await client.query(statement);
      });
    await send('INSERT INTO written VALUES (1)', 'START TRANSACTION', 'INSERT INTO written VALUES (2)', 'COMMIT');
    await hub.stop();
    await expect(send('INSERT INTO written VALUES (3)')).rejects.toThrow(LeaseLost);
    await expect(send('START TRANSACTION', 'INSERT INTO written VALUES (4)')).rejects.toThrow(LeaseLost);
    await send('ROLLBACK', 'SELECT 1').finally(() => client.end());
    expect(await query(hub.databaseUrl, 'SELECT n FROM written')).toEqual([{ n: 1 }, { n: 2 }]);
  });

  it('has its encryption key rotated, once no hub runs on the old one', async () => {
    const hub = await TestHub.start({ env: { ETCDHUB_ENCRYPTION_KEY: 'the-old-encryption-key' } });
    const kubeconfig = kubeconfigFor(`http://127.0.0.1:${await closedPort()}`);
    await hub.ok('put', '/contexts/east', { kubeconfig });
    const secrets = Array.from({ length: 450 }, (_, index) => secretManifest(`shop/s${index}`, { a: `b${index}` }));
    await hub.apply(...secrets);
    const env = { ETCDHUB_DATABASE_URL: hub.databaseUrl, ETCDHUB_PREVIOUS_ENCRYPTION_KEY: 'the-old-encryption-key' };
    await expect(TestHub.start({ env })).rejects.toThrow('beside 1 running hub');
    await hub.stop();

    const rotated = await TestHub.start({ env });
    await rotated.ok('put', '/contexts/east', { kubeconfig });
    expect((await rotated.apply(...secrets)).items).toMatchObject(secrets.map(() => ({ action: 'unchanged' })));
    await rotated.stop();
    await expect(hub.launch()).rejects.toThrow('encryption key is not the one');
    const resealed = [...SEALED_COLUMNS, SEALED_USER_KEYS];
    const sealed =
      "SELECT table_name AS table, column_name AS column FROM information_schema.columns WHERE column_name LIKE 'sealed%'";
    expect(await query(hub.databaseUrl, sealed)).toEqual(
      expect.arrayContaining(resealed.map(({ table, column }) => ({ table, column }))),
    );
    expect(await query(hub.databaseUrl, sealed)).toHaveLength(resealed.length);
  });

  it('is refused with another key, or after a newer hub has migrated it', async () => {
    const hub = await TestHub.start();
    await hub.stop();
    const env = { ETCDHUB_DATABASE_URL: hub.databaseUrl };
    await expect(TestHub.start({ env: { ...env, ETCDHUB_ENCRYPTION_KEY: 'another-key-altogether' } })).rejects.toThrow(
      'encryption key is not the one',
    );
    await query(
      hub.databaseUrl,
      "INSERT INTO migrations (timestamp, name) VALUES (1900000000000, 'Later1900000000000')",
    );
    await expect(TestHub.start({ env })).rejects.toThrow('written by a newer etcdhub');
  });

  it('gives 503 while it is away, and the hub carries on when it is back', async () => {
    const relay = await Relay.to(inject('postgresUrl'));
    const url = Object.assign(new URL(await createDatabase()), { port: relay.port });
    const hub = await TestHub.start({ env: { ETCDHUB_DATABASE_URL: url.href } });
    await hub.apply(await importOf('default/before'));

    relay.cut();
    expect((await hub.request('get', '/clusters').expect(503)).body.code).toBe('DatabaseUnavailable');
    await hub.request('post', '/apply', await importOf('default/during')).expect(503);
    await supertest(hub.process.url).get('/readyz').expect(503);
    await supertest(hub.process.url).get('/healthz').expect(200);

    relay.mend();
    await hub.apply(await importOf('default/after'));
    await hub.until('default/after', 'Synced');
    await hub.afterPolls('default/before', 2);
    await hub.stop();
    relay.close();
  });
});
