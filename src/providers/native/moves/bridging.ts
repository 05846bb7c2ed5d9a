import { Reason } from '../../../api/reason.js';
import { POD, SERVICE, type Kind } from '../../../clients/kube/objects.js';
import { OWNER_LABEL } from '../../../clients/kube/owned-objects.js';
import { done, firstRequeue, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import { formatEndpoint, parseEndpoint } from '../../../lib/address.js';
import { messageOf } from '../../../lib/errors.js';
import { managedSpecOf } from '../../operator-kit/managed-spec.js';
import type { BridgeHooks } from '../../operator-kit/member-hooks.js';
import { MOVE_LABEL, NativeNames } from '../names.js';
import { closePeerPort, openPeerPort } from '../network-policy.js';
import { removeShared } from '../shared-objects.js';
import { issuePeerFiles } from '../workload.js';
import { bridgeService, outsideAddressOf } from './bridge-services.js';
import { dialFromProbe, startProbe } from './probe.js';

export async function removeMoveObjects(scope: ClusterScope): Promise<HookResult> {
  const { cluster, kube, objects, signal } = scope;
  const selection = {
    namespace: new NativeNames(cluster).namespace,
    labelSelector: `${OWNER_LABEL}=${cluster.uid},${MOVE_LABEL}`,
  };
  const gone = [await closePeerPort(scope)];
  for (const kind of [SERVICE, POD] as Kind[]) {
    const { items } = await kube.list(kind, { ...selection, signal });
    gone.push(...(await Promise.all(items.map(({ metadata }) => objects.remove(kind, metadata)))));
  }
  return gone.every(Boolean) ? done : wait('Removing', 'Waiting for the pods and Services of the move to go', 500);
}

export const bridgeHooks: BridgeHooks = {
  async close(scope, isLeft) {
    return firstRequeue(await removeMoveObjects(scope)) ?? (isLeft ? removeShared(scope) : done);
  },

  async open(scope, peer, network) {
    await openPeerPort(scope);
    const service = await scope.objects.ensure(bridgeService(scope.cluster, peer, { network }));
    const address = await outsideAddressOf(scope, service, peer.ordinal);
    if ('outcome' in address) return address;
    return { network, url: formatEndpoint({ ...address, tls: managedSpecOf(scope.cluster).tls.enabled }) };
  },

  async checkReachable(scope, peer, clusterId) {
    const endpoint = parseEndpoint(peer.bridge?.url ?? '');
    if (!endpoint) throw new Error(`${peer.name} has no address outside its context`);
    const started = await startProbe(scope);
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
