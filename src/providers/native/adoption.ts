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
  type Service,
  type VolumeClaim,
} from '../../clients/kube/objects.js';
import { CLUSTER_LABEL, OWNER_LABEL, RETAINED_ANNOTATION, SET_ASIDE_LABEL } from '../../clients/kube/owned-objects.js';
import type { ExistingCluster } from '../../core/contract/existing.js';
import { blocked, done, RequeueError, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { Peer, PodDefaults } from '../../core/contract/peer.js';
import type { ClusterScope, DeclaredCluster } from '../../core/contract/provider.js';
import { requireEveryScope } from '../../core/contract/siblings.js';
import { sameJson, valueAt } from '../../lib/json.js';
import { listOf } from '../../lib/words.js';
import { recoverCertificates } from '../operator-kit/certificates.js';
import { recoverLogin } from '../operator-kit/login-secret.js';
import { refuseMismatches, type FieldComparison } from '../operator-kit/mismatches.js';
import { podDefaultsFor } from '../operator-kit/pod-defaults.js';
import { adoptClaims, blockedByRetainedData, nothingToAdopt } from '../operator-kit/retained-data.js';
import { NativeNames, PEER_LABEL } from './names.js';
import {
  BRIDGE_ANNOTATION,
  bridgeOnClaim,
  readPeerConfigRecord,
  runSpecOf,
  type PeerConfigRecord,
} from './peer-record.js';
import { peerObjectNames } from './pod-template.js';
import { exposureOf, isClientService, type Exposure } from './services.js';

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
    podDefaults,
    ...record,
    bridge: record?.bridge ?? null,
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

/** A spec that left out one of these would open the cluster, or change its address or its CA. */
function compareExposure(spec: ClusterSpec, found: Exposure): FieldComparison[] {
  const exposure = Object.entries(found.expose ?? {}).map(([field, value]): FieldComparison => [
    `expose.${field}`,
    valueAt(spec.expose, [field]),
    value,
  ]);
  const kept = (['networkPolicy', 'peerNetwork', 'auth', 'tls'] as const).map((field): FieldComparison => [
    field,
    spec[field],
    found[field] ?? spec[field],
  ]);
  return [...exposure, ...kept];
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

/** Done unless the placement holds a cluster of the same name, or the volumes of one. */
export async function checkNoNamesake({ cluster, kube, signal }: ClusterScope): Promise<HookResult> {
  const { namespace, labelSelector } = sameNameSelectionOf(cluster);
  const { items: claims } = await kube.list(VOLUME_CLAIM, { namespace, labelSelector, signal });
  const retained = claims.filter(({ metadata }) => !metadata.deletionTimestamp);
  if (retained.length > 0 && (await kube.list(STATEFUL_SET, { namespace, labelSelector, signal })).items.length > 0) {
    const found = `An etcd of this name is running in namespace ${namespace}, orphaned or under another hub`;
    return blocked(
      Reason.NotOwned,
      `${found}. To take it over, set spec.adopt. Or choose another name or targetNamespace.`,
    );
  }
  if (retained.length > 0) return blockedByRetainedData(retained);
  return claims.length > 0
    ? wait('VolumesLeaving', "Waiting for an earlier cluster's volume claims to be removed")
    : done;
}

type Found<T extends KubeObject = KubeObject> = ObjectWithKind<T> & { placementId: string };

async function listIn<T extends KubeObject>(
  scope: ClusterScope,
  kind: Kind<T>,
  label: string = PEER_LABEL,
): Promise<Found<T>[]> {
  const { cluster, kube, signal, placement } = scope;
  // A restore takes over only what it has made. Whatever else has the name belongs to another etcd.
  const owner = placement.role === 'Spread' && !cluster.spec.adopt ? `,${OWNER_LABEL}=${cluster.uid}` : '';
  const selection = {
    namespace: new NativeNames(cluster).namespace,
    labelSelector: `${CLUSTER_LABEL}=${cluster.name},${label}${owner}`,
  };
  const { items } = await kube.list(kind, { ...selection, signal });
  return items
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map((object) => ({ kind, object, placementId: placement.id }));
}

/** What one placement has of a cluster of this name. */
interface Remains {
  scope: ClusterScope;
  peers: Peer[];
  records: Map<number, PeerConfigRecord>;
  claims: Found<VolumeClaim>[];
  statefulSets: Found[];
  pods: Found[];
  shared: Found[];
  client?: Service;
}

async function remainsIn(scope: ClusterScope): Promise<Remains> {
  const [claims, configMaps, statefulSets, pods, services, budgets, setAside, policies, defaults] = await Promise.all([
    listIn(scope, VOLUME_CLAIM),
    listIn(scope, CONFIG_MAP),
    listIn(scope, STATEFUL_SET),
    listIn(scope, POD),
    listIn(scope, SERVICE, CLUSTER_LABEL),
    listIn(scope, DISRUPTION_BUDGET, CLUSTER_LABEL),
    listIn(scope, VOLUME_CLAIM, SET_ASIDE_LABEL),
    scope.cluster.spec.networkPolicy ? listIn(scope, NETWORK_POLICY, CLUSTER_LABEL) : [],
    podDefaultsFor(scope),
  ]);
  const records = recordsOf(configMaps.map(({ object }) => object));
  const ordinals = new Set(
    [...claims, ...statefulSets].map(({ object }) => ordinalOf(object)).filter(Number.isInteger),
  );
  const peers = [...ordinals].map((ordinal): Peer => {
    const peer = peerAt(scope, ordinal, defaults, records.get(ordinal));
    const claim = claims.find(({ object }) => ordinalOf(object) === ordinal)?.object;
    return { ...peer, bridge: peer.bridge ?? (claim && bridgeOnClaim(claim)) ?? null };
  });
  const client = services.map(({ object }) => object).find(isClientService);
  const shared = [...policies, ...services, ...configMaps, ...budgets, ...setAside];
  return { scope, peers, records, claims, statefulSets, pods, shared, client };
}

function mismatch(message: string): RequeueError {
  return new RequeueError(blocked(Reason.AdoptionMismatch, message));
}

/** With no member running, any CA will do. Secrets that are left are written over. */
async function retainedIn(cluster: DeclaredCluster, places: Remains[], peers: Peer[]): Promise<ExistingCluster> {
  const claims = places.flatMap((place) => place.claims);
  // A restore fills only the volumes of a spread cluster's home.
  const size = cluster.spec.spread && !cluster.spec.adopt ? (cluster.spec.size ?? 0) : peers.length;
  const retained = adoptClaims(
    cluster,
    claims.map(({ object }) => object),
    size,
  );
  const secrets = await Promise.all(places.map(({ scope }) => listIn(scope, SECRET, CLUSTER_LABEL)));
  const adopted = claims.map((claim) => ({
    ...claim,
    changes: { annotations: { [RETAINED_ANNOTATION]: null, [BRIDGE_ANNOTATION]: null } },
  }));
  return { ...retained, objects: [...places.flatMap(({ shared }) => shared), ...secrets.flat(), ...adopted], peers };
}

function checkRunning(places: Remains[], peers: Peer[]): void {
  const { namespace } = new NativeNames((places[0] as Remains).scope.cluster);
  for (const { statefulSets, records } of places) {
    const unrecorded = statefulSets.find(({ object }) => !records.has(ordinalOf(object)));
    if (unrecorded) {
      const { bootstrap } = peerObjectNames(unrecorded.object.metadata);
      const cause = `ConfigMap ${namespace}/${bootstrap} is missing or damaged, so the hub cannot tell what that peer runs`;
      throw mismatch(`${cause}. Restore it, or import the cluster by its pods.`);
    }
    if ([...records.values()].some(({ moving }) => moving)) {
      const cause = 'The cluster is in the middle of a live move, and may have members in another context';
      throw mismatch(`${cause}. Import it by its pods, back it up, and restore that.`);
    }
  }
  const [{ scope, client, records }] = places as [Remains];
  const { cluster } = scope;
  if (!cluster.spec.spread && peers.some(({ bridge }) => bridge))
    throw mismatch('The cluster is spread over contexts. Name them all in spec.spread, which etcdhub discover prints.');
  refuseMismatches('the running cluster', [
    ['size', cluster.spec.size, peers.length],
    ...(client ? compareExposure(cluster.spec, exposureOf(client)) : []),
    ...compareRunSpecs(cluster, [...records.values()]),
  ]);
}

/** Finds a native cluster that runs without this hub, or the volumes that such a cluster has left, in all of its contexts. */
export async function findExisting(lead: ClusterScope): Promise<ExistingCluster | undefined> {
  const { cluster, published } = lead;
  if (!cluster.adopts || published.endpoints.length > 0) return undefined;
  const all = await Promise.all(
    requireEveryScope({ ...lead, siblings: lead.siblings.filter(({ placement }) => placement.role !== 'Bridged') }).map(
      remainsIn,
    ),
  );
  const places = all.filter((place) => place.peers.length > 0);
  const peers = places.flatMap((place) => place.peers).sort((a, b) => a.ordinal - b.ordinal);
  if (peers.length === 0) throw nothingToAdopt(cluster);
  const twin = peers.find(({ ordinal }, index) => peers[index - 1]?.ordinal === ordinal);
  const isOneEtcd = places.length === 1 || (!twin && peers.every(({ bridge, provisioned }) => bridge ?? !provisioned));
  if (!isOneEtcd)
    throw mismatch(
      `The contexts ${listOf(places.map(({ scope }) => scope.contextName))} hold separate clusters of this name. Adopt one, and then spread it.`,
    );
  if (places.every(({ statefulSets }) => statefulSets.length === 0)) {
    for (const { scope } of places) await recoverLogin(scope);
    return retainedIn(cluster, places, peers);
  }

  checkRunning(places, peers);
  const objects: Found[] = [];
  for (const { scope, peers: own, shared, claims, statefulSets, pods } of places) {
    const certificates = cluster.spec.tls?.enabled ? await recoverSecrets(scope, own) : [];
    const secrets = [...certificates, ...(await recoverLogin(scope))];
    objects.push(
      ...secrets.map((secret) => ({ ...secret, placementId: scope.placement.id })),
      ...shared,
      ...claims,
      ...statefulSets,
      ...pods,
    );
  }
  return { description: 'the running cluster', objects, peers };
}
