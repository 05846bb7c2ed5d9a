import { POD, VOLUME_CLAIM, type Pod } from '../../clients/kube/objects.js';
import { desired } from '../../clients/kube/owned-objects.js';
import { latestWarningOf, refusalOfPod } from '../../clients/kube/refusals.js';
import type { Peer } from '../../core/contract/peer.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { NativeNames, PEER_LABEL } from './names.js';
import { podMetadata } from './pod-basics.js';
import { podSpecFor } from './pod-template.js';

/** A pod that is only starting has no warning worth a call. */
const USUAL_START_MS = 15_000;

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

/** What Kubernetes has warned of, about the claims of a pod that is slow to start, or about the pod itself. */
export async function warningAbout({ kube, objects, signal }: ClusterScope, pod: Pod): Promise<string | undefined> {
  const { namespace, creationTimestamp = '' } = pod.metadata;
  if (pod.status?.phase !== 'Pending' || Date.now() - Date.parse(creationTimestamp) < USUAL_START_MS) return undefined;
  if (pod.spec?.nodeName) return latestWarningOf(kube, pod, signal);
  const name = pod.spec?.volumes?.[0]?.persistentVolumeClaim?.claimName;
  const claim = name && (await objects.peek(VOLUME_CLAIM, { namespace, name }));
  return claim && !claim.spec?.volumeName ? latestWarningOf(kube, claim, signal) : undefined;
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
