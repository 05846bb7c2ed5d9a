import type { OldSideStatus } from '../../../api/cluster-status.js';
import type { ClusterSpec } from '../../../api/cluster.js';
import type { ReaderSettings } from '../../../clients/kube/volume-reader.js';
import type { LiveMoveGoal, Placement } from '../../contract/placement.js';
import type { Published } from '../../contract/scope.js';

/** A placement with an etcd of its own, and so with its own endpoints. */
interface SeparatePlacement extends Placement {
  published: Published;
  /** The ID of the etcd whose writes the move stops. */
  clusterId?: string;
  /** Since when neither side has taken writes, in epoch milliseconds. Stored just before the alarm is raised. */
  stoppedAt?: number;
  /** The source is an import that gives its Service to the copy, and is then stopped. */
  handsOver?: true;
}

/** A target that a move is preparing, or that a move could not clean up. */
export interface TargetPlacement extends SeparatePlacement {
  role: 'Target';
  /** The target is a failover's, so nothing has been done to the home. */
  isFailover?: true;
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

/** What a failover has left behind. The hub stops it once it answers, and finds out what only it has. */
export interface OldSidePlacement extends Placement {
  role: 'OldSide';
  published: Published;
  since: string;
  /** The identity of its Kubernetes cluster, by which it is found under any name. */
  identity?: string;
  /** Where the cluster went on from. It is left out for what an earlier move had left, which took no writes. */
  fork?: { revision: number; etcdVersion: string };
  /** Its etcd's ID. Whatever else answers at its address is left alone. */
  clusterId?: string;
  phase: OldSideStatus['phase'];
  /** What holds the phase up, or why its data could not be compared. */
  trouble?: string;
  /** Its data can be read only from running members: it is an import, or has no volumes. */
  isReadLive?: boolean;
  reader?: ReaderSettings;
  /** The names of its members' claims, once they have been found. */
  claims?: string[];
  backup?: { uid: string; name: string };
  /** When a comparison that failed is tried again, in epoch milliseconds. */
  retryAt?: number;
  /** What it has done since the fork. */
  later?: { revisions: number; keys: number };
}

export type OtherPlacement = TargetPlacement | BridgedPlacement | SourcePlacement;

/** A row of `placements`. The home's spec and endpoints are in the cluster's own row. */
export type StoredPlacement = OtherPlacement | OldSidePlacement | { id: string; role: 'Home' } | SpreadRow;

/** A further context of `spec.spread`. It runs the home's spec. */
interface SpreadRow {
  id: string;
  role: 'Spread';
  spec: { context: string };
}

export function isSeparate(placement: Placement): placement is TargetPlacement | SourcePlacement | OldSidePlacement {
  return placement.role === 'Target' || placement.role === 'Source' || placement.role === 'OldSide';
}

/** Whether applications may still be writing to it. */
export function mayServe({ phase }: OldSidePlacement): boolean {
  return phase === 'Waiting' || phase === 'Stopping';
}

export function describePlace({ provider, context, targetNamespace }: ClusterSpec): string {
  if (!targetNamespace) return `the ${provider} etcd`;
  return `namespace ${targetNamespace} of context ${context} (${provider})`;
}
