import { done, firstRequeue, RequeueError, type HookResult } from '../contract/hook-result.js';
import { requireEveryScope, requireScope } from '../contract/siblings.js';
import type { ChainParts } from './chains.js';
import { formerClusterVolumes, reclaimVolumes } from './volumes/reclaiming.js';

/** Adoption finds data by its volume claims, which may have been deleted with their namespace. */
export async function reclaimForAdoption({ provider, runner }: ChainParts): Promise<HookResult> {
  if (!provider.claimsOf || !runner.cluster.spec.adopt) return done;
  return runner.run('reclaiming the volumes', async (lead) => {
    if (lead.published.endpoints.length > 0) return done;
    const results: HookResult[] = [];
    for (const scope of requireEveryScope(lead))
      results.push(await reclaimVolumes(scope, await formerClusterVolumes(scope)));
    return firstRequeue(...results) ?? done;
  });
}

/** Takes over what the provider finds. If this is interrupted, the provider finds the same again. */
export async function adopt({ provider, runner, recorder }: ChainParts): Promise<void> {
  const { adopts, resourceUid } = runner.cluster;
  if (!adopts && !resourceUid) return;
  const existing = await runner.run('findExisting', async (scope) => provider.findExisting?.(scope));
  if (!existing) return;
  await recorder.beginAdoption(existing.description);
  await runner.run('adopting', async (scope) => {
    if (existing.peers && (await scope.peers.nextOrdinal()) === 0) await scope.peers.add(existing.peers);
    const others = existing.objects.filter(({ object }) => !scope.objects.owns(object));
    for (const found of others)
      await requireScope(scope, found.placementId ?? scope.placement.id).objects.adopt(found, found.changes);
    if (others.length > 0)
      await scope.emit({ type: 'Normal', reason: 'Adopted', message: `Adopted ${existing.description}` });
  });
}

/** What a restore has made falls under the deletion policy, even if the cluster never started. */
export async function adoptRestored(parts: ChainParts): Promise<void> {
  await adopt(parts).catch((error: unknown) => {
    // The delete chain itself removes the objects to adopt, so a requeue is ignored.
    if (!((error as Error).cause instanceof RequeueError)) throw error;
  });
}
