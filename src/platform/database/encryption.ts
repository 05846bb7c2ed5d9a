import { randomBytes } from 'node:crypto';
import type pg from 'pg';
import type { EntityManager } from 'typeorm';
import { StartupError } from '../../lib/errors.js';
import { count } from '../../lib/words.js';
import { Cipher } from './cipher.js';

export interface EncryptionKeys {
  encryptionKey: string;
  previousEncryptionKey?: string;
}

export interface SealedColumn {
  table: string;
  column: string;
  /** An SQL expression for the place that a row's value is sealed for. */
  place: string;
}

const KEY_CHECK = 'key check';

const ROWS_AT_ONCE = 200;

function opens(cipher: Cipher, keyCheck: Buffer): boolean {
  try {
    return cipher.open(KEY_CHECK, keyCheck);
  } catch {
    return false;
  }
}

export async function isCurrentKey(client: pg.Client, cipher: Cipher): Promise<boolean> {
  const { rows } = await client.query<{ key_check: Buffer }>('SELECT key_check FROM encryption');
  return rows.some((row) => opens(cipher, row.key_check));
}

async function storeKey(manager: EntityManager, passphrase: string): Promise<Cipher> {
  const salt = randomBytes(16);
  const cipher = new Cipher(passphrase, salt);
  await manager.query('DELETE FROM encryption');
  await manager.query('INSERT INTO encryption (salt, key_check) VALUES ($1, $2)', [salt, cipher.seal(KEY_CHECK, true)]);
  return cipher;
}

async function reseal(manager: EntityManager, sealed: SealedColumn[], from: Cipher, to: Cipher): Promise<void> {
  for (const { table, column, place } of sealed) {
    await manager.query(`DECLARE sealed CURSOR FOR SELECT ctid, ${place} AS place, ${column} AS value FROM ${table}`);
    for (;;) {
      const next = `FETCH ${ROWS_AT_ONCE} sealed`;
      const rows = await manager.query<{ ctid: string; place: string; value: Buffer }[]>(next);
      if (rows.length === 0) break;
      await manager.query(
        `UPDATE ${table} SET ${column} = fresh FROM unnest($1::tid[], $2::bytea[]) AS given (id, fresh) WHERE ctid = id`,
        [rows.map(({ ctid }) => ctid), rows.map((row) => to.seal(row.place, from.open(row.place, row.value)))],
      );
    }
    await manager.query('CLOSE sealed');
  }
}

/** A hub that kept running through a key rotation would store values under the old key. */
async function checkNoHubRuns(manager: EntityManager, sealed: SealedColumn[]): Promise<void> {
  await manager.query(`LOCK replicas, ${sealed.map(({ table }) => table).join(', ')} IN EXCLUSIVE MODE`);
  const running = await manager.query<unknown[]>('SELECT FROM replicas WHERE expires_at > clock_timestamp()');
  if (running.length === 0) return;
  const hubs = count(running.length, 'running hub');
  throw new StartupError(`The encryption key cannot be rotated beside ${hubs}. Stop them all, and start again.`);
}

/**
 * The database's cipher. With the previous key it first encrypts everything again, so run it in a transaction.
 * A hub with the wrong key would store values that the right key cannot open, so it must not start.
 */
export async function openCipher(
  manager: EntityManager,
  { encryptionKey, previousEncryptionKey }: EncryptionKeys,
  sealed: SealedColumn[],
): Promise<{ cipher: Cipher; rotated: boolean }> {
  const [stored] = await manager.query<Record<'salt' | 'key_check', Buffer>[]>('SELECT * FROM encryption');
  if (!stored) return { cipher: await storeKey(manager, encryptionKey), rotated: false };
  const present = new Cipher(encryptionKey, stored.salt);
  if (opens(present, stored.key_check)) return { cipher: present, rotated: false };
  const previous = previousEncryptionKey && new Cipher(previousEncryptionKey, stored.salt);
  if (!previous || !opens(previous, stored.key_check)) {
    throw new StartupError(
      'The encryption key is not the one that this database was written with. ' +
        'Set ETCDHUB_ENCRYPTION_KEY to that key, or restore the file encryption-key in the data folder. ' +
        'To change the key, give the old one as ETCDHUB_PREVIOUS_ENCRYPTION_KEY.',
    );
  }
  await checkNoHubRuns(manager, sealed);
  const cipher = await storeKey(manager, encryptionKey);
  await reseal(manager, sealed, previous, cipher);
  return { cipher, rotated: true };
}
