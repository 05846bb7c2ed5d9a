import { Inject, Injectable } from '@nestjs/common';
import { In, IsNull, Not } from 'typeorm';
import { qualifiedName, type ObjectName } from '../../api/metadata.js';
import { HUB_NAMESPACE_LABEL } from '../../clients/kube/owned-objects.js';
import { ContextConnectionPool } from '../../core/access/context-connection-pool.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { isUuid } from '../../lib/uuid.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import type { ChangeNotice } from '../../platform/database/change-feed.js';
import { ControlLoop, LoopRuntime, type LoopKey } from '../../platform/runtime/control-loop.js';
import { USER_LABEL } from './secret-deliverer.js';
import { UserReconciler } from './user-reconciler.js';
import { UserStore } from './user.store.js';

const SWEEP_MS = 600_000;
/** How many polls pass between two looks for drift. */
const POLLS_PER_CHECK = 6;

/**
 * Decides when each cluster's users get a pass. The key is the cluster's UID, so the pass runs where the cluster's
 * connections are. Users that wait for their cluster have its name for their key.
 */
@Injectable()
export class UserLoop extends ControlLoop {
  /** The keys and namespaces that have users or revocations, so that the notices of all other clusters cost nothing. */
  private readonly known = new Set<string>();
  private readonly checkMs: number;

  constructor(
    runtime: LoopRuntime,
    connections: ContextConnectionPool,
    @Inject(SETTINGS) settings: Settings,
    private readonly reconciler: UserReconciler,
    private readonly users: UserStore,
    private readonly clusters: ClusterStore,
  ) {
    super(runtime, { name: 'users', workersPerGroup: 4, sweepMs: SWEEP_MS });
    this.checkMs = Math.min(settings.resyncInterval, POLLS_PER_CHECK * settings.pollInterval);
    connections.on('objectChanged', (_context, { metadata: { labels } }) => {
      const [namespace, name] = [labels?.[HUB_NAMESPACE_LABEL], labels?.[USER_LABEL]];
      if (namespace && name) void this.wakeAll(undefined, this.keysOfUser({ namespace, name }));
    });
  }

  protected override async keys(): Promise<LoopKey[]> {
    const names = await this.users.clusterNames();
    const namespaces = In([...new Set(names.map((one) => one.namespace))]);
    const [existing, restored] = await Promise.all([
      this.clusters.keys({ namespace: namespaces, name: In([...new Set(names.map(({ name }) => name))]) }),
      // A restore can bring another cluster's revoked users back.
      this.clusters.keys({ namespace: namespaces, restore: Not(IsNull()) }),
    ]);
    const uids = new Map(existing.map((cluster) => [qualifiedName(cluster), cluster.uid]));
    return this.noted([
      ...names.map((name): LoopKey => [uids.get(qualifiedName(name)) ?? qualifiedName(name), name.namespace]),
      ...restored.map((cluster): LoopKey => [cluster.uid, cluster.namespace]),
    ]);
  }

  protected override async onChange(change: ChangeNotice): Promise<void> {
    if (change.topic === 'user') return this.wakeAll(undefined, this.keysOfUser(change));
    if (change.topic !== 'cluster' || change.what === 'event') return;
    if (change.what === 'created' && this.known.has(change.namespace)) this.known.add(change.uid);
    if (!this.known.has(change.uid)) return;
    this.wake(change.uid, change.namespace);
    if (change.what === 'deleted') this.wake(qualifiedName(change), change.namespace);
  }

  protected async reconcile(key: string, leaseSignal: AbortSignal): Promise<number | undefined> {
    const [namespace = '', name = ''] = key.split('/');
    const cluster = await this.clusters.find(isUuid(key) ? { uid: key } : { namespace, name });
    // The cluster has come or gone, and its users with it to another key.
    if (isUuid(key) === (cluster === null)) return void this.known.delete(key);
    const delayMs = await this.reconciler.reconcile(cluster ?? { namespace, name }, cluster, leaseSignal);
    return delayMs === undefined ? undefined : Math.min(delayMs, this.checkMs);
  }

  private async keysOfUser(name: ObjectName): Promise<LoopKey[]> {
    const user = await this.users.findNamed(name);
    if (!user) return [];
    const cluster = { namespace: user.namespace, name: user.cluster };
    const [found] = await this.clusters.keys(cluster);
    return this.noted([[found?.uid ?? qualifiedName(cluster), user.namespace]]);
  }

  private noted(keys: LoopKey[]): LoopKey[] {
    for (const [key, namespace = ''] of keys) this.known.add(key).add(namespace);
    return keys;
  }
}
