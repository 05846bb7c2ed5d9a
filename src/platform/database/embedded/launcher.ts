import { spawn, type ChildProcess } from 'node:child_process';
import { chmod, chown, cp, mkdtemp, open, readFile, rm, stat, writeFile, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { StartupError } from '../../../lib/errors.js';
import { readIfPresent } from '../../config/data-folder.js';
import type { PostgresPrograms } from './programs.js';

interface Account {
  uid: number;
  gid: number;
}

const NOBODY: Account = { uid: 65534, gid: 65534 };
/** The launched program inherits its home folder as this descriptor. */
const HOME_BY_DESCRIPTOR = '/proc/self/fd/3';
const COPY_PREFIX = 'etcdhub-postgres-';

/** Postgres refuses to run as root. */
async function accountForRoot(home: string): Promise<Account> {
  if (process.platform !== 'linux') {
    throw new StartupError(
      'Postgres does not run as root. Start the hub as another user, or set ETCDHUB_DATABASE_URL.',
    );
  }
  const owner = await stat(home);
  if (owner.uid !== 0) return owner;
  const [, uid, gid] = /^postgres:[^:]*:(\d+):(\d+)/m.exec(await readFile('/etc/passwd', 'utf8')) ?? [];
  return uid ? { uid: Number(uid), gid: Number(gid) } : NOBODY;
}

async function isOpenToAll(folder: string): Promise<boolean> {
  const parent = dirname(folder);
  return ((await stat(folder)).mode & 0o001) !== 0 && (parent === folder || isOpenToAll(parent));
}

/**
 * Runs Postgres' programs on the hub's behalf. Under root they run as another user, who may have no right to
 * walk the path to their home, as under /root. So they get the home as an open descriptor, and no permission changes.
 */
export class PostgresLauncher {
  private constructor(
    private readonly home: string,
    private readonly programFolder: string,
    private readonly asOtherUser?: { account: Account; home: FileHandle },
  ) {}

  /** `copyRecord` is a file that notes where the programs were copied, so that a later start can clear up. */
  static async prepare(home: string, programs: PostgresPrograms, copyRecord: string): Promise<PostgresLauncher> {
    await PostgresLauncher.removeCopy(copyRecord);
    if (process.getuid?.() !== 0) return new PostgresLauncher(home, programs.folder);
    const account = await accountForRoot(home);
    await chown(home, account.uid, account.gid);
    let { folder } = programs;
    // Postgres finds its libraries by its own real path, so here a descriptor does not help.
    if (!(await isOpenToAll(folder))) {
      if (!programs.packaged) {
        throw new StartupError(`Only root can reach ${folder}. Set ETCDHUB_POSTGRES_BIN=packaged, or another folder.`);
      }
      const copy = await mkdtemp(join((await isOpenToAll(tmpdir())) ? tmpdir() : '/tmp', COPY_PREFIX));
      await writeFile(copyRecord, copy);
      await cp(dirname(folder), copy, { recursive: true, verbatimSymlinks: true });
      await chmod(copy, 0o755);
      folder = join(copy, 'bin');
    }
    return new PostgresLauncher(home, folder, { account, home: await open(home, 'r') });
  }

  static async removeCopy(copyRecord: string): Promise<void> {
    const copy = await readIfPresent(copyRecord);
    if (copy?.includes(`/${COPY_PREFIX}`)) await rm(copy, { recursive: true, force: true });
    await rm(copyRecord, { force: true });
  }

  /** The path by which a launched program reaches an entry of its home. */
  pathTo(name: string): string {
    return join(this.asOtherUser ? HOME_BY_DESCRIPTOR : this.home, name);
  }

  async writePrivateFile(name: string, content: string): Promise<void> {
    await writeFile(join(this.home, name), content, { mode: 0o600 });
    const account = this.asOtherUser?.account;
    if (account) await chown(join(this.home, name), account.uid, account.gid);
  }

  launch(program: string, args: string[], log: FileHandle): ChildProcess {
    return spawn(join(this.programFolder, program), args, {
      cwd: '/',
      env: { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' },
      uid: this.asOtherUser?.account.uid,
      gid: this.asOtherUser?.account.gid,
      stdio: ['ignore', log.fd, log.fd, ...(this.asOtherUser ? [this.asOtherUser.home.fd] : [])],
      // Ctrl-C must reach the hub alone, which drains before it stops its database.
      detached: true,
    });
  }

  async close(): Promise<void> {
    await this.asOtherUser?.home.close();
  }
}
