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

/** The peer URLs that work from every context. Empty without a bridge. */
export function outsideUrlsOf({ bridge }: Pick<Peer, 'bridge'>): string[] {
  return bridge ? [bridge.url, ...(bridge.spareUrls ?? [])] : [];
}

/** The peer URLs with which a new member is added. */
export function advertisedUrlsOf(peer: Peer): string[] {
  return peer.bridge ? outsideUrlsOf(peer) : [peer.peerUrl];
}

/** The peer's member. It is matched by peer URL, since a member has no name until it has started. */
export function memberOf(peer: Peer, members: MemberStatus[]): MemberStatus | undefined {
  // A lasting bridge can get new URLs before etcd is told, and a later peer can get its old ones.
  if (peer.bridge?.isLasting && peer.memberId !== null) return members.find(({ id }) => id === peer.memberId);
  const urls = [peer.peerUrl, ...outsideUrlsOf(peer)];
  return members.find(({ peerURLs }) => peerURLs.some((url) => urls.includes(url)));
}

/** Given to member hooks, with an observation of etcd that was taken just before. */
export interface MemberScope extends HookScope {
  observation: Observation;
  /** Throws if there is no leader. */
  leader(): MemberClient;
}

/** How members in different contexts reach each other, during a live move or under `spec.spread`. */
export interface BridgeHooks {
  /** Done if a member could run in this placement, which has none yet. */
  tryRoom(scope: HookScope): Promise<HookResult>;
  /** Resolves to the slowest round trip between pods of these placements, in milliseconds. */
  measureLinks(scopes: HookScope[], network: BridgeNetwork): Promise<number | Requeue>;
  /** Gives the peer an address outside its context. Once the result is stored, `makeWorkload` puts it to use. */
  open(scope: ClusterScope, peer: Peer, network: BridgeNetwork, isLasting: boolean): Promise<Bridge | Requeue>;
  /** For a lasting bridge: whether `open` would now give other URLs, and whether the pod's node is being drained. */
  inspect(
    scope: ClusterScope,
    peer: Peer,
    node: string | undefined,
  ): Promise<{ isOutdated: boolean; isDraining: boolean }>;
  removeService(scope: ClusterScope, peer: Peer): Promise<void>;
  /** Removes what the checks have made in a placement. */
  removeProbes(scope: ClusterScope): Promise<HookResult>;
  /** Done if the peer's member answers at its bridge from inside this placement. */
  checkReachable(scope: HookScope, peer: Peer, clusterId: string): Promise<HookResult>;
  /** Removes what is left of the bridges in a placement. Of one that is left, it removes everything. */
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
  /** Describes the peer's objects, by `peer.spec`, and writes none. For a removal only their names need be right. */
  makeWorkload(scope: ClusterScope, peer: Peer, options?: { isForRemoval?: boolean }): Promise<Workload>;
  /** Takes the peer one step into etcd: adds it as a learner, or promotes it. */
  addMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  /** Restarts the peer's pod on its current workload. */
  updateMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  removeMember(scope: MemberScope, peer: Peer): Promise<HookResult>;
  /** Done when the member shows what needs no restart, such as new certificates. The last step of every change. */
  confirmMember?(scope: ClusterScope, peer: Peer): Promise<HookResult>;
  readonly bridge?: BridgeHooks;
}
