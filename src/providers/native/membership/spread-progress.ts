import type { SpreadProgress } from '../../../core/contract/member-progress.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { placesOf } from '../../../core/contract/siblings.js';

export function noteSpread(lead: HookScope, changes: SpreadProgress): void {
  lead.noteProgress({ spread: { ...lead.progress().spread, ...changes } });
}

/** Notes the context of each peer, and which contexts are away or have just come back. */
export function noteWhereabouts(lead: HookScope, peers: Peer[]): void {
  const known = lead.progress().spread?.returnedAt ?? {};
  const returns = placesOf(lead).flatMap(({ placement: { id }, scope }): [string, string | null][] => {
    if (!scope) return [[id, null]];
    return id in known ? [[id, known[id] ?? new Date().toISOString()]] : [];
  });
  const contextOf = Object.fromEntries(peers.map(({ name, context }) => [name, context]));
  noteSpread(lead, { contextOf, returnedAt: Object.fromEntries(returns) });
}
