import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type SelectQueryBuilder } from 'typeorm';
import { deletionSettings, type ClusterSpec } from '../../../api/cluster.js';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { refuse } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import { alsoLock, Inventory } from '../../../platform/database/inventory.js';
import { contextLock, targetNamespaceLock } from '../../../platform/database/locks.js';
import { ContextStore } from '../contexts/context.store.js';
import { ContextsService } from '../contexts/contexts.service.js';
import { EventStore } from '../events/event.store.js';
import { ClusterRecord, placementColumns } from './cluster.entity.js';
import { changeOf } from './cluster.store.js';
import { declaredSpecOf } from './moved-spec.js';
import type { BridgedPlacement, OtherPlacement } from './other-placement.js';

const OTHER_CONTEXT = "cluster.other_placement #>> '{spec,context}'";

const RIVAL = `
  SELECT namespace, name, context FROM clusters
  WHERE context = ANY($1) AND target_namespace = $2 AND name = $3 AND namespace <> $4
  UNION ALL SELECT namespace, name, ${OTHER_CONTEXT} FROM clusters AS cluster
  WHERE other_placement IS NOT NULL AND ${OTHER_CONTEXT} = ANY($1)
    AND other_placement #>> '{spec,targetNamespace}' = $2 AND name = $3 AND namespace <> $4`;

export const HELD_BY_MOVE =
  'A move has raised the alarm of this etcd, to stop its writes. Cancel that move, or release its source, first.';

export function describePlace({ provider, context, targetNamespace }: ClusterSpec): string {
  if (!targetNamespace) return `the ${provider} etcd`;
  return `namespace ${targetNamespace} of context ${context} (${provider})`;
}

/** Keeps two clusters from claiming one place, and stores the placements of a cluster that moves. */
@Injectable()
export class PlacementStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly inventory: Inventory,
    private readonly contexts: ContextsService,
    private readonly contextStore: ContextStore,
    private readonly events: EventStore,
    private readonly changes: ChangeFeed,
  ) {
    contexts.beforeForcedRemoval((manager, context) => this.abandonContext(manager, context));
  }

  /** Throws a refusal unless the cluster of this name may be put where the spec says. */
  async checkFree(
    { namespace, name }: ObjectName,
    { context, targetNamespace }: ClusterSpec,
    manager = this.dataSource.manager,
  ): Promise<void> {
    if (!context) return;
    await this.contexts.checkUsableFrom(namespace, context, manager);
    if (!targetNamespace) return;
    await alsoLock(manager, targetNamespaceLock(targetNamespace));
    const [rival] = await manager.query<(ObjectName & { context: string })[]>(RIVAL, [
      await this.contextStore.aliasesOf(context, manager),
      targetNamespace,
      name,
      namespace,
    ]);
    if (!rival) return;
    const place = `the name ${name} in namespace ${targetNamespace} of context ${rival.context}`;
    const message = `${qualifiedName(rival)} already has ${place}. Choose another name or targetNamespace.`;
    throw refuse('PlacementTaken', [{ path: 'spec.targetNamespace', message }]);
  }

  /** Whether a move has stopped the writes of this etcd, or is about to. */
  isHeldByMove(clusterId: string | undefined): Promise<boolean> {
    return this.withOther(this.dataSource.manager)
      .andWhere("cluster.other_placement ->> 'clusterId' = :clusterId", { clusterId })
      .getExists();
  }

  /** Stores the other placement. Throws if that placement's context has been removed since the record was read. */
  async setOther(record: ClusterRecord, other: OtherPlacement | null, within?: EntityManager): Promise<void> {
    if (sameJson(record.other, other)) return;
    await this.change(record, within, (manager) => this.store(manager, record, { other }));
  }

  /** Makes `spec` what runs, and `other` the other placement. What users declared stays as it is. */
  swap(record: ClusterRecord, spec: ClusterSpec, other: OtherPlacement, within?: EntityManager): Promise<void> {
    return this.change(record, within, async (manager, stored) => {
      const running = { ...spec, ...deletionSettings(stored.spec) };
      const declared = declaredSpecOf(stored);
      const declaredSpec = sameJson(declared, running) ? null : declared;
      // A set knows its clusters by their contexts, even the clusters that it has released.
      const ties = stored.origin !== 'set' && { setUid: null, setState: null };
      await this.store(manager, record, { ...placementColumns(running), ...ties, declaredSpec, other });
      const message = `The cluster now runs in ${describePlace(running)}, not in ${describePlace(stored.spec)}`;
      await this.events.record(record, { type: 'Normal', reason: 'PlacementChanged', message }, manager);
    });
  }

  /** Swaps the two contexts of a live move, so that the placement can follow the majority of the voters. */
  swapBridged(record: ClusterRecord, other: BridgedPlacement, within?: EntityManager): Promise<void> {
    return this.swap(record, other.spec, { ...other, spec: record.spec }, within);
  }

  /** Runs before a context is removed by force. A cluster that also has members in another context goes on there. */
  private async abandonContext(manager: EntityManager, context: string): Promise<void> {
    for (const record of await this.withOther(manager).andWhere({ context }).getMany())
      if (record.other?.role === 'Bridged' && !record.other.lost) await this.swapBridged(record, record.other, manager);
    for (const record of await this.withOtherIn(manager, [context]).getMany()) {
      const { other } = record;
      const aim = other?.role === 'Bridged' && {
        aim: { network: other.aim.network, home: record.context ?? '', returning: true },
      };
      if (other && record.context !== context) await this.setOther(record, { ...other, ...aim, lost: true }, manager);
    }
  }

  private change(
    record: ClusterRecord,
    within: EntityManager | undefined,
    work: (manager: EntityManager, stored: ClusterRecord) => Promise<void>,
  ): Promise<void> {
    const checked = async (manager: EntityManager): Promise<void> => {
      const stored = await manager.findOneByOrFail(ClusterRecord, { uid: record.uid });
      if (stored.other?.lost !== record.other?.lost) throw new Error('a context has just been removed');
      await work(manager, stored);
    };
    return within ? checked(within) : this.inventory.change(record, checked);
  }

  private async store(manager: EntityManager, record: ClusterRecord, columns: Partial<ClusterRecord>): Promise<void> {
    const contexts = [record.context, record.other?.spec.context, columns.other?.spec.context];
    await alsoLock(manager, ...contexts.flatMap((name) => (name ? contextLock(name, { shared: true }) : [])));
    await manager.update<object>(ClusterRecord, record.uid, columns);
    await this.changes.publish(manager, changeOf('edited', Object.assign(record, columns)));
  }

  private withOther(manager: EntityManager): SelectQueryBuilder<ClusterRecord> {
    return manager.createQueryBuilder(ClusterRecord, 'cluster').where('cluster.other_placement IS NOT NULL');
  }

  private withOtherIn(manager: EntityManager, contexts: string[]): SelectQueryBuilder<ClusterRecord> {
    return this.withOther(manager).andWhere(`${OTHER_CONTEXT} = ANY(:contexts)`, { contexts });
  }
}
