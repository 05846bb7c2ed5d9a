import { quorumOf } from '../../etcd/quorum.js';
import { DISRUPTION_BUDGET, type DisruptionBudget } from '../../kube/objects.js';
import { desired, type Desired } from '../../kube/owned-objects.js';
import { managedSpecOf, referenceTo } from '../common/managed-spec.js';
import type { Peer } from '../peer.js';
import type { Declaration } from '../provider.js';
import { Names, VOTER_LABEL } from './names.js';

/** `minAvailable` is a count, never below the quorum of `spec.size`: a percentage would refill as members went. */
export function disruptionBudget(cluster: Declaration, peers: Peer[]): Desired<DisruptionBudget> {
  const members = peers.filter(({ state }) => state !== 'Removed' && state !== 'Gone').length;
  return desired(DISRUPTION_BUDGET, {
    metadata: referenceTo(cluster),
    spec: {
      minAvailable: quorumOf(Math.max(managedSpecOf(cluster).size, members)),
      selector: { matchLabels: { ...new Names(cluster).selector, [VOTER_LABEL]: 'true' } },
      // A member that is down already must not hold up the drain of its node.
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
    },
  });
}
