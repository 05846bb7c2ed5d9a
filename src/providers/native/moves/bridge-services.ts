import type { Labels } from '../../../api/metadata.js';
import { recentNodes, type NodeSummary } from '../../../clients/kube/nodes.js';
import { SERVICE, type Service } from '../../../clients/kube/objects.js';
import { desired, type Desired } from '../../../clients/kube/owned-objects.js';
import { blocked, wait, type Requeue } from '../../../core/contract/hook-result.js';
import type { Bridge, PeerAddress } from '../../../core/contract/peer.js';
import type { BridgeNetwork } from '../../../core/contract/placement.js';
import type { ClusterScope, Declaration } from '../../../core/contract/provider.js';
import { parseEndpoint, type Address } from '../../../lib/address.js';
import { PEER_PORT } from '../../operator-kit/managed-spec.js';
import { MOVE_LABEL, NativeNames, PEER_LABEL } from '../names.js';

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

/** Where another context dials the Service. `hostsAmong` picks the nodes of a NodePort. */
export async function outsideAddressesOf(
  { kube, contextName }: ClusterScope,
  { metadata, spec, status }: Service,
  hostsAmong: (nodes: NodeSummary[]) => string[],
): Promise<[Address, ...Address[]] | Requeue> {
  if (spec?.type === 'NodePort') {
    const [[host, ...spares], port] = [hostsAmong(await recentNodes(kube)), spec.ports?.[0]?.nodePort];
    return host && port
      ? [{ host, port }, ...spares.map((spare) => ({ host: spare, port }))]
      : blocked('NoNode', `Context ${contextName} has no ready node with an address`);
  }
  const [balancer] = status?.loadBalancer?.ingress ?? [];
  const host = spec?.type === 'ClusterIP' ? spec.clusterIP : (balancer?.ip ?? balancer?.hostname);
  const message = `Waiting for context ${contextName} to give Service ${metadata.name} an address`;
  return host ? [{ host, port: PEER_PORT }] : wait('AddressPending', message);
}
