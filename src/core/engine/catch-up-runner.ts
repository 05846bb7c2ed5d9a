import { Injectable } from '@nestjs/common';
import { DataSource, In, Not, type EntityManager } from 'typeorm';
import { ChangeFeed } from '../../platform/database/change-feed.js';
import type { Peer } from '../contract/peer.js';
import type { ClusterProvider } from '../contract/provider.js';
import { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { changeOf } from '../inventory/clusters/cluster.store.js';
import { FormerClusterStore } from '../inventory/clusters/former-cluster.store.js';
import { EventsService } from '../inventory/events/event.store.js';
import type { HookRunner } from './hook-runner.js';
import { PeerRecord } from './membership/peer.entity.js';
import { PeerStore } from './membership/peer.store.js';
import { findAnchor, markOn } from './stale-database-guard.js';

// Raw SQL, since `operations/` depends on the engine. The operation is not undone: that would act on a stale state.
const DROP_OPERATION = `
  UPDATE operations SET phase = 'Cancelled', message = $2::text, completed_at = now(), progress = NULL,
    outcome = jsonb_build_object('phase', 'Cancelled', 'reason', 'DownstreamAhead', 'message', $2::text)
  WHERE cluster_uid = $1 AND completed_at IS NULL`;

/** Updates the record of a cluster that was ahead of the database to match what runs, once someone has confirmed. */
@Injectable()
export class CatchUpRunner {
  constructor(
    private readonly dataSource: DataSource,
    private readonly formers: FormerClusterStore,
    private readonly peers: PeerStore,
    private readonly events: EventsService,
    private readonly changes: ChangeFeed,
  ) {}

  /** Changes nothing downstream, and fails like an adoption while the spec differs from what runs. */
  async run(record: ClusterRecord, provider: ClusterProvider, runner: HookRunner): Promise<undefined> {
    const { uid, progress, restore } = record;
    const { anchor, peers } = await runner.run('catchUp', async (scope) => {
      const found = await findAnchor(provider, scope);
      return { anchor: found, peers: found && (await provider.catchUp?.(scope)) };
    });
    // The cluster has been deleted since, perhaps under another policy. Whatever is left was meant to stay.
    if (!anchor && record.deletionRequestedAt) return this.formers.forget(record, 'Deleted').then(() => undefined);
    await this.dataSource.transaction(async (manager) => {
      if (peers) await this.replacePeers(manager, record, peers);
      await manager.query(DROP_OPERATION, [uid, 'It was running when the database was copied, and was dropped.']);
      await manager.update<object>(ClusterRecord, uid, {
        standing: null,
        mark: Math.max(record.mark, markOn(anchor, uid)),
        operation: null,
        restore: restore && { ...restore, seeded: true },
        progress: { ...progress, members: undefined },
      });
      const message = 'The hub has caught up with what runs, and manages the cluster again';
      await this.events.record(record, { type: 'Normal', reason: 'CaughtUp', message }, manager);
      await this.changes.publish(manager, changeOf('edited', record));
    });
  }

  /** Peers that no longer run stay on record, so that their names are not used again. */
  private async replacePeers(manager: EntityManager, record: ClusterRecord, peers: Peer[]): Promise<void> {
    const [clusterUid, running] = [record.uid, In(peers.map(({ ordinal }) => ordinal))];
    await manager.delete(PeerRecord, { clusterUid, ordinal: running });
    await manager.update(PeerRecord, { clusterUid, ordinal: Not(running) }, { state: 'Gone' });
    await this.peers.add(record, peers, manager);
  }
}
