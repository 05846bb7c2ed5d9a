import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ClusterSpec } from '../../../api/cluster.js';
import type { Bridge, Peer, PeerState, PodDefaults, Retirement } from '../../contract/peer.js';

@Entity('peers')
export class PeerRecord implements Peer {
  @PrimaryColumn('uuid', { name: 'cluster_uid' }) clusterUid!: string;
  @PrimaryColumn('integer') ordinal!: number;
  @Column('text') name!: string;
  /** `null` in the row of a gone peer whose placement has been removed. */
  @Column('uuid', { name: 'placement_id' }) placementId!: string;
  @Column('text') context!: string;
  @Column('text', { name: 'peer_url' }) peerUrl!: string;
  @Column('text', { name: 'client_url' }) clientUrl!: string;
  @Column('jsonb') spec!: ClusterSpec;
  @Column('text') state!: PeerState;
  @Column('text') bootstrap!: 'New' | 'Existing';
  @Column('text', { name: 'initial_cluster', array: true }) initialCluster!: string[];
  @Column('text', { name: 'member_id', nullable: true }) memberId!: string | null;
  @Column('boolean') provisioned!: boolean;
  @Column('jsonb', { nullable: true }) retirement!: Retirement | null;
  @Column('jsonb', { nullable: true }) bridge!: Bridge | null;
  @Column('jsonb', { name: 'pod_defaults' }) podDefaults!: PodDefaults;
}
