import type { ConnectionSpec } from '../../api/connection.js';
import { hasLabels, type Labels } from '../../api/metadata.js';
import { POD, selectorOf, type Pod } from '../../clients/kube/objects.js';
import type { DiscoveredCluster } from '../../core/contract/existing.js';
import type { DiscoveryScope } from '../../core/contract/provider.js';
import { isEmpty } from '../../lib/json.js';
import { count, listOf } from '../../lib/words.js';
import { CLIENT_PORT } from '../operator-kit/managed-spec.js';
import { isEtcdPod, listenerOf, stableLabels } from './etcd-pods.js';
import { presetOf } from './presets.js';

function asName(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 63)
    .replace(/^-|-$/g, '');
}

function labelsOf(pod: Pod): Labels {
  return presetOf(pod)?.controlPlaneLabels ?? stableLabels(pod);
}

/** With --listen-client-http-urls, the client port speaks only gRPC. */
function metricsOf(pod: Pod): ConnectionSpec['metrics'] {
  const http = listenerOf(pod, 'listen-client-http-urls');
  const listener = http && (listenerOf(pod, 'listen-metrics-urls') ?? http);
  return listener && { port: listener.port, scheme: listener.tls ? 'https' : undefined };
}

/** A ReplicaSet's name ends in a hash, and the pods of a StatefulSet in their ordinals. */
function workloadName({ metadata }: Pod): string {
  const owner = metadata.ownerReferences?.find(({ controller, kind }) => controller && kind !== 'Node');
  const hash = metadata.labels?.['pod-template-hash'];
  return owner ? owner.name.replace(`-${hash}`, '') : metadata.name.replace(/-\d+$/, '');
}

function discoveredClusterOfPods(
  contextName: string,
  [first, ...more]: [Pod, ...Pod[]],
  neighbours: Pod[],
): DiscoveredCluster {
  const pods = [first, ...more];
  const namespace = first.metadata.namespace ?? '';
  const [preset, podLabels] = [presetOf(first), labelsOf(first)];
  const name = asName(preset?.controlPlaneLabels ? `${contextName}-control-plane` : workloadName(first));
  const found = { source: preset?.source ?? 'etcd pods', namespace, name };
  const notes = [`${count(pods.length, 'pod')}: ${listOf(pods.map(({ metadata }) => metadata.name))}.`];
  const hasLookalike = neighbours.some((pod) => !pods.includes(pod) && hasLabels(pod.metadata.labels, podLabels));
  if (isEmpty(podLabels) || hasLookalike) {
    notes.push('No label sets them apart from other pods. Give them one, and discover again.');
    return { ...found, notes };
  }

  const { tls = preset?.tls, port = CLIENT_PORT, isOnLoopback = true } = listenerOf(first) ?? {};
  if (!isOnLoopback && !preset?.tls) {
    const listener = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;
    notes.push(
      `It seems to listen only on its pod's address, which port-forward cannot reach. Add ${listener} to its --listen-client-urls, or import it by connection.endpoints.`,
    );
  }
  const { credentials, metrics = metricsOf(first) } = preset ?? {};
  const secretRef = tls && !credentials?.ca ? { name: `${name}-client` } : undefined;
  if (secretRef) {
    const files = preset?.files ? `: ${preset.files}` : '';
    notes.push(
      `It uses TLS. Also apply a Secret ${secretRef.name}, in the manifest's namespace, with the keys ca.crt, tls.crt and tls.key${files}.`,
    );
  }
  if (credentials)
    notes.push(
      `The hub reads its credentials from namespace ${namespace}. A role of the level watch must be granted that.`,
    );
  const connection = { pods: { namespace, selector: selectorOf(podLabels), port, credentials }, secretRef, metrics };
  return {
    ...found,
    podLabels: first.metadata.labels,
    notes: [...notes, ...(preset?.notes ?? [])],
    declaration: { spec: { provider: 'imported', connection } },
  };
}

/** The etcd pods that no other provider accounts for, as one cluster for each set of pods with the same labels. */
export async function discoverPods(scope: DiscoveryScope): Promise<DiscoveredCluster[]> {
  const { kube, namespace, signal, contextName } = scope;
  const { items } = await kube.list(POD, { namespace, filter: isEtcdPod, signal });
  const byNamespace = new Map<string, Pod[]>();
  const groups = new Map<string, [Pod, ...Pod[]]>();
  for (const pod of items) {
    const place = pod.metadata.namespace ?? '';
    if (!byNamespace.get(place)?.push(pod)) byNamespace.set(place, [pod]);
    if (scope.isAccountedFor(pod)) continue;
    const key = `${place} ${selectorOf(labelsOf(pod)) || workloadName(pod)}`;
    if (!groups.get(key)?.push(pod)) groups.set(key, [pod]);
  }
  return [...groups.values()].map((pods) =>
    discoveredClusterOfPods(contextName, pods, byNamespace.get(pods[0].metadata.namespace ?? '') ?? []),
  );
}
