import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open, readFile, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import pg from 'pg';
import { codeOf, StartupError } from '../../../lib/errors.js';
import { findProcess } from '../../../lib/processes.js';
import { pause } from '../../../lib/time.js';
import { readIfPresent, type DataFolder } from '../../config/data-folder.js';
import type { Log } from '../../config/log.js';
import { PostgresLauncher } from './launcher.js';
import { findPrograms } from './programs.js';

const USER = 'etcdhub';
const DATA = 'data';
const DRAFT = 'data.new';
const PASSWORD_FILE = 'password';
const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 30_000;
const START_ATTEMPTS = 5;
const RETRY_MS = 1000;
const WRONG_PASSWORD = '28P01';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function isRunning(child: ChildProcess): boolean {
  return child.pid !== undefined && child.exitCode === null && child.signalCode === null;
}

/** After a reboot, the recorded process ID may belong to anything, another Postgres included. */
async function servesFolder(pid: number, dataFolder: string): Promise<boolean> {
  if (findProcess(pid)?.command !== 'postgres') return false;
  if (process.platform !== 'linux') return true;
  const [theirs, ours] = await Promise.all([stat(`/proc/${pid}/cwd`).catch(() => undefined), stat(dataFolder)]);
  // In a container, root may not look into another user's process.
  return theirs === undefined ? process.getuid?.() === 0 : theirs.ino === ours.ino && theirs.dev === ours.dev;
}

/** Postgres outlives a hub that was killed. Stops that server cleanly, or clears its lock file if it died too. */
async function stopOrphan(dataFolder: string): Promise<void> {
  const lockFile = join(dataFolder, 'postmaster.pid');
  const pid = Number((await readIfPresent(lockFile))?.split('\n')[0]);
  if (await servesFolder(pid, dataFolder)) {
    process.kill(pid, 'SIGINT');
    for (const deadline = Date.now() + STOP_TIMEOUT_MS; findProcess(pid); await pause(50)) {
      if (Date.now() > deadline) throw new StartupError(`An earlier Postgres (process ${pid}) does not stop. End it.`);
    }
  }
  await rm(lockFile, { force: true });
}

/** A real Postgres under the data folder, on loopback, behind a generated password. */
export class EmbeddedPostgres {
  private server?: ChildProcess;
  private restarting?: Promise<void>;
  private stopping = false;

  private constructor(
    private readonly folder: DataFolder,
    private readonly launcher: PostgresLauncher,
    private readonly output: FileHandle,
    private readonly password: string,
    private readonly port: number,
    private readonly log: Log,
  ) {}

  static async start(folder: DataFolder, programSetting: string | undefined, log: Log): Promise<EmbeddedPostgres> {
    const home = join(folder.path, 'postgres');
    await mkdir(home, { recursive: true, mode: 0o700 });
    const dataMajor = Number(await readIfPresent(join(home, DATA, 'PG_VERSION'))) || undefined;
    const programs = await findPrograms(programSetting, dataMajor);
    await stopOrphan(join(home, DATA));
    const launcher = await PostgresLauncher.prepare(home, programs, join(folder.path, 'postgres-copy'));
    const output = await open(join(folder.path, 'postgres.log'), 'a', 0o600);
    const password = await folder.secret('postgres-password');
    const postgres = new EmbeddedPostgres(folder, launcher, output, password, await freePort(), log);
    try {
      if (!dataMajor) await postgres.createData();
      await postgres.startServer();
    } catch (error) {
      await postgres.stop();
      throw error;
    }
    log.info({ version: programs.major, packaged: programs.packaged, port: postgres.port }, 'Started Postgres');
    return postgres;
  }

  get url(): string {
    return `postgres://${USER}:${encodeURIComponent(this.password)}@127.0.0.1:${this.port}/postgres?sslmode=disable`;
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await this.restarting;
    if (this.server && isRunning(this.server)) {
      this.server.kill('SIGINT');
      await once(this.server, 'exit');
    }
    await Promise.all([this.launcher.close(), this.output.close()]);
    await PostgresLauncher.removeCopy(join(this.folder.path, 'postgres-copy'));
  }

  private pathOf(name: string): string {
    return join(this.folder.path, 'postgres', name);
  }

  /** Runs initdb in a draft folder and renames that, so that a crash leaves no half-made database. */
  private async createData(): Promise<void> {
    const { launcher } = this;
    await rm(this.pathOf(DRAFT), { recursive: true, force: true, maxRetries: 5 });
    await launcher.writePrivateFile(PASSWORD_FILE, this.password);
    const login = ['--username', USER, '--auth', 'scram-sha-256', '--pwfile', launcher.pathTo(PASSWORD_FILE)];
    const args = ['--pgdata', launcher.pathTo(DRAFT), '--encoding', 'UTF8', '--locale', 'C', ...login];
    const [exitCode] = (await once(launcher.launch('initdb', args, this.output), 'exit')) as [number | null];
    await rm(this.pathOf(PASSWORD_FILE));
    if (exitCode !== 0) throw await this.failure('could not create its database');
    await rename(this.pathOf(DRAFT), this.pathOf(DATA));
  }

  private async startServer(): Promise<void> {
    const args = ['-D', this.launcher.pathTo(DATA), '-h', '127.0.0.1', '-p', String(this.port), '-k', ''];
    // After a crash, the old server's workers hold its memory for a moment.
    for (let attempt = 0; attempt < START_ATTEMPTS && !this.stopping; attempt += 1) {
      if (attempt > 0) await pause(RETRY_MS);
      const server = this.launcher.launch('postgres', [...args, '-c', 'log_checkpoints=off'], this.output);
      this.server = server.on('error', (err) => this.log.error({ err }, 'Cannot run Postgres'));
      if (!(await this.becomesReady(server))) continue;
      server.once('exit', () => void (this.restarting = this.restart()));
      return;
    }
    throw await this.failure('did not start');
  }

  private async becomesReady(server: ChildProcess): Promise<boolean> {
    for (const deadline = Date.now() + START_TIMEOUT_MS; isRunning(server); await pause(30)) {
      const client = new pg.Client({ connectionString: this.url, connectionTimeoutMillis: 5000 });
      try {
        await client.on('error', () => undefined).connect();
        return true;
      } catch (error) {
        if (codeOf(error) === WRONG_PASSWORD) throw await this.failure('refuses the password in postgres-password');
        if (Date.now() > deadline) throw await this.failure('does not accept connections');
      } finally {
        await client.end();
      }
    }
    return false;
  }

  private async restart(): Promise<void> {
    if (this.stopping) return;
    this.log.error('Postgres ended unexpectedly. Starting it again');
    while (!this.stopping) {
      try {
        await stopOrphan(this.pathOf(DATA));
        return await this.startServer();
      } catch (err) {
        this.log.error({ err }, 'Cannot start Postgres');
        await pause(RETRY_MS);
      }
    }
  }

  private async failure(what: string): Promise<StartupError> {
    const logFile = join(this.folder.path, 'postgres.log');
    const lastLines = (await readFile(logFile, 'utf8')).trimEnd().split('\n').slice(-5).join('\n');
    return new StartupError(`The hub's own Postgres ${what}. The end of ${logFile}:\n${lastLines}`);
  }
}
