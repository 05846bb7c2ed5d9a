import { Injectable } from '@nestjs/common';
import type { NewEvent } from '../../../api/cluster-status.js';
import { ContextConnectionPool } from '../../../core/access/context-connection-pool.js';
import { unlessUnreachable } from '../../../core/contract/hook-result.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { describeOldSide } from '../../../core/inventory/clusters/old-side-view.js';
import type { OldSidePlacement } from '../../../core/inventory/clusters/placement.js';
import { PlacementStore } from '../../../core/inventory/clusters/placement.store.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { storableText } from '../../../lib/words.js';
import { PlacementAccess } from '../placement-access.js';

/** Finds an old side's context, and records how far the hub has come with it. */
@Injectable()
export class OldSideAccess {
  constructor(
    private readonly access: PlacementAccess,
    private readonly connections: ContextConnectionPool,
    private readonly placements: PlacementStore,
    private readonly events: EventStore,
  ) {}

  /** Whether the side can be asked now. If its Kubernetes cluster has another name by now, the side takes that name. */
  async isInReach(cluster: ClusterRecord, side: OldSidePlacement): Promise<boolean> {
    if (side.spec.connection?.endpoints) return true;
    const context = await this.access.contextOfOldSide(side);
    if (!context || !(await this.connections.get(context).catch(unlessUnreachable))) return false;
    if (context !== side.spec.context)
      await this.placements.updateOldSide(cluster, side, { spec: { ...side.spec, context } });
    return true;
  }

  async noteTrouble(cluster: ClusterRecord, side: OldSidePlacement, text: string | undefined): Promise<void> {
    const trouble = text && storableText(text);
    if (trouble !== side.trouble) await this.placements.updateOldSide(cluster, side, { trouble });
  }

  /** Stores the changes, with an event that describes the side as it is then. */
  advance(
    cluster: ClusterRecord,
    side: OldSidePlacement,
    changes: Partial<OldSidePlacement>,
    event: Omit<NewEvent, 'message'>,
  ): Promise<void> {
    const next = { trouble: undefined, ...changes };
    return this.placements.updateOldSide(cluster, side, async (manager) => {
      await this.events.record(cluster, { ...event, message: describeOldSide({ ...side, ...next }) }, manager);
      return next;
    });
  }
}
