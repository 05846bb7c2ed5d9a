import type { MemberStatus } from '../../api/cluster-status.js';
import { compareVersions } from '../../api/version.js';
import {
  builtInKind,
  isReady,
  POD,
  VOLUME_CLAIM,
  type Kind,
  type KubeObject,
  type Pod,
} from '../../clients/kube/objects.js';
import { describePodFailure } from '../../clients/kube/pods.js';
import { blocked, done, wait, type HookResult, type Requeue } from '../../core/contract/hook-result.js';
import type { ClusterScope, HookScope } from '../../core/contract/scope.js';
import { listOf } from '../../lib/words.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { fetchPods } from '../operator-kit/operator.js';
import { COZYSTACK_CLUSTER } from './foreign/cluster.js';
import {
  COZYSTACK_CLUSTER_LABEL,
  COZYSTACK_OPERATOR,
  snapshotClaimName,
  type CozystackCluster,
} from './translation.js';

export interface EtcdMember extends KubeObject {
  spec: { version: string; restore?: object };
}

export const ETCD_MEMBER: Kind<EtcdMember> = builtInKind(COZYSTACK_CLUSTER.apiVersion, 'EtcdMember');

/** On a member that the hub has given a version: the UID of the pod that it had then. */
const OUTDATED_POD_ANNOTATION = 'etcdhub.dev/outdated-pod';

export async function fetchMembers(
  { kube, signal }: ClusterScope,
  { metadata }: CozystackCluster,
): Promise<EtcdMember[]> {
  const labelSelector = `${COZYSTACK_CLUSTER_LABEL}=${metadata.name}`;
  const filter = ({ metadata: { ownerReferences, deletionTimestamp } }: EtcdMember): boolean =>
    !deletionTimestamp && (ownerReferences ?? []).some(({ uid }) => uid === metadata.uid);
  return (await kube.list(ETCD_MEMBER, { namespace: metadata.namespace, labelSelector, filter, signal })).items;
}

/** The members to give the cluster's version: all once an upgrade has cleared it, and any whose upgrade was taken back. */
function dueAmong(members: EtcdMember[], version: string, { order }: HookScope): EtcdMember[] {
  return members.filter(({ metadata, spec }) =>
    order.clearedVersion === version
      ? spec.version !== version
      : metadata.annotations?.[OUTDATED_POD_ANNOTATION] !== undefined && compareVersions(spec.version, version) > 0,
  );
}

export async function membersBehind(scope: HookScope, live: CozystackCluster): Promise<string[]> {
  const version = String(live.spec.version);
  const isOnIt = ({ version: running }: MemberStatus): boolean => running === version;
  if (!scope.order.clearedVersion && scope.lastPoll?.detail.members.every(isOnIt)) return [];
  const due = dueAmong(await fetchMembers(scope, live), version, scope);
  return due.map(({ metadata }) => `${metadata.name} is to run ${version}`);
}

/**
 * The operator gives a version only to new members, and makes a missing pod from its EtcdMember. So the hub changes
 * that, and deletes the pod: one member at a time, the leader last, each on its own data.
 */
export async function rollMembers(scope: HookScope, live: CozystackCluster): Promise<HookResult> {
  const { kube, objects, signal } = scope;
  const version = String(live.spec.version);
  const [members, pods] = await Promise.all([fetchMembers(scope, live), fetchPods(COZYSTACK_OPERATOR, scope)]);
  const podOf = ({ metadata }: EtcdMember): Pod | undefined => pods.find((pod) => pod.metadata.name === metadata.name);
  const isOutdated = (member: EtcdMember): boolean =>
    podOf(member)?.metadata.uid === (member.metadata.annotations?.[OUTDATED_POD_ANNOTATION] ?? '');
  const due = [...members.filter(isOutdated), ...dueAmong(members, version, scope)];
  if (due.length === 0) return done;

  const observation = await scope.observe();
  const seen = ({ metadata }: EtcdMember): MemberStatus | undefined =>
    observation.members.find(({ name }) => name === metadata.name);
  const serves = (member: EtcdMember, pod = podOf(member)): unknown =>
    seen(member)?.healthy && pod && isReady(pod) && !pod.metadata.deletionTimestamp;
  const unready = members.filter((member) => !serves(member));
  const followers = due.filter((member) => isOutdated(member) || seen(member)?.role !== 'Leader');
  // Without quorum, a member that still answers must stay up. Restarting one that is down costs nothing.
  const next = unready.length > 0 ? due.find((member) => !seen(member)?.version) : (followers[0] ?? due[0]);
  if (!next)
    return awaitMembers(
      unready,
      unready.flatMap((member) => podOf(member) ?? []),
    );

  const pod = podOf(next);
  // The pod goes in the next pass, when the operator has seen the change.
  if (pod && isOutdated(next) && next.spec.version === version) await kube.delete(POD, pod, { signal });
  else {
    const annotations = { [OUTDATED_POD_ANNOTATION]: pod?.metadata.uid ?? '' };
    await objects.patch(ETCD_MEMBER, next, { metadata: { annotations }, spec: { version } });
  }
  return wait('Upgrading', `Restarting ${next.metadata.name} on ${version}`, 500);
}

function awaitMembers(unready: EtcdMember[], pods: Pod[]): Requeue {
  const names = listOf(unready.map(({ metadata }) => metadata.name));
  const failure = pods.map(describePodFailure).find(Boolean);
  return failure
    ? blocked('PodFailing', `The pod of ${names} is ${failure}`)
    : wait('Upgrading', `Waiting for ${names} to serve`, 1000);
}

/** The first member would restore the snapshot again if it ever lost its volume, and could not start without it. */
export async function dropSnapshot(scope: HookScope, live: CozystackCluster): Promise<void> {
  const { cluster, objects } = scope;
  for (const member of await fetchMembers(scope, live))
    if (member.spec.restore) await objects.patch(ETCD_MEMBER, member, { spec: { restore: null } });
  // Kubernetes removes the claim once that member's first pod has gone.
  await objects.remove(VOLUME_CLAIM, referenceTo(cluster, snapshotClaimName(cluster)));
}
