import type { ClusterSpec } from '../../../api/cluster.js';
import { shareIn, sharesOf } from '../../../api/spread.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { Placement } from '../../../core/contract/placement.js';
import type { ClusterScope, HookScope } from '../../../core/contract/scope.js';
import { isLost, placesOf } from '../../../core/contract/siblings.js';

// These take the scope that a hook is given, which has the etcd's other placements as its siblings.

function placementsOf(lead: ClusterScope): Placement[] {
  return placesOf(lead).map(({ placement }) => placement);
}

export function homeOf(lead: ClusterScope): Placement {
  return placementsOf(lead).find(({ role }) => role === 'Home') ?? lead.placement;
}

/** During a live move, the placement in which the members are to end up. Its spec is the one that they are to run. */
export function destinationOf(lead: HookScope): Placement {
  return placementsOf(lead).find(({ spec }) => spec.context === lead.aim?.home) ?? lead.placement;
}

/** By placement ID, the voters that the spec asks for, in the spec's order. */
export function wantedVotersOf(lead: ClusterScope): Map<string, number> {
  const shares = sharesOf({ ...lead.cluster.spec, context: homeOf(lead).spec.context });
  return new Map(
    shares.flatMap(({ context, size }) => {
      const placement = placementsOf(lead).find(({ spec }) => (spec.context ?? '') === context);
      return placement ? [[placement.id, size] as const] : [];
    }),
  );
}

/** A spread cluster starts in one context, and grows into the others. */
export function foundingPlacementOf(lead: ClusterScope): string {
  const [home, wanted] = [homeOf(lead).id, wantedVotersOf(lead)];
  return wanted.has(home) ? home : ([...wanted.keys()][0] ?? home);
}

/** The placements that have members or are about to get some. New ones are last, so known endpoints stay first. */
export function placementsInUse(lead: HookScope, peers: Peer[]): string[] {
  const present = peers.filter(({ state }) => state !== 'Removed');
  const isGivenUp = ({ placementId, context }: Peer): boolean =>
    isLost(lead, placementId) && !(lead.cluster.spec.spread && shareIn(lead.cluster.spec, context));
  const used = new Set(present.filter((peer) => !isGivenUp(peer)).map(({ placementId }) => placementId));
  if (!lead.aim) return used.size > 0 ? [...used] : [foundingPlacementOf(lead)];
  const { id } = destinationOf(lead);
  return [...[...used].filter((one) => one !== id), id];
}

/** A spec as a peer of this placement runs it. */
export function specAt({ cluster: { spec: here } }: ClusterScope, spec: ClusterSpec): ClusterSpec {
  const { storageClassName } = here.storage ?? {};
  const isSameClass = storageClassName === spec.storage?.storageClassName;
  return { ...spec, context: here.context, ...(!isSameClass && { storage: { ...spec.storage, storageClassName } }) };
}
