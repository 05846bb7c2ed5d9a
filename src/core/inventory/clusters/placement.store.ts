import { Injectable } from '@nestjs/common';
import { DataSource, In, type EntityManager } from 'typeorm';
import { deletionSettings, type ClusterSpec } from '../../../api/cluster.js';
import { qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { shareIn } from '../../../api/spread.js';
import { refuse } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { alsoLock, Inventory } from '../../../platform/database/inventory.js';
import { contextLock, targetNamespaceLock } from '../../../platform/database/locks.js';
import type { Placement } from '../../contract/placement.js';
import { ContextStore } from '../contexts/context.store.js';
import { ContextsService } from '../contexts/contexts.service.js';
import { EventStore } from '../events/event.store.js';
import { ClusterRecord, placementColumns } from './cluster.entity.js';
import { ClusterStore } from './cluster.store.js';
import { declaredSpecOf } from './moved-spec.js';
import { PeerRecord } from './peer.entity.js';
import { describePlace, type BridgedPlacement, type OldSidePlacement, type OtherPlacement } from './placement.js';

type AddedPlacement = OtherPlacement | OldSidePlacement;

const RIVAL = `
  SELECT namespace, name, placements.context FROM placements JOIN clusters ON uid = cluster_uid
  WHERE placements.context = ANY($1) AND placements.target_namespace = $2 AND name = $3 AND namespace <> $4`;

const SAVE = `
  INSERT INTO placements (id, cluster_uid, role, provider, context, target_namespace, spec, state)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
  ON CONFLICT (id) DO UPDATE SET role = excluded.role, context = excluded.context, spec = excluded.spec, state = excluded.state`;

export const HELD_BY_MOVE =
  'A move or a failover has raised the alarm of this etcd, to stop its writes. Cancel it, or release what it has left, first.';

/** For a cluster with a new home. A set knows its clusters by their contexts, even the clusters that it has released. */
function setTiesOf({ origin }: ClusterRecord): Partial<ClusterRecord> {
  return origin === 'set' ? {} : { setUid: null, setState: null };
}

/** Keeps two clusters from claiming one place, and stores the placements that a move adds. */
@Injectable()
export class PlacementStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly inventory: Inventory,
    private readonly contexts: ContextsService,
    private readonly contextStore: ContextStore,
    private readonly clusters: ClusterStore,
    private readonly events: EventStore,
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
  async isHeldByMove(clusterId: string | undefined): Promise<boolean> {
    const sql = "SELECT FROM placements WHERE state ->> 'clusterId' = $1";
    return (await this.dataSource.query<unknown[]>(sql, [clusterId])).length > 0;
  }

  /** Adds or changes a placement. Like each change here, it throws if a context has been removed since the read. */
  async save(record: ClusterRecord, placement: AddedPlacement, within?: EntityManager): Promise<void> {
    if (record.placements.some((stored) => sameJson(stored, placement))) return;
    await this.change(record, placement, within, (manager) => this.write(manager, record, placement));
  }

  /** Changes an old side, unless it has been released meanwhile. A function runs in the same transaction. */
  updateOldSide(
    record: ClusterRecord,
    side: OldSidePlacement,
    changes: Partial<OldSidePlacement> | ((manager: EntityManager) => Promise<Partial<OldSidePlacement>>),
  ): Promise<void> {
    return this.change(record, side, undefined, async (manager, { oldSides }) => {
      const stored = oldSides.find(({ id }) => id === side.id);
      if (!stored) throw new Error('the old side has just been released');
      const next = { ...stored, ...(typeof changes === 'function' ? await changes(manager) : changes) };
      await this.write(manager, record, next);
      Object.assign(side, next);
    });
  }

  /** The UIDs of the clusters whose old sides have work left. An import's etcd is watched until it is released. */
  async withOldSidesToTend(): Promise<string[]> {
    const sql = `SELECT DISTINCT cluster_uid AS uid FROM placements
      WHERE role = 'OldSide' AND (state ->> 'phase' <> 'Stopped' OR spec ? 'connection')`;
    return (await this.dataSource.query<{ uid: string }[]>(sql)).map(({ uid }) => uid);
  }

  /** Forgets a placement, unless an edit has just asked for it again. Only the names of its peers stay. */
  remove(record: ClusterRecord, placement: Placement): Promise<void> {
    return this.change(record, placement, undefined, async (manager, stored) => {
      if (
        placement.role === 'Spread' &&
        (stored.home.id === placement.id || shareIn(stored.spec, placement.spec.context))
      )
        return;
      await manager.update(PeerRecord, { placementId: placement.id }, { state: 'Gone' });
      await manager.query('DELETE FROM placements WHERE id = $1', [placement.id]);
    });
  }

  /** Makes `placement` the home, and stores the former home as `former`. What users declared stays as it is. */
  makeHome(record: ClusterRecord, placement: Placement, former: AddedPlacement, within?: EntityManager): Promise<void> {
    return this.change(record, placement, within, async (manager, stored) => {
      await this.write(manager, record, former);
      await manager.query("UPDATE placements SET role = 'Home', spec = NULL, state = '{}' WHERE id = $1", [
        placement.id,
      ]);
      const running = { ...placement.spec, ...deletionSettings(stored.spec) };
      const declared = declaredSpecOf(stored);
      const declaredSpec = sameJson(declared, running) ? null : declared;
      const message = `The cluster now runs in ${describePlace(running)}, not in ${describePlace(stored.spec)}`;
      await this.events.record(record, { type: 'Normal', reason: 'PlacementChanged', message }, manager);
      return { ...placementColumns(running), ...setTiesOf(stored), declaredSpec };
    });
  }

  /** Swaps the two placements of a live move, so that the home can follow the majority of the voters. */
  swapBridged(record: ClusterRecord, bridged: BridgedPlacement, within?: EntityManager): Promise<void> {
    return this.makeHome(record, bridged, { ...record.home, role: 'Bridged', aim: bridged.aim }, within);
  }

  /** Makes another context of a spread cluster its home. Nothing else of the spec changes, even if it has just been edited. */
  turnSpread(record: ClusterRecord, placement: Placement, within?: EntityManager): Promise<void> {
    return this.change(record, placement, within, async (manager, stored) => {
      // Without `spread`, the home says where the members are to go.
      if (!within && !stored.spec.spread) return;
      const setRole = 'UPDATE placements SET role = $2, spec = $3 WHERE id = $1';
      await manager.query(setRole, [stored.home.id, 'Spread', { context: stored.context }]);
      await manager.query(setRole, [placement.id, 'Home', null]);
      const { context } = placement.spec;
      const message = `The cluster is now listed under context ${context}, not ${stored.context}`;
      await this.events.record(record, { type: 'Normal', reason: 'PlacementChanged', message }, manager);
      return { ...placementColumns({ ...stored.spec, context }), ...setTiesOf(stored) };
    });
  }

  /** Runs before a context is removed by force. A cluster that also has members in another context goes on there. */
  private async abandonContext(manager: EntityManager, context: string): Promise<void> {
    const moving = await manager.query<{ uid: string }[]>(
      `SELECT cluster_uid AS uid FROM placements WHERE role <> 'OldSide' GROUP BY 1 HAVING count(*) > 1 AND bool_or(context = $1)`,
      [context],
    );
    for (const record of await this.clusters.all({ uid: In(moving.map(({ uid }) => uid)) }, manager)) {
      if (record.context === context && record.other?.role === 'Bridged' && !record.other.lost)
        await this.swapBridged(record, record.other, manager);
      const heir = await this.heirOf(record, manager);
      if (record.context === context && heir) await this.turnSpread(record, heir, manager);
      const { other } = record;
      const aim = other?.role === 'Bridged' && {
        aim: { network: other.aim.network, home: record.context ?? '', returning: true },
      };
      if (other?.spec.context === context && record.context !== context)
        await this.save(record, { ...other, ...aim, lost: true }, manager);
    }
  }

  /** The context that a spread cluster goes on in without its home. One that has been removed too cannot be that. */
  private async heirOf(record: ClusterRecord, manager: EntityManager): Promise<Placement | undefined> {
    const registered: Placement[] = [];
    for (const placement of record.spreadPlacements)
      if (await this.contextStore.accessOf(placement.spec.context ?? '', manager)) registered.push(placement);
    return registered.find(({ spec }) => shareIn(record.spec, spec.context)) ?? registered[0];
  }

  /** `work` resolves to the columns that change in the cluster's row. `record` follows what is stored. */
  private async change(
    record: ClusterRecord,
    { spec }: Placement,
    within: EntityManager | undefined,
    work: (manager: EntityManager, stored: ClusterRecord) => Promise<Partial<ClusterRecord> | void>,
  ): Promise<void> {
    const checked = async (manager: EntityManager): Promise<void> => {
      const contexts = [record.context, spec.context].flatMap((name) => name ?? []);
      await alsoLock(manager, ...contexts.map((name) => contextLock(name, { shared: true })));
      const stored = await this.clusters.find({ uid: record.uid }, manager);
      if (!stored || stored.other?.lost !== record.other?.lost) throw new Error('a context has just been removed');
      // The row is written in any case, since its version tells the poller to read the cluster again.
      const columns = { name: record.name, ...(await work(manager, stored)) };
      await manager.update<object>(ClusterRecord, record.uid, columns);
      const { placements } = await this.clusters.require(record, manager);
      await this.clusters.announce(manager, Object.assign(record, columns, { placements }));
    };
    await (within ? checked(within) : this.inventory.change(record, checked));
  }

  private async write(manager: EntityManager, { uid }: ClusterRecord, placement: AddedPlacement): Promise<void> {
    const { id, role, spec, ...state } = placement;
    await manager.query(SAVE, [id, uid, role, spec.provider, spec.context, spec.targetNamespace, spec, state]);
  }
}
