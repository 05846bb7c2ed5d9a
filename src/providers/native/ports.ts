import { PodRoute } from '../../etcd/pod-route.js';
import type { Target } from '../../etcd/target.js';
import { selectorOf } from '../../kube/objects.js';
import { OWNER_LABEL } from '../../kube/owned-objects.js';
import type { Peer } from '../peer.js';
import type { ClusterScope } from '../provider.js';
import { Names, PEER_LABEL } from './names.js';

export const PORT_TIMEOUT_MS = 5000;

/** The dial target for one port of a peer's pod. Rejects if the peer has no pod. */
export async function portOf({ cluster, kube }: ClusterScope, peer: Peer, port: number): Promise<Target> {
  const { namespace, scheme } = new Names(cluster);
  const selector = selectorOf({ [OWNER_LABEL]: cluster.uid, [PEER_LABEL]: peer.name });
  const route = new PodRoute(kube, { namespace, selector, port, tls: scheme === 'https' });
  const [target] = await route.targets([], PORT_TIMEOUT_MS);
  if (!target) throw new Error(`${peer.name} has no pod`);
  return target;
}
