import type { MemberStatus } from '../../api/cluster-status.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { ObjectReference, VolumeClaim } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import type { HookResult, Requeue } from '../../core/contract/hook-result.js';
import type { Bridge, Peer, PeerAddress, PodDefaults } from '../../core/contract/peer.js';
import type { BridgeNetwork } from '../../core/contract/placement.js';
import type { ClusterScope, DeclaredCluster, HookScope } from '../../core/contract/scope.js';

/** The Kubernetes objects that run a peer. `MembershipReconciler` creates, repairs and removes them. */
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

/** Given to member hooks, with an observation of etcd that was taken just before. */
export interface MemberScope extends HookScope {
  observation: Observation;
  /** Throws if there is no leader. */
  leader(): MemberClient;
}

/** How members in two contexts reach each other during a live move. */
export interface BridgeHooks {
  /** Gives the peer an address outside its context. Once the result is stored, `makeWorkload` puts it to use. */
  open(scope: ClusterScope, peer: Peer, network: BridgeNetwork): Promise<Bridge | Requeue>;
  /** Done if the peer's member answers at its bridge from inside this placement. */
  checkReachable(scope: HookScope, peer: Peer, clusterId: string): Promise<HookResult>;
  /** Removes what is left of the move in a placement. Of one that is left, it removes everything. */
  close(scope: ClusterScope, isLeft: boolean): Promise<HookResult>;
}

/** For a provider that manages the members itself. Its own hooks give these to a `MembershipReconciler`. */
export interface MemberHooks {
  /** Pure. */
  namePeer(cluster: DeclaredCluster, ordinal: number): PeerAddress;
  /** For a new peer that is to join `peers`. */
  podDefaultsFor?(scope: ClusterScope, peers: Peer[]): Promise<PodDefaults>;
  /** Kubernetes' words for why it would refuse the peer's pod, once the present one has gone. */
  refusalOfPod?(scope: ClusterScope, peer: Peer): Promise<string | undefined>;
  /** For a peer whose pod is not running: what Kubernetes has refused or warned of, if the pod does not show it. */
  explainDelay?(scope: ClusterScope, peer: Peer): Promise<{ cause: string; isRefused: boolean } | undefined>;
  /** Describes the peer's objects, by `peer.spec`. It writes nothing downstream. */
  makeWorkload(scope: ClusterScope, peer: Peer): Promise<Workload>;
  /** Takes the peer one step into etcd: adds it as a learner, or promotes it. */
  addMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  /** Restarts the peer's pod on its current workload. */
  updateMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  removeMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  /** Done when the member shows what needs no restart, such as new certificates. The last step of every change. */
  confirmMember?(scope: ClusterScope, peer: Peer): Promise<HookResult>;
  readonly bridge?: BridgeHooks;
}
