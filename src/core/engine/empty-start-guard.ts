import { Injectable } from '@nestjs/common';
import { done, wait, type HookResult } from '../contract/hook-result.js';
import type { ClusterProvider } from '../contract/provider.js';
import { hasBegun, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../inventory/clusters/cluster.store.js';
import { ClusterHolds } from '../inventory/clusters/holds.js';
import type { HookRunner } from './hook-runner.js';

/** Lets the create chain go on to make a cluster with no data, unless a guard objects. */
@Injectable()
export class EmptyStartGuard {
  constructor(
    private readonly holds: ClusterHolds,
    private readonly store: ClusterStore,
  ) {}

  async admit(record: ClusterRecord, provider: ClusterProvider, runner: HookRunner): Promise<HookResult> {
    if (!provider.supports.createsClusters || runner.cluster.adopts) return done;
    if (hasBegun(record)) {
      const exists = await runner.run('exists', async (scope) => (await provider.exists?.(scope)) ?? true);
      return exists ? done : this.holds.beforeEmptyStart(record);
    }
    const guarded = await this.holds.beforeEmptyStart(record);
    return guarded.outcome === 'done' ? this.begin(record) : guarded;
  }

  /**
   * A restore or an edit may take over only a cluster that has not begun. The row is read again after the write, so
   * that in a race one side sees the other.
   */
  private async begin(record: ClusterRecord): Promise<HookResult> {
    await this.store.saveProgress(record, { ...record.progress, startedEmpty: true }, []);
    const stored = await this.store.find({ uid: record.uid });
    if (stored?.generation === record.generation && !stored.restore) {
      record.progress.startedEmpty = true;
      return done;
    }
    await this.store.saveProgress(record, record.progress, []);
    return wait('Creating', 'The cluster has just been changed', 0);
  }
}
