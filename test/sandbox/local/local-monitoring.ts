import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { answersOk } from '../http.js';
import { ensureCondaBundle } from '../programs/conda.js';
import { ensureDebianTools } from '../programs/debian.js';
import { requireProgram } from '../programs/host.js';
import { silent } from '../progress.js';
import { run } from '../run.js';
import { waitFor } from '../wait.js';
import { freePort } from './ports.js';
import { ServerProcess } from './server-process.js';
import { startWatchdog } from './watchdog.js';

export interface LocalServer {
  url: string;
  stop(): Promise<void>;
}

const PROMETHEUS = {
  name: 'prometheus',
  title: 'Prometheus',
  packages: ['prometheus=2.34.0'],
  programs: ['prometheus'],
};

/** conda-forge has neither of these programs. */
async function debianTool(name: 'promtool' | 'prometheus-alertmanager'): Promise<string> {
  const packages = ['prometheus', 'prometheus-alertmanager'];
  return join(await ensureDebianTools('monitoring', packages, ['promtool', 'prometheus-alertmanager'], silent), name);
}

async function start(
  [program, ...args]: [string, ...string[]],
  files: Record<string, string>,
  flagsFor: (folder: string) => string[],
): Promise<LocalServer> {
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-monitoring-'));
  const watchdog = startWatchdog(folder);
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    ...args,
    `--config.file=${folder}/config.yaml`,
    `--web.listen-address=${address}`,
    ...flagsFor(folder),
  ];
  const server = new ServerProcess(program, flags, join(folder, 'log'), () =>
    watchdog.watch(server.pid ? [server.pid] : []),
  );
  const stop = () => server.kill().then(() => watchdog.release());
  try {
    server.launch();
    await waitFor(program, () => answersOk(`http://${address}/-/ready`), { failEarly: () => server.assertRunning() });
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: `http://${address}`, stop };
}

/** Starts Prometheus on loopback. `files` has `config.yaml`, and whatever that file names. */
export async function startPrometheus(files: Record<string, string>): Promise<LocalServer> {
  const program = join(await ensureCondaBundle(PROMETHEUS, silent), 'prometheus');
  return start([program], files, (folder) => [`--storage.tsdb.path=${folder}/data`]);
}

/** Starts Alertmanager on loopback, without peers, and with a receiver that tells nobody. It needs root. */
export async function startAlertmanager(): Promise<LocalServer> {
  const config = JSON.stringify({ route: { receiver: 'nobody' }, receivers: [{ name: 'nobody' }] });
  const program = await debianTool('prometheus-alertmanager');
  // Debian's build reads its templates from /usr/share, so it gets a mount namespace in which they are there.
  const shared = join(dirname(program), '../root/usr/share');
  return start(
    [requireProgram('unshare'), '--mount', 'sh', '-c', 'mount --bind "$0" /usr/share && exec "$@"', shared, program],
    { 'config.yaml': config },
    (folder) => [`--storage.path=${folder}/data`, '--cluster.listen-address='],
  );
}

export async function promtool(args: string[], input?: string): Promise<string> {
  return run(await debianTool('promtool'), args, { input });
}
