import { POD } from '../../clients/kube/objects.js';
import { desired } from '../../clients/kube/owned-objects.js';
import { refusalOfPod } from '../../clients/kube/refusals.js';
import type { Peer } from '../../core/contract/peer.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { warningAbout } from '../operator-kit/helper-pods.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { podMetadata } from '../operator-kit/pod-basics.js';
import { NativeNames, PEER_LABEL } from './names.js';
import { podSpecFor } from './pod-template.js';

function tryPod({ cluster: declared, kube, objects, signal }: ClusterScope, peer: Peer): Promise<string | undefined> {
  const cluster = { ...declared, spec: peer.spec };
  const { labels, annotations } = podMetadata(cluster, peer.podDefaults);
  const own = { ...labels, ...objects.ownerLabels, [PEER_LABEL]: peer.name };
  const metadata = { ...referenceTo(cluster, new NativeNames(cluster).podOf(peer.name)), labels: own, annotations };
  return refusalOfPod(kube, desired(POD, { metadata, spec: podSpecFor(cluster, peer) }).object, signal);
}

/** The present pod still counts against a quota, so a full quota proves nothing. */
export async function refusalOfNextPod(scope: ClusterScope, peer: Peer): Promise<string | undefined> {
  const refusal = await tryPod(scope, peer);
  return refusal?.startsWith('exceeded quota') ? undefined : refusal;
}

export async function explainDelay(
  scope: ClusterScope,
  peer: Peer,
): Promise<{ cause: string; isRefused: boolean } | undefined> {
  const pod = await scope.objects.peek(
    POD,
    referenceTo(scope.cluster, new NativeNames(scope.cluster).podOf(peer.name)),
  );
  const cause = pod ? await warningAbout(scope, pod) : await tryPod(scope, peer);
  return cause ? { cause, isRefused: !pod } : undefined;
}
