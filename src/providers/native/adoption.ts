import type { ClusterSpec } from '../../api/cluster.js';
import { Reason } from '../../api/reason.js';
import {
  CONFIG_MAP,
  DISRUPTION_BUDGET,
  NETWORK_POLICY,
  POD,
  SECRET,
  SERVICE,
  STATEFUL_SET,
  VOLUME_CLAIM,
  type ConfigMap,
  type Kind,
  type KubeObject,
  type ObjectWithKind,
} from '../../clients/kube/objects.js';
import { CLUSTER_LABEL, OWNER_LABEL, SET_ASIDE_LABEL } from '../../clients/kube/owned-objects.js';
import type { DiscoveredCluster, ExistingCluster } from '../../core/contract/existing.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { Peer, PodDefaults } from '../../core/contract/peer.js';
import type { ClusterScope, DeclaredCluster, DiscoveryScope } from '../../core/contract/provider.js';
import { sameJson, valueAt } from '../../lib/json.js';
import { recoverCertificates } from '../operator-kit/certificates.js';
import { unlessEmpty } from '../operator-kit/managed-spec.js';
import { refuseMismatches, type FieldComparison } from '../operator-kit/mismatches.js';
import { adoptClaims, discoverRetained, groupByCluster, nothingToAdopt } from '../operator-kit/retained-data.js';
import { NativeNames, PEER_LABEL } from './names.js';
import { readPeerConfigRecord, runSpecOf, type PeerConfigRecord } from './peer-record.js';
import { podDefaultsFor } from './pod-defaults.js';
import { peerObjectNames } from './pod-template.js';
import { exposureOf } from './services.js';

function ordinalOf({ metadata }: KubeObject): number {
  return Number(/-(\d+)$/.exec(metadata.labels?.[PEER_LABEL] ?? '')?.[1]);
}

/** Without a record, the peer is taken for a voter: a claim tells no more, and etcd's data holds the rest. */
function peerAt(
  { cluster, placement }: ClusterScope,
  ordinal: number,
  podDefaults: PodDefaults,
  record: PeerConfigRecord | undefined,
): Peer {
  return {
    ...new NativeNames(cluster).peer(ordinal),
    ordinal,
    placementId: placement.id,
    context: cluster.spec.context ?? '',
    state: 'Joined',
    bootstrap: 'Existing',
    initialCluster: [],
    memberId: null,
    retirement: null,
    bridge: null,
    podDefaults,
    ...record,
    spec: { ...cluster.spec, ...record?.spec },
    provisioned: record !== undefined,
  };
}

/** In the middle of a rollout the peers differ, so the spec is compared with the peer that it is closest to. */
function compareRunSpecs({ spec }: DeclaredCluster, records: PeerConfigRecord[]): FieldComparison[] {
  const declared = Object.entries(runSpecOf(spec));
  const comparisons = records.map((record) =>
    declared
      .map(([field, value]): FieldComparison => [field, value, valueAt(record.spec, [field])])
      .filter(([, value, found]) => !sameJson(value, found)),
  );
  return comparisons.toSorted((a, b) => a.length - b.length)[0] ?? [];
}

/** A spec that left out one of these would open the cluster, by taking away what keeps it internal. */
function compareExposure(spec: ClusterSpec, found: Pick<ClusterSpec, 'expose' | 'networkPolicy'>): FieldComparison[] {
  const exposure = Object.entries(found.expose ?? {}).map(([field, value]): FieldComparison => [
    `expose.${field}`,
    valueAt(spec.expose, [field]),
    value,
  ]);
  return [...exposure, ['networkPolicy', spec.networkPolicy, found.networkPolicy ?? spec.networkPolicy]];
}

function recordsOf(configMaps: ConfigMap[]): Map<number, PeerConfigRecord> {
  return new Map(
    configMaps.flatMap((configMap) => {
      const record = readPeerConfigRecord(configMap);
      return record ? [[ordinalOf(configMap), record] as const] : [];
    }),
  );
}

async function recoverSecrets(scope: ClusterScope, peers: Peer[]): Promise<ObjectWithKind[]> {
  const leaves = peers.flatMap((peer) =>
    ['server', 'peer'].map((file) => [`${peer.name}-${file}`, { secret: peerObjectNames(peer).secret, file }] as const),
  );
  return (await recoverCertificates(scope, Object.fromEntries(leaves))).map((object) => ({ kind: SECRET, object }));
}

/** Selects the objects of any other cluster of this name. */
export function sameNameSelectionOf(cluster: DeclaredCluster): { namespace: string; labelSelector: string } {
  const labelSelector = `${CLUSTER_LABEL}=${cluster.name},${OWNER_LABEL}!=${cluster.uid}`;
  return { namespace: new NativeNames(cluster).namespace, labelSelector };
}

