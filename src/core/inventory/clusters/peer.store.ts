import { Injectable } from '@nestjs/common';
import { DataSource, In, type EntityManager } from 'typeorm';
import type { Peer, Peers } from '../../contract/peer.js';
import type { Placement } from '../../contract/placement.js';
import { EventStore } from '../events/event.store.js';
import { placementsOfEtcd, type ClusterRecord } from './cluster.entity.js';
import type { ClusterKey } from './cluster.store.js';
import { PeerRecord } from './peer.entity.js';

@Injectable()
export class PeerStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly events: EventStore,
  ) {}

  /** Every peer that the cluster has ever had, in any placement, oldest first. */
  all({ uid }: ClusterKey): Promise<Peer[]> {
    return this.dataSource.manager.find(PeerRecord, { where: { clusterUid: uid }, order: { ordinal: 'ASC' } });
  }

  /** The peers that are not gone, of the etcd at `placement`. */
  async list(cluster: ClusterRecord, placement?: Placement): Promise<Peer[]> {
    const ids = placementsOfEtcd(cluster, placement).map(({ id }) => id);
    return (await this.all(cluster)).filter(({ state, placementId }) => state !== 'Gone' && ids.includes(placementId));
  }

  /** The peers that the home's etcd counts as members, or soon will. */
  async present(cluster: ClusterRecord): Promise<Peer[]> {
    return (await this.list(cluster)).filter(({ state }) => state !== 'Removed');
  }

  /** What a hook at `placement` is given. One that has outlived its deadline can store no more. */
  at(cluster: ClusterRecord, placement: Placement, signal: AbortSignal): Peers {
    return {
      list: () => this.list(cluster, placement),
      nextOrdinal: async () => ((await this.all(cluster)).at(-1)?.ordinal ?? -1) + 1,
      add: async (peers) => {
        signal.throwIfAborted();
        await this.add(cluster, peers);
      },
      update: async (...change) => {
        signal.throwIfAborted();
        await this.update(cluster, ...change);
      },
    };
  }

  /** Makes these the peers of the home's etcd. The others stay on record, so that their names are not used again. */
  async replace(cluster: ClusterRecord, peers: Peer[], manager: EntityManager): Promise<void> {
    const placementId = In(placementsOfEtcd(cluster).map(({ id }) => id));
    await manager.delete(PeerRecord, { clusterUid: cluster.uid, ordinal: In(peers.map(({ ordinal }) => ordinal)) });
    await manager.update(PeerRecord, { placementId }, { state: 'Gone' });
    await this.add(cluster, peers, manager);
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
