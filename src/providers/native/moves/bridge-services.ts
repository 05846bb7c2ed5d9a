import type { Labels } from '../../../api/metadata.js';
import { isReady, NODE, SERVICE, type Service } from '../../../clients/kube/objects.js';
import { desired, type Desired } from '../../../clients/kube/owned-objects.js';
import { blocked, wait, type Requeue } from '../../../core/contract/hook-result.js';
import type { Bridge, PeerAddress } from '../../../core/contract/peer.js';
import type { BridgeNetwork } from '../../../core/contract/placement.js';
import type { ClusterScope, Declaration } from '../../../core/contract/provider.js';
import { parseEndpoint, type Address } from '../../../lib/address.js';
import { MOVE_LABEL, NativeNames, PEER_LABEL, PEER_PORT } from '../names.js';
import { nodeAddressOf } from '../services.js';

/** A Service for the peer port of one pod. With `pinned`, a Service that is made again gets the address that it had. */
export function peerPortService(
  cluster: Declaration,
  name: string,
  selector: Labels,
  { type, annotations }: BridgeNetwork,
  pinned?: Address,
): Desired<Service> {
  const { namespace } = new NativeNames(cluster);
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
  return peerPortService(
    cluster,
    `${name}-bridge`,
    { ...new NativeNames(cluster).selector, [PEER_LABEL]: name },
    network,
    parseEndpoint(url),
  );
}

/** Where another context dials the Service. `nodeIndex` picks the node, so that no one node carries every member. */
export async function outsideAddressOf(
  { kube, signal, contextName }: ClusterScope,
  { metadata, spec, status }: Service,
  nodeIndex = 0,
): Promise<Address | Requeue> {
  if (spec?.type === 'NodePort') {
    const { items: nodes } = await kube.list(NODE, { signal });
    const usable = nodes.filter((node) => isReady(node) && !node.spec?.unschedulable);
    const hosts = (usable.length > 0 ? usable : nodes.filter(isReady)).flatMap((node) => nodeAddressOf(node) ?? []);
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
