import type { ClusterSpec } from '../../../api/cluster.js';
import type { BridgeNetwork } from '../../contract/peer.js';
import type { Published } from '../../contract/provider.js';

interface Place {
  /** The spec that runs there. It names the provider, the context and the namespace. */
  spec: ClusterSpec;
  /** The place's context has been removed by force, so nothing there can be reached again. */
  lost?: true;
}

/** An etcd of its own, with its own endpoints. */
interface SeparatePlace extends Place {
  published: Published;
  /** The ordinals of this etcd's peers. The peers are stored as gone, so that the engine leaves them alone. */
  ordinals: number[];
  /** The ID of the etcd whose writes the move stops. */
  clusterId?: string;
  /** Since when neither side has taken writes, in epoch milliseconds. Stored just before the alarm is raised. */
  stoppedAt?: number;
}

/** Where the members of a live move are to end up. */
export interface LiveMoveGoal {
  /** The context in which all members are to run. */
  home: string;
  network: BridgeNetwork;
  /** The last member outside `home` stays until the move is resumed. */
  keepLast?: boolean;
  /** The move has been cancelled, so the engine does not wait for a member that is outside `home` and down. */
  returning?: boolean;
}

/** A target that a move is preparing, or that a move could not clean up. */
export interface TargetPlacement extends SeparatePlace {
  role: 'Target';
}

/** The second context of a live move. The engine takes the members to `aim.home`, with or without the operation. */
export interface BridgedPlacement extends Place {
  role: 'Bridged';
  aim: LiveMoveGoal;
}

/** What a move by snapshot has left behind. */
export interface SourcePlacement extends SeparatePlace {
  role: 'Source';
  /** The revision at which the source was copied. */
  revision: number;
  stopped?: true;
  /** The steps after the switch have not all been taken. The hub starts them again if their operation fails. */
  unfinished?: true;
}

/** The one place that a cluster may have in addition to its placement. */
export type OtherPlacement = TargetPlacement | BridgedPlacement | SourcePlacement;
