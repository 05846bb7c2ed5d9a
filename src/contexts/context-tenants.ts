import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../resources/metadata.js';

/** A cluster that is placed in a context. Read by SQL, since the clusters feature is built on this one. */
export interface Tenant extends ObjectName {
  uid: string;
  provider: string;
  targetNamespace: string | null;
}

export function tenantsOf(manager: EntityManager, context: string): Promise<Tenant[]> {
  return manager.query(
    `SELECT uid, namespace, name, provider, target_namespace AS "targetNamespace"
     FROM clusters WHERE context = $1 ORDER BY namespace, name`,
    [context],
  );
}

export async function forgetTenants(manager: EntityManager, context: string): Promise<void> {
  await manager.query('DELETE FROM clusters WHERE context = $1', [context]);
}
