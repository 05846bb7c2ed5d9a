import { Injectable } from '@nestjs/common';
import type { ClusterRecord } from '../clusters/cluster.entity.js';
import { done, type HookResult } from '../providers/hook-result.js';

export type DeletionGuard = (cluster: ClusterRecord) => Promise<HookResult>;

/** What other features must do before a cluster's delete chain may begin. A guard never sleeps, and may run twice. */
@Injectable()
export class DeletionGuards {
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
