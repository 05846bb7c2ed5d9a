import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../../api/metadata.js';
import { mappingsIn } from '../../api/reach.js';
import { formatAddress, parseAddress, parseEndpoint } from '../../lib/address.js';
import { refuse } from '../../lib/errors.js';
import { isObject } from '../../lib/json.js';
import { describeNeed, type Caller } from '../../platform/auth/caller.js';

/** The kinds that can say where an etcd is. */
const TABLES: Record<string, string> = {
  EtcdCluster: 'clusters',
  EtcdClusterSet: 'cluster_sets',
  EtcdBackup: 'backups',
  EtcdBackupSchedule: 'backup_schedules',
};

/** A grant holds for the first etcd that it leads to. Declaring a refused import again renews it. */
const grantIn = (table: string): string => `
  INSERT INTO etcd_grants (uid, ways) SELECT uid, ways_to_etcd($3) FROM ${table} WHERE namespace = $1 AND name = $2
  ON CONFLICT (uid) DO UPDATE SET ways = excluded.ways, cluster_id = NULL
  WHERE etcd_grants.ways <> excluded.ways
    OR EXISTS (SELECT FROM readings WHERE cluster_uid = excluded.uid AND detail ->> 'reason' = 'EtcdTaken')`;

/** The addresses at which another namespace's cluster answers now, and which its spec or its members still name. */
const takenIn = (table: string): string => `
  SELECT label FROM etcd_claims AS theirs JOIN clusters ON uid = theirs.cluster_uid JOIN readings USING (cluster_uid)
  WHERE label = ANY($4) AND theirs.namespace <> $1 AND $1 <> ALL (shared_with)
    AND health <> 'Unknown' AND stale_at > now() AND detail ->> 'clusterId' = cluster_id
    AND strpos(spec::text || (detail -> 'members')::text, label || '"') > 0
    AND NOT EXISTS (SELECT FROM etcd_claims WHERE namespace = $1 AND cluster_id = theirs.cluster_id AND label = theirs.label)
    AND NOT EXISTS (
      SELECT FROM etcd_grants JOIN ${table} AS own USING (uid)
      WHERE own.namespace = $1 AND own.name = $2 AND ways @> ways_to_etcd($3))`;

export function namesAnEtcd(spec: unknown): boolean {
  return mappingsIn(spec, '').some(
    ([{ endpoints, addressMap, pods, clusterURL }]) => endpoints ?? addressMap ?? pods ?? clusterURL,
  );
}

function addressesIn(spec: unknown): { path: string; label: string }[] {
  return mappingsIn(spec, 'spec').flatMap(([{ endpoints, addressMap, clusterURL }, at]) => {
    const mapped = isObject(addressMap) ? Object.values(addressMap) : [];
    // An endpoint in `addressMap` is not dialled itself.
    const dialled = Array.isArray(endpoints) && mapped.length === 0 ? endpoints : [];
    return Object.entries({ endpoints: dialled, addressMap: mapped, clusterURL: [clusterURL] }).flatMap(
      ([field, urls]) =>
        urls.flatMap((url) => {
          const address = typeof url === 'string' && (parseEndpoint(url) ?? parseAddress(url));
          return address ? { path: at + field, label: formatAddress(address) } : [];
        }),
    );
  });
}

/**
 * Call this after storing a manifest, in the same transaction. An admin of the whole hub may point a manifest at
 * another namespace's etcd. Anyone else is refused here if the address gives that away, and otherwise by `EtcdGate`.
 */
export async function grantOrRefuseEtcd(
  manager: EntityManager,
  caller: Caller,
  { kind, namespace, name }: ObjectName & { kind: string },
  spec: unknown,
): Promise<void> {
  const table = TABLES[kind];
  if (!table || !namesAnEtcd(spec)) return;
  if (caller.may('admin')) {
    await manager.query(grantIn(table), [namespace, name, JSON.stringify(spec)]);
    return;
  }
  const addresses = addressesIn(spec);
  const labels = addresses.map(({ label }) => label);
  const taken = await manager.query<{ label: string }[]>(takenIn(table), [
    namespace,
    name,
    JSON.stringify(spec),
    labels,
  ]);
  const problems = addresses
    .filter(({ label }) => taken.some((one) => one.label === label))
    .map(({ path, label }) => ({
      path,
      message: `Another namespace has the etcd at ${label}. Sharing it needs ${describeNeed('admin')}.`,
    }));
  if (problems.length > 0) throw refuse('Forbidden', problems);
}
