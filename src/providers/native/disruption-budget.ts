import { quorumOf } from '../../clients/etcd/quorum.js';
import { DISRUPTION_BUDGET, type DisruptionBudget } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Peer } from '../../core/contract/peer.js';
import type { Declaration } from '../../core/contract/provider.js';
import { managedSpecOf, referenceTo } from '../operator-kit/managed-spec.js';
import { NativeNames, VOTER_LABEL } from './names.js';

/** `minAvailable` is a count, never below the quorum of `spec.size`: a percentage would refill as members went. */
export function disruptionBudget(cluster: Declaration, peers: Peer[]): Desired<DisruptionBudget> {
  const members = peers.filter(({ state }) => state !== 'Removed').length;
  return desired(DISRUPTION_BUDGET, {
    metadata: referenceTo(cluster),
    spec: {
      minAvailable: quorumOf(Math.max(managedSpecOf(cluster).size, members)),
      selector: { matchLabels: { ...new NativeNames(cluster).selector, [VOTER_LABEL]: 'true' } },
      // A member that is down already must not hold up the drain of its node.
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
    },
  });
}
