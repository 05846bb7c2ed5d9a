import type { z } from 'zod';
import { clusterSpecSchema, type ClusterSpec } from '../../api/cluster.js';
import type { Labels } from '../../api/metadata.js';
import { recentNodes } from '../../clients/kube/nodes.js';
import { SERVICE, type KubeObject, type Service } from '../../clients/kube/objects.js';
import { CLUSTER_LABEL, desired, OWNER_LABEL, type Desired } from '../../clients/kube/owned-objects.js';
import type { ClusterScope, Declaration, Published } from '../../core/contract/provider.js';
import { formatEndpoint, parseEndpoint, type Address } from '../../lib/address.js';
import { canonicalJson, isEmpty, parseJson } from '../../lib/json.js';
import { CLIENT_PORT, PEER_PORT, unlessEmpty } from '../operator-kit/managed-spec.js';
import { authorityStatusOf } from './authority-status.js';
import { NativeNames, VOTER_LABEL } from './names.js';

/** Any node forwards a NodePort, so a few are enough. Each is also a name in the members' certificates. */
const PUBLISHED_NODES = 5;

/** On the client Service: what a hub that has lost its database must know, lest it open the cluster by adopting it. */
const EXPOSURE_ANNOTATION = 'etcdhub.dev/exposure';

const exposureSchema = clusterSpecSchema.pick({
  expose: true,
  networkPolicy: true,
  spread: true,
  peerNetwork: true,
  auth: true,
  tls: true,
});

export type Exposure = z.output<typeof exposureSchema>;

function exposureRecordOf(spec: ClusterSpec): Labels | undefined {
  const { expose, networkPolicy, spread, peerNetwork } = spec;
  const auth = spec.auth?.enabled ? spec.auth : undefined;
  const tls = (spec.tls?.caSecretRef ?? spec.tls?.issuerRef) && spec.tls;
  const isPlain = !networkPolicy && !spread && !auth && !tls && isEmpty({ ...expose, type: undefined });
  const record = { expose, networkPolicy, spread, peerNetwork, auth, tls };
  return isPlain ? undefined : { [EXPOSURE_ANNOTATION]: canonicalJson(record) };
}

/** Whether one of a cluster's Services is that for applications, under whatever name. */
export function isClientService({ metadata: { name, labels, annotations } }: KubeObject): boolean {
  return annotations?.[EXPOSURE_ANNOTATION] !== undefined || name === `${labels?.[CLUSTER_LABEL]}-client`;
}

/** Removes the client Service under any name but `kept`. Resolves to true once none is left. */
export async function removeClientServices(
  { cluster, kube, objects, signal }: ClusterScope,
  kept?: string,
): Promise<boolean> {
  const selection = { namespace: new NativeNames(cluster).namespace, labelSelector: `${OWNER_LABEL}=${cluster.uid}` };
  const { items } = await kube.list(SERVICE, { ...selection, signal });
  const unwanted = items.filter((service) => isClientService(service) && service.metadata.name !== kept);
  return (await Promise.all(unwanted.map(({ metadata }) => objects.remove(SERVICE, metadata)))).every(Boolean);
}

/** The settings with which a client Service was made. */
export function exposureOf({ metadata, spec }: Service): Exposure {
  const recorded = exposureSchema.safeParse(parseJson(metadata.annotations?.[EXPOSURE_ANNOTATION] ?? '')).data;
  return recorded ?? exposureSchema.safeParse({ expose: { type: spec?.type } }).data ?? {};
}

/** The Service by which the members find each other, and then that for applications. */
export function clusterServices(cluster: Declaration): [Desired<Service>, Desired<Service>] {
  const { namespace, peerService, clientService, selector } = new NativeNames(cluster);
  const {
    type = 'ClusterIP',
    labels,
    annotations,
    nodePort,
    loadBalancerClass,
    loadBalancerSourceRanges,
  } = cluster.spec.expose ?? {};
  const client = { name: 'client', port: CLIENT_PORT, targetPort: CLIENT_PORT, protocol: 'TCP' };
  const peer = { name: 'peer', port: PEER_PORT, targetPort: PEER_PORT, protocol: 'TCP' };
  return [
    desired(SERVICE, {
      metadata: { name: peerService, namespace },
      // Members must find each other before any of them can be ready.
      spec: { clusterIP: 'None', publishNotReadyAddresses: true, selector, ports: [client, peer] },
    }),
    desired(SERVICE, {
      metadata: {
        name: clientService,
        namespace,
        labels,
        annotations: unlessEmpty({ ...annotations, ...exposureRecordOf(cluster.spec) }),
      },
      spec: {
        type,
        loadBalancerClass,
        loadBalancerSourceRanges,
        selector: { ...selector, [VOTER_LABEL]: 'true' },
        ports: [{ ...client, nodePort }],
      },
    }),
  ];
}

