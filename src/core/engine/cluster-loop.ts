import { Injectable } from '@nestjs/common';
import { clustersOf } from '../../clients/kube/shared-objects.js';
import { isUuid } from '../../lib/uuid.js';
import type { ChangeNotice } from '../../platform/database/change-feed.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../platform/runtime/control-loop.js';
import { ContextConnectionPool } from '../access/context-connection-pool.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { ClusterMutex } from './cluster-mutex.js';
import { ClusterReconciler } from './cluster-reconciler.js';
import { HookFailure } from './hook-runner.js';

const LOCKED_RETRY_MS = 200;

/** Decides when each cluster gets a pass. A cluster's group is its context. */
@Injectable()
export class ClusterLoop extends ControlLoop {
  constructor(
    runtime: LoopRuntime,
    connections: ContextConnectionPool,
    private readonly reconciler: ClusterReconciler,
    private readonly mutex: ClusterMutex,
    private readonly store: ClusterStore,
  ) {
    super(runtime, {
      name: 'clusters',
      workersPerGroup: 8,
      slots: { count: 48, holdMs: 400 },
      sweepMs: 30_000,
      metric: 'reconcile',
    });
    connections.on('changed', (context) => void this.wakeAll(undefined, this.keys(context)));
    connections.on('objectChanged', (context, object) => {
      for (const uid of clustersOf(object)) if (isUuid(uid)) this.wake(uid, context);
    });
  }

  protected async reconcile(uid: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    // An operation's step can take minutes, and waiting for it would take a worker from the context's other clusters.
    if (this.mutex.isHeld(uid)) return LOCKED_RETRY_MS;
    return this.mutex.run(() => this.reconciler.reconcile(uid, leaseSignal), uid);
  }

  protected override async keys(context?: string): Promise<LoopKey[]> {
    return (await (context ? this.store.keysIn(context) : this.store.keys())).map((key) => [
      key.uid,
      key.context ?? undefined,
    ]);
  }

  protected override async onChange(change: ChangeNotice): Promise<void> {
    if (change.topic === 'context') await this.wakeAll(undefined, this.keys(change.name));
    else if (change.topic === 'secret')
      for (const { uid, context } of await this.store.keysUsingSecret(change)) this.wake(uid, context ?? undefined);
    else if (change.topic === 'cluster' && ['created', 'edited', 'health'].includes(change.what))
      this.wake(change.uid, change.context);
  }

  /** A hook's failure is already a condition and an event. */
  protected override onError(err: unknown, uid: string): void {
    if (err instanceof HookFailure) this.log.debug({ err, uid }, 'A hook failed');
    else super.onError(err, uid);
  }
}
