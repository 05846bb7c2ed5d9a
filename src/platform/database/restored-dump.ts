import pg from 'pg';
import type { OperationType } from '../../api/operation.js';
import { RISKY_SETTINGS } from '../../core/inventory/unconfirmed.js';
import { codeOf } from '../../lib/errors.js';
import type { Log } from '../config/log.js';

const INSUFFICIENT_PRIVILEGE = '42501';

// Loading a dump makes every table anew. An upgrade in place, or a move to another server, may look the same.
const NOTICE = `
  WITH changed AS (
    INSERT INTO database_identity (identity)
    SELECT concat_ws(' ', $1::text, oid, 'clusters'::regclass::oid) FROM pg_database WHERE datname = current_database()
    ON CONFLICT (only_row) DO UPDATE SET identity = excluded.identity WHERE database_identity.identity <> excluded.identity
    RETURNING true
  ), unchecked AS (
    UPDATE clusters SET standing = 'Unchecked'
    WHERE target_namespace IS NOT NULL AND standing IS DISTINCT FROM 'Ahead' AND EXISTS (SELECT FROM changed)
    RETURNING true
  ), doubted AS (
    INSERT INTO unconfirmed SELECT * FROM (${RISKY_SETTINGS}) AS risky WHERE EXISTS (SELECT FROM changed)
    ON CONFLICT DO NOTHING RETURNING true
  ), cancelled AS (
    UPDATE operations SET cancel_requested = true
    WHERE completed_at IS NULL AND NOT automatic AND type = ANY($2) AND EXISTS (SELECT FROM changed)
  )
  SELECT FROM unchecked UNION ALL SELECT FROM doubted LIMIT 1`;

/** These operations drop history or volumes, and cancelling one leaves no trace downstream. */
const DESTRUCTIVE_OPERATIONS: OperationType[] = ['Compact', 'ReclaimSpace', 'RecoverQuorum', 'Release'];

/** Once per loaded dump: marks clusters and risky settings as in doubt, and cancels destructive operations. */
export async function noticeRestoredDump(client: pg.ClientBase, log: Log): Promise<void> {
  const server = await client.query<{ id: string }>('SELECT system_identifier AS id FROM pg_control_system()').then(
    ({ rows }) => rows[0]?.id,
    (error: unknown) => {
      if (codeOf(error) !== INSUFFICIENT_PRIVILEGE) throw error;
    },
  );
  if ((await client.query(NOTICE, [server, DESTRUCTIVE_OPERATIONS])).rowCount)
    log.warn('The database was loaded from a dump. See what waits for you with: etcdhub dump status');
}

/** Makes a database count as loaded from a dump. For files that were put back, which Postgres cannot detect. */
export async function treatAsDump(url: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query("UPDATE database_identity SET identity = ''").finally(() => client.end());
}
