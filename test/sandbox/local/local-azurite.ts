import { randomBytes } from 'node:crypto';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ContainerClient, StorageSharedKeyCredential } from '@azure/storage-blob';
import { npm } from '../../support/npm.js';
import { ensureEntry, entryPath } from '../programs/cache.js';
import { silent, type Progress } from '../progress.js';
import { waitFor } from '../wait.js';
import { freePort } from './ports.js';
import { ServerProcess } from './server-process.js';
import { startWatchdog } from './watchdog.js';

export interface LocalAzurite {
  endpoint: string;
  /** The account and its key, as a Secret holds them. */
  keys: { AZURE_STORAGE_ACCOUNT: string; AZURE_STORAGE_KEY: string };
  container: ContainerClient;
  stop(): Promise<void>;
}

const PACKAGE = 'azurite@3.35.0';
const ACCOUNT = 'tests';

/** It is kept out of package.json, since it brings 300 packages that nothing else needs. */
export async function ensureAzurite(progress: Progress = silent): Promise<string> {
  const folder = await ensureEntry(entryPath('azurite', [PACKAGE]), 'Installing Azurite', progress, async (partial) => {
    await writeFile(join(partial, 'package.json'), '{}');
    await npm(partial, 'install', PACKAGE, '--ignore-scripts');
  });
  return join(folder, 'node_modules/azurite/dist/src/blob/main.js');
}

/** Starts Microsoft's emulator of Blob Storage on loopback, with one container. */
export async function startLocalAzurite(progress: Progress = silent): Promise<LocalAzurite> {
  const [main, port, key] = [await ensureAzurite(progress), await freePort(), randomBytes(32).toString('base64')];
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-azurite-'));
  const watchdog = startWatchdog(folder);
  const flags = ['--blobHost', '127.0.0.1', '--blobPort', `${port}`, '--location', folder, '--silent'];
  const command = [
    `AZURITE_ACCOUNTS=${ACCOUNT}:${key}`,
    process.execPath,
    main,
    ...flags,
    '--disableTelemetry',
    '--skipApiVersionCheck',
  ];
  const server = new ServerProcess('/usr/bin/env', command, join(folder, 'azurite.log'), () =>
    watchdog.watch(server.pid ? [server.pid] : []),
  );

  const endpoint = `http://127.0.0.1:${port}/${ACCOUNT}`;
  const container = new ContainerClient(`${endpoint}/backups`, new StorageSharedKeyCredential(ACCOUNT, key), {
    retryOptions: { maxTries: 1 },
  });
  const stop = async () => {
    await server.kill();
    await watchdog.release();
  };
  try {
    server.launch();
    await waitFor('Azurite', () => container.create(), { timeoutMs: 90_000, failEarly: () => server.assertRunning() });
  } catch (error) {
    await stop();
    throw error;
  }
  return { endpoint, keys: { AZURE_STORAGE_ACCOUNT: ACCOUNT, AZURE_STORAGE_KEY: key }, container, stop };
}
