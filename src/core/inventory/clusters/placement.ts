import type { ClusterSpec } from '../../../api/cluster.js';
import type { LiveMoveGoal, Placement } from '../../contract/placement.js';
import type { Published } from '../../contract/scope.js';

/** A placement with an etcd of its own, and so with its own endpoints. */
interface SeparatePlacement extends Placement {
  published: Published;
  /** The ID of the etcd whose writes the move stops. */
  clusterId?: string;
  /** Since when neither side has taken writes, in epoch milliseconds. Stored just before the alarm is raised. */
  stoppedAt?: number;
}

/** A target that a move is preparing, or that a move could not clean up. */
export interface TargetPlacement extends SeparatePlacement {
  role: 'Target';
}

/** The second context of a live move. The provider takes the members to `aim.home`, with or without the operation. */
export interface BridgedPlacement extends Placement {
  role: 'Bridged';
  aim: LiveMoveGoal;
}

/** What a move by snapshot has left behind. */
export interface SourcePlacement extends SeparatePlacement {
  role: 'Source';
  /** The revision at which the source was copied. */
  revision: number;
  stopped?: true;
  /** The steps after the switch have not all been taken. The hub starts them again if their operation fails. */
  unfinished?: true;
}

export type OtherPlacement = TargetPlacement | BridgedPlacement | SourcePlacement;

/** A row of `placements`. The home's spec and endpoints are in the cluster's own row. */
export type StoredPlacement = OtherPlacement | { id: string; role: 'Home' };

export function isSeparate(placement: Placement): placement is TargetPlacement | SourcePlacement {
  return placement.role === 'Target' || placement.role === 'Source';
}

export function describePlace({ provider, context, targetNamespace }: ClusterSpec): string {
  if (!targetNamespace) return `the ${provider} etcd`;
  return `namespace ${targetNamespace} of context ${context} (${provider})`;
}
