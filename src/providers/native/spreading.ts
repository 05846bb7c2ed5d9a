import type { V1LabelSelector } from '@kubernetes/client-node';
import type { PodDefaults } from '../../core/contract/peer.js';
import type { Declaration } from '../../core/contract/scope.js';
import { managedSpecOf } from '../operator-kit/managed-spec.js';
import { spreadAmong, type Spreading } from '../operator-kit/pod-basics.js';
import { MOVE_LABEL, NativeNames, PEER_LABEL } from './names.js';

/** A successor may take the zone of the member that it replaces, and a member that of a move's probe. */
function lastingPods(cluster: Declaration, { succeeds }: PodDefaults): V1LabelSelector {
  const leaving = succeeds?.length ? [{ key: PEER_LABEL, operator: 'NotIn', values: succeeds }] : [];
  const matchExpressions = succeeds && [{ key: MOVE_LABEL, operator: 'DoesNotExist' }, ...leaving];
  return { matchLabels: new NativeNames(cluster).selector, matchExpressions };
}

export function spreadingOf(cluster: Declaration, defaults: PodDefaults): Spreading {
  return spreadAmong(lastingPods(cluster, defaults), managedSpecOf(cluster).pod);
}
