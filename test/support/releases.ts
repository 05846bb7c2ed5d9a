import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureEntry, entryPath } from '../sandbox/programs/cache.js';
import { requireProgram } from '../sandbox/programs/host.js';
import { silent, type Progress } from '../sandbox/progress.js';
import { run } from '../sandbox/run.js';
import { npm } from './npm.js';

export interface Release {
  version: string;
  commit: string;
}

/** Today's hub must open what each of these releases has stored. A new release is one more entry. */
export const RELEASES: Release[] = [{ version: '0.1.0', commit: 'bfd8a4e2ef60e97e93f8aa61699bd205954b23b2' }];

const git = (...args: string[]): Promise<string> =>
  run('git', args, { cwd: fileURLToPath(new URL('../..', import.meta.url)) });

async function unpack({ version, commit }: Release, folder: string): Promise<void> {
  await git('cat-file', '-e', `${commit}^{commit}`).catch((cause: unknown) => {
    const remedy = 'Use a full git clone. In a shallow one, run: git fetch --unshallow';
    throw new Error(`The git history lacks ${commit}, which is release ${version}. ${remedy}`, { cause });
  });
  const archive = join(folder, 'source.tar');
  await git('archive', '--output', archive, commit);
  await run(requireProgram('tar'), ['--extract', '--no-same-owner', '--file', archive], { cwd: folder });
  await rm(archive);
}

/** Builds a release once, from git history and with its own lock file. Resolves to the path of its program. */
export async function ensureRelease(release: Release, progress: Progress = silent): Promise<string> {
  const path = entryPath(`etcdhub-${release.version}`, [release.commit]);
  await ensureEntry(path, `Building etcdhub ${release.version} (first time only)`, progress, async (folder) => {
    await unpack(release, folder);
    await npm(folder, 'ci', '--include=dev');
    await npm(folder, 'run', 'build');
  });
  return join(path, 'bin', 'etcdhub.js');
}

export async function ensureReleases(progress: Progress = silent): Promise<void> {
  for (const release of RELEASES) await ensureRelease(release, progress);
}
