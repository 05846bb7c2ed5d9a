import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../resources/metadata.js';

/** A cluster that has something in a context. Read by SQL, since the clusters feature is built on this one. */
export interface Tenant extends ObjectName {
  uid: string;
  provider: string;
  targetNamespace: string | null;
}

function residentsOf(manager: EntityManager, context: string): Promise<Tenant[]> {
  return manager.query(
    `SELECT uid, namespace, name, provider, target_namespace AS "targetNamespace"
     FROM clusters WHERE context = $1 ORDER BY namespace, name`,
    [context],
  );
}

/** Those that a move has brought something there, or left something there. */
function visitorsOf(manager: EntityManager, context: string): Promise<Tenant[]> {
  return manager.query(
    `SELECT uid, namespace, name, spec ->> 'provider' AS provider, spec ->> 'targetNamespace' AS "targetNamespace"
     FROM (SELECT uid, namespace, name, context, other_placement -> 'spec' AS spec FROM clusters
           WHERE other_placement IS NOT NULL AND NOT other_placement ? 'lost') AS moved
     WHERE spec ->> 'context' = $1 AND context IS DISTINCT FROM $1 ORDER BY namespace, name`,
    [context],
  );
}

export async function tenantsOf(manager: EntityManager, context: string): Promise<Tenant[]> {
  return [...(await residentsOf(manager, context)), ...(await visitorsOf(manager, context))];
}

/** Resolves to the UIDs of those that it has forgotten. */
export async function forgetTenants(manager: EntityManager, context: string): Promise<string[]> {
  const [rows] = await manager.query<[{ uid: string }[]]>('DELETE FROM clusters WHERE context = $1 RETURNING uid', [
    context,
  ]);
  return rows.map(({ uid }) => uid);
}
