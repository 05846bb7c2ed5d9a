import { Reason } from '../../../api/reason.js';
import { recentNodes } from '../../../clients/kube/nodes.js';
import { SERVICE, type Service } from '../../../clients/kube/objects.js';
import { blocked, done, firstRequeue, wait, type Requeue } from '../../../core/contract/hook-result.js';
import type { Peer } from '../../../core/contract/peer.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import { formatEndpoint, parseEndpoint } from '../../../lib/address.js';
import { Failure, messageOf } from '../../../lib/errors.js';
import { sameJson } from '../../../lib/json.js';
import { managedSpecOf } from '../../operator-kit/managed-spec.js';
import { outsideUrlsOf, type BridgeHooks } from '../../operator-kit/member-hooks.js';
import { openPeerPort } from '../network-policy.js';
import { removeShared } from '../shared-objects.js';
import { issuePeerFiles } from '../workload.js';
import { forwardingHosts, lastingHosts } from './bridge-nodes.js';
import { bridgeService, outsideAddressesOf } from './bridge-services.js';
import { measureLinks } from './link-check.js';
import { removeMoveObjects, removeProbes } from './move-objects.js';
import { dialFromProbe, startProbe } from './probe.js';
import { checkNoOldSide, checkTarget, runTrialPod } from './room.js';

async function urlsAt(
  scope: ClusterScope,
  service: Service,
  peer: Peer,
  isLasting: boolean,
): Promise<string[] | Requeue> {
  const current = outsideUrlsOf(peer).flatMap((url) => parseEndpoint(url)?.host ?? []);
  const addresses = await outsideAddressesOf(scope, service, (nodes) =>
    isLasting ? lastingHosts(nodes, peer.ordinal, current) : forwardingHosts(nodes, peer.ordinal).slice(0, 1),
  );
  const tls = managedSpecOf(scope.cluster).tls.enabled;
  return 'outcome' in addresses ? addresses : addresses.map((address) => formatEndpoint({ ...address, tls }));
}

function serviceOf({ cluster }: ClusterScope, peer: Peer): Service['metadata'] {
  return bridgeService(cluster, peer, { network: { type: 'NodePort' } }).object.metadata;
}

export const bridgeHooks: BridgeHooks = {
  measureLinks,
  removeProbes,

  async tryRoom(scope) {
    try {
      return firstRequeue(await checkTarget(scope), await checkNoOldSide(scope)) ?? (await runTrialPod(scope));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return blocked(error.reason, error.message);
    }
  },

  async close(scope, isLeft) {
    return firstRequeue(await removeMoveObjects(scope)) ?? (isLeft ? removeShared(scope) : done);
  },

  async open(scope, peer, network, isLasting) {
    // Every later pass needs the nodes, so a role without them must fail before a bridge is stored.
    if (isLasting) await recentNodes(scope.kube);
    await openPeerPort(scope);
    const service = await scope.objects.ensure(bridgeService(scope.cluster, peer, { ...peer.bridge, network }));
    const urls = await urlsAt(scope, service, peer, isLasting);
    if ('outcome' in urls) return urls;
    const [url = '', ...spareUrls] = urls;
    return isLasting ? { network, url, spareUrls, isLasting } : { network, url };
  },

  async inspect(scope, peer, node) {
    const service = await scope.objects.peek(SERVICE, serviceOf(scope, peer));
    const urls = service && (await urlsAt(scope, service, peer, true));
    return {
      isOutdated: Array.isArray(urls) && !sameJson(urls, outsideUrlsOf(peer)),
      isDraining: (await recentNodes(scope.kube)).some(({ name, isDraining }) => name === node && isDraining),
    };
  },

  async removeService(scope, peer) {
    await scope.objects.remove(SERVICE, serviceOf(scope, peer));
  },

  async checkReachable(scope, peer, clusterId) {
    const started = await startProbe(scope);
    if (started.outcome !== 'done') return started;
    // Uses the peer's own spec, or its certificates would be issued again for this context.
    const own = { ...scope, cluster: { ...scope.cluster, spec: peer.spec } };
    const files = managedSpecOf(scope.cluster).tls.enabled ? await issuePeerFiles(own, peer) : undefined;
    const faultAt = async (url: string): Promise<string | false> => {
      const endpoint = parseEndpoint(url);
      if (!endpoint) throw new Error(`${peer.name} has no address outside its context`);
      const fault = await dialFromProbe(scope, endpoint, files).then(
        (answered) => answered !== clusterId && 'something else answers there',
        messageOf,
      );
      return fault && `Waiting for ${peer.name} to answer at ${url} from context ${scope.contextName}: ${fault}`;
    };
    // One URL that works is enough for etcd, and a node that is down must not hold a change up.
    const faults = await Promise.all(outsideUrlsOf(peer).map(faultAt));
    return faults.includes(false) ? done : wait(Reason.PeerUnreachable, faults[0] || '', 1000);
  },
};
