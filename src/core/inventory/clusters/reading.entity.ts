import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Health, PeerStatus } from '../../../api/cluster-status.js';
import type { Condition } from '../../../api/conditions.js';
import type { Observation } from '../../../clients/etcd/survey.js';

export interface ReadingDetail extends Omit<Observation, 'health'> {
  /** The generation of the spec by which the cluster was reached. */
  generation: number;
  everHadQuorum: boolean;
  /** The cluster has been Healthy at its full size. An operator gets there one member at a time. */
  everWhole?: true;
  /** When the cluster last became Healthy, or stopped being so. */
  healthChangedAt: string;
  /** The latest poll that proved quorum. */
  lastQuorum?: { time: string; revision: number };
  /** The highest revision that every healthy member has had, under this cluster ID and this `since` of the lineage. */
  reached?: { clusterId?: string; since?: string; revision: number };
  /** EtcdAvailable, and the provider's own conditions. */
  conditions: Condition[];
  peers?: PeerStatus[];
  /** The IDs of the operator's latest events that have been stored. */
  relayed?: string[];
}

/** The latest poll of a cluster. Stored apart from the cluster's row, which a settled fleet never writes. */
@Entity('readings')
export class ReadingRecord {
  @PrimaryColumn('uuid', { name: 'cluster_uid' }) clusterUid!: string;
  @Column('text') health!: Health;
  @Column('timestamptz', { name: 'observed_at' }) observedAt!: Date;
  /** From this moment the reading is served as Unknown. */
  @Column('timestamptz', { name: 'stale_at' }) staleAt!: Date;
  @Column('jsonb') detail!: ReadingDetail;
}
