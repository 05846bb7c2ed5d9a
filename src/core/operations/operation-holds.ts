import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { isDatabaseBehind, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { HoldsClusters, type Hold, type HoldSource } from '../inventory/clusters/holds.js';
import { OperationStore } from './operation.store.js';

@HoldsClusters()
@Injectable()
export class OperationHolds implements HoldSource {
  constructor(private readonly store: OperationStore) {}

  /** A deletion needs no hold: an operation ends early once its cluster is being deleted. */
  holdsOn(cluster: ClusterRecord): Hold[] {
    const { operation } = cluster;
    if (!operation?.exclusive || isDatabaseBehind(cluster)) return [];
    const message = `Waiting for the operation ${operation.type} to end`;
    return [{ by: `operation ${operation.id}`, blocks: ['passes'], reason: 'OperationRunning', message, quiet: true }];
  }

  /** The operation is not undone, since that would act on a stale state. */
  onCatchUp(manager: EntityManager, cluster: ClusterRecord): Promise<void> {
    const message = 'It was running when the database was copied, and was dropped.';
    return this.store.drop(manager, cluster, { phase: 'Cancelled', reason: 'DownstreamAhead', message });
  }
}
