import type { Network } from '../providers/peer.js';
import type { Published } from '../providers/provider.js';
import type { ClusterSpec } from '../resources/cluster.js';

interface Place {
  /** What runs there. It names the provider, the context and the namespace. */
  spec: ClusterSpec;
  /** Its context has been removed by force, so nothing there can be reached again. */
  lost?: true;
}

/** An etcd of its own, with its own endpoints. */
interface SeparatePlace extends Place {
  published: Published;
  /** Of its peers. They are stored as gone, so that the engine leaves them alone. */
  ordinals: number[];
  /** Of the etcd whose writes the move stops. */
  clusterId?: string;
  /** Since when no side has taken writes, in milliseconds. It is noted just before the alarm is raised. */
  stoppedAt?: number;
}

/** Where the members of a live move are to end up. */
export interface Aim {
  home: string;
  network: Network;
  /** The last member that is elsewhere stays for now. */
  keepLast?: boolean;
  /** The move has been called off, so a member that is elsewhere and down is not waited for. */
  returning?: boolean;
}

/** Being made ready by a move, or left by one that could not clean up. */
export interface TargetPlacement extends SeparatePlace {
  role: 'Target';
}

/** Members are crossing. The engine takes them to `aim.home`, with or without the operation. */
export interface BridgedPlacement extends Place {
  role: 'Bridged';
  aim: Aim;
}

/** What a move by snapshot has left behind. */
export interface SourcePlacement extends SeparatePlace {
  role: 'Source';
  /** At which it was copied. */
  revision: number;
  stopped?: true;
  /** The steps after the switch have not all been taken. The hub starts them again if their operation fails. */
  unfinished?: true;
}

/** The one place that a cluster may have beside its placement. */
export type OtherPlacement = TargetPlacement | BridgedPlacement | SourcePlacement;
