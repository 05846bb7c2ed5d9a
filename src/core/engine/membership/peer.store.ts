import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Peer } from '../../contract/peer.js';
import type { ClusterKey } from '../../inventory/clusters/cluster.store.js';
import { EventStore } from '../../inventory/events/event.store.js';
import { PeerRecord } from './peer.entity.js';

@Injectable()
export class PeerStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly events: EventStore,
  ) {}

  /** Every peer that the cluster has ever had, oldest first. */
  list({ uid }: ClusterKey): Promise<Peer[]> {
    return this.dataSource.manager.find(PeerRecord, { where: { clusterUid: uid }, order: { ordinal: 'ASC' } });
  }

  async add({ uid }: ClusterKey, peers: Peer[], manager = this.dataSource.manager): Promise<void> {
    await manager.insert<object>(
      PeerRecord,
      peers.map((peer) => ({ ...peer, clusterUid: uid })),
    );
  }

  /** The change and its event are stored together, so a crash neither loses the event nor repeats it. */
  update(
    cluster: ClusterKey,
    { ordinal }: Peer,
    changes: Partial<Peer>,
    reason: string,
    message: string,
    within = this.dataSource.manager,
  ): Promise<void> {
    return within.transaction(async (manager) => {
      await manager.update<object>(PeerRecord, { clusterUid: cluster.uid, ordinal }, changes);
      await this.events.record(cluster, { type: 'Normal', reason, message }, manager);
    });
  }
}
