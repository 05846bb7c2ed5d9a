// Stand-ins for the official images of Node and Postgres: the same major version, user and PATH, on this machine's C library.
import { copyFile, mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { silent } from '../progress.js';
import { run } from '../run.js';
import { ensureEntry, entryPath } from './cache.js';
import { installCondaPackages } from './conda.js';
import { debianPath, ensureDebianPrograms } from './debian.js';
import { writeImage } from './image-archive.js';
import { commandsOf } from './images.js';

export const POSTGRES_IMAGE = 'docker.io/library/postgres:18-bookworm';
export const BASE_PATH = '/usr/local/bin:/usr/bin:/bin';

const UNUSED = ['conda-meta', 'include', 'lib/node_modules', 'share/doc', 'share/man', 'share/terminfo'];

interface Base {
  package: string;
  program: string;
  user: string;
  uid: number;
}

/** Resolves with the root folder of a stand-in for `image`, such as `node:24-bookworm-slim`. */
export function ensureNodeRoot(image: string): Promise<string> {
  const major = /^node:(\d+)-/.exec(image)?.[1];
  if (!major) throw new Error(`The sandbox has no stand-in for the image ${image}.`);
  const base = { package: `nodejs=${major}`, program: 'node', user: 'node', uid: 1000 };
  return ensureEntry(pathOf(base), `Downloading Node ${major}`, silent, (root) => fillRoot(root, base));
}

/** Resolves with the path of an archive of `POSTGRES_IMAGE`. It lacks the official entry point. */
export async function ensurePostgresImage(): Promise<string> {
  const base = { package: 'postgresql=18', program: 'postgres', user: 'postgres', uid: 999 };
  const entry = await ensureEntry(pathOf(base), 'Downloading Postgres', silent, async (folder) => {
    const root = join(folder, 'root');
    await fillRoot(root, base);
    const settings = { Env: [`PATH=${BASE_PATH}`], Cmd: ['postgres'], StopSignal: 'SIGINT' };
    await writeImage(join(folder, 'image.tar'), POSTGRES_IMAGE, [root], settings);
    await rm(root, { recursive: true });
  });
  return join(entry, 'image.tar');
}

function pathOf(base: Base): string {
  return entryPath(`base-${base.program}`, [JSON.stringify(base), debianPath()]);
}

async function fillRoot(root: string, { package: name, program, user, uid }: Base): Promise<void> {
  const prefix = join(root, 'usr/local');
  await installCondaPackages([name], prefix, '/usr/local');
  for (const folder of UNUSED) await rm(join(prefix, folder), { recursive: true, force: true });

  const libraries = (await run('ldd', [join(prefix, 'bin', program)])).match(/(?<=\s)\/\S+(?= \()/g) ?? [];
  for (const library of libraries.filter((path) => !path.startsWith(root))) await copyTo(library, join(root, library));

  const busybox = join(await ensureDebianPrograms(silent), 'bin/busybox');
  await copyTo(busybox, join(root, 'usr/bin/busybox'));
  for (const command of await commandsOf(busybox)) await symlink('busybox', join(root, 'usr/bin', command));
  await symlink('usr/bin', join(root, 'bin'));

  await mkdir(join(root, 'etc'));
  await writeFile(
    join(root, 'etc/passwd'),
    `root:x:0:0::/root:/bin/sh\n${user}:x:${uid}:${uid}::/home/${user}:/bin/sh\n`,
  );
  await writeFile(join(root, 'etc/group'), `root:x:0:\n${user}:x:${uid}:\n`);
  await run('chmod', ['-R', 'a+rX', root]);
}

async function copyTo(source: string, target: string): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await copyFile(source, target);
}
