import { Reason } from '../../api/reason.js';
import { hasQuorum } from '../../clients/etcd/survey.js';
import { POD, STATEFUL_SET, VOLUME_CLAIM, type VolumeClaim } from '../../clients/kube/objects.js';
import { NotOwnedError, OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope, HookScope } from '../../core/contract/provider.js';
import { managedSpecOf, referenceTo } from '../operator-kit/managed-spec.js';
import { claimName, ETCD_IO_OPERATOR } from './translation.js';

/** The claims that already exist for the members that the spec would add, by member name. */
export async function findStaleClaims({ cluster, objects }: ClusterScope): Promise<Map<string, VolumeClaim>> {
  const claims = new Map<string, VolumeClaim>();
  const { size } = managedSpecOf(cluster);
  const live = await objects.fetch(ETCD_IO_OPERATOR.resource, referenceTo(cluster));
  if (!live || !objects.owns(live) || Number(live.spec.size) >= size) return claims;
  const statefulSet = await objects.fetch(STATEFUL_SET, referenceTo(cluster));
  if (!statefulSet?.metadata.ownerReferences?.some(({ uid }) => uid === live.metadata.uid)) return claims;
  for (let ordinal = statefulSet.spec?.replicas ?? size; ordinal < size; ordinal += 1) {
    const claim = await objects.fetch(VOLUME_CLAIM, referenceTo(cluster, claimName(cluster, ordinal)));
    if (claim) claims.set(`${cluster.name}-${ordinal}`, claim);
  }
  return claims;
}

/**
 * The operator leaves the claim of a member that it has removed. A new member of that name would start on it, be
 * turned away as the removed one, and block all further scaling. So such a claim goes before the cluster grows again,
 * once etcd itself shows that it has no such member.
 */
export async function removeStaleClaims(scope: HookScope): Promise<HookResult> {
  const { cluster, objects } = scope;
  const claims = await findStaleClaims(scope);
  if (claims.size === 0) return done;
  const observation = await scope.observe();
  if (!hasQuorum(observation)) {
    return wait(
      Reason.NoQuorum,
      `Old claims are in the way of new members, and go only while quorum is proven. ${observation.message}`,
    );
  }
  for (const [member, claim] of claims) {
    const isKnown = observation.members.some(
      ({ name, peerURLs }) => name === member || peerURLs.some((url) => url.includes(`//${member}.`)),
    );
    // The operator has yet to catch up with a member that etcd knows. The claim may be that member's.
    if (isKnown) continue;
    if (claim.metadata.labels?.[OWNER_LABEL] && !objects.owns(claim)) throw new NotOwnedError(VOLUME_CLAIM, claim);
    const leaving = wait('VolumesLeaving', `Waiting for the pod and claim of the removed member ${member} to go`, 1000);
    if (await objects.fetch(POD, referenceTo(cluster, member))) return leaving;
    await objects.adopt({ kind: VOLUME_CLAIM, object: claim });
    if (!(await objects.remove(VOLUME_CLAIM, claim.metadata))) return leaving;
  }
  return done;
}
