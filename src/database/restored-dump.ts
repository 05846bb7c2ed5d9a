import type pg from 'pg';
import { codeOf } from '../support/errors.js';

const INSUFFICIENT_PRIVILEGE = '42501';

// Loading a dump makes every table anew. An upgrade in place, or a move to another server, may look the same.
const NOTICE = `
  WITH changed AS (
    INSERT INTO database_identity (identity)
    SELECT concat_ws(' ', $1::text, oid, 'clusters'::regclass::oid) FROM pg_database WHERE datname = current_database()
    ON CONFLICT (only_row) DO UPDATE SET identity = excluded.identity WHERE database_identity.identity <> excluded.identity
    RETURNING true
  )
  UPDATE clusters SET standing = 'Unchecked'
  WHERE target_namespace IS NOT NULL AND standing IS DISTINCT FROM 'Ahead' AND EXISTS (SELECT FROM changed)`;

/** Marks the clusters of a database that was loaded from a dump, once. A missing one may then have been deleted on purpose. */
export async function noticeRestoredDump(client: pg.Client): Promise<boolean> {
  const server = await client.query<{ id: string }>('SELECT system_identifier AS id FROM pg_control_system()').then(
    ({ rows }) => rows[0]?.id,
    (error: unknown) => {
      if (codeOf(error) !== INSUFFICIENT_PRIVILEGE) throw error;
    },
  );
  return Boolean((await client.query(NOTICE, [server])).rowCount);
}
