import type { DialTarget } from '../../clients/etcd/dial-target.js';
import { PodRoute } from '../../clients/etcd/pod-route.js';
import { selectorOf } from '../../clients/kube/objects.js';
import { OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import type { Peer } from '../../core/contract/peer.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { NativeNames, PEER_LABEL } from './names.js';

export const PORT_TIMEOUT_MS = 5000;

/** The dial target for one port of a peer's pod. Rejects if the peer has no pod. */
export async function peerDialTargetOf({ cluster, kube }: ClusterScope, peer: Peer, port: number): Promise<DialTarget> {
  const { namespace, scheme } = new NativeNames(cluster);
  const selector = selectorOf({ [OWNER_LABEL]: cluster.uid, [PEER_LABEL]: peer.name });
  const route = new PodRoute(kube, { namespace, selector, port, tls: scheme === 'https' });
  const [target] = await route.targets([], PORT_TIMEOUT_MS);
  if (!target) throw new Error(`${peer.name} has no pod`);
  return target;
}
