import type {
  V1Container,
  V1LabelSelector,
  V1PodSecurityContext,
  V1PodSpec,
  V1SecurityContext,
} from '@kubernetes/client-node';
import type { Labels } from '../../api/metadata.js';
import type { PodSettings } from '../../api/pod-settings.js';
import type { ContainerSecurityContext, PodSecurityContext } from '../../api/security-context.js';
import { ZONE_LABEL } from '../../clients/kube/objects.js';
import type { PodDefaults } from '../../core/contract/peer.js';
import type { Declaration } from '../../core/contract/provider.js';
import { managedSpecOf, resourcesOf, spreadConstraintsOf, unlessEmpty } from './managed-spec.js';

// What every pod of a cluster has, so that whatever admits and schedules a member does the same for a helper.

const NON_ROOT_ID = 65532;

/** How Istio, Kuma, Linkerd, Consul, OSM and App Mesh are told to leave a pod alone. */
const OUT_OF_MESH = {
  labels: {
    'sidecar.istio.io/inject': 'false',
    'istio.io/dataplane-mode': 'none',
    'kuma.io/sidecar-injection': 'disabled',
  },
  annotations: {
    'linkerd.io/inject': 'disabled',
    'consul.hashicorp.com/connect-inject': 'false',
    'openservicemesh.io/sidecar-injection': 'disabled',
    'appmesh.k8s.aws/sidecarInjectorWebhook': 'disabled',
  },
};

/** A cluster without TLS stays in the mesh, which may be what protects it. So does one that sets any of these keys. */
export function podMetadata(cluster: Declaration, { meshAware }: PodDefaults): { labels: Labels; annotations: Labels } {
  const { tls, pod } = managedSpecOf(cluster);
  const given = { ...pod.labels, ...pod.annotations };
  const hasChosen = Object.keys({ ...OUT_OF_MESH.labels, ...OUT_OF_MESH.annotations }).some((key) => key in given);
  const own = meshAware && tls.enabled && !hasChosen ? OUT_OF_MESH : undefined;
  return {
    labels: { 'app.kubernetes.io/name': 'etcd', ...own?.labels, ...pod.labels },
    annotations: { ...own?.annotations, ...pod.annotations },
  };
}

export type Spreading = Pick<V1PodSpec, 'affinity' | 'topologySpreadConstraints'>;

/**
 * Spreading is only preferred, so a context with one node or no zones still runs the cluster. Anti-affinity spreads
 * over nodes: the scheduler would ignore a second spread constraint on every node that has no zone.
 */
export function spreadAmong(labelSelector: V1LabelSelector, pod: PodSettings): Spreading {
  const apart = { weight: 100, podAffinityTerm: { topologyKey: 'kubernetes.io/hostname', labelSelector } };
  return {
    affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [apart] }, ...pod.affinity },
    topologySpreadConstraints: unlessEmpty(spreadConstraintsOf(pod, labelSelector)) ?? [
      { topologyKey: ZONE_LABEL, maxSkew: 1, whenUnsatisfiable: 'ScheduleAnyway', labelSelector },
    ],
  };
}

function podSecurityContext({ assignedIds }: PodDefaults, given: PodSecurityContext = {}): V1PodSecurityContext {
  const id = assignedIds ? undefined : (given.runAsUser ?? NON_ROOT_ID);
  return {
    runAsNonRoot: given.runAsUser !== 0,
    runAsUser: id,
    runAsGroup: id,
    fsGroup: id,
    fsGroupChangePolicy: 'OnRootMismatch',
    seccompProfile: { type: 'RuntimeDefault' },
    ...given,
  };
}

export function containerSecurityContext(given: ContainerSecurityContext = {}): V1SecurityContext {
  return {
    // Kubernetes refuses a privileged container that may not escalate.
    allowPrivilegeEscalation: given.privileged === true,
    ...(given.runAsUser === 0 && { runAsNonRoot: false }),
    ...given,
    capabilities: { drop: ['ALL'], ...given.capabilities },
  };
}

/** With `etcdContainerBasics`, a pod passes the `restricted` Pod Security level. */
export function podBasics(
  cluster: Declaration,
  defaults: PodDefaults,
  spreading: Spreading,
): Omit<V1PodSpec, 'containers'> {
  const { pod } = managedSpecOf(cluster);
  const { tolerations, nodeSelector, imagePullSecrets, priorityClassName, serviceAccountName, runtimeClassName } = pod;
  return {
    automountServiceAccountToken: false,
    // A Service named etcd would otherwise inject ETCD_* variables, which etcd reads as flags.
    enableServiceLinks: false,
    securityContext: podSecurityContext(defaults, pod.securityContext),
    ...spreading,
    tolerations,
    nodeSelector,
    imagePullSecrets,
    priorityClassName,
    serviceAccountName,
    runtimeClassName,
  };
}

export function etcdContainerBasics(cluster: Declaration, { requests }: PodDefaults): Omit<V1Container, 'name'> {
  const { image, version, pod } = managedSpecOf(cluster);
  return {
    image: `${image.repository}:${image.tag ?? `v${version}`}${image.digest ? `@${image.digest}` : ''}`,
    imagePullPolicy: image.pullPolicy,
    resources: resourcesOf({ resources: pod.resources ?? { requests } }),
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: containerSecurityContext({ readOnlyRootFilesystem: true, ...pod.containerSecurityContext }),
  };
}

/** A helper has nothing to shut down, and an injected sidecar that ignores SIGTERM must not hold up its removal. */
export function helperPodBasics(
  cluster: Declaration,
  defaults: PodDefaults,
  spreading: Spreading,
): Omit<V1PodSpec, 'containers'> {
  return { ...podBasics(cluster, defaults, spreading), terminationGracePeriodSeconds: 1 };
}
