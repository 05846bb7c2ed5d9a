import type { EntityManager } from 'typeorm';
import type { Origin } from '../../../api/metadata.js';

// A schedule that a kstone cluster's annotation asks for has the origin of that cluster.
const NAMED_SECRETS = `
  WITH declared AS (
    ${['clusters', 'cluster_sets', 'backups', 'restores']
      .map((table) => `SELECT origin, spec FROM ${table} WHERE namespace = $1 UNION ALL`)
      .join('\n')}
    SELECT origin, other_placement FROM clusters WHERE namespace = $1 AND other_placement IS NOT NULL UNION ALL
    SELECT coalesce(owner.origin, schedule.origin), schedule.spec
    FROM backup_schedules AS schedule LEFT JOIN clusters AS owner ON owner.uid = owner_uid
    WHERE schedule.namespace = $1
  )
  SELECT secret #>> '{}' AS secret, array_agg(DISTINCT origin) AS origins
  FROM declared, jsonb_path_query(spec, 'strict $.**.secretRef.name', silent => true) AS secret
  GROUP BY 1`;

/** By Secret, the origins of the objects that name it. Uses SQL, since those objects' modules import this one. */
export async function secretUsers(manager: EntityManager, namespace: string): Promise<Map<string, Origin[]>> {
  const rows = await manager.query<{ secret: string; origins: Origin[] }[]>(NAMED_SECRETS, [namespace]);
  return new Map(rows.map(({ secret, origins }) => [secret, origins]));
}
