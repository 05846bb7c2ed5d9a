import { Reason } from '../../api/reason.js';
import { POD, SERVICE, type Kind } from '../../clients/kube/objects.js';
import { OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { BridgingHooks } from '../../core/contract/move.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { formatEndpoint, parseEndpoint } from '../../lib/address.js';
import { messageOf } from '../../lib/errors.js';
import { environmentOf, managedSpecOf } from '../operator-kit/managed-spec.js';
import { bridgeService, outsideAddressOf, peerPortService } from './bridge-services.js';
import { MOVE_LABEL, NativeNames } from './names.js';
import { dialFromProbe, PROBE, roundTrip, startProbe } from './probe.js';
import { issuePeerFiles } from './workload.js';

const DEFAULT_ELECTION_TIMEOUT_MS = 1000;

export async function removeMoveObjects({ cluster, kube, objects, signal }: ClusterScope): Promise<HookResult> {
  const selection = {
    namespace: new NativeNames(cluster).namespace,
    labelSelector: `${OWNER_LABEL}=${cluster.uid},${MOVE_LABEL}`,
  };
  const gone: boolean[] = [];
  for (const kind of [SERVICE, POD] as Kind[]) {
    const { items } = await kube.list(kind, { ...selection, signal });
    gone.push(...(await Promise.all(items.map(({ metadata }) => objects.remove(kind, metadata)))));
  }
  return gone.every(Boolean) ? done : wait('Removing', 'Waiting for the pods and Services of the move to go', 500);
}

export const bridging: BridgingHooks = {
  roundTrip,
  close: removeMoveObjects,

  async openProbe(scope, network, helperImage) {
    const { cluster, objects } = scope;
    await objects.ensureNamespace(new NativeNames(cluster).namespace);
    const selector = { [OWNER_LABEL]: cluster.uid, [MOVE_LABEL]: PROBE };
    const service = await objects.ensure(peerPortService(cluster, `${cluster.name}-${PROBE}`, selector, network));
    const started = await startProbe(scope, helperImage);
    return started.outcome === 'done' ? outsideAddressOf(scope, service) : started;
  },

  electionTimeout({ cluster }) {
    const given = environmentOf(managedSpecOf(cluster)).find(({ name }) => name === 'ETCD_ELECTION_TIMEOUT');
    return Number(given?.value) || DEFAULT_ELECTION_TIMEOUT_MS;
  },

  async open(scope, peer, network) {
    const service = await scope.objects.ensure(bridgeService(scope.cluster, peer, { network }));
    const address = await outsideAddressOf(scope, service, peer.ordinal);
    if ('outcome' in address) return address;
    return { network, url: formatEndpoint({ ...address, tls: managedSpecOf(scope.cluster).tls.enabled }) };
  },

  async checkReachable(scope, peer, clusterId, helperImage) {
    const endpoint = parseEndpoint(peer.bridge?.url ?? '');
    if (!endpoint) throw new Error(`${peer.name} has no address outside its context`);
    const started = await startProbe(scope, helperImage);
    if (started.outcome !== 'done') return started;
    // Uses the peer's own spec, or its certificates would be issued again for this context.
    const files = endpoint.tls
      ? await issuePeerFiles({ ...scope, cluster: { ...scope.cluster, spec: peer.spec } }, peer)
      : undefined;
    const fault = await dialFromProbe(scope, endpoint, files).then(
      (answered) => answered !== clusterId && 'something else answers there',
      messageOf,
    );
    const message = `Waiting for ${peer.name} to answer at ${peer.bridge?.url} from context ${scope.contextName}: ${fault}`;
    return fault === false ? done : wait(Reason.PeerUnreachable, message, 1000);
  },
};
