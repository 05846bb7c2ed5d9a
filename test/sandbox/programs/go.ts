import { readFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Progress } from '../progress.js';
import { run } from '../run.js';
import { cacheFolder, ensureEntry, entryPath } from './cache.js';
import { findProgram, missingProgram, requireProgram } from './host.js';

const MINOR_OF_THE_MODULES = 26;
const FIRST_MINOR_THAT_FETCHES_TOOLCHAINS = 21;

// Leaving out debug data shortens the build and shrinks the images.
const BUILD_FLAGS = ['-trimpath', '-buildvcs=false', '-modcacherw', '-gcflags=all=-dwarf=false', '-ldflags=-s -w'];

const moduleFolder = (line: string) => fileURLToPath(new URL(`../etcd-modules/${line}`, import.meta.url));

/** Go writes usage counters next to its settings, so it gets a folder in the cache, with the user's settings. */
function countersInCache(): NodeJS.ProcessEnv {
  if (process.platform !== 'linux') return {};
  return {
    GOENV: process.env.GOENV || join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'go', 'env'),
    XDG_CONFIG_HOME: join(cacheFolder(), 'go', 'config'),
  };
}

export async function hasUsableGo(): Promise<boolean> {
  const go = findProgram('go');
  if (!go) return false;
  const settings = await run(go, ['env', 'GOVERSION', 'GOTOOLCHAIN'], { env: countersInCache() }).catch(() => '');
  const minor = Number(/go1\.(\d+)/.exec(settings)?.[1]);
  return minor >= (settings.includes('auto') ? FIRST_MINOR_THAT_FETCHES_TOOLCHAINS : MINOR_OF_THE_MODULES);
}

export function goEtcdPath(line: string): string {
  const pins = ['go.mod', 'go.sum'].map((file) => readFileSync(join(moduleFolder(line), file), 'utf8'));
  return entryPath(`etcd-${line}`, [...pins, ...BUILD_FLAGS]);
}

/** Resolves with a folder that holds etcd, etcdctl and etcdutl. */
export function ensureGoEtcd(line: string, progress: Progress): Promise<string> {
  return ensureEntry(goEtcdPath(line), `Building etcd ${line} (first time only)`, progress, async (folder) => {
    if (!(await hasUsableGo())) throw missingProgram('go');
    await run(requireProgram('go'), ['build', ...BUILD_FLAGS, '-o', `${folder}/`, 'tool'], {
      cwd: moduleFolder(line),
      env: {
        ...countersInCache(),
        CGO_ENABLED: '0',
        GOWORK: 'off',
        // The compiler spends much of its time collecting garbage at the default of 100.
        GOGC: '400',
        GOCACHE: join(cacheFolder(), 'go', 'build'),
        GOMODCACHE: join(cacheFolder(), 'go', 'modules'),
        GOTMPDIR: folder,
      },
    });
    await rename(join(folder, 'server'), join(folder, 'etcd'));
  });
}
