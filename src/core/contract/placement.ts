import type { ClusterSpec } from '../../api/cluster.js';
import type { Labels } from '../../api/metadata.js';
import type { NetworkType } from '../../api/spread.js';

/** One place in which a cluster has members or objects. Each cluster has a `Home`. */
export interface Placement {
  id: string;
  /** A `Spread` or `Bridged` placement has members of the home's etcd. Each of the others is an etcd of its own. */
  role: 'Home' | 'Spread' | 'Bridged' | 'Target' | 'Source' | 'OldSide';
  /** The spec that runs there. It names the provider, the context and the namespace. */
  spec: ClusterSpec;
  /** The context has been removed by force, so nothing there can be reached again. */
  lost?: true;
}

/** How members in different contexts reach each other. */
export interface BridgeNetwork {
  type: NetworkType;
  annotations?: Labels;
}

/** Where the members of a live move are to end up. */
export interface LiveMoveGoal {
  /** The context in which all members are to run. */
  home: string;
  network: BridgeNetwork;
  /** The last member outside `home` stays until the move is resumed. */
  keepLast?: boolean;
  /** The move has been cancelled, so nothing waits for a member that is outside `home` and down. */
  returning?: boolean;
}
