import { existsSync } from 'node:fs';
import { chmod, copyFile, mkdir, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { silent } from '../progress.js';
import { run } from '../run.js';
import { ensureEntry, entryPath } from './cache.js';
import type { EtcdBuild } from './etcd.js';
import { writeImage } from './image-archive.js';

/** BusyBox with all its commands. It sleeps unless given one, and so also serves as the pause image. */
export const TOOLBOX_IMAGE = 'sandbox.invalid/toolbox:1';

interface Image {
  tag: string;
  programs: string[];
  /** Other names of the first program. */
  aliases?: string[];
  command: string[];
}

const PROGRAM_FOLDER = '/usr/local/bin';

/** Resolves with the path of an archive for `ctr images import`. */
export function ensureEtcdImage(build: EtcdBuild): Promise<string> {
  const programs = [build.etcd, build.etcdctl, join(dirname(build.etcd), 'etcdutl')].filter(existsSync);
  return ensureImage({ tag: build.image, programs, command: [`${PROGRAM_FOLDER}/etcd`] });
}

export async function commandsOf(busybox: string): Promise<string[]> {
  return (await run(busybox, ['--list'])).split('\n').filter((name) => name && name !== 'busybox');
}

export async function ensureToolboxImage(busybox: string): Promise<string> {
  const aliases = await commandsOf(busybox);
  return ensureImage({ tag: TOOLBOX_IMAGE, programs: [busybox], aliases, command: ['sleep', '3650d'] });
}

async function ensureImage(image: Image): Promise<string> {
  const path = entryPath('image', [JSON.stringify(image)]);
  await ensureEntry(path, `Packing ${image.tag}`, silent, async (folder) => {
    const root = join(folder, 'root');
    await addPrograms(root, image.programs, image.aliases);
    const settings = { Cmd: image.command, Env: [`PATH=${PROGRAM_FOLDER}`] };
    await writeImage(join(folder, 'image.tar'), image.tag, [root], settings);
    await rm(root, { recursive: true });
  });
  return join(path, 'image.tar');
}

async function addPrograms(root: string, programs: string[], aliases: string[] = []): Promise<void> {
  const bin = join(root, PROGRAM_FOLDER);
  await mkdir(bin, { recursive: true });
  await mkdir(join(root, 'tmp'));
  await chmod(join(root, 'tmp'), 0o1777);
  for (const program of programs) await copyFile(program, join(bin, basename(program)));
  for (const alias of aliases) await symlink(basename(programs[0] ?? ''), join(bin, alias));
  await run('chmod', ['-R', 'a+rX', root]);
}
