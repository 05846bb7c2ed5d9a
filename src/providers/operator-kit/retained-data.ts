import { Reason } from '../../api/reason.js';
import { retainedRecordOf } from '../../api/retained-record.js';
import { versionParts } from '../../api/version.js';
import { formerClaimOf, isUnclaimed, lastMembersAmong, listKeptVolumes } from '../../clients/kube/kept-volumes.js';
import { VOLUME_CLAIM, type KubeObject, type VolumeClaim } from '../../clients/kube/objects.js';
import { CLUSTER_LABEL, HUB_NAMESPACE_LABEL, RETAINED_ANNOTATION } from '../../clients/kube/owned-objects.js';
import type { DiscoveredCluster, ExistingCluster } from '../../core/contract/existing.js';
import { blocked, RequeueError, wait, type Requeue } from '../../core/contract/hook-result.js';
import type { Declaration, DiscoveryScope, HookScope } from '../../core/contract/provider.js';
import { isObject, parseJson, valueAt, type JsonObject } from '../../lib/json.js';
import { count, listOf } from '../../lib/words.js';
import { managedSpecOf } from './managed-spec.js';
import { refuseMismatches } from './mismatches.js';

/** Makes the claims the cluster's, so that its policy applies to them, and under `RetainData` orphans them. */
export async function prepareClaims(scope: HookScope, claims: VolumeClaim[]): Promise<void> {
  const { cluster, objects } = scope;
  const retaining = cluster.spec.deletionPolicy === 'RetainData';
  const pending = claims.filter((claim) => !objects.owns(claim) || (retaining && !retainedSpecOf(claim)));
  const record = retaining && pending.length > 0 && retainedRecordOf(cluster.spec, (await scope.observe()).members);
  // A claim with an owner would be garbage-collected with it.
  const retained = record && { annotations: { [RETAINED_ANNOTATION]: record }, ownerReferences: null };
  for (const claim of pending)
    await objects.patchMetadata(VOLUME_CLAIM, claim, { labels: objects.ownerLabels, ...retained });
}

export function retainedSpecOf({ metadata }: VolumeClaim): JsonObject | undefined {
  const record = parseJson(metadata.annotations?.[RETAINED_ANNOTATION] ?? '');
  return isObject(record) ? record : undefined;
}

function describeClaims(claims: VolumeClaim[]): string {
  const names = listOf(claims.map(({ metadata }) => metadata.name));
  return `Namespace ${claims[0]?.metadata.namespace} holds ${count(claims.length, 'volume claim')} from an earlier cluster of this name: ${names}`;
}

const ALTERNATIVES =
  'Choose another name or targetNamespace, or delete them if nothing uses them and the data is not needed.';

export const NEVER_WRITES_OVER = 'A restore never writes over them';

export const EARLIER_CLAIMS_LEAVING = wait(
  'VolumesLeaving',
  "Waiting for an earlier cluster's volume claims to be removed",
);

/** A new cluster never starts over an earlier one's volumes unasked: it would take them over, or hide them. */
export function blockedByRetainedData(claims: VolumeClaim[], obstacle?: string): Requeue {
  const remedy = obstacle
    ? `${obstacle}. ${ALTERNATIVES}`
    : `To start on their data, set spec.adopt. ${ALTERNATIVES.replace('Choose', 'Or choose')}`;
  return blocked('RetainedData', `${describeClaims(claims)}. ${remedy}`);
}

export function nothingToAdopt(cluster: Declaration): RequeueError {
  const place = `Namespace ${managedSpecOf(cluster).targetNamespace} has no ${cluster.spec.provider} cluster named ${cluster.name}, and no volumes of one`;
  return new RequeueError(
    blocked(
      Reason.NothingToAdopt,
      `${place}. Check with etcdhub discover, or remove spec.adopt to make a new, empty cluster.`,
    ),
  );
}

/** How many members the claims were for. A claim can outlast a member that was removed. */
export function retainedSize(claims: VolumeClaim[]): number {
  const recorded = claims.map((claim) => retainedSpecOf(claim)?.size).find(Boolean);
  return typeof recorded === 'number' ? Math.min(recorded, claims.length) : claims.length;
}

