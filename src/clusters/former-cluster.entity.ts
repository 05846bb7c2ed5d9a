import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ClusterSpec } from '../resources/cluster.js';

/** How the hub came to lose a cluster's record. Only `Deleted` was somebody's wish. */
export type EndCause = 'Deleted' | 'ContextRemoved' | 'NamespaceDeleted' | 'DatabaseLost';

/** The last cluster that had a name. */
@Entity('former_clusters')
export class FormerCluster {
  @PrimaryColumn('text') namespace!: string;
  @PrimaryColumn('text') name!: string;
  @Column('text') cause!: EndCause;
  @Column('timestamptz', { name: 'ended_at' }) endedAt!: Date;
  @Column('uuid', { name: 'cluster_uid', nullable: true }) clusterUid!: string | null;
  /** What it ran, as far as that is known. */
  @Column('jsonb', { nullable: true }) spec!: ClusterSpec | null;
}
