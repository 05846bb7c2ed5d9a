import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { run } from '../run.js';

/** The `config` of an OCI image. */
export interface ImageSettings {
  Env: string[];
  Cmd?: string[];
  Entrypoint?: string[];
  User?: string;
  WorkingDir?: string;
  StopSignal?: string;
}

/** Writes an archive for `ctr images import`, with one layer for each folder of `roots`. Root owns every file. */
export async function writeImage(archive: string, tag: string, roots: string[], config: ImageSettings): Promise<void> {
  const parts = `${archive}.parts`;
  await mkdir(parts);
  const layers = await Promise.all(roots.map((root, index) => packLayer(root, parts, `layer-${index}.tar`)));
  const description = {
    os: 'linux',
    architecture: process.arch === 'x64' ? 'amd64' : process.arch,
    config,
    rootfs: { type: 'layers', diff_ids: layers.map(({ digest }) => digest) },
  };
  const Layers = layers.map(({ name }) => name);
  await writeFile(join(parts, 'config.json'), JSON.stringify(description));
  await writeFile(join(parts, 'manifest.json'), JSON.stringify([{ RepoTags: [tag], Config: 'config.json', Layers }]));
  await run('tar', ['-cf', archive, 'manifest.json', 'config.json', ...Layers], { cwd: parts });
  await rm(parts, { recursive: true });
}

async function packLayer(root: string, parts: string, name: string): Promise<{ name: string; digest: string }> {
  await run('tar', ['--owner=0', '--group=0', '-cf', join(parts, name), '.'], { cwd: root });
  const hash = createHash('sha256');
  await pipeline(createReadStream(join(parts, name), { highWaterMark: 1 << 20 }), hash);
  return { name, digest: `sha256:${hash.digest('hex')}` };
}
