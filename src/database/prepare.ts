import { randomBytes } from 'node:crypto';
import { DataSource, MigrationExecutor, type DataSourceOptions, type QueryRunner } from 'typeorm';
import { migrations } from '../../migrations/index.js';
import { messageOf, StartupError } from '../support/errors.js';
import { Cipher } from './cipher.js';
import { MIGRATION_LOCK } from './locks.js';

const KEY_CHECK = 'key check';

export function connectionOptions(url: string): Extract<DataSourceOptions, { type: 'postgres' }> {
  return { type: 'postgres', url, applicationName: 'etcdhub', connectTimeoutMS: 10_000, installExtensions: false };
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

/** A hub with the wrong key would store values that the right key cannot open, so it must not start. */
async function openCipher(runner: QueryRunner, passphrase: string): Promise<Cipher> {
  const [stored] = (await runner.query('SELECT salt, key_check FROM encryption')) as Record<
    'salt' | 'key_check',
    Buffer
  >[];
  const salt = stored?.salt ?? randomBytes(16);
  const cipher = new Cipher(passphrase, salt);
  if (!stored) {
    await runner.query('INSERT INTO encryption (salt, key_check) VALUES ($1, $2)', [
      salt,
      cipher.seal(KEY_CHECK, true),
    ]);
    return cipher;
  }
  try {
    cipher.open(KEY_CHECK, stored.key_check);
    return cipher;
  } catch {
    throw new StartupError(
      'The encryption key is not the one that this database was written with. ' +
        'Set ETCDHUB_ENCRYPTION_KEY to that key, or restore the file encryption-key in the data folder.',
    );
  }
}

/** Brings the schema up to date and checks the key. Hubs that start together take turns. */
export async function prepareDatabase(url: string, encryptionKey: string): Promise<Cipher> {
  const dataSource = new DataSource({ ...connectionOptions(url), migrations });
  await dataSource.initialize().catch((error: unknown) => {
    throw new StartupError(`Cannot connect to Postgres: ${messageOf(error)}. Check ETCDHUB_DATABASE_URL.`);
  });
  try {
    const runner = dataSource.createQueryRunner();
    // Held until the connection closes.
    await runner.query('SELECT pg_advisory_lock($1, $2)', MIGRATION_LOCK);
    await migrate(dataSource, runner);
    return await openCipher(runner, encryptionKey);
  } finally {
    await dataSource.destroy();
  }
}
