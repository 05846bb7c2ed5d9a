import { hasStatus } from '../../../clients/kube/errors.js';
import { formerClaimOf, isUnclaimed, lastMembersAmong, listKeptVolumes } from '../../../clients/kube/kept-volumes.js';
import { NAMESPACE, VOLUME_CLAIM, type Volume } from '../../../clients/kube/objects.js';
import { patchVolume } from '../../../clients/kube/reclaim-policy.js';
import { done, wait, type HookResult } from '../../contract/hook-result.js';
import type { ClusterScope, Declaration, HookScope } from '../../contract/provider.js';

function namespaceOf({ namespace, spec }: Declaration): string {
  return spec.targetNamespace ?? namespace;
}

/** Returns `Active` if the credentials may not read the namespace. */
export async function namespaceState({ cluster, objects }: ClusterScope): Promise<'Active' | 'Terminating' | 'Gone'> {
  try {
    const namespace = await objects.fetch(NAMESPACE, { name: namespaceOf(cluster) });
    if (!namespace) return 'Gone';
    return namespace.metadata.deletionTimestamp ? 'Terminating' : 'Active';
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return 'Active';
  }
}

/** The volumes that the last cluster of this name had in the target namespace. */
export async function formerClusterVolumes({ cluster, kube, signal }: ClusterScope): Promise<Volume[]> {
  return lastMembersAmong(await listKeptVolumes(kube, { name: cluster.name, namespace: namespaceOf(cluster) }, signal));
}

/** Makes the claim again for each of these volumes that has lost its claim. */
export async function reclaimVolumes(scope: HookScope, volumes: Volume[]): Promise<HookResult> {
  const { cluster, kube, objects, signal } = scope;
  const namespace = namespaceOf(cluster);
  if (volumes.length === 0) return done;
  if ((await namespaceState(scope)) === 'Terminating')
    return wait('NamespaceLeaving', `Waiting for namespace ${namespace} to go, so that it can be made again`);
  for (const volume of volumes) {
    const claim = formerClaimOf(volume);
    const live = await objects.fetch(VOLUME_CLAIM, claim.metadata);
    if (live && !live.metadata.deletionTimestamp) continue;
    if (live || !isUnclaimed(volume))
      return wait('VolumesLeaving', `Waiting for Kubernetes to release the volume ${volume.metadata.name}`, 1000);
    await objects.ensureNamespace(namespace);
    // Without the old claim's UID, the volume waits for the next claim of that name, and binds to no other.
    await patchVolume(kube, volume, { spec: { claimRef: { uid: null, resourceVersion: null } } }, signal);
    // The cluster's own claim was never retained.
    if (objects.owns(claim)) claim.metadata.annotations = undefined;
    await kube.create(VOLUME_CLAIM, claim, { signal });
    const message = `Made the claim ${namespace}/${claim.metadata.name} again, for the volume ${volume.metadata.name}`;
    await scope.emit({ type: 'Normal', reason: 'VolumeReclaimed', message });
  }
  return done;
}
