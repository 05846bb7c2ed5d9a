import { Reason } from '../../../api/reason.js';
import { blocked, RequeueError } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { Placement } from '../../../core/contract/placement.js';
import type { HookScope } from '../../../core/contract/scope.js';

// These take the scope of a cluster's home, which has a `crossing` during a live move.

/** The placement in which the members are to end up. Its spec is the one that they are to run. */
export function destinationOf({ crossing, placement, cluster }: HookScope): Placement {
  return crossing && crossing.aim.home !== cluster.spec.context ? crossing.placement : placement;
}

/** Returns `undefined` if the placement's context cannot be used. */
export function findScope(home: HookScope, placementId: string): HookScope | undefined {
  return placementId === home.placement.id ? home : home.crossing?.scope;
}

export function requireScope(home: HookScope, placementId: string): HookScope {
  const scope = findScope(home, placementId);
  if (scope) return scope;
  throw new RequeueError(
    blocked(Reason.ContextUnreachable, `Context ${home.crossing?.placement.spec.context} cannot be used`),
  );
}

export function isLost({ crossing }: HookScope, placementId: string): boolean {
  return crossing?.placement.lost === true && crossing.placement.id === placementId;
}

/** The placements that have members or are to get some. The destination is last, so known endpoints stay first. */
export function placementsInUse(home: HookScope, peers: Peer[]): string[] {
  const { id } = destinationOf(home);
  const away = peers.find(({ placementId, state }) => placementId !== id && state !== 'Removed');
  return away && !isLost(home, away.placementId) ? [away.placementId, id] : [id];
}
