import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../../../api/metadata.js';

/** A cluster that has objects in a context. Read by SQL, since `clusters/` imports this folder. */
export interface HostedCluster extends ObjectName {
  uid: string;
  provider: string;
  targetNamespace: string | null;
}

function clustersRunningIn(manager: EntityManager, context: string): Promise<HostedCluster[]> {
  return manager.query(
    `SELECT uid, namespace, name, provider, target_namespace AS "targetNamespace"
     FROM clusters WHERE context = $1 ORDER BY namespace, name`,
    [context],
  );
}

/** Clusters that run elsewhere, but for which a move has created or left objects in this context. */
function clustersWithOtherPlacementIn(manager: EntityManager, context: string): Promise<HostedCluster[]> {
  return manager.query(
    `SELECT uid, namespace, name, spec ->> 'provider' AS provider, spec ->> 'targetNamespace' AS "targetNamespace"
     FROM (SELECT uid, namespace, name, context, other_placement -> 'spec' AS spec FROM clusters
           WHERE other_placement IS NOT NULL AND NOT other_placement ? 'lost') AS moved
     WHERE spec ->> 'context' = $1 AND context IS DISTINCT FROM $1 ORDER BY namespace, name`,
    [context],
  );
}

export async function clustersHostedIn(manager: EntityManager, context: string): Promise<HostedCluster[]> {
  return [...(await clustersRunningIn(manager, context)), ...(await clustersWithOtherPlacementIn(manager, context))];
}

/** Deletes the rows of the clusters that run in the context, and resolves to their UIDs. */
export async function forgetClustersIn(manager: EntityManager, context: string): Promise<string[]> {
  const [rows] = await manager.query<[{ uid: string }[]]>('DELETE FROM clusters WHERE context = $1 RETURNING uid', [
    context,
  ]);
  return rows.map(({ uid }) => uid);
}
