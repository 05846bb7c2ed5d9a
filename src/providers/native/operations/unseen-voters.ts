import { quorumOf } from '../../../clients/etcd/quorum.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { ClusterScope } from '../../../core/contract/scope.js';
import { findScope } from '../../../core/contract/siblings.js';
import { listOf } from '../../../lib/words.js';
import { wantedVotersOf } from '../membership/placements.js';

/**
 * The hub cannot stop the members of a spread cluster in a context that is away. If they are a majority they may be
 * serving, and only an edit of `spec.spread` says that they are given up.
 */
export function judgeUnseen(lead: ClusterScope, peers: Peer[]): { objection?: string; warnings: string[] } {
  const present = peers.filter(({ state }) => state !== 'Removed');
  const unseen = lead.siblings.some(({ placement }) => placement.role === 'Bridged')
    ? []
    : present.filter(({ placementId }) => !findScope(lead, placementId));
  if (unseen.length === 0) return { warnings: [] };
  const contextsOf = (some: Peer[]): string => listOf([...new Set(some.map(({ context }) => context))]);
  const wanted = unseen.filter(({ placementId }) => wantedVotersOf(lead).has(placementId));
  const mayServe = unseen.length >= quorumOf(present.filter(({ state }) => state !== 'Joining').length);
  const found = `The hub cannot reach ${listOf(unseen.map(({ name }) => name))}, in ${contextsOf(unseen)}`;
  if (mayServe && wanted.length > 0) {
    const remedy = `If ${contextsOf(wanted)} will not be back soon, first give those voters to other contexts in spec.spread`;
    return { objection: `${found}. They are a majority, and may be serving. ${remedy}`, warnings: [] };
  }
  const warnings = [
    mayServe &&
      `${found}. They are a majority, and may still be serving, and then two clusters take writes. Cut their applications off if you can.`,
    `Once it can, the hub stops the old members in ${contextsOf(unseen)}, and sets their volumes aside.`,
    wanted.length > 0 &&
      `The cluster cannot grow back until ${contextsOf(wanted)} answers, or is taken out of spec.spread.`,
  ];
  return { warnings: warnings.filter((warning) => warning !== false) };
}