function nodePortOf(service: Service | undefined): number | undefined {
  return service?.spec?.ports?.find(({ name }) => name === 'client')?.nodePort;
}

/** Gives a client Service that has lost its node port, or was deleted, the address that applications know. */
export async function withPublishedAddress(scope: ClusterScope, service: Desired<Service>): Promise<Desired<Service>> {
  const { metadata, spec } = service.object;
  const { endpoints, endpointsIn, providerStatus } = scope.published;
  const { port } = parseEndpoint((endpointsIn?.[scope.contextName] ?? endpoints)[0] ?? '') ?? {};
  const nodePort = spec?.type === 'NodePort' && !nodePortOf(service.object) && port !== CLIENT_PORT ? port : undefined;
  const clusterIP = scope.placement.role === 'Home' && !endpointsIn ? providerStatus.clusterIP : undefined;
  if (!nodePort && !clusterIP) return service;
  const live = await scope.objects.peek(SERVICE, metadata);
  if (live && (!nodePort || nodePortOf(live))) return service;
  const pinned = structuredClone(service.object);
  for (const one of pinned.spec?.ports ?? []) one.nodePort ??= nodePort;
  if (pinned.spec && !live) pinned.spec.clusterIP = clusterIP;
  return { ...service, pinned };
}

export function publishedHosts({ endpoints }: Published): string[] {
  return endpoints.flatMap((endpoint) => parseEndpoint(endpoint)?.host ?? []);
}

/** A node that is already published stays for as long as it exists, so that applications' settings stay true. */
async function nodeHosts({ kube, published }: ClusterScope): Promise<string[]> {
  const nodes = await recentNodes(kube);
  const existing = new Set(nodes.map(({ address }) => address));
  const kept = publishedHosts(published).filter((host) => existing.has(host));
  const ready = nodes.flatMap(({ isReady, address }) => (isReady && address) || []);
  return [...new Set([...kept, ...ready])].slice(0, PUBLISHED_NODES);
}

async function exposedAddresses(scope: ClusterScope, service: Service | undefined): Promise<Address[]> {
  const port = nodePortOf(service);
  if (service?.spec?.type === 'NodePort' && port) return (await nodeHosts(scope)).map((host) => ({ host, port }));
  const balancers = service?.spec?.type === 'LoadBalancer' ? (service.status?.loadBalancer?.ingress ?? []) : [];
  return balancers.flatMap(({ ip, hostname }) => ip ?? hostname ?? []).map((host) => ({ host, port: CLIENT_PORT }));
}

/** What applications should dial. Until a load balancer has an address, that is the Service's name. */
export async function publicationFor(scope: ClusterScope): Promise<Published> {
  const { namespace, scheme, clientService, clientHost, clientSecret } = new NativeNames(scope.cluster);
  const live = await scope.objects.peek(SERVICE, { namespace, name: clientService });
  const exposed = await exposedAddresses(scope, live);
  const addresses = exposed.length > 0 ? exposed : [{ host: clientHost, port: CLIENT_PORT }];
  const tls = scheme === 'https';
  const endpoints = addresses.map((address) => formatEndpoint({ ...address, tls }));
  const { networkPolicy, expose } = scope.cluster.spec;
  // Uninstalling a chart deletes the Service that the hub has taken over, and some clients never look a name up again.
  const clusterIP = expose?.serviceName && (live?.spec?.clusterIP ?? scope.published.providerStatus.clusterIP);
  const common = {
    ...(networkPolicy && { networkPolicy: `${namespace}/${scope.cluster.name}` }),
    ...(clusterIP && { clusterIP }),
  };
  if (!tls) return { endpoints, providerStatus: common };
  const { providerStatus, rotationDueAt } = await authorityStatusOf(scope);
  return {
    endpoints,
    providerStatus: { ...common, clientSecret: `${namespace}/${clientSecret}`, ...providerStatus },
    rotationDueAt,
  };
}
