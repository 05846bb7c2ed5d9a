import type { ClusterSpec } from '../../api/cluster.js';
import type { BridgeNetwork } from './placement.js';

/**
 * Joining: stored, and not yet a running voter. Leaving: chosen for removal.
 * Removed: etcd has let it go, and its objects remain. Gone: it has no member, and its name is not used again.
 */
export type PeerState = 'Joining' | 'Joined' | 'Leaving' | 'Removed' | 'Gone';

export interface PeerAddress {
  /** Also the member's name. */
  name: string;
  peerUrl: string;
  clientUrl: string;
}

/** A request to replace a peer. */
export interface Retirement {
  /** Removes the member before adding its successor. If false, a healthy member stays until its successor votes. */
  removeFirst: boolean;
  keepVolume: boolean;
}

/** A peer's outside address, while the cluster has members in more than one context. */
export interface Bridge {
  /** A peer URL that works from every context. */
  url: string;
  /** The same port on other nodes. etcd turns to these when `url` fails. */
  spareUrls?: string[];
  network: BridgeNetwork;
  /** The bridge is for `spec.spread`, and not for a move. The hub keeps its URLs current, without a restart. */
  isLasting?: true;
}

/** What the hub adds to a peer's pod by itself. It is fixed when the peer is made, so that a later hub restarts nothing. */
export interface PodDefaults {
  /** For a spec that has no `pod.resources`. */
  requests?: Record<string, string>;
  /** The pod stays out of service meshes where etcd has its own TLS, and works in one all the same. */
  meshAware?: boolean;
  /** The platform assigns the user and group IDs. */
  assignedIds?: boolean;
  /** The peers that are about to leave. If this is set, neither they nor a move's pods count when the pod is placed. */
  succeeds?: string[];
}

/** The workload and volume that run one member. */
export interface Peer extends PeerAddress {
  ordinal: number;
  /** The ID of the placement that the peer belongs to. */
  placementId: string;
  context: string;
  /** The cluster's spec as this peer runs it. A change reaches the peers one at a time. */
  spec: ClusterSpec;
  state: PeerState;
  /** New: one of the members that founded the cluster. Existing: added later. */
  bootstrap: 'New' | 'Existing';
  /** The members, as `name=peerUrl`, that this member must be told of at its first start. */
  initialCluster: string[];
  memberId: string | null;
  /** The peer's objects have been made at least once. */
  provisioned: boolean;
  retirement: Retirement | null;
  bridge: Bridge | null;
  podDefaults: PodDefaults;
}

/** The stored peers of one etcd. */
export interface Peers {
  /** The peers that are not `Gone`, oldest first. */
  list(): Promise<Peer[]>;
  /** The first ordinal that the cluster has never used, in any placement. */
  nextOrdinal(): Promise<number>;
  add(peers: Peer[]): Promise<void>;
  /** Stores the change together with its event. */
  update(peer: Peer, changes: Partial<Peer>, reason: string, message: string): Promise<void>;
}
