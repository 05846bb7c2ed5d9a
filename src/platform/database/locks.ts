/** Postgres advisory locks, as (class, key). The class spells "etcd", to stay clear of other users of the database. */
const LOCK_CLASS = 0x65746364;

export const MIGRATION_LOCK = [LOCK_CLASS, 1];
export const INVENTORY_LOCK = [LOCK_CLASS, 2];

export const NOTIFICATION_LOCK = [LOCK_CLASS, 4];
export const JOB_CLAIM_LOCK = [LOCK_CLASS, 6];
// The SQL function `claim_etcd` takes the key 5.

/** The keys of this class are replica epochs. The SQL function `hold_lease` uses the same class. */
export const LEASE_LOCK_CLASS = LOCK_CLASS + 1;

/** A named advisory lock for `Inventory.change`. Any number of changes can hold a shared lock. */
export interface Lock {
  name: string;
  shared?: boolean;
}

/** Guards every object of a hub namespace. */
export function namespaceLock(namespace: string): Lock {
  return { name: `namespace ${namespace}` };
}

/** Shared by changes that put a cluster in a context. Exclusive for a change or removal of the context. */
export function contextLock(context: string, { shared = false } = {}): Lock {
  return { name: `context ${context}`, shared };
}

/** Guards the names that clusters claim in a Kubernetes namespace. It names no context, since two can be one cluster. */
export function targetNamespaceLock(targetNamespace: string): Lock {
  return { name: `targetNamespace ${targetNamespace}` };
}

export function tokenLock(token: string): Lock {
  return { name: `token ${token}` };
}
