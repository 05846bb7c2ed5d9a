import type { EntityManager } from 'typeorm';
import type { Unconfirmed, UnconfirmedFilter } from '../../api/unconfirmed.js';

/** The objects that give access or destroy data, and may have been revoked since a dump. A token has no UID. */
export const RISKY_SETTINGS = `
  SELECT encode(digest, 'hex') AS id, 'Token' AS kind, '' AS namespace, name FROM tokens
  UNION ALL SELECT uid::text, 'EtcdCluster', namespace, name FROM clusters
    WHERE spec ->> 'deletionPolicy' = 'Delete' AND NOT labels ? 'etcdhub.dev/drill'
  UNION ALL SELECT uid::text, 'EtcdBackup', namespace, name FROM backups WHERE spec ->> 'deletionPolicy' = 'Delete'
  UNION ALL SELECT uid::text, 'EtcdBackupSchedule', namespace, name FROM backup_schedules WHERE spec ? 'retention'`;

const MATCHES = `
  id IN (SELECT id FROM (${RISKY_SETTINGS}) AS risky)
  AND kind = coalesce($1, kind) AND namespace = coalesce($2, namespace) AND name = coalesce($3, name)`;
const COLUMNS = "kind, nullif(namespace, '') AS namespace, name";

type Row = Omit<Unconfirmed, 'namespace'> & { namespace: string | null };

function present(rows: Row[]): Unconfirmed[] {
  return rows.map((row) => ({ ...row, namespace: row.namespace ?? undefined }));
}

/** Whether the object came with a dump, and nobody has said since that it still holds. */
export async function isUnconfirmed(manager: EntityManager, id: string): Promise<boolean> {
  return (await manager.query<object[]>('SELECT FROM unconfirmed WHERE id = $1', [id])).length > 0;
}

export async function listUnconfirmed(manager: EntityManager, filter: UnconfirmedFilter): Promise<Unconfirmed[]> {
  const sql = `SELECT ${COLUMNS} FROM unconfirmed WHERE ${MATCHES} ORDER BY kind, namespace, name`;
  return present(await manager.query(sql, [filter.kind, filter.namespace, filter.name]));
}

/** Resolves to the objects that were confirmed. */
export async function confirmAll(manager: EntityManager, filter: UnconfirmedFilter): Promise<Unconfirmed[]> {
  const sql = `WITH gone AS (DELETE FROM unconfirmed WHERE ${MATCHES} RETURNING *) SELECT ${COLUMNS} FROM gone ORDER BY kind, namespace, name`;
  return present(await manager.query(sql, [filter.kind, filter.namespace, filter.name]));
}
