import { Injectable } from '@nestjs/common';
import type pg from 'pg';
import { DataSource, type EntityManager } from 'typeorm';
import { KINDS, type DeclaredKindName } from '../../api/kinds.js';
import type { OperationType } from '../../api/operation.js';
import type { Unconfirmed, UnconfirmedFilter } from '../../api/unconfirmed.js';
import { codeOf } from '../../lib/errors.js';
import type { Log } from '../../platform/config/log.js';

/** The objects that give access or destroy data, and may have been revoked since a dump. A token has no UID. */
const RISKY_SETTINGS = `
  SELECT encode(digest, 'hex') AS id, 'Token' AS kind, '' AS namespace, name FROM tokens
  ${unionOf('EtcdCluster', "spec ->> 'deletionPolicy' = 'Delete' AND NOT labels ? 'etcdhub.dev/drill'")}
  ${unionOf('EtcdBackup', "spec ->> 'deletionPolicy' = 'Delete'")}
  ${unionOf('EtcdBackupSchedule', "spec ?| '{retention,continuous}'")}
  ${unionOf('EtcdUser', 'deletion_requested_at IS NULL')}`;

const MATCHES = `
  id IN (SELECT id FROM (${RISKY_SETTINGS}) AS risky)
  AND kind = coalesce($1, kind) AND namespace = coalesce($2, namespace) AND name = coalesce($3, name)`;
const COLUMNS = "kind, nullif(namespace, '') AS namespace, name";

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
const DESTRUCTIVE_OPERATIONS: OperationType[] = [
  'Compact',
  'ReclaimSpace',
  'RecoverQuorum',
  'RestoreKeys',
  'Rewind',
  'Failover',
  'Release',
];

type Row = Omit<Unconfirmed, 'namespace'> & { namespace: string | null };

function unionOf(kind: DeclaredKindName, condition: string): string {
  return `UNION ALL SELECT uid::text, '${kind}', namespace, name FROM ${KINDS[kind].table} WHERE ${condition}`;
}

function present(rows: Row[]): Unconfirmed[] {
  return rows.map((row) => ({ ...row, namespace: row.namespace ?? undefined }));
}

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

/** Resolves to the objects that were confirmed. */
export async function confirmAll(manager: EntityManager, filter: UnconfirmedFilter): Promise<Unconfirmed[]> {
  const sql = `WITH gone AS (DELETE FROM unconfirmed WHERE ${MATCHES} RETURNING *) SELECT ${COLUMNS} FROM gone ORDER BY kind, namespace, name`;
  return present(await manager.query(sql, [filter.kind, filter.namespace, filter.name]));
}

@Injectable()
export class UnconfirmedStore {
  constructor(private readonly dataSource: DataSource) {}

  async list(filter: UnconfirmedFilter): Promise<Unconfirmed[]> {
    const sql = `SELECT ${COLUMNS} FROM unconfirmed WHERE ${MATCHES} ORDER BY kind, namespace, name`;
    return present(await this.dataSource.query(sql, [filter.kind, filter.namespace, filter.name]));
  }

  confirm(filter: UnconfirmedFilter): Promise<Unconfirmed[]> {
    return confirmAll(this.dataSource.manager, filter);
  }
}
