import { maintenancePolicyOf } from '../../api/maintenance.js';
import { isRefusal } from '../../clients/kube/errors.js';
import { DISRUPTION_BUDGET } from '../../clients/kube/objects.js';
import type { Peer } from '../../core/contract/peer.js';
import type { ClusterScope, HookScope, Published } from '../../core/contract/scope.js';
import { findScope, placesOf } from '../../core/contract/siblings.js';
import { sameJson } from '../../lib/json.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { placementsInUse, wantedVotersOf } from './membership/placements.js';
import { hasUnwantedPolicy, removePolicy } from './network-policy.js';
import { publicationFor } from './services.js';
import { ensureShared, sharedObjects } from './shared-objects.js';

// Keeps the shared objects in each placement that is in use, and publishes the endpoints of them all.

async function hasUnwantedBudget({ cluster, objects }: ClusterScope): Promise<boolean> {
  const budget =
    !maintenancePolicyOf(cluster.spec).disruptionBudget &&
    (await objects.peek(DISRUPTION_BUDGET, referenceTo(cluster)));
  return Boolean(budget && objects.owns(budget));
}

function scopesInUse(lead: HookScope, peers: Peer[]): HookScope[] {
  return placementsInUse(lead, peers).flatMap((id) => findScope(lead, id) ?? []);
}

/** A context that is away keeps its last endpoints. */
async function joinedPublicationFor(lead: HookScope, peers: Peer[]): Promise<Published> {
  const { published } = lead;
  const places = placementsInUse(lead, peers).flatMap((id) =>
    placesOf(lead).filter(({ placement }) => placement.id === id),
  );
  const endpointsIn: Record<string, string[]> = {};
  let first: Published | undefined;
  for (const { placement, scope } of places) {
    const [own, { context = '' }] = [scope && (await publicationFor(scope)), placement.spec];
    first ??= own;
    endpointsIn[context] =
      own?.endpoints ?? (published.endpointsIn ? (published.endpointsIn[context] ?? []) : published.endpoints);
  }
  if (!first || places.length === 1) return first ?? published;
  return { ...first, endpoints: [...new Set(Object.values(endpointsIn).flat())], endpointsIn };
}

export async function sharedDifferences(lead: HookScope, peers: Peer[]): Promise<string[]> {
  const lines: string[] = [];
  for (const scope of scopesInUse(lead, peers)) {
    const shared = await sharedObjects(scope, peers, lead.progress().spread?.mayEvictIn);
    lines.push(...(await scope.objects.differences(shared)));
    if (await hasUnwantedBudget(scope)) lines.push('the disruption budget is no longer wanted');
  }
  const isPublished = sameJson(lead.published, await joinedPublicationFor(lead, peers));
  return isPublished ? lines : [...lines, 'the endpoints or the CA changed'];
}

export async function shareEverywhere(lead: HookScope, peers: Peer[]): Promise<void> {
  for (const scope of scopesInUse(lead, peers)) {
    const shared = await sharedObjects(scope, peers, lead.progress().spread?.mayEvictIn);
    if (await hasUnwantedBudget(scope)) await scope.objects.remove(DISRUPTION_BUDGET, referenceTo(scope.cluster));
    await ensureShared(scope, shared).catch((error: unknown) => {
      // Taking a context out of `spread` is the way past its refusals.
      if (lead.aim || !isRefusal(error) || wantedVotersOf(lead).has(scope.placement.id)) throw error;
    });
    if (hasUnwantedPolicy(scope)) await removePolicy(scope);
  }
  lead.publish(await joinedPublicationFor(lead, peers));
}
