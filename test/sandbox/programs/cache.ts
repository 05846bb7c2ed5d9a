import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import envPaths from 'env-paths';
import { isAlive } from '../processes.js';
import { step, type Progress } from '../progress.js';

// A pid can be reused after a crash, so another process's work is not awaited for ever.
const PATIENCE_MS = 10 * 60_000;

const underWay = new Map<string, Promise<void>>();

export function cacheFolder(): string {
  return resolve(process.env.ETCDHUB_SANDBOX_CACHE || join(envPaths('etcdhub', { suffix: '' }).cache, 'sandbox'));
}

/** The folder of an entry. Changing any of `inputs` gives a new entry. */
export function entryPath(name: string, inputs: string[]): string {
  const digest = createHash('sha256').update([process.platform, process.arch, ...inputs].join('\0'));
  return join(cacheFolder(), `${name}-${digest.digest('hex').slice(0, 10)}`);
}

/** Makes sure that an entry exists. It appears by one rename, so no process ever sees half of it. */
export async function ensureEntry(
  path: string,
  title: string,
  progress: Progress,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  if (existsSync(path)) return path;
  if (!underWay.has(path)) {
    const work = step(progress, title, () => produce(path, fill)).finally(() => underWay.delete(path));
    underWay.set(path, work);
  }
  await underWay.get(path);
  return path;
}

async function produce(path: string, fill: (folder: string) => Promise<void>): Promise<void> {
  await mkdir(cacheFolder(), { recursive: true });
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline && (await isProducedElsewhere(path))) await sleep(500);
  if (existsSync(path)) return;

  const partial = `${path}.partial-${process.pid}`;
  await mkdir(partial, { recursive: true });
  try {
    await fill(partial);
    await rename(partial, path);
  } catch (error) {
    // Two processes that started in the same instant both do the work, and the first rename wins.
    if (!existsSync(path)) throw error;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

/** Also removes what dead processes left of the entry. */
async function isProducedElsewhere(path: string): Promise<boolean> {
  const prefix = `${path}.partial-`;
  for (const name of await readdir(cacheFolder())) {
    const partial = join(cacheFolder(), name);
    if (!partial.startsWith(prefix)) continue;
    const pid = Number(partial.slice(prefix.length));
    if (pid !== process.pid && isAlive(pid)) return true;
    await rm(partial, { recursive: true, force: true });
  }
  return false;
}
