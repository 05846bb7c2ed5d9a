import { randomUUID } from 'node:crypto';
import type { SnapshotFacts } from '../../../api/backup.js';
import type { ClusterLineage } from '../../../api/lineage.js';
import type { ClusterRecord } from './cluster.entity.js';

/** A cluster's first lineage has the cluster's UID, so that a new cluster needs no write for it. */
export function lineageOf({ uid, lineage }: Pick<ClusterRecord, 'uid' | 'lineage'>): ClusterLineage {
  return lineage ?? { id: uid };
}

/**
 * Store this in the transaction in which the hub puts a cluster's data in a new place. Whatever the cluster holds
 * next then continues the cluster's lineage, or the lineage of the snapshot that it was filled `from`.
 */
export function continuedLineage(
  cluster: ClusterRecord,
  from?: Pick<SnapshotFacts, 'lineage' | 'snapshotTime'>,
): ClusterLineage {
  const { id: own, previous, forkTime } = lineageOf(cluster);
  const id = from ? (from.lineage ?? randomUUID()) : own;
  return {
    id,
    previous: previous?.id === id ? undefined : previous,
    since: new Date().toISOString(),
    forkTime: from?.snapshotTime ?? forkTime,
    formerClusterId: cluster.reading?.detail.clusterId,
  };
}
