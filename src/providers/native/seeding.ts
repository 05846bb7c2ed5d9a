import { VOLUME_CLAIM, type ObjectReference, type VolumeClaim } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import { listStorageClasses, unlessForbidden } from '../../clients/kube/storage-classes.js';
import { firstRequeue, RequeueError, type HookResult } from '../../core/contract/hook-result.js';
import type { PeerAddress } from '../../core/contract/peer.js';
import type { ClusterScope, Declaration, DeclaredCluster } from '../../core/contract/scope.js';
import type { Seed } from '../../core/contract/seed.js';
import { makePod, requeueOfPod } from '../operator-kit/helper-pods.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { restorePod, restorePodName, type SeedTerms } from '../operator-kit/restore-pod.js';
import {
  abandonTargets,
  fillTargets,
  prepareTargets,
  removeHelperPods,
  type SeedTarget,
} from '../operator-kit/seeding.js';
import { peerObjectNames } from './pod-template.js';
import {
  copyPod,
  locatingPod,
  locatingPodName,
  restoredMemberOf,
  seedingOf,
  type SeededPeer,
  type SurvivorSource,
} from './seeding-pods.js';
import { claimFor } from './workload.js';

/** A provisioner makes the claim's volume where this node can mount it. */
const SELECTED_NODE_ANNOTATION = 'volume.kubernetes.io/selected-node';

/** One pod mounts both claims, and an Immediate class would put the new volume in a zone of its own choice. */
async function claimBeside(
  scope: ClusterScope,
  peer: SeededPeer,
  source: SurvivorSource,
): Promise<Desired<VolumeClaim>> {
  const { cluster, kube, signal } = scope;
  const claim = claimFor(cluster, peer);
  const { preferred = '', immediate } = await listStorageClasses(kube, signal).catch(unlessForbidden);
  if (!immediate.includes(claim.object.spec?.storageClassName ?? preferred)) return claim;
  const pod = await makePod(scope, locatingPod(cluster, peer, source));
  if (!pod.spec?.nodeName) throw new RequeueError(requeueOfPod(scope, pod));
  const metadata = { ...claim.object.metadata, annotations: { [SELECTED_NODE_ANNOTATION]: pod.spec.nodeName } };
  return { ...claim, pinned: { ...claim.object, metadata } };
}

function snapshotTargets(cluster: DeclaredCluster, peers: SeededPeer[], terms: SeedTerms): SeedTarget[] {
  return peers.map((peer) => ({
    name: peer.name,
    claim: claimFor(cluster, peer),
    pod: restorePod(seedingOf(cluster, peer), peers.map(restoredMemberOf), terms),
  }));
}

async function copyTarget(scope: ClusterScope, peer: SeededPeer, source: SurvivorSource): Promise<SeedTarget> {
  const { cluster, objects } = scope;
  const plain = claimFor(cluster, peer);
  const claim = (await objects.fetch(VOLUME_CLAIM, plain.object.metadata))
    ? plain
    : await claimBeside(scope, peer, source);
  return { name: peer.name, claim, pod: copyPod(cluster, peer, source) };
}

function helperPodsOf(cluster: Declaration, peers: PeerAddress[]): ObjectReference[] {
  return peers.flatMap((peer) =>
    [restorePodName(peer), locatingPodName(peer)].map((name) => referenceTo(cluster, name)),
  );
}

/** Done once every restore pod is ready for `fillClaims` to send a snapshot of about `sizeBytes`. */
export function awaitSnapshot(scope: ClusterScope, peers: SeededPeer[], terms: SeedTerms): Promise<HookResult> {
  return prepareTargets(scope, snapshotTargets(scope.cluster, peers, terms));
}

/** Gives each peer a claim that holds the source's data, as a member of a cluster of these peers. */
export async function fillClaims(
  scope: ClusterScope,
  peers: SeededPeer[],
  source: Seed | SurvivorSource,
): Promise<HookResult> {
  const { cluster } = scope;
  if (!('survivor' in source)) return fillTargets(scope, snapshotTargets(cluster, peers, source), source);
  const filled = await fillTargets(scope, await Promise.all(peers.map((peer) => copyTarget(scope, peer, source))));
  return firstRequeue(filled) ?? removeHelperPods(scope, helperPodsOf(cluster, peers));
}

export function abandonClaims(scope: ClusterScope, peers: PeerAddress[]): Promise<HookResult> {
  const { cluster } = scope;
  const claims = peers.map((peer) => referenceTo(cluster, peerObjectNames(peer).claim));
  return abandonTargets(scope, helperPodsOf(cluster, peers), claims);
}