/** The spec must match: the data holds the members and their URLs, and only the same etcd is sure to read it. */
export function adoptClaims(cluster: Declaration, claims: VolumeClaim[], size: number): ExistingCluster {
  const { spec } = cluster;
  const recorded = claims.map(retainedSpecOf).find(Boolean);
  const version = typeof recorded?.version === 'string' ? recorded.version : undefined;
  const sameMinor = versionParts(version)[1] === versionParts(spec.version)[1];
  refuseMismatches('the retained volumes', [
    ['size', spec.size, size],
    ['provider', spec.provider, recorded?.provider ?? spec.provider],
    ['version', spec.version, !version || sameMinor ? spec.version : version],
    ['tls.enabled', spec.tls?.enabled, valueAt(recorded, ['tls', 'enabled']) ?? spec.tls?.enabled],
  ]);
  const changes = { annotations: { [RETAINED_ANNOTATION]: null } };
  return {
    description: count(claims.length, 'retained volume claim'),
    objects: claims.map((object) => ({ kind: VOLUME_CLAIM, object, changes })),
  };
}

/** Groups objects by their namespace and the cluster that their label names. */
export function groupByCluster<T extends KubeObject>(
  objects: T[],
): { namespace: string; name: string; objects: T[] }[] {
  const groups = new Map<string, { namespace: string; name: string; objects: T[] }>();
  for (const object of objects) {
    const { namespace = '', labels } = object.metadata;
    const name = labels?.[CLUSTER_LABEL] ?? '';
    const group = groups.get(`${namespace}/${name}`) ?? { namespace, name, objects: [] };
    group.objects.push(object);
    groups.set(`${namespace}/${name}`, group);
  }
  return [...groups.values()];
}

/** The claims that adoption would make again, for the clusters of which only PersistentVolumes are left. */
async function lostClaims({ kube, namespace, signal }: DiscoveryScope): Promise<VolumeClaim[]> {
  const placed = (await listKeptVolumes(kube, { namespace }, signal)).map((volume) => ({
    ...volume,
    metadata: { ...volume.metadata, namespace: volume.spec?.claimRef?.namespace },
  }));
  const clusters = groupByCluster(placed).map(({ objects }) => lastMembersAmong(objects));
  return clusters.flatMap((volumes) => (volumes.every(isUnclaimed) ? volumes.map(formerClaimOf) : []));
}

/** The volumes that a hub has retained from one provider's clusters. `obstacleTo` says why a cluster cannot restart. */
export async function discoverRetained(
  scope: DiscoveryScope,
  provider: string,
  obstacleTo: (size: number) => string | undefined = () => undefined,
): Promise<DiscoveredCluster[]> {
  const { kube, namespace, signal } = scope;
  const filter = (claim: VolumeClaim): boolean => retainedSpecOf(claim)?.provider === provider;
  const { items } = await kube.list(VOLUME_CLAIM, { namespace, labelSelector: CLUSTER_LABEL, filter, signal });
  return groupByCluster([...items, ...(await lostClaims(scope)).filter(filter)]).map(
    ({ objects: claims, ...place }) => {
      const recorded = claims.map(retainedSpecOf)[0];
      // Each context of a spread cluster has only its own claims.
      const size = recorded?.spread ? Number(recorded.size) : retainedSize(claims);
      const obstacle = obstacleTo(size);
      const spec = { ...recorded, size, adopt: true };
      return {
        ...place,
        source: 'retained volumes',
        labels: { [HUB_NAMESPACE_LABEL]: claims[0]?.metadata.labels?.[HUB_NAMESPACE_LABEL] ?? place.namespace },
        notes: [
          obstacle
            ? `${obstacle}.`
            : 'Nothing runs on them. Applying this starts etcd on their data. Add any pod settings and args first.',
        ],
        declaration: obstacle ? undefined : { spec },
      };
    },
  );
}
