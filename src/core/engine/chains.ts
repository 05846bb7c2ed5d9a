import { done, RequeueError, type HookResult } from '../contract/hook-result.js';
import type { ClusterProvider, DeclaredCluster } from '../contract/provider.js';
import type { Chain } from '../inventory/clusters/cluster.entity.js';
import type { HookRunner } from './hook-runner.js';
import type { MembershipReconciler } from './membership/membership-reconciler.js';
import type { ProgressRecorder } from './progress-recorder.js';
import { formerClusterVolumes, reclaimVolumes } from './volumes/reclaiming.js';

const LINKS = {
  create: ['reclaimVolumes', 'adopt', 'beforeCreate', 'admitEmpty', 'create', 'stepMembers', 'afterCreate'],
  update: ['beforeUpdate', 'update', 'stepMembers', 'afterUpdate'],
  cross: ['shareAcross', 'stepMembers'],
  // Peers are deleted before the objects that they share.
  delete: ['adoptRestored', 'beforeDelete', 'dismantleMembers', 'delete', 'afterDelete'],
} as const;

export interface ChainParts {
  provider: ClusterProvider;
  runner: HookRunner;
  recorder: ProgressRecorder;
  membership?: MembershipReconciler;
  /** A live move is under way, so members may be in two contexts. */
  isCrossing: boolean;
  /** What was declared when a chain last ended. */
  previous: DeclaredCluster;
  /** A restore has made the cluster's data, and the create chain has not ended. */
  newlyRestored: boolean;
  /** Returns a requeue if the cluster would start empty in the place of data. */
  admitEmpty(): Promise<HookResult>;
  /** Raises the cluster's mark. See `StaleDatabaseGuard`. */
  mark(chain?: Chain): Promise<void>;
}

/** Adoption finds data by its volume claims, which may have been deleted with their namespace. */
function reclaim({ provider, runner }: ChainParts): Promise<HookResult> | undefined {
  if (!provider.claimsOf || !runner.cluster.spec.adopt) return undefined;
  return runner.run('reclaiming the volumes', async (scope) =>
    scope.published.endpoints.length > 0 ? done : reclaimVolumes(scope, await formerClusterVolumes(scope)),
  );
}

/** Takes over what the provider finds. If this is interrupted, the provider finds the same again. */
async function adopt({ provider, runner, recorder, membership }: ChainParts): Promise<undefined> {
  const { adopts, resourceUid } = runner.cluster;
  if (!adopts && !resourceUid) return;
  const existing = await runner.run('findExisting', async (scope) => provider.findExisting?.(scope));
  if (!existing) return;
  await recorder.beginAdoption(existing.description);
  await membership?.adopt(existing.peers ?? []);
  await runner.run('adopting', async (scope) => {
    const others = existing.objects.filter(({ object }) => !scope.objects.owns(object));
    for (const found of others) await scope.objects.adopt(found, found.changes);
    if (others.length > 0)
      await scope.emit({ type: 'Normal', reason: 'Adopted', message: `Adopted ${existing.description}` });
  });
}

/** What a restore has made falls under the deletion policy, even if the cluster never started. */
async function adoptRestored(parts: ChainParts): Promise<undefined> {
  if (!parts.newlyRestored) return;
  await adopt(parts).catch((error: unknown) => {
    // The delete chain itself removes the objects to adopt, so a requeue is ignored.
    if (!((error as Error).cause instanceof RequeueError)) throw error;
  });
}

function runLink(
  link: (typeof LINKS)[keyof typeof LINKS][number],
  parts: ChainParts,
): Promise<HookResult | undefined> | undefined {
  const { provider, runner, membership, previous } = parts;
  if (link === 'reclaimVolumes') return reclaim(parts);
  if (link === 'admitEmpty') return parts.admitEmpty();
  if (link === 'adopt') return adopt(parts);
  if (link === 'adoptRestored') return adoptRestored(parts);
  if (link === 'shareAcross') return membership?.shareAcross();
  if (link === 'stepMembers') return membership?.step();
  if (link === 'dismantleMembers') return membership?.dismantle();
  return runner.run(link, async (scope) => provider[link]?.(scope, previous, scope.cluster));
}

/** Runs a chain from its first hook, and stops at the first that is not done. */
export async function runChain(chain: Chain, parts: ChainParts): Promise<HookResult> {
  for (const link of LINKS[parts.isCrossing ? 'cross' : chain]) {
    const result = await runLink(link, parts);
    if (result && result.outcome !== 'done') return result;
  }
  return done;
}
