import { existsSync } from 'node:fs';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Progress } from '../progress.js';
import { run } from '../run.js';
import { ensureEntry, entryPath } from './cache.js';
import { requireProgram } from './host.js';

export interface CondaBundle {
  name: string;
  title: string;
  packages: string[];
  programs: string[];
}

export function condaBundlePath({ name, packages, programs }: CondaBundle): string {
  return entryPath(name, [...packages, ...programs]);
}

/** Resolves with a folder that holds the bundle's programs and nothing else. */
export function ensureCondaBundle(bundle: CondaBundle, progress: Progress): Promise<string> {
  return ensureEntry(condaBundlePath(bundle), `Downloading ${bundle.title}`, progress, async (folder) => {
    const prefix = join(folder, 'unpacked');
    await installCondaPackages(bundle.packages, prefix);
    for (const program of bundle.programs) await copyFile(join(prefix, 'bin', program), join(folder, program));
    await rm(prefix, { recursive: true });
  });
}

/** Unpacks the packages and their dependencies into `prefix`, to be run from `finalPrefix`. */
export async function installCondaPackages(packages: string[], prefix: string, finalPrefix = prefix): Promise<void> {
  const micromamba = requireProgram('micromamba');
  const root = `${prefix}.mamba`;
  await mkdir(root, { recursive: true });
  const place = ['--root-prefix', root, '--prefix', prefix, '--relocate-prefix', finalPrefix];
  const source = ['--override-channels', '--channel', 'conda-forge'];
  await run(micromamba, ['create', '--yes', '--quiet', ...place, ...source, ...packages], { env: confinedTo(root) });
  await rm(root, { recursive: true });
}

/** micromamba keeps records in the home folder, so it gets one of its own, with the user's mirror settings. */
function confinedTo(root: string): NodeJS.ProcessEnv {
  const userFile = (name: string) => [join(homedir(), name)].find(existsSync);
  return {
    HOME: root,
    XDG_CACHE_HOME: root,
    CONDA_PKGS_DIRS: join(root, 'pkgs'),
    CONDARC: process.env.CONDARC ?? userFile('.condarc'),
    MAMBARC: process.env.MAMBARC ?? userFile('.mambarc'),
  };
}
