import { quorumOf } from '../../clients/etcd/quorum.js';
import { DISRUPTION_BUDGET, type DisruptionBudget } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Peer } from '../../core/contract/peer.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { managedSpecOf, referenceTo } from '../operator-kit/managed-spec.js';
import { NativeNames, VOTER_LABEL } from './names.js';

/**
 * `minAvailable` is a count: a percentage would refill as members went. A spread cluster's budget allows no eviction,
 * unless the planner has chosen its placement for one.
 */
export function minAvailableIn(
  { cluster, placement }: ClusterScope,
  peers: Peer[],
  mayEvictIn: string | undefined,
): number {
  const members = peers.filter(({ state }) => state !== 'Removed');
  if (!members.some(({ bridge }) => bridge?.isLasting))
    return quorumOf(Math.max(managedSpecOf(cluster).size, members.length));
  const here = members.filter(({ placementId }) => placementId === placement.id).length;
  return Math.max(0, here - Number(mayEvictIn === placement.id));
}

export function disruptionBudget(scope: ClusterScope, peers: Peer[], mayEvictIn?: string): Desired<DisruptionBudget> {
  const { cluster } = scope;
  return desired(DISRUPTION_BUDGET, {
    metadata: referenceTo(cluster),
    spec: {
      minAvailable: minAvailableIn(scope, peers, mayEvictIn),
      selector: { matchLabels: { ...new NativeNames(cluster).selector, [VOTER_LABEL]: 'true' } },
      // A member that is down already must not hold up the drain of its node.
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
    },
  });
}
