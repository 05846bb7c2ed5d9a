import type { EntityManager } from 'typeorm';
import { qualifiedName, type ObjectName } from '../resources/metadata.js';
import { Refusal } from '../support/errors.js';
import { count } from '../support/words.js';

// A key that has never opened a backup, as for one that was only recorded, may well be wrong.
const ENCRYPTED_WITH = `
  SELECT count(*)::int AS backups FROM backups
  WHERE namespace = $1 AND spec #>> '{destination,encryption,secretRef,name}' = $2
    AND phase <> 'Failed' AND deletion_requested_at IS NULL AND flag ->> 'reason' IS DISTINCT FROM 'Unverified'`;

/** The hub never returns a Secret's values, so its copy of a key may be the only one. */
export async function checkKeyIsUnused(manager: EntityManager, secret: ObjectName): Promise<void> {
  const [row] = await manager.query<{ backups: number }[]>(ENCRYPTED_WITH, [secret.namespace, secret.name]);
  if (!row?.backups) return;
  const cause = `The key in Secret ${qualifiedName(secret)} is needed to read ${count(row.backups, 'backup')}.`;
  const remedy = 'Put a new key in a new Secret. To lose this one all the same, delete the Secret with force.';
  throw new Refusal('SecretInUse', `${cause} ${remedy}`);
}