/** Finds a native cluster that runs without this hub, or the volumes that such a cluster has left. */
export async function findExisting(scope: ClusterScope): Promise<ExistingCluster | undefined> {
  const { cluster, kube, signal, published } = scope;
  if (!cluster.adopts || published.endpoints.length > 0) return undefined;
  const { namespace, scheme } = new NativeNames(cluster);
  const list = async <T extends KubeObject>(
    kind: Kind<T>,
    label: string = PEER_LABEL,
  ): Promise<ObjectWithKind<T>[]> => {
    const labelSelector = `${CLUSTER_LABEL}=${cluster.name},${label}`;
    const { items } = await kube.list(kind, { namespace, labelSelector, signal });
    return items.filter(({ metadata }) => !metadata.deletionTimestamp).map((object) => ({ kind, object }));
  };
  const [claims, configMaps, statefulSets, pods, services, budgets, setAside] = await Promise.all([
    list(VOLUME_CLAIM),
    list(CONFIG_MAP),
    list(STATEFUL_SET),
    list(POD),
    list(SERVICE, CLUSTER_LABEL),
    list(DISRUPTION_BUDGET, CLUSTER_LABEL),
    list(VOLUME_CLAIM, SET_ASIDE_LABEL),
  ]);
  const records = recordsOf(configMaps.map(({ object }) => object));
  const ordinals = new Set(
    [...claims, ...statefulSets].map(({ object }) => ordinalOf(object)).filter(Number.isInteger),
  );
  if (ordinals.size === 0) throw nothingToAdopt(cluster);
  const defaults = await podDefaultsFor(scope);
  const peers = [...ordinals]
    .sort((a, b) => a - b)
    .map((ordinal) => peerAt(scope, ordinal, defaults, records.get(ordinal)));
  const policies = cluster.spec.networkPolicy ? await list(NETWORK_POLICY, CLUSTER_LABEL) : [];
  const shared = [...policies, ...services, ...configMaps, ...budgets, ...setAside];
  if (statefulSets.length === 0) {
    const retained = adoptClaims(
      cluster,
      claims.map(({ object }) => object),
      peers.length,
    );
    // With no member running, any CA will do. Secrets that are left are written over.
    return { ...retained, objects: [...shared, ...(await list(SECRET, CLUSTER_LABEL)), ...retained.objects], peers };
  }

  const unrecorded = statefulSets.find(({ object }) => !records.has(ordinalOf(object)));
  if (unrecorded) {
    const { bootstrap } = peerObjectNames(unrecorded.object.metadata);
    const cause = `ConfigMap ${namespace}/${bootstrap} is missing or damaged, so the hub cannot tell what that peer runs`;
    throw new RequeueError(
      blocked(Reason.AdoptionMismatch, `${cause}. Restore it, or import the cluster by its pods.`),
    );
  }
  if ([...records.values()].some(({ moving }) => moving)) {
    const cause = 'The cluster is in the middle of a live move, and may have members in another context';
    throw new RequeueError(
      blocked(Reason.AdoptionMismatch, `${cause}. Import it by its pods, back it up, and restore that.`),
    );
  }
  const client = services.find(({ object }) => object.metadata.name === new NativeNames(cluster).clientService)?.object;
  refuseMismatches('the running cluster', [
    ['size', cluster.spec.size, peers.length],
    ...(client ? compareExposure(cluster.spec, exposureOf(client)) : []),
    ...compareRunSpecs(cluster, [...records.values()]),
  ]);
  const secrets = scheme === 'https' ? await recoverSecrets(scope, peers) : [];
  return {
    description: 'the running cluster',
    objects: [...secrets, ...shared, ...claims, ...statefulSets, ...pods],
    peers,
  };
}

export async function discoverNativeClusters(scope: DiscoveryScope): Promise<DiscoveredCluster[]> {
  const { kube, namespace, signal } = scope;
  const [configMaps, services] = await Promise.all([
    kube.list(CONFIG_MAP, { namespace, labelSelector: PEER_LABEL, signal }),
    kube.list(SERVICE, { namespace, labelSelector: CLUSTER_LABEL, signal }),
  ]);
  const exposures = new Map(
    services.items.map((service) => [`${service.metadata.namespace}/${service.metadata.name}`, exposureOf(service)]),
  );
  const running = groupByCluster(configMaps.items).map(({ objects, ...place }): DiscoveredCluster => {
    const records = [...recordsOf(objects).values()];
    const run = records[0]?.spec;
    const spec = {
      provider: 'native',
      size: records.length,
      ...run,
      pod: unlessEmpty(run?.pod),
      args: unlessEmpty(run?.args),
      ...exposures.get(`${place.namespace}/${place.name}-client`),
      adopt: true,
    };
    return {
      ...place,
      source: 'native cluster',
      labels: objects[0]?.metadata.labels,
      podLabels: { [CLUSTER_LABEL]: place.name },
      notes: run ? [] : ["Its peers' ConfigMaps cannot be read."],
      declaration: run && { spec },
    };
  });
  return [...running, ...(await discoverRetained(scope, 'native'))];
}
