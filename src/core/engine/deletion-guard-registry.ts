import { Injectable } from '@nestjs/common';
import { done, type HookResult } from '../contract/hook-result.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';

export type DeletionGuard = (cluster: ClusterRecord) => Promise<HookResult>;

/** What other features must do before a cluster's delete chain may begin. A guard never sleeps, and may run twice. */
@Injectable()
export class DeletionGuardRegistry {
  private readonly guards: DeletionGuard[] = [];

  add(guard: DeletionGuard): void {
    this.guards.push(guard);
  }

  async check(cluster: ClusterRecord): Promise<HookResult> {
    if (!cluster.deletionRequestedAt || cluster.progress.chain === 'delete') return done;
    for (const guard of this.guards) {
      const result = await guard(cluster);
      if (result.outcome !== 'done') return result;
    }
    return done;
  }
}
