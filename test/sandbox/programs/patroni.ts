import { join } from 'node:path';
import { silent } from '../progress.js';
import { run } from '../run.js';
import { ensureEntry, entryPath } from './cache.js';
import { installCondaPackages } from './conda.js';

/** Where the folder must be mounted to run, for the same reason as Postgres. */
export const PATRONI_PREFIX = '/srv';

const PYTHON = ['python=3.12', 'pip'];
const PATRONI = ['patroni[etcd3]==4.1.6', 'psycopg[binary]'];

/** Resolves with a folder that has Python in `bin`, with Patroni from PyPI. */
export function ensurePatroni(): Promise<string> {
  return ensureEntry(
    entryPath('patroni', [...PYTHON, ...PATRONI, PATRONI_PREFIX]),
    'Downloading Patroni',
    silent,
    async (folder) => {
      await installCondaPackages(PYTHON, folder, PATRONI_PREFIX);
      await run(join(folder, 'bin', 'python'), ['-m', 'pip', 'install', '--quiet', '--no-cache-dir', ...PATRONI]);
      await run('chmod', ['-R', 'a+rX', folder]);
    },
  );
}
