import { randomBytes, randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, ignoreAbsence, messageOf, StartupError } from '../../lib/errors.js';
import { findProcess } from '../../lib/processes.js';

const LOCK_FILE = 'hub.lock';
const ORIGIN_FILE = 'origin';

export function readIfPresent(path: string): Promise<string | undefined> {
  return readFile(path, 'utf8').catch(ignoreAbsence);
}

/** Creates the file atomically. Returns false if it exists. */
async function createAtomically(path: string, content: string): Promise<boolean> {
  const draft = `${path}.${randomUUID()}.new`;
  await writeFile(draft, content, { mode: 0o600, flush: true });
  try {
    await link(draft, path);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  } finally {
    await rm(draft);
  }
}

/** Takes a lock file, even from a process that has died. Throws if its holder is alive. */
async function takeLock(lock: string): Promise<void> {
  while (!(await createAtomically(lock, `${process.pid}\n${findProcess(process.pid)?.birth}\n`))) {
    const holder = await readIfPresent(lock);
    if (holder === undefined) continue;
    const [pid, birth] = holder.split('\n');
    if (birth && findProcess(Number(pid))?.birth === birth)
      throw new StartupError(
        `Another hub (process ${pid}) is using ${dirname(lock)}. Stop it, or set ETCDHUB_DATA_DIR.`,
      );
    // The removal has a lock of its own, or a slower hub could remove the lock that a faster one has just made.
    await takeLock(`${lock}.removal`);
    if ((await readIfPresent(lock)) === holder) await rm(lock);
    await rm(`${lock}.removal`);
  }
}

/** The folder of a hub that runs its own database. One hub holds it at a time. */
export class DataFolder {
  private constructor(readonly path: string) {}

  static async claim(path: string): Promise<DataFolder> {
    try {
      await mkdir(path, { recursive: true, mode: 0o700 });
      await takeLock(join(path, LOCK_FILE));
    } catch (error) {
      if (error instanceof StartupError) throw error;
      throw new StartupError(`Cannot use the data folder ${path}: ${messageOf(error)}. Set ETCDHUB_DATA_DIR.`);
    }
    return new DataFolder(path);
  }

  /** A random value that is made on first use and kept in a private file. */
  async secret(name: string): Promise<string> {
    const path = join(this.path, name);
    await createAtomically(path, `${randomBytes(32).toString('hex')}\n`);
    const value = (await readFile(path, 'utf8')).trim();
    if (!value) throw new StartupError(`${path} is empty. Restore it from a backup.`);
    return value;
  }

  /** Runs `onCopied` once if the folder was copied since its last use: a copy has another inode and birth time. */
  async ifCopied(onCopied: () => Promise<void>): Promise<void> {
    const path = join(this.path, ORIGIN_FILE);
    const recorded = await readIfPresent(path);
    await createAtomically(path, '');
    const { ino, birthtimeNs } = await stat(path, { bigint: true });
    const origin = `${ino} ${birthtimeNs}\n`;
    if (recorded === origin) return;
    if (recorded) await onCopied();
    await writeFile(path, origin);
  }

  async release(): Promise<void> {
    await rm(join(this.path, LOCK_FILE), { force: true });
  }
}
