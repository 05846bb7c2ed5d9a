import { Inject, Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Interval } from '@nestjs/schedule';
import { clustersOf } from '../../clients/kube/shared-objects.js';
import { isUuid } from '../../lib/uuid.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { Telemetry } from '../../platform/config/telemetry.js';
import { ChangeFeed, type ChangeNotice } from '../../platform/database/change-feed.js';
import { Ownership } from '../../platform/runtime/ownership.js';
import { SoftSemaphore } from '../../platform/runtime/soft-semaphore.js';
import { WorkQueue } from '../../platform/runtime/work-queue.js';
import { ContextConnectionPool } from '../access/context-connection-pool.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { ClusterMutex } from './cluster-mutex.js';
import { ClusterReconciler } from './cluster-reconciler.js';
import { HookFailure } from './hook-runner.js';

const PASSES_PER_CONTEXT = 8;
/** The limit over all contexts. */
const PASSES_AT_ONCE = 48;
const PASS_HOLD_MS = 400;
const LOCKED_RETRY_MS = 200;
const SWEEP_MS = 30_000;

/** Decides when each cluster gets a pass. The queue is only in memory: every pass reads the facts again. */
@Injectable()
export class ClusterLoop implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly queue: WorkQueue;

  constructor(
    engine: ClusterReconciler,
    locks: ClusterMutex,
    private readonly store: ClusterStore,
    private readonly connections: ContextConnectionPool,
    private readonly changes: ChangeFeed,
    private readonly ownership: Ownership,
    private readonly http: HttpAdapterHost,
    telemetry: Telemetry,
    @Inject(LOG) private readonly log: Log,
  ) {
    const semaphore = new SoftSemaphore(PASSES_AT_ONCE, PASS_HOLD_MS);
    const pass = async (uid: string, leaseSignal: AbortSignal): Promise<number | undefined> =>
      // An operation's step can take minutes, and waiting for it would take a worker from the context's other clusters.
      locks.isHeld(uid) ? LOCKED_RETRY_MS : locks.hold(uid, () => engine.reconcile(uid, leaseSignal));
    this.queue = new WorkQueue({
      workersPerGroup: PASSES_PER_CONTEXT,
      work: async (uid) =>
        ownership.leaseSignal(uid) && semaphore.run(() => ownership.run(uid, (leaseSignal) => pass(uid, leaseSignal))),
      // A hook's failure is already a condition and an event.
      onError: (uid, err) => log[err instanceof HookFailure ? 'debug' : 'warn']({ err, uid }, 'A pass failed'),
    });
    telemetry.watchQueue('reconcile', () => this.queue.depth + semaphore.waiting);
  }

  /** Waits until the server listens: the first passes over a large fleet would delay the rest of the start. */
  onApplicationBootstrap(): void {
    this.http.listen$.subscribe(() => this.begin());
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.queue.stop();
  }

  /** Covers a lost NOTIFY for a cluster that has no pass scheduled. */
  @Interval('sweep clusters', SWEEP_MS)
  sweep(): Promise<void> {
    return this.wakeAll(undefined, (uid) => !this.queue.has(uid));
  }

  private begin(): void {
    this.changes.subscribe((change) => this.onChange(change));
    this.ownership.onGained((isGained) => void this.wakeAll(undefined, isGained));
    this.connections.on('changed', (context) => void this.wakeAll(context));
    this.connections.on('objectChanged', (context, object) => {
      for (const uid of clustersOf(object)) if (isUuid(uid)) this.queue.wake(uid, context);
    });
    void this.wakeAll();
  }

  private async onChange(change: ChangeNotice): Promise<void> {
    if (change.topic === 'missed') await this.wakeAll();
    else if (change.topic === 'context') await this.wakeAll(change.name);
    else if (change.topic === 'cluster' && ['created', 'edited', 'health'].includes(change.what)) {
      this.queue.wake(change.uid, change.context);
    }
  }

  private async wakeAll(context?: string, wanted: (uid: string) => boolean = () => true): Promise<void> {
    try {
      for (const key of await this.store.keys(context ? { context } : {})) {
        if (wanted(key.uid)) this.queue.wake(key.uid, key.context ?? undefined);
      }
    } catch (err) {
      this.log.warn({ err }, 'Cannot list the clusters');
    }
  }
}
