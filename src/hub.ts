import 'reflect-metadata';
import { writeFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { ADMIN_TOKEN_FILE, PORT_FILE } from './api/setting-options.js';
import { AppModule, DATABASE_CONTENTS } from './app.module.js';
import { findHubCluster } from './features/intake/custom-resources/hub-cluster.js';
import { formatAddress, formatEndpoint } from './lib/address.js';
import { codeOf, StartupError } from './lib/errors.js';
import { DataFolder } from './platform/config/data-folder.js';
import type { Log } from './platform/config/log.js';
import type { GivenSettings, Settings } from './platform/config/settings.js';
import { EmbeddedPostgres } from './platform/database/embedded/embedded-postgres.js';
import { prepareDatabase } from './platform/database/prepare.js';
import { treatAsDump } from './platform/database/restored-dump.js';
import { closeServer, createServer } from './platform/http/server.js';
import { loadDescriptors } from './providers/outside.js';

export interface Hub {
  url: string;
  /** Drains the loops, then closes the database. */
  stop(): Promise<void>;
}

type Undo = () => Promise<void>;

const MIN_SAFE_KEY_LENGTH = 16;

/** Without a database URL, the hub supplies its own Postgres and whichever keys were not given. */
async function completeSettings(given: GivenSettings, log: Log, undo: Undo[]): Promise<Settings> {
  const { databaseUrl, adminToken, encryptionKey } = given;
  if ([adminToken, encryptionKey].some((key) => key && key.length < MIN_SAFE_KEY_LENGTH)) {
    log.warn('The admin token or the encryption key is short enough to guess. Make each with: openssl rand -hex 32');
  }
  if (databaseUrl && adminToken && encryptionKey) return { ...given, databaseUrl, adminToken, encryptionKey };
  const folder = await DataFolder.claim(given.dataDir);
  undo.push(() => folder.release());
  const keys = {
    adminToken: adminToken ?? (await folder.secret(ADMIN_TOKEN_FILE)),
    encryptionKey: encryptionKey ?? (await folder.secret('encryption-key')),
  };
  if (!adminToken) log.info(`The admin token is in ${join(folder.path, ADMIN_TOKEN_FILE)}`);
  const postgres = await EmbeddedPostgres.start(folder, given.postgresBin, log);
  undo.push(() => postgres.stop());
  await folder.ifCopied(() => treatAsDump(postgres.url));
  return { ...given, ...keys, databaseUrl: postgres.url };
}

/** Starts the whole hub, or undoes what it had started and throws. */
export async function startHub(given: GivenSettings, log: Log): Promise<Hub> {
  const undo: Undo[] = [];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse())
      await step().catch((err: unknown) => log.error({ err }, 'Did not stop cleanly'));
  };
  try {
    const providers = await loadDescriptors(given.providers);
    const hubCluster = await findHubCluster(given.hubKubeconfig, process.env);
    if (given.followKstone && !hubCluster) {
      throw new StartupError(
        "ETCDHUB_FOLLOW_KSTONE (--follow-kstone): Set ETCDHUB_HUB_KUBECONFIG to the cluster that holds kstone's resources.",
      );
    }
    const settings = await completeSettings(given, log, undo);
    const cipher = await prepareDatabase(settings.databaseUrl, settings, DATABASE_CONTENTS, log);
    const app = await createServer(AppModule.forRoot({ settings, log, cipher, hubCluster, providers }), settings, log);
    undo.push(() => closeServer(app));
    await app.init();
    const server = await app.listen(settings.listen.port, settings.listen.host).catch((error: unknown) => {
      throw new StartupError(
        `Cannot listen on ${formatAddress(settings.listen)} (${codeOf(error)}). Set ETCDHUB_LISTEN.`,
      );
    });
    const { port } = server.address() as AddressInfo;
    if (!given.adminToken) await writeFile(join(given.dataDir, PORT_FILE), `${port}\n`);
    const url = formatEndpoint({ host: settings.listen.host, port, tls: settings.tlsCertFile !== undefined });
    log.info({ url }, `Listening on ${url}`);
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
