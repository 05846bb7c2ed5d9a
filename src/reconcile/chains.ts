import { done, type HookResult } from '../providers/hook-result.js';
import type { ClusterProvider, DeclaredCluster } from '../providers/provider.js';
import type { HookRunner } from './hook-runner.js';
import type { Membership } from './membership/membership.js';

export type Chain = 'create' | 'update' | 'delete';

const LINKS = {
  create: ['beforeCreate', 'create', 'stepMembers', 'afterCreate'],
  update: ['beforeUpdate', 'update', 'stepMembers', 'afterUpdate'],
  // Peers go before what they share.
  delete: ['beforeDelete', 'dismantleMembers', 'delete', 'afterDelete'],
} as const;

export interface ChainParts {
  provider: ClusterProvider;
  runner: HookRunner;
  membership?: Membership;
  /** What was declared when a chain last ended. */
  previous: DeclaredCluster;
}

function runLink(link: (typeof LINKS)[Chain][number], parts: ChainParts): Promise<HookResult | undefined> | undefined {
  const { provider, runner, membership, previous } = parts;
  if (link === 'stepMembers') return membership?.step();
  if (link === 'dismantleMembers') return membership?.dismantle();
  return runner.run(link, async (scope) => provider[link]?.(scope, previous, scope.cluster));
}

/** Runs a chain from its first hook, and stops at the first that is not done. */
export async function runChain(chain: Chain, parts: ChainParts): Promise<HookResult> {
  for (const link of LINKS[chain]) {
    const result = await runLink(link, parts);
    if (result && result.outcome !== 'done') return result;
  }
  return done;
}
