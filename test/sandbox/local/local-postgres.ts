import { appendFile, chmod, mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { createAuthority } from '../certificates.js';
import { ensurePostgresPrograms, POSTGRES_PREFIX } from '../programs/postgres.js';
import { requireProgram } from '../programs/host.js';
import { run } from '../run.js';
import { waitFor } from '../wait.js';
import { acceptsConnections, freePort } from './ports.js';
import { ServerProcess } from './server-process.js';
import { startWatchdog } from './watchdog.js';

export const POSTGRES_PASSWORD = 'a-password';
const AS_NOBODY = ['--reuid=65534', '--regid=65534', '--clear-groups'];

export type ManagedPostgres = Awaited<ReturnType<typeof startManagedPostgres>>;

/**
 * Starts Postgres as a cloud has it: it takes only TLS, with a certificate for `localhost` from a private CA.
 * The tablespace `small` has a disk of 24 MiB, in the server's own mount namespace. This needs root.
 */
export async function startManagedPostgres() {
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-postgres-'));
  await chmod(folder, 0o755);
  const watchdog = startWatchdog(folder);
  const [data, small, caFile] = [join(folder, 'data'), join(folder, 'small'), join(folder, 'ca.crt')];
  const [port, authority, programs] = [
    await freePort(),
    await createAuthority('private CA'),
    await ensurePostgresPrograms(),
  ];
  const [unshare, mount] = [requireProgram('unshare'), requireProgram('mount')];
  const mounts = `${mount} --bind "$0" ${POSTGRES_PREFIX} && ${mount} -t tmpfs -o size=24m,uid=65534,mode=700 small "$1"`;
  /** The arguments with which unshare runs a command, with the programs and the small disk mounted. */
  const confined = (...command: string[]) =>
    ['-m', '/bin/sh', '-c', `${mounts} && shift && exec "$@"`, programs, small].concat(
      requireProgram('setpriv'),
      AS_NOBODY,
      command,
    );
  const certificate = await authority.issue('postgres', ['localhost']);
  await mkdir(small);
  await writeFile(caFile, authority.cert);
  await writeFile(join(folder, 'server.pem'), certificate.cert + certificate.key, { mode: 0o600 });
  await run('chown', ['-R', '65534:65534', folder]);
  const initdb = [
    `${POSTGRES_PREFIX}/bin/initdb`,
    '--no-sync',
    '--no-locale',
    '--encoding=UTF8',
    '-U',
    'postgres',
    data,
  ];
  await run(unshare, confined(...initdb), { cwd: folder });
  await writeFile(join(data, 'pg_hba.conf'), 'local all all trust\nhostssl all all 127.0.0.1/32 scram-sha-256\n');
  const settings = `
port = ${port}
listen_addresses = '127.0.0.1'
unix_socket_directories = '${folder}'
fsync = off
dynamic_shared_memory_type = mmap
ssl = on
ssl_cert_file = '${folder}/server.pem'
ssl_key_file = '${folder}/server.pem'
`;
  await appendFile(join(data, 'postgresql.conf'), settings);

  const servers: ServerProcess[] = [];
  const launch = (name: string, ...command: string[]) => {
    const watch = () => watchdog.watch(servers.flatMap(({ pid }) => pid ?? []));
    const server = new ServerProcess(unshare, confined(...command), join(folder, `${name}.log`), watch);
    servers.push(server);
    server.launch();
    return { server, failEarly: () => server.assertRunning() };
  };
  /** Runs SQL as the superuser. */
  const admin = async (sql: string, database = 'postgres') => {
    const client = new pg.Client({ host: folder, port, user: 'postgres', database });
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  };

  const postgres = launch('postgres', `${POSTGRES_PREFIX}/bin/postgres`, '-D', data);
  await waitFor('Postgres', () => admin(`CREATE TABLESPACE small LOCATION '${small}'`), postgres);

  return {
    port,
    caFile,
    admin,
    /** The folder of the tablespace `small`, as the server sees it. */
    smallDisk: `/proc/${postgres.server.pid}/root${small}`,
    /** Starts PgBouncer in front of the server, with its defaults but for the mode. Resolves to its port. */
    async startPgBouncer(mode: 'session' | 'transaction', user: string): Promise<number> {
      const [listenPort, config] = [await freePort(), join(folder, `${user}.ini`)];
      await writeFile(`${config}.users`, `"${user}" "${POSTGRES_PASSWORD}"\n`);
      const lines = `[databases]
* = host=127.0.0.1 port=${port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${listenPort}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = ${config}.users
server_tls_sslmode = require
pool_mode = ${mode}
`;
      await writeFile(config, lines);
      const bouncer = launch(
        user,
        'env',
        `LD_LIBRARY_PATH=${POSTGRES_PREFIX}/pgbouncer`,
        `${POSTGRES_PREFIX}/pgbouncer/pgbouncer`,
        config,
      );
      await waitFor('PgBouncer', () => acceptsConnections(listenPort), bouncer);
      return listenPort;
    },
    async stop(): Promise<void> {
      for (const server of servers.toReversed()) await server.kill();
      await watchdog.release();
    },
  };
}
