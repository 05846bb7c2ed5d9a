import type { EntityManager } from 'typeorm';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import type { SecretData } from '../../../api/secret.js';
import { Refusal } from '../../../lib/errors.js';
import { count } from '../../../lib/words.js';

// `Unverified` backups do not count: the hub only recorded them, so the key never opened one and may well be wrong.
const ENCRYPTED_WITH = `
  SELECT count(*)::int AS backups, min(created_at) AS oldest FROM backups
  WHERE namespace = $1 AND spec #>> '{destination,encryption,secretRef,name}' = $2
    AND phase <> 'Failed' AND deletion_requested_at IS NULL AND flag ->> 'reason' IS DISTINCT FROM 'Unverified'`;

/** The prefix under which a former `key` is kept. The time of its replacement follows, in milliseconds. */
export const FORMER_KEY = 'key.until.';

interface KeyUse {
  backups: number;
  oldest: Date | null;
}

export async function findKeyUse(manager: EntityManager, secret: ObjectName): Promise<KeyUse> {
  const [use] = await manager.query<[KeyUse]>(ENCRYPTED_WITH, [secret.namespace, secret.name]);
  return use;
}

/** The hub never returns a Secret's values, so its copy of a key may be the only one. */
export async function checkKeyIsUnused(manager: EntityManager, secret: ObjectName): Promise<void> {
  const { backups } = await findKeyUse(manager, secret);
  if (backups === 0) return;
  const cause = `The key in Secret ${qualifiedName(secret)} is needed to read ${count(backups, 'backup')}.`;
  const remedy = 'Put a new key in a new Secret. To lose this one all the same, delete the Secret with force.';
  throw new Refusal('SecretInUse', `${cause} ${remedy}`);
}

/** The hub cannot refuse a change made in Kubernetes. So it adds the former keys that backups may still need. */
export async function withFormerKeys(
  manager: EntityManager,
  secret: ObjectName,
  data: SecretData,
  stored: SecretData,
): Promise<SecretData> {
  const former = Object.entries(stored).filter(([name]) => name.startsWith(FORMER_KEY));
  if (stored.key && stored.key !== data.key) former.push([`${FORMER_KEY}${Date.now()}`, stored.key]);
  const { oldest } = former.length > 0 ? await findKeyUse(manager, secret) : { oldest: null };
  const needed = former.filter(([name]) => oldest && +oldest <= Number(name.slice(FORMER_KEY.length)));
  return { ...Object.fromEntries(needed), ...data };
}
