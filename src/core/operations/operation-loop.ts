import { Injectable } from '@nestjs/common';
import type { ChangeNotice } from '../../platform/database/change-feed.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../platform/runtime/control-loop.js';
import { ClusterMutex } from '../engine/cluster-mutex.js';
import { areWritesStopped, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { OperationReconciler } from './operation-reconciler.js';
import { OperationStore } from './operation.store.js';

const WORKERS = 16;
/** The engine's progress wakes an operation at once, so only a wait for something else is polled. */
const SHORTEST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 2000;

/** Decides when each operation takes a step. Its key is the cluster's UID, and its group the namespace. */
@Injectable()
export class OperationLoop extends ControlLoop {
  /** The clusters whose writes are stopped until their operation gets further. */
  private readonly urgent = new Set<string>();

  constructor(
    runtime: LoopRuntime,
    private readonly reconciler: OperationReconciler,
    private readonly store: OperationStore,
    private readonly clusters: ClusterStore,
    private readonly mutex: ClusterMutex,
  ) {
    super(runtime, {
      name: 'operations',
      workersPerGroup: WORKERS,
      slots: { count: WORKERS, holdMs: 5000 },
      sweepMs: 60_000,
      metric: 'operation',
    });
  }

  protected async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const next = await this.mutex.run(() => this.reconciler.reconcile(uid, leaseSignal), uid);
    this.noteUrgency(uid, next?.cluster);
    if (!next?.retryInMs) return next?.retryInMs;
    return Math.min(this.isUrgent(uid) ? next.retryInMs : Math.max(next.retryInMs, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
  }

  protected override async keys(): Promise<LoopKey[]> {
    const active = await this.store.active();
    for (const cluster of await this.clusters.findEach(active.map(({ clusterUid }) => clusterUid)))
      if (cluster && !this.has(cluster.uid)) this.noteUrgency(cluster.uid, cluster);
    return active.map(({ clusterUid, namespace }) => [clusterUid, namespace]);
  }

  protected override onChange(change: ChangeNotice): void {
    const isEngineReport = change.topic === 'cluster' && change.what === 'progress' && this.has(change.uid);
    if (change.topic === 'operation' || isEngineReport) this.wake(change.uid, change.namespace);
  }

  protected override isUrgent(uid: string): boolean {
    return this.urgent.has(uid);
  }

  private noteUrgency(uid: string, cluster: ClusterRecord | undefined): void {
    if (cluster && areWritesStopped(cluster)) this.urgent.add(uid);
    else this.urgent.delete(uid);
  }
}
