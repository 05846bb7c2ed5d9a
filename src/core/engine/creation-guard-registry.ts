import { Injectable } from '@nestjs/common';
import { done, firstRequeue, type HookResult } from '../contract/hook-result.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';

export type CreationGuard = (cluster: ClusterRecord, options: { dryRun: boolean }) => Promise<HookResult>;

/** What other features check before a cluster is created with no data. A guard never sleeps, and may run twice. */
@Injectable()
export class CreationGuardRegistry {
  private readonly guards: CreationGuard[] = [];

  add(guard: CreationGuard): void {
    this.guards.push(guard);
  }

  async check(cluster: ClusterRecord, { dryRun = false } = {}): Promise<HookResult> {
    return firstRequeue(...(await Promise.all(this.guards.map((guard) => guard(cluster, { dryRun }))))) ?? done;
  }
}
