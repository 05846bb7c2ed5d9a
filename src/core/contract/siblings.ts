import { Reason } from '../../api/reason.js';
import { blocked, RequeueError } from './hook-result.js';
import type { Placement } from './placement.js';

/** Another placement that has members of the same etcd, or is to get some. */
export interface Sibling<Scope> {
  placement: Placement;
  /** `undefined` while the placement's context cannot be used. */
  scope?: Scope;
}

interface Related<Scope> {
  placement: Placement;
  siblings: Sibling<Scope>[];
}

/** Every placement of the etcd, the scope's own first. */
export function placesOf<Scope extends Related<Scope>>(scope: Scope): Sibling<Scope>[] {
  return [{ placement: scope.placement, scope }, ...scope.siblings];
}

export function reachableScopesOf<Scope extends Related<Scope>>(scope: Scope): Scope[] {
  return placesOf(scope).flatMap((place) => place.scope ?? []);
}

/** Those of the home and of `spec.spread`. A live move's second placement is left out. */
export function lastingScopesOf<Scope extends Related<Scope>>(scope: Scope): Scope[] {
  return reachableScopesOf(scope).filter(({ placement }) => placement.role !== 'Bridged');
}

/** Returns `undefined` if the placement's context cannot be used. */
export function findScope<Scope extends Related<Scope>>(scope: Scope, placementId: string): Scope | undefined {
  return placesOf(scope).find(({ placement }) => placement.id === placementId)?.scope;
}

export function requireScope<Scope extends Related<Scope>>(scope: Scope, placementId: string): Scope {
  const place = placesOf(scope).find(({ placement }) => placement.id === placementId);
  if (place?.scope) return place.scope;
  throw new RequeueError(blocked(Reason.ContextUnreachable, `Context ${place?.placement.spec.context} cannot be used`));
}

/** For work that must not take a context which it cannot see for an empty one. */
export function requireEveryScope<Scope extends Related<Scope>>(scope: Scope): Scope[] {
  return placesOf(scope).flatMap(({ placement }) => (placement.lost ? [] : requireScope(scope, placement.id)));
}

export function isLost<Scope>({ siblings }: Related<Scope>, placementId: string): boolean {
  return siblings.some(({ placement }) => placement.id === placementId && placement.lost);
}
