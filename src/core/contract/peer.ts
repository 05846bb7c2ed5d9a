import type { MemberStatus } from '../../api/cluster-status.js';
import type { ClusterSpec } from '../../api/cluster.js';
import type { Labels } from '../../api/metadata.js';
import type { NetworkType } from '../../api/move.js';
import type { ObjectReference, VolumeClaim } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';

/**
 * Joining: stored, and not yet a running voter. Leaving: chosen for removal.
 * Removed: etcd has let it go, and its objects remain. Gone: only its name remains, so that it is never used again.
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

/** How members in two contexts reach each other. */
export interface BridgeNetwork {
  type: NetworkType;
  annotations?: Labels;
}

/** A peer's outside address, while the cluster has members in two contexts. */
export interface Bridge {
  /** A peer URL that works from both contexts. */
  url: string;
  network: BridgeNetwork;
}

/** The workload and volume that run one member. */
export interface Peer extends PeerAddress {
  ordinal: number;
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
}

/** The Kubernetes objects that run a peer. The engine creates, repairs and removes them. */
export interface Workload {
  /** Made only while the peer is joining: a voter never comes back on an empty volume. */
  volume: Desired<VolumeClaim>;
  /** Created in this order, and removed in reverse. */
  objects: Desired[];
  pod: Required<ObjectReference> & {
    /** The pod is out of date unless it carries this under `REVISION_ANNOTATION`. */
    revision: string;
    /** Patched onto the running pod, without a restart. */
    labels: Record<string, string>;
    annotations: Record<string, string>;
    /** Matches the termination message of a member that found its volume empty. */
    emptyVolumeSign?: RegExp;
  };
}

export const REVISION_ANNOTATION = 'etcdhub.dev/revision';

/** The peer URL that the member advertises when it starts. */
export function advertisedUrlOf({ bridge, peerUrl }: Peer): string {
  return bridge?.url ?? peerUrl;
}

/** The peer's member. It is matched by peer URL, since a member has no name until it has started. */
export function memberOf(peer: Peer, members: MemberStatus[]): MemberStatus | undefined {
  return members.find(({ peerURLs }) => peerURLs.some((url) => url === peer.peerUrl || url === peer.bridge?.url));
}
