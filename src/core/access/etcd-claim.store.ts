import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { KINDS, type DeclaredKindName } from '../../api/kinds.js';
import type { ObjectName } from '../../api/metadata.js';
import { batchLoader } from '../../platform/database/batch-loader.js';

/** Records that a cluster reaches the etcd with this cluster ID at this place. */
export interface EtcdClaim {
  uid: string;
  namespace: string;
  clusterId: string;
  /** The resolved address, the pods, or `MANAGED`. */
  place: string;
  /** The address as it was dialled. */
  label: string;
  /** The UIDs of the rivals that have been checked, and do not block the claim. */
  cleared: string[];
  /** The namespaces whose etcd an admin has let this cluster share. */
  beside: string[];
}

/** A stored object whose spec says where an etcd is. */
type Grantee = ObjectName & { kind: DeclaredKindName; spec: unknown };

/** The place of a cluster that the hub runs. No rival can block such a cluster's claim. */
export const MANAGED = 'managed';

const CLAIM = `
  SELECT claim_etcd(uid, namespace, "clusterId", place, label, cleared, beside) AS rivals
  FROM jsonb_to_recordset($1)
    AS claim (uid uuid, namespace text, "clusterId" text, place text, label text, cleared uuid[], beside text[])`;

/** A grant holds for the first etcd that it leads to. Declaring a refused import again renews it. */
export async function grantEtcd(manager: EntityManager, { kind, namespace, name, spec }: Grantee): Promise<void> {
  const sql = `
    INSERT INTO etcd_grants (uid, ways) SELECT uid, ways_to_etcd($3) FROM ${KINDS[kind].table} WHERE namespace = $1 AND name = $2
    ON CONFLICT (uid) DO UPDATE SET ways = excluded.ways, cluster_id = NULL
    WHERE etcd_grants.ways <> excluded.ways
      OR EXISTS (SELECT FROM readings WHERE cluster_uid = excluded.uid AND detail ->> 'reason' = 'EtcdTaken')`;
  await manager.query(sql, [namespace, name, JSON.stringify(spec)]);
}

/** Whether an admin declared, in one of these objects, every way to an etcd that `spec` has, and none has led to one yet. */
export async function hasUnusedGrant(manager: EntityManager, uids: string[], spec: object): Promise<boolean> {
  const sql = 'SELECT FROM etcd_grants WHERE uid = ANY($1) AND ways @> ways_to_etcd($2) AND cluster_id IS NULL';
  return (await manager.query<unknown[]>(sql, [uids, spec])).length > 0;
}

/** Those of the addresses at which another namespace's cluster answers now, and which its spec or members still name. */
export async function findTakenAddresses(
  manager: EntityManager,
  { kind, namespace, name, spec }: Grantee,
  labels: string[],
): Promise<string[]> {
  const sql = `
    SELECT label FROM etcd_claims AS theirs JOIN clusters ON uid = theirs.cluster_uid JOIN readings USING (cluster_uid)
    WHERE label = ANY($4) AND theirs.namespace <> $1 AND $1 <> ALL (shared_with)
      AND health <> 'Unknown' AND stale_at > now() AND detail ->> 'clusterId' = cluster_id
      AND strpos(spec::text || (detail -> 'members')::text, label || '"') > 0
      AND NOT EXISTS (SELECT FROM etcd_claims WHERE namespace = $1 AND cluster_id = theirs.cluster_id AND label = theirs.label)
      AND NOT EXISTS (
        SELECT FROM etcd_grants JOIN ${KINDS[kind].table} AS own USING (uid)
        WHERE own.namespace = $1 AND own.name = $2 AND ways @> ways_to_etcd($3))`;
  const rows = await manager.query<{ label: string }[]>(sql, [namespace, name, JSON.stringify(spec), labels]);
  return rows.map(({ label }) => label);
}

@Injectable()
export class EtcdClaimStore {
  /** Stores a claim, or returns its rivals: the UIDs of clusters in other namespaces whose etcd has the same ID. */
  readonly claim = batchLoader(async (claims: readonly EtcdClaim[]): Promise<string[][]> => {
    const rows = await this.dataSource.query<{ rivals: string[] | null }[]>(CLAIM, [JSON.stringify(claims)]);
    return rows.map(({ rivals }) => rivals ?? []);
  });

  constructor(private readonly dataSource: DataSource) {}

  /** The claims of these clusters to one ID, oldest first. */
  placesOf(uids: string[], clusterId: string): Promise<Pick<EtcdClaim, 'uid' | 'place'>[]> {
    return this.dataSource.query(
      'SELECT cluster_uid AS uid, place FROM etcd_claims WHERE cluster_uid = ANY($1) AND cluster_id = $2 ORDER BY serial',
      [uids, clusterId],
    );
  }

  /** Whether an admin declared, in one of these objects, every way to an etcd that `spec` has. */
  async isGranted(uids: string[], spec: object, clusterId: string): Promise<boolean> {
    const sql =
      'SELECT FROM etcd_grants WHERE uid = ANY($1) AND ways @> ways_to_etcd($2) AND coalesce(cluster_id, $3) = $3';
    return (await this.dataSource.query<unknown[]>(sql, [uids, spec, clusterId])).length > 0;
  }
}
