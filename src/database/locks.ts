/** Postgres advisory locks, as (class, key). The class spells "etcd", to stay clear of other users of the database. */
const LOCK_CLASS = 0x65746364;

export const MIGRATION_LOCK = [LOCK_CLASS, 1];
export const INVENTORY_LOCK = [LOCK_CLASS, 2];

export const NOTIFICATION_LOCK = [LOCK_CLASS, 4];

/** Its keys are epochs. The function `hold_lease` has the same number. */
export const LEASE_LOCK_CLASS = LOCK_CLASS + 1;
