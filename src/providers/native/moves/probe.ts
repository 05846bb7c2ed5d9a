import type { V1Container } from '@kubernetes/client-node';
import { text } from 'node:stream/consumers';
import { spreadingLabelsOf } from '../../../api/pod-scheduling.js';
import { clusterIdAtPeerPort } from '../../../clients/etcd/peer-port.js';
import { carriesName, tlsHandshake } from '../../../clients/etcd/tls.js';
import { isRefusal } from '../../../clients/kube/errors.js';
import { openCommand } from '../../../clients/kube/exec.js';
import { POD, type ObjectReference, type Pod } from '../../../clients/kube/objects.js';
import { OWNER_LABEL, type Desired } from '../../../clients/kube/owned-objects.js';
import { containerStatusOf, isPodRunning } from '../../../clients/kube/pods.js';
import { done, firstRequeue, wait, type HookResult, type Requeue } from '../../../core/contract/hook-result.js';
import type { BridgeNetwork } from '../../../core/contract/placement.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { formatAddress, type Address, type Endpoint } from '../../../lib/address.js';
import { withDeadline } from '../../../lib/time.js';
import { secureContextFor } from '../../../lib/trust.js';
import { makePod, requeueOfPod } from '../../operator-kit/helper-pods.js';
import { managedSpecOf, PEER_PORT, referenceTo } from '../../operator-kit/managed-spec.js';
import { podDefaultsFor } from '../../operator-kit/pod-defaults.js';
import { MOVE_LABEL, NativeNames } from '../names.js';
import { openPeerPort } from '../network-policy.js';
import type { PeerFiles } from '../workload.js';
import { forwardingHosts } from './bridge-nodes.js';
import { outsideAddressesOf, peerPortService } from './bridge-services.js';
import { trialPod } from './trial-pods.js';

const PROBE = 'probe';

const SMALL = { resources: { requests: { cpu: '10m', memory: '16Mi' }, limits: { cpu: '1', memory: '64Mi' } } };
const DIAL_TIMEOUT_MS = 8000;
const MEASURE_TIMEOUT_MS = 50_000;

/** A script that takes the probe's name, and serves it on the peer port. */
const SERVE = `trap 'exit 0' TERM; echo "$1" > /served/name; httpd -f -p ${PEER_PORT} -h /served & wait`;

/** A script that times fetches of a URL, given the name to expect there. BusyBox has no finer clock than the uptime. */
const TIME_FETCHES = `for try in 1 2 3 4 5 6 7 8; do
read start _ < /proc/uptime
{ name=$(timeout 5 wget -q -Y off -O - "$1" 2>&1); } 2>/dev/null || { echo "no answer\${name:+ ($name)}" >&2; exit 1; }
read end _ < /proc/uptime
[ "$name" = "$2" ] || { echo 'something else answers there' >&2; exit 1; }; echo "$start $end"; done`;

/** Two contexts may use the same addresses, so a probe's name includes its context. */
function nameOf({ cluster }: ClusterScope, context: string): string {
  return `${cluster.uid} ${context}`;
}

/** The probe's pod and its Service have the same name. */
export function probeOf({ cluster }: ClusterScope): ObjectReference {
  return referenceTo(cluster, `${cluster.name}-${PROBE}`);
}

async function probePod(scope: HookScope, size: Pick<V1Container, 'resources'>): Promise<Desired<Pod>> {
  const container = {
    name: PROBE,
    image: scope.helperImage,
    imagePullPolicy: undefined,
    command: ['sh', '-c', SERVE, PROBE, nameOf(scope, scope.contextName)],
    volumeMounts: [{ name: 'served', mountPath: '/served' }],
    ...size,
  };
  const { pod } = managedSpecOf(scope.cluster);
  const anyNode = { affinity: { nodeAffinity: pod.affinity?.nodeAffinity }, topologySpreadConstraints: undefined };
  const spec = { ...anyNode, volumes: [{ name: 'served', emptyDir: {} }] };
  return {
    ...trialPod(scope.cluster, await podDefaultsFor(scope, await scope.peers.list()), container, spec),
    withoutLabels: spreadingLabelsOf(pod),
  };
}

export async function startProbe(scope: HookScope): Promise<HookResult> {
  const pod = await makePod(scope, await probePod(scope, SMALL)).catch(async (error: unknown) => {
    if (!isRefusal(error)) throw error;
    // A LimitRange that admits the members may refuse a smaller pod.
    return makePod(scope, await probePod(scope, {}));
  });
  const isRunning = isPodRunning(pod) && containerStatusOf(pod, PROBE)?.state?.running;
  if (isRunning && !pod.metadata.deletionTimestamp) return done;
  if (pod.status?.phase !== 'Failed') return requeueOfPod(scope, pod);
  await scope.objects.remove(POD, pod.metadata);
  return wait('Starting', `The pod ${pod.metadata.name} was evicted, and is made again`, 500);
}

/** Starts the placement's probe, and resolves to the address at which another context can dial it. */
export async function openProbe(scope: HookScope, network: BridgeNetwork): Promise<Address | Requeue> {
  const { cluster, objects } = scope;
  await objects.ensureNamespace(new NativeNames(cluster).namespace);
  await openPeerPort(scope);
  const selector = { [OWNER_LABEL]: cluster.uid, [MOVE_LABEL]: PROBE };
  const service = await objects.ensure(peerPortService(cluster, `${cluster.name}-${PROBE}`, selector, network));
  const found =
    firstRequeue(await startProbe(scope)) ??
    (await outsideAddressesOf(scope, service, (nodes) => forwardingHosts(nodes, 0)));
  return 'outcome' in found ? found : found[0];
}

/** The fastest fetch counts, since a busy node only ever adds time. Each takes two round trips. */
export function roundTrip(scope: ClusterScope, context: string, address: Address): Promise<number> {
  const command = ['sh', '-c', TIME_FETCHES, PROBE, `http://${formatAddress(address)}/name`, nameOf(scope, context)];
  return withDeadline(MEASURE_TIMEOUT_MS, scope.signal, async (signal) => {
    const lines = (await text(await openCommand(scope.kube, probeOf(scope), { container: PROBE, command }, signal)))
      .trim()
      .split('\n');
    const spans = lines.map((line) => line.split(' ').map(Number)).map(([start = 0, end = NaN]) => end - start);
    const fastest = Math.min(...spans);
    if (Number.isNaN(fastest)) throw new Error('the helper image gave no times');
    return Math.round((fastest * 1000) / 2);
  });
}

/** Dials a peer port from the probe, as another member would, and resolves to the ID of the cluster that answers. */
export function dialFromProbe(
  scope: ClusterScope,
  { host, port }: Endpoint,
  files: PeerFiles | undefined,
): Promise<string | undefined> {
  const command = ['timeout', '10', 'nc', '-w', '3', host, String(port)];
  return withDeadline(DIAL_TIMEOUT_MS, scope.signal, async (signal) => {
    const socket = await openCommand(scope.kube, probeOf(scope), { container: PROBE, command }, signal);
    try {
      if (!files) return await clusterIdAtPeerPort(socket, signal);
      const context = secureContextFor({ ca: files['ca.crt'], cert: files['peer.crt'], key: files['peer.key'] });
      const { stream, certificate } = await tlsHandshake(socket, context, host, signal, []);
      if (!carriesName(certificate, [host])) throw new Error(`its certificate is not for ${host}`);
      return await clusterIdAtPeerPort(stream, signal);
    } finally {
      socket.destroy();
    }
  });
}
