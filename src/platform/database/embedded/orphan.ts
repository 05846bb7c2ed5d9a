import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { StartupError } from '../../../lib/errors.js';
import { findProcess } from '../../../lib/processes.js';
import { pause } from '../../../lib/time.js';
import { readIfPresent } from '../../config/data-folder.js';

const STOP_TIMEOUT_MS = 30_000;

/** After a reboot, the recorded process ID may belong to anything, another Postgres included. */
async function servesFolder(pid: number, dataFolder: string): Promise<boolean> {
  if (findProcess(pid)?.command !== 'postgres') return false;
  if (process.platform !== 'linux') return true;
  const [theirs, ours] = await Promise.all([stat(`/proc/${pid}/cwd`).catch(() => undefined), stat(dataFolder)]);
  // In a container, root may not look into another user's process.
  return theirs === undefined ? process.getuid?.() === 0 : theirs.ino === ours.ino && theirs.dev === ours.dev;
}

/** Postgres outlives a hub that was killed. Stops that server cleanly, or clears its lock file if it died too. */
export async function stopOrphan(dataFolder: string): Promise<void> {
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
