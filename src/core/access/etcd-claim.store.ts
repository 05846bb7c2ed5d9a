import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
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

/** The place of a cluster that the hub runs. No rival can block such a cluster's claim. */
export const MANAGED = 'managed';

const CLAIM = `
  SELECT claim_etcd(uid, namespace, "clusterId", place, label, cleared, beside) AS rivals
  FROM jsonb_to_recordset($1)
    AS claim (uid uuid, namespace text, "clusterId" text, place text, label text, cleared uuid[], beside text[])`;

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
    const grants = await this.dataSource.query<unknown[]>(
      'SELECT FROM etcd_grants WHERE uid = ANY($1) AND ways @> ways_to_etcd($2) AND coalesce(cluster_id, $3) = $3',
      [uids, spec, clusterId],
    );
    return grants.length > 0;
  }
}
