import { chmod, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requireProgram } from '../programs/host.js';
import { ensurePatroni, PATRONI_PREFIX } from '../programs/patroni.js';
import { ensurePostgresPrograms, POSTGRES_PREFIX } from '../programs/postgres.js';
import { run } from '../run.js';
import { freePort } from './ports.js';
import { ServerProcess } from './server-process.js';
import { startWatchdog } from './watchdog.js';

const AS_NOBODY = ['--reuid=65534', '--regid=65534', '--clear-groups', '--pdeathsig=KILL'];
/** Postgres leaves Patroni's process group, and so ends only with a namespace of their own. */
const NAMESPACES = ['--mount', '--ipc', '--pid', '--fork', '--kill-child', '--mount-proc'];

export interface PatroniOptions {
  scope: string;
  name: string;
  /** Patroni's `namespace`: the prefix of its keys. */
  prefix: string;
  /** The values of a delivered Secret. */
  secret: Record<string, string>;
}

function settingsOf({ scope, name, prefix, secret }: PatroniOptions, folder: string, ports: number[]) {
  const [api, postgres] = ports.map((port) => `127.0.0.1:${port}`);
  const login = (username: string) => ({ username, password: 'a-password' });
  return {
    scope,
    name,
    namespace: prefix,
    etcd3: {
      hosts: secret.endpoints!.replaceAll('https://', ''),
      protocol: 'https',
      use_proxies: true,
      username: secret.username,
      password: secret.password,
      cacert: join(folder, 'ca.crt'),
      cert: join(folder, 'tls.crt'),
      key: join(folder, 'tls.key'),
    },
    restapi: { listen: api, connect_address: api },
    bootstrap: { dcs: { ttl: 30, loop_wait: 2, retry_timeout: 10 }, initdb: ['no-sync', 'no-locale'] },
    postgresql: {
      listen: postgres,
      connect_address: postgres,
      data_dir: join(folder, 'data'),
      bin_dir: `${POSTGRES_PREFIX}/bin`,
      pgpass: join(folder, 'pgpass'),
      authentication: { superuser: login('postgres'), replication: login('replicator') },
      pg_hba: ['host all all 127.0.0.1/32 scram-sha-256', 'host replication all 127.0.0.1/32 scram-sha-256'],
      parameters: {
        fsync: 'off',
        shared_buffers: '16MB',
        unix_socket_directories: folder,
        dynamic_shared_memory_type: 'mmap',
      },
    },
  };
}

/** Starts one real Patroni node, with its Postgres, on loopback. This needs root. */
export async function startPatroni(options: PatroniOptions) {
  const [patroni, postgres] = await Promise.all([ensurePatroni(), ensurePostgresPrograms()]);
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-patroni-'));
  const [watchdog, ports] = [startWatchdog(folder), [await freePort(), await freePort()]];
  const files = { ...options.secret, 'patroni.yml': JSON.stringify(settingsOf(options, folder, ports)) };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  await chmod(folder, 0o755);
  await run('chown', ['-R', '65534:65534', folder]);
  const mount = requireProgram('mount');
  const script = `${mount} --bind "$0" ${PATRONI_PREFIX} && ${mount} --bind "$1" ${POSTGRES_PREFIX} && cd "$2" && shift 2 && exec "$@"`;
  const command = [
    requireProgram('setpriv'),
    ...AS_NOBODY,
    `${PATRONI_PREFIX}/bin/python`,
    '-m',
    'patroni',
    'patroni.yml',
  ];
  const args = [...NAMESPACES, '/bin/sh', '-c', script, patroni, postgres, folder, ...command];
  const server = new ServerProcess(requireProgram('unshare'), args, join(folder, 'log'), () =>
    watchdog.watch(server.pid ? [server.pid] : []),
  );
  server.launch();
  return {
    name: options.name,
    /** What its REST API says of it. */
    async status(): Promise<{ state: string; role: string; timeline: number; postmaster_start_time: string }> {
      server.assertRunning();
      return (await fetch(`http://127.0.0.1:${ports[0]}/patroni`)).json();
    },
    log: () => readFile(join(folder, 'log'), 'utf8'),
    stop: () => server.kill().then(() => watchdog.release()),
  };
}
