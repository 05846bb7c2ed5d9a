import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, copyFile, mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { silent } from '../progress.js';
import { run } from '../run.js';
import { ensureEntry, entryPath } from './cache.js';
import type { EtcdBuild } from './etcd.js';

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

export async function ensureToolboxImage(busybox: string): Promise<string> {
  const aliases = (await run(busybox, ['--list'])).split('\n').filter((name) => name && name !== 'busybox');
  return ensureImage({ tag: TOOLBOX_IMAGE, programs: [busybox], aliases, command: ['sleep', '3650d'] });
}

async function ensureImage(image: Image): Promise<string> {
  const path = entryPath('image', [JSON.stringify(image)]);
  await ensureEntry(path, `Packing ${image.tag}`, silent, async (folder) => {
    const parts = join(folder, 'parts');
    const layer = await packLayer(image, parts);
    const config = {
      os: 'linux',
      architecture: process.arch === 'x64' ? 'amd64' : process.arch,
      config: { Cmd: image.command, Env: [`PATH=${PROGRAM_FOLDER}`] },
      rootfs: { type: 'layers', diff_ids: [`sha256:${createHash('sha256').update(layer).digest('hex')}`] },
    };
    const manifest = [{ RepoTags: [image.tag], Config: 'config.json', Layers: ['layer.tar'] }];
    await writeFile(join(parts, 'config.json'), JSON.stringify(config));
    await writeFile(join(parts, 'manifest.json'), JSON.stringify(manifest));
    await run('tar', ['-cf', '../image.tar', 'manifest.json', 'config.json', 'layer.tar'], { cwd: parts });
    await rm(parts, { recursive: true });
  });
  return join(path, 'image.tar');
}

async function packLayer({ programs, aliases = [] }: Image, parts: string): Promise<Buffer> {
  const root = join(parts, 'root');
  const bin = join(root, PROGRAM_FOLDER);
  await mkdir(bin, { recursive: true });
  await mkdir(join(root, 'tmp'));
  await chmod(join(root, 'tmp'), 0o1777);
  for (const program of programs) await copyFile(program, join(bin, basename(program)));
  for (const alias of aliases) await symlink(basename(programs[0] ?? ''), join(bin, alias));
  await run('tar', ['--owner=0', '--group=0', '--mode=a+rX', '-cf', '../layer.tar', '.'], { cwd: root });
  return readFile(join(parts, 'layer.tar'));
}
