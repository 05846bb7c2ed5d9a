// Fills the sandbox's cache ahead of the tests, in the order in which they need it.
import { readFile } from 'node:fs/promises';
import { ensureReleases } from '../support/releases.js';
import { ensureAzurite } from './local/local-azurite.js';
import { ensureNodeRoot, ensurePostgresImage } from './programs/base-images.js';
import { availableEtcdLines, ensureEtcd } from './programs/etcd.js';
import { ensureEtcdImage } from './programs/images.js';
import { ensureNodePrograms } from './programs/node-programs.js';
import { ensurePostgresPrograms } from './programs/postgres.js';
import { silent } from './progress.js';

async function prepareEtcd(): Promise<void> {
  for (const line of (await availableEtcdLines()).toReversed()) await ensureEtcdImage(await ensureEtcd(line));
}

async function download(): Promise<void> {
  await ensureNodePrograms(silent);
  await ensurePostgresPrograms();
  await ensurePostgresImage();
  await ensureAzurite();
  const dockerfile = await readFile(new URL('../../Dockerfile', import.meta.url), 'utf8');
  await ensureNodeRoot(/NODE_IMAGE=(\S+)/.exec(dockerfile)?.[1] ?? '');
}

await Promise.all([prepareEtcd(), download()]);
await ensureReleases();
