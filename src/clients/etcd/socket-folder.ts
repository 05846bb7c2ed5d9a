import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../lib/errors.js';

const PREFIX = 'etcdhub-socket-';
const OWNER = new RegExp(`^${PREFIX}(\\d+)-\\w{6}$`);
/** A socket's path has at most 103 bytes on macOS, and Node cuts a longer one short. The names below take 35. */
const LONGEST_PARENT_BYTES = 64;

let sweeping: Promise<void> | undefined;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Removes what killed hubs have left. In a container, this hub has the same process ID as the one before it. */
async function sweep(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const pid = Number(OWNER.exec(name)?.[1]);
    if (pid && (pid === process.pid || !isRunning(pid)))
      await rm(join(parent, name), { recursive: true }).catch(() => undefined);
  }
}

/** Makes a folder that only the hub's own user can enter. The caller removes it. */
export async function makeSocketFolder(): Promise<string> {
  const parent = Buffer.byteLength(tmpdir()) <= LONGEST_PARENT_BYTES ? tmpdir() : '/tmp';
  await (sweeping ??= sweep(parent).catch(() => undefined));
  return mkdtemp(join(parent, `${PREFIX}${process.pid}-`));
}
