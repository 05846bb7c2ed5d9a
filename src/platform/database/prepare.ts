import type pg from 'pg';
import { DataSource, MigrationExecutor, type DataSourceOptions, type QueryRunner } from 'typeorm';
import { migrations } from '../../../migrations/index.js';
import { codeOf, messageOf, StartupError } from '../../lib/errors.js';
import { sentence } from '../../lib/words.js';
import type { Log } from '../config/log.js';
import type { Cipher } from './cipher.js';
import { openCipher, type EncryptionKeys, type SealedColumn } from './encryption.js';
import { MIGRATION_LOCK } from './locks.js';
import { describeOutage } from './outage.js';
import { PostgresClient } from './postgres-client.js';
import { preflight } from './preflight.js';
import { SESSION_NAME } from './session-name.js';

const NOT_PERMITTED = '42501';

/** What the platform needs done with tables that it does not know. The composition root provides it. */
export abstract class DatabaseContents {
  abstract readonly sealedColumns: SealedColumn[];
  /** Runs before the first request, and each time the hub joins the replicas. */
  abstract noticeRestoredDump(client: pg.ClientBase, log: Log): Promise<void>;
}

export function connectionOptions(url: string): Extract<DataSourceOptions, { type: 'postgres' }> {
  return { type: 'postgres', url, applicationName: SESSION_NAME, connectTimeoutMS: 10_000, installExtensions: false };
}

async function migrate(dataSource: DataSource, runner: QueryRunner): Promise<void> {
  const executor = new MigrationExecutor(dataSource, runner);
  const known = new Set(migrations.map(({ name }) => name));
  const unknown = (await executor.getExecutedMigrations()).find(({ name }) => !known.has(name));
  if (unknown) {
    throw new StartupError(`The database was written by a newer etcdhub (migration ${unknown.name}). Upgrade the hub.`);
  }
  await executor.executePendingMigrations();
}

function explainStartupFailure(error: unknown): never {
  const outage = describeOutage(error);
  if (outage) throw new StartupError(`${outage} ${sentence(messageOf(error))}`);
  if (codeOf(error) !== NOT_PERMITTED) throw error;
  const remedy = "The user needs CREATE on the database, and must own the hub's tables or be a member of their owner.";
  throw new StartupError(`Postgres refused: ${sentence(messageOf(error))} ${remedy}`);
}

/** Brings the schema up to date and checks the key. Hubs that start together take turns. */
export async function prepareDatabase(
  url: string,
  keys: EncryptionKeys,
  contents: DatabaseContents,
  log: Log,
): Promise<Cipher> {
  await preflight(url).catch(explainStartupFailure);
  const dataSource = new DataSource({ ...connectionOptions(url), migrations, extra: { Client: PostgresClient } });
  await dataSource.initialize().catch(explainStartupFailure);
  try {
    const runner = dataSource.createQueryRunner();
    // The lock is held until the connection closes.
    await runner.query('SELECT pg_advisory_lock($1, $2)', MIGRATION_LOCK);
    await migrate(dataSource, runner);
    const { cipher, rotated } = await runner.manager.transaction((manager) =>
      openCipher(manager, keys, contents.sealedColumns),
    );
    if (rotated) log.info('Everything is encrypted with the new key. Unset ETCDHUB_PREVIOUS_ENCRYPTION_KEY');
    // This must precede the first request, which may carry a token that was revoked after the dump.
    await contents.noticeRestoredDump((await runner.connect()) as pg.ClientBase, log);
    return cipher;
  } catch (error) {
    return explainStartupFailure(error);
  } finally {
    await dataSource.destroy();
  }
}
