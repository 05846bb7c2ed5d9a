import { Injectable } from '@nestjs/common';
import { DataSource, IsNull, type EntityManager, type FindOptionsWhere } from 'typeorm';
import type { Page } from '../../api/listing.js';
import type { Maintenance } from '../../api/maintenance.js';
import type { OperationQuery, OperationType } from '../../api/operation.js';
import { sameJson } from '../../lib/json.js';
import { ChangeFeed } from '../../platform/database/change-feed.js';
import { filterByNamespaces, readPage } from '../../platform/database/paging.js';
import type { EngineOrder } from '../contract/member-progress.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { EventStore } from '../inventory/events/event.store.js';
import { currentStepOf, OperationRecord, type Outcome } from './operation.entity.js';

const KEPT_PER_CLUSTER = 100;

const PRUNE = `
  DELETE FROM operations WHERE cluster_uid = $1
  AND id <= (SELECT id FROM operations WHERE cluster_uid = $1 ORDER BY id DESC OFFSET ${KEPT_PER_CLUSTER} LIMIT 1)`;

export interface AutomationCandidate extends Pick<ClusterRecord, 'uid' | 'context'> {
  isDue: boolean | null;
  maintenance: Maintenance | null;
}

const CANDIDATES = `
  SELECT * FROM (
    SELECT uid, context, spec -> 'maintenance' AS maintenance,
      progress #> '{members,wanted}' IS NOT NULL OR progress #>> '{published,rotationDueAt}' <= $1
        OR role IS NOT NULL AS "isDue"
    FROM clusters LEFT JOIN (SELECT cluster_uid, role FROM placements WHERE role = 'Target' OR state ? 'unfinished') AS moves
      ON cluster_uid = uid
    WHERE operation IS NULL
      AND (deletion_requested_at IS NULL AND spec -> 'paused' <> 'true' OR role = 'Target')
  ) AS idle
  WHERE "isDue" OR maintenance ? 'window'`;

const DEFRAGMENTING = `
  SELECT context FROM operations JOIN clusters ON clusters.uid = cluster_uid
  WHERE completed_at IS NULL AND automatic AND type = 'Defragment'`;

/** Reads operations, and stores their progress and outcome. */
@Injectable()
export class OperationStore {
  constructor(
    private readonly dataSource: DataSource,
    private readonly clusters: ClusterStore,
    private readonly events: EventStore,
    private readonly changes: ChangeFeed,
  ) {}

  latest(where: FindOptionsWhere<OperationRecord>, manager = this.dataSource.manager): Promise<OperationRecord | null> {
    return manager.findOne(OperationRecord, { where, order: { id: 'DESC' } });
  }

  activeOn(clusterUid: string, manager?: EntityManager): Promise<OperationRecord | null> {
    return this.latest({ clusterUid, completedAt: IsNull() }, manager);
  }

  /** Newest first. */
  history(clusterUid: string, type: OperationType): Promise<OperationRecord[]> {
    return this.dataSource.manager.find(OperationRecord, {
      where: { clusterUid, type },
      order: { id: 'DESC' },
      take: 20,
    });
  }

  active(): Promise<OperationRecord[]> {
    return this.dataSource.manager.findBy(OperationRecord, { completedAt: IsNull() });
  }

  /** The clusters with no operation that need one, or have a maintenance window. */
  automationCandidates(now: Date): Promise<AutomationCandidate[]> {
    return this.dataSource.query(CANDIDATES, [now.toISOString()]);
  }

  /** The context of each automatic defragmentation that has not ended. */
  async defragmentingContexts(): Promise<(string | null)[]> {
    return (await this.dataSource.query<ClusterRecord[]>(DEFRAGMENTING)).map(({ context }) => context);
  }

  /** Has the cluster's owner look at the operation. */
  wake(manager: EntityManager, { clusterUid: uid, namespace }: OperationRecord): Promise<void> {
    return this.changes.publish(manager, { topic: 'operation', uid, namespace });
  }

  /** Ends the cluster's operation without undoing it. */
  async drop(manager: EntityManager, cluster: ClusterRecord, outcome: Outcome): Promise<void> {
    const ended = { phase: outcome.phase, message: outcome.message, outcome, progress: null, completedAt: new Date() };
    await manager.update<object>(OperationRecord, { clusterUid: cluster.uid, completedAt: IsNull() }, ended);
    await this.clusters.note(manager, cluster, { operation: null });
  }

  page(query: OperationQuery & { clusterUid?: string }): Promise<Page<OperationRecord>> {
    const { clusterUid, namespace, phase, type } = query;
    const rows = this.dataSource.manager.createQueryBuilder(OperationRecord, 'operation');
    for (const [field, value] of Object.entries({ clusterUid, namespace, phase, type })) {
      if (value !== undefined) rows.andWhere({ [field]: value });
    }
    return readPage(filterByNamespaces(rows, query), ['id'], query);
  }

  async insert(manager: EntityManager, operation: OperationRecord, cluster: ClusterRecord): Promise<void> {
    const { uid, type, automatic } = operation;
    await manager.insert<object>(OperationRecord, operation);
    await manager.query(PRUNE, [cluster.uid]);
    await this.instruct(operation, cluster, {}, manager);
    const message = `${type} ${uid} was ${automatic ? 'started by the hub' : 'requested'}`;
    await this.events.record(cluster, { type: 'Normal', reason: 'OperationStarted', message }, manager);
  }

  async save(
    operation: OperationRecord,
    columns: Partial<OperationRecord>,
    manager = this.dataSource.manager,
  ): Promise<void> {
    await manager.update<object>(OperationRecord, { uid: operation.uid }, columns);
    Object.assign(operation, columns);
  }

  /** Replaces what the operation asks of the engine, and wakes the engine. */
  async instruct(
    { uid: id, type }: OperationRecord,
    cluster: ClusterRecord,
    orders: EngineOrder,
    manager = this.dataSource.manager,
  ): Promise<void> {
    const operation = { id, type, ...orders };
    if (sameJson(operation, cluster.operation)) return;
    await this.clusters.note(manager, cluster, { operation });
    cluster.operation = operation;
  }

  /** Stores the outcome, and frees the cluster for the next operation. */
  end(operation: OperationRecord, cluster: ClusterRecord, outcome: Outcome): Promise<void> {
    const { phase, message } = outcome;
    const completedAt = new Date();
    const step = currentStepOf(operation);
    if (step?.phase === 'Running') Object.assign(step, { phase, completionTime: completedAt.toISOString() });
    return this.dataSource.transaction(async (manager) => {
      const { steps, type, uid } = operation;
      await this.save(operation, { phase, message, outcome, steps, progress: null, completedAt }, manager);
      await this.clusters.note(manager, cluster, { operation: null });
      const event = { reason: `Operation${phase}`, message: `${type} ${uid}: ${message}` };
      await this.events.record(cluster, { type: phase === 'Failed' ? 'Warning' : 'Normal', ...event }, manager);
    });
  }
}
