import { POD, STATEFUL_SET, VOLUME_CLAIM } from '../../kube/objects.js';
import { managedSpecOf, referenceTo } from '../common/managed-spec.js';
import { done, wait, type HookResult } from '../hook-result.js';
import type { HookScope } from '../provider.js';
import { claimName, type OperatorCluster } from './translation.js';

/**
 * The operator leaves the claim of a member that it has removed. A new member of that name would start on it, be
 * turned away as the removed one, and block all further scaling. So such claims go before the cluster grows again.
 */
export async function removeStaleClaims({ cluster, objects }: HookScope, live: OperatorCluster): Promise<HookResult> {
  const from = Number(live.spec.size);
  const to = managedSpecOf(cluster).size;
  const statefulSet = from < to ? await objects.fetch(STATEFUL_SET, referenceTo(cluster)) : undefined;
  if (!statefulSet?.metadata.ownerReferences?.some(({ uid }) => uid === live.metadata.uid)) return done;

  // The operator lowers this only once etcd has let the member go.
  const shrinking = wait('Shrinking', `Waiting for the operator to reach size ${from} before it grows again`);
  if ((statefulSet.spec?.replicas ?? 0) > from) return shrinking;
  for (let ordinal = from; ordinal < to; ordinal += 1) {
    const claim = await objects.fetch(VOLUME_CLAIM, referenceTo(cluster, claimName(cluster.name, ordinal)));
    if (!claim) continue;
    if (await objects.fetch(POD, referenceTo(cluster, `${cluster.name}-${ordinal}`))) return shrinking;
    await objects.adopt({ kind: VOLUME_CLAIM, object: claim });
    if (!(await objects.remove(VOLUME_CLAIM, claim.metadata))) {
      return wait('VolumesLeaving', `Waiting for ${claim.metadata.name}, the claim of a removed member, to go`, 1000);
    }
  }
  return done;
}
