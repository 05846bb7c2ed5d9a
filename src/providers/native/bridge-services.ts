import { isReady, NODE, SERVICE, type Service } from '../../kube/objects.js';
import { desired, type Desired } from '../../kube/owned-objects.js';
import { parseEndpoint, type Address } from '../../resources/address.js';
import type { Labels } from '../../resources/metadata.js';
import { blocked, wait, type Holdup } from '../hook-result.js';
import type { Bridge, Network, PeerAddress } from '../peer.js';
import type { ClusterScope, Declaration } from '../provider.js';
import { MOVE_LABEL, Names, PEER_LABEL, PEER_PORT } from './names.js';
import { addressOf } from './services.js';

/** A Service for the peer port of one pod. With `pinned`, a Service that is made again gets the address that it had. */
export function wayIn(
  cluster: Declaration,
  name: string,
  selector: Labels,
  { type, annotations }: Network,
  pinned?: Address,
): Desired<Service> {
  const { namespace } = new Names(cluster);
  const nodePort = type === 'NodePort' ? pinned?.port : undefined;
  return desired(SERVICE, {
    metadata: { name, namespace, annotations, labels: { [MOVE_LABEL]: 'service' } },
    spec: {
      type,
      clusterIP: type === 'ClusterIP' ? pinned?.host : undefined,
      publishNotReadyAddresses: true,
      selector,
      ports: [{ name: 'peer', port: PEER_PORT, targetPort: PEER_PORT, protocol: 'TCP', nodePort }],
    },
  });
}

export function bridgeService(
  cluster: Declaration,
  { name }: PeerAddress,
  { network, url = '' }: Pick<Bridge, 'network'> & Partial<Bridge>,
): Desired<Service> {
  return wayIn(
    cluster,
    `${name}-bridge`,
    { ...new Names(cluster).selector, [PEER_LABEL]: name },
    network,
    parseEndpoint(url),
  );
}

/** Where another context dials the Service. `nodeIndex` picks the node, so that no one node carries every member. */
export async function outsideAddressOf(
  { kube, signal, contextName }: ClusterScope,
  { metadata, spec, status }: Service,
  nodeIndex = 0,
): Promise<Address | Holdup> {
  if (spec?.type === 'NodePort') {
    const { items: nodes } = await kube.list(NODE, { signal });
    const usable = nodes.filter((node) => isReady(node) && !node.spec?.unschedulable);
    const hosts = (usable.length > 0 ? usable : nodes.filter(isReady)).flatMap((node) => addressOf(node) ?? []);
    const [host, port] = [hosts[nodeIndex % hosts.length], spec.ports?.[0]?.nodePort];
    return host && port
      ? { host, port }
      : blocked('NoNode', `Context ${contextName} has no ready node with an address`);
  }
  const [balancer] = status?.loadBalancer?.ingress ?? [];
  const host = spec?.type === 'ClusterIP' ? spec.clusterIP : (balancer?.ip ?? balancer?.hostname);
  const message = `Waiting for context ${contextName} to give Service ${metadata.name} an address`;
  return host ? { host, port: PEER_PORT } : wait('AddressPending', message);
}
