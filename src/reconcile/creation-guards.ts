import { Injectable } from '@nestjs/common';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import { done, firstHoldup, type HookResult } from '../providers/hook-result.js';

export type CreationGuard = (cluster: ClusterRecord, options: { dryRun: boolean }) => Promise<HookResult>;

/** What other features check before a cluster is created with no data. A guard never sleeps, and may run twice. */
@Injectable()
export class CreationGuards {
  private readonly guards: CreationGuard[] = [];

  add(guard: CreationGuard): void {
    this.guards.push(guard);
  }

  async check(cluster: ClusterRecord, { dryRun = false } = {}): Promise<HookResult> {
    return firstHoldup(...(await Promise.all(this.guards.map((guard) => guard(cluster, { dryRun }))))) ?? done;
  }
}
