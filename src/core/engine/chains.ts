import { done, firstRequeue, type HookResult } from '../contract/hook-result.js';
import type { ClusterProvider } from '../contract/provider.js';
import type { DeclaredCluster } from '../contract/scope.js';
import type { Chain } from '../inventory/clusters/cluster.entity.js';
import type { HookRunner } from './hook-runner.js';
import type { ProgressRecorder } from './progress-recorder.js';

export const CHAINS = {
  create: ['beforeCreate', 'create', 'afterCreate'],
  update: ['beforeUpdate', 'update', 'afterUpdate'],
  delete: ['beforeDelete', 'delete', 'afterDelete'],
} as const;

export interface ChainParts {
  provider: ClusterProvider;
  runner: HookRunner;
  recorder: ProgressRecorder;
  /** What was declared when a chain last ended. */
  previous: DeclaredCluster;
  /** Returns a requeue if the cluster would start empty in the place of data. */
  admitEmpty(): Promise<HookResult>;
  /** Raises the cluster's mark. See `StaleDatabaseGuard`. */
  mark(chain?: Chain): Promise<void>;
}

/** Runs a chain from its first hook, and stops at the first that is not done. */
export async function runChain(chain: Chain, parts: ChainParts): Promise<HookResult> {
  const { provider, runner, previous } = parts;
  for (const hook of CHAINS[chain]) {
    const requeue =
      firstRequeue(hook === 'create' ? await parts.admitEmpty() : done) ??
      firstRequeue(await runner.run(hook, async (scope) => provider[hook]?.(scope, previous, scope.cluster)));
    if (requeue) return requeue;
  }
  return done;
}
