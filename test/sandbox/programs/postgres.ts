import { join } from 'node:path';
import { silent } from '../progress.js';
import { run } from '../run.js';
import { ensureEntry, entryPath } from './cache.js';
import { installCondaPackages } from './conda.js';
import { ensureDebianTools } from './debian.js';

/** Where the folder must be mounted to run. The cache may be in a home folder that only root can enter. */
export const POSTGRES_PREFIX = '/mnt';

const POSTGRES = ['postgresql=18'];
const PGBOUNCER = ['pgbouncer', 'libc-ares2', 'libevent-2.1-7'];
const COPY_PGBOUNCER = 'mkdir "$1" && cp -L "$0"/pgbouncer "$0"/../root/usr/lib/*/*.so.* "$1"';

/** Resolves with a folder that has Postgres in `bin`, and PgBouncer with its libraries in `pgbouncer`. */
export function ensurePostgresPrograms(): Promise<string> {
  const entry = entryPath('postgres', [...POSTGRES, ...PGBOUNCER, POSTGRES_PREFIX]);
  return ensureEntry(entry, 'Downloading Postgres', silent, async (folder) => {
    await installCondaPackages(POSTGRES, folder, POSTGRES_PREFIX);
    const bin = await ensureDebianTools('pgbouncer', PGBOUNCER, ['pgbouncer'], silent);
    await run('/bin/sh', ['-c', COPY_PGBOUNCER, bin, join(folder, 'pgbouncer')]);
    await run('chmod', ['-R', 'a+rX', folder]);
  });
}
