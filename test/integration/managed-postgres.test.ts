import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import supertest from 'supertest';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createAuthority } from '../sandbox/certificates.js';
import { POSTGRES_PASSWORD, startManagedPostgres, type ManagedPostgres } from '../sandbox/local/local-postgres.js';
import { noKubernetes } from '../support/kubernetes.js';
import { untilShared } from '../support/replicas.js';
import { eventually, secretManifest, TestHub, unique } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('on a Postgres that takes only TLS, as a user that does not own the database', () => {
  let postgres: ManagedPostgres;

  beforeAll(async () => void (postgres = await startManagedPostgres()), 300_000);
  afterAll(() => postgres.stop());

  /** Makes a user and a database of one name, with the grant that the manual asks for. */
  async function newAccount({ grant = true, tablespace = 'pg_default' } = {}) {
    const name = unique('hub').replace('-', '_');
    await postgres.admin(`CREATE ROLE ${name} LOGIN PASSWORD '${POSTGRES_PASSWORD}'`);
    await postgres.admin(`CREATE DATABASE ${name} TABLESPACE ${tablespace}`);
    if (grant) await postgres.admin(`GRANT CREATE ON DATABASE ${name} TO ${name}`);
    return name;
  }

  async function start(user: string, query = '', { host = 'localhost', port = postgres.port, database = user } = {}) {
    const ETCDHUB_DATABASE_URL = `postgres://${user}:${POSTGRES_PASSWORD}@${host}:${port}/${database}${query}`;
    const hub = await TestHub.start({ env: { ETCDHUB_DATABASE_URL } });
    onTestFinished(async () => {
      await hub.stop();
    });
    return hub;
  }

  const store = (hub: TestHub, value = 'b') =>
    hub.request('post', '/apply', secretManifest(`shop/${unique('s')}`, { a: value }));
  const readiness = async (hub: TestHub) => (await supertest(hub.process.url).get('/readyz')).body;

  it('connects wherever psql would, and otherwise says what to change', async () => {
    const [user, ca] = [await newAccount(), `sslrootcert=${postgres.caFile}`];
    const wrongCa = `${postgres.caFile}.wrong`;
    await writeFile(wrongCa, (await createAuthority('another CA')).cert);
    const byAddress = { host: '127.0.0.1' };
    const hubs = await Promise.all([
      start(user),
      start(user, '?sslmode=allow'),
      start(user, '?sslmode=require'),
      start(user, `?sslmode=verify-ca&${ca}`, byAddress),
      start(user, `?sslmode=verify-full&${ca}`),
    ]);
    for (const hub of hubs) await store(hub).expect(200);

    await expect(start(user, '?sslmode=disable')).rejects.toThrow(/no encryption\. Check the sslmode/);
    await expect(start(user, '?sslmode=verify-full')).rejects.toThrow("Give the server's CA as sslrootcert");
    await expect(start(user, `?sslmode=require&sslrootcert=${wrongCa}`)).rejects.toThrow("Give the server's CA");
    await expect(start(user, `?${ca}`, byAddress)).rejects.toThrow('Use a host name that the certificate has');
    await expect(start(user, '?sslrootcert=/no/such.pem')).rejects.toThrow(/Cannot connect.*\/no\/such\.pem/);
  });

  it('names the grant that is missing, and never starts empty beside the tables of another user', async () => {
    const [first, second] = [await newAccount({ grant: false }), await newAccount()];
    const grant = `GRANT CREATE ON DATABASE ${first} TO ${first}`;
    await expect(start(first)).rejects.toThrow(grant);
    await postgres.admin(`${grant}, ${second}`);
    await (await start(first)).apply(secretManifest('shop/kept', { a: 'b' }));

    const searchPath = `ALTER ROLE ${second} SET search_path = ${first}`;
    await expect(start(second, '', { database: first })).rejects.toThrow(searchPath);
    await postgres.admin(`GRANT ${first} TO ${second}; ${searchPath}`);
    await (await start(second, '', { database: first })).ok('get', '/namespaces/shop/secrets/kept');
  });

  it('works through PgBouncer in session mode, with its deadlines, and refuses transaction mode', async () => {
    const user = await newAccount();
    const port = await postgres.startPgBouncer('session', user);
    const hub = await start(user, '', { port });
    await untilShared([hub]);
    await postgres.admin(
      `CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
         RAISE 'deadlines % and %', current_setting('statement_timeout'), current_setting('idle_in_transaction_session_timeout');
       END $$;
       CREATE TRIGGER tell BEFORE INSERT ON ${user}.secrets EXECUTE FUNCTION tell()`,
      user,
    );
    await store(hub).expect(500);
    await expect.poll(() => hub.process.output()).toContain('deadlines 25s and 30s');

    const other = await newAccount();
    const pooled = { port: await postgres.startPgBouncer('transaction', other) };
    await expect(start(other, '', pooled)).rejects.toThrow('pool_mode to session');
  });

  it('is not ready while the server is read-only, and keeps no connection to it afterwards', async () => {
    const user = await newAccount();
    // The test reads the database too, through pg itself.
    const hub = await start(user, '?sslmode=require&uselibpqcompat=true');
    await postgres.admin(`ALTER DATABASE ${user} SET default_transaction_read_only = on`);
    await postgres.admin(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '${user}'`);
    await eventually(async () => expect((await readiness(hub)).detail).toContain('Postgres is read-only'));
    expect((await store(hub).expect(503)).body.detail).toContain('Postgres is read-only');

    // Reads fill the pool with sessions that stay read-only, as those to a former primary do.
    await Promise.all(Array.from({ length: 15 }, () => hub.request('get', '/clusters')));
    await postgres.admin(`ALTER DATABASE ${user} RESET default_transaction_read_only`);
    await readiness(hub);
    await readiness(hub);
    await Promise.all(Array.from({ length: 15 }, () => store(hub).expect(200)));
    await untilShared([hub]);
  });

  it('is not ready while the disk is full', async () => {
    const user = await newAccount({ tablespace: 'small' });
    const hub = await start(user);
    expect(await readiness(hub)).toEqual({ status: 'ok' });
    const filler = join(postgres.smallDisk, 'filler');
    await expect(writeFile(filler, Buffer.alloc(32 << 20))).rejects.toThrow('ENOSPC');
    expect((await store(hub, 'x'.repeat(100_000)).expect(503)).body.detail).toContain('disk is full');
    expect(await readiness(hub)).toMatchObject({ status: 503, detail: expect.stringContaining('disk is full') });

    await rm(filler);
    expect(await readiness(hub)).toEqual({ status: 'ok' });
    await store(hub, 'x'.repeat(100_000)).expect(200);
  });
});
