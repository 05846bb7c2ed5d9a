import type { Peer, PodDefaults } from '../../core/contract/peer.js';
import type { ContextScope } from '../../core/contract/provider.js';
import { DEFAULT_REQUESTS } from './managed-spec.js';

const OPENSHIFT_SECURITY = 'security.openshift.io/v1';

/** For a new pod. Beside `peers` it runs as they do, since members must agree on the mesh and fit the same quota. */
export async function podDefaultsFor({ kube, signal }: ContextScope, peers: Peer[] = []): Promise<PodDefaults> {
  const { requests, meshAware } = peers[0]?.podDefaults ?? { requests: DEFAULT_REQUESTS, meshAware: true };
  const assignedIds = (await kube.groupVersions({ signal })).has(OPENSHIFT_SECURITY);
  return {
    requests,
    meshAware,
    assignedIds,
    succeeds: peers.filter(({ retirement }) => retirement).map(({ name }) => name),
  };
}
