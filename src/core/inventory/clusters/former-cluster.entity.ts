import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ClusterSpec } from '../../../api/cluster.js';

/** How the hub came to lose a cluster's record. Only `Deleted` was intended. */
export type EndCause = 'Deleted' | 'ContextRemoved' | 'NamespaceDeleted' | 'DatabaseLost';

/** The last cluster that had this namespace and name. */
@Entity('former_clusters')
export class FormerCluster {
  @PrimaryColumn('text') namespace!: string;
  @PrimaryColumn('text') name!: string;
  @Column('text') cause!: EndCause;
  @Column('timestamptz', { name: 'ended_at' }) endedAt!: Date;
  @Column('uuid', { name: 'cluster_uid', nullable: true }) clusterUid!: string | null;
  /** The spec that the cluster ran, or `null` if that is unknown. */
  @Column('jsonb', { nullable: true }) spec!: ClusterSpec | null;
}
