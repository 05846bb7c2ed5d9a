import { Injectable } from '@nestjs/common';
import type { ClusterProvider } from '../contract/provider.js';
import { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { FormerClusterStore } from '../inventory/clusters/former-cluster.store.js';
import { ClusterHolds } from '../inventory/clusters/holds.js';
import { PeerStore } from '../inventory/clusters/peer.store.js';
import { EventStore } from '../inventory/events/event.store.js';
import type { HookRunner } from './hook-runner.js';
import { findMark } from './stale-database-guard.js';

/** Updates the record of a cluster that was ahead of the database to match what runs, once someone has confirmed. */
@Injectable()
export class CatchUpRunner {
  constructor(
    private readonly store: ClusterStore,
    private readonly holds: ClusterHolds,
    private readonly formers: FormerClusterStore,
    private readonly peers: PeerStore,
    private readonly events: EventStore,
  ) {}

  /** Changes nothing downstream, and fails like an adoption while the spec differs from what runs. */
  async run(record: ClusterRecord, provider: ClusterProvider, runner: HookRunner): Promise<undefined> {
    const { progress } = record;
    const { mark, peers } = await runner.run('catchUp', async (scope) => {
      const found = await findMark(provider, scope);
      return { mark: found, peers: found === undefined ? undefined : await provider.catchUp?.(scope) };
    });
    // The cluster has been deleted since, perhaps under another policy. Whatever is left was meant to stay.
    if (mark === undefined && this.holds.isDeleting(record))
      return this.formers.forget(record, 'Deleted').then(() => undefined);
    await this.store.manager.transaction(async (manager) => {
      if (peers) await this.peers.replace(record, peers, manager);
      await this.holds.onCatchUp(manager, record);
      await this.store.update(manager, record, {
        standing: null,
        mark: Math.max(record.mark, mark ?? 0),
        progress: { ...progress, members: undefined },
      });
      const message = 'The hub has caught up with what runs, and manages the cluster again';
      await this.events.record(record, { type: 'Normal', reason: 'CaughtUp', message }, manager);
    });
  }
}
