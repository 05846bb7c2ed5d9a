import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { minorOf } from '../../api/etcd-releases.js';
import type { Peer } from '../../core/contract/peer.js';
import type { DeclaredCluster } from '../../core/contract/provider.js';
import { CLIENT_PORT, environmentOf, managedSpecOf, resourcesOf } from '../operator-kit/managed-spec.js';
import { advertisedUrlOf } from '../operator-kit/member-hooks.js';
import { METRICS_PORT, NativeNames, PEER_COMMON_NAME, PEER_PORT } from './names.js';

export const DATA_PATH = '/var/lib/etcd';
const TLS_PATH = '/etc/etcd/tls';
const NON_ROOT_ID = 65532;

/** Read from a ConfigMap, so that the pod depends neither on how it first started nor on the cluster's UID. */
export const BOOTSTRAP_VARIABLES = [
  'ETCD_INITIAL_CLUSTER',
  'ETCD_INITIAL_CLUSTER_STATE',
  'ETCD_INITIAL_CLUSTER_TOKEN',
] as const;

export function peerObjectNames({ name }: Pick<Peer, 'name'>): { claim: string; secret: string; bootstrap: string } {
  return { claim: `${name}-data`, secret: `${name}-tls`, bootstrap: `${name}-bootstrap` };
}

const TLS_FLAGS = [
  '--client-cert-auth=true',
  `--trusted-ca-file=${TLS_PATH}/ca.crt`,
  `--cert-file=${TLS_PATH}/server.crt`,
  `--key-file=${TLS_PATH}/server.key`,
  '--peer-client-cert-auth=true',
  `--peer-trusted-ca-file=${TLS_PATH}/ca.crt`,
  `--peer-cert-file=${TLS_PATH}/peer.crt`,
  `--peer-key-file=${TLS_PATH}/peer.key`,
  `--peer-cert-allowed-cn=${PEER_COMMON_NAME}`,
];

/** etcd wants a peer to dial from an address in its certificate, which NAT rules out. The CA and the name are still checked. */
function behindNatFlag({ spec }: DeclaredCluster): string {
  return `--${minorOf(spec.version) < 6 ? 'experimental-' : ''}peer-skip-client-san-verification=true`;
}

/** etcd keeps all history by default, and so fills any quota in the end. */
function compactionFlags(cluster: DeclaredCluster): string[] {
  const chosen = environmentOf(managedSpecOf(cluster)).some(({ name }) => name.startsWith('ETCD_AUTO_COMPACTION_'));
  return chosen ? [] : ['--auto-compaction-mode=periodic', '--auto-compaction-retention=1h'];
}

/**
 * Spreading is only preferred, so a context with one node or no zones still runs the cluster. Anti-affinity spreads
 * over nodes: the scheduler would ignore a second spread constraint on every node that has no zone.
 */
function spreading(cluster: DeclaredCluster): Pick<V1PodSpec, 'affinity' | 'topologySpreadConstraints'> {
  const labelSelector = { matchLabels: new NativeNames(cluster).selector };
  const apart = { weight: 100, podAffinityTerm: { topologyKey: 'kubernetes.io/hostname', labelSelector } };
  return {
    affinity: {
      podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [apart] },
      ...managedSpecOf(cluster).pod.affinity,
    },
    topologySpreadConstraints: [
      { topologyKey: 'topology.kubernetes.io/zone', maxSkew: 1, whenUnsatisfiable: 'ScheduleAnyway', labelSelector },
    ],
  };
}

function flagsFor(cluster: DeclaredCluster, peer: Peer): string[] {
  const { scheme } = new NativeNames(cluster);
  return [
    `--name=${peer.name}`,
    // A folder below the mount point: etcd wants to own it, and a new volume holds lost+found.
    `--data-dir=${DATA_PATH}/data`,
    `--listen-client-urls=${scheme}://0.0.0.0:${CLIENT_PORT}`,
    `--listen-peer-urls=${scheme}://0.0.0.0:${PEER_PORT}`,
    `--listen-metrics-urls=http://0.0.0.0:${METRICS_PORT}`,
    `--advertise-client-urls=${peer.clientUrl}`,
    `--initial-advertise-peer-urls=${advertisedUrlOf(peer)}`,
    ...compactionFlags(cluster),
    ...(scheme === 'https' ? TLS_FLAGS : []),
    ...(scheme === 'https' && peer.bridge ? [behindNatFlag(cluster)] : []),
    ...managedSpecOf(cluster).args,
  ];
}

/** With `etcdContainerBasics`, a pod passes the `restricted` Pod Security level. */
export function podBasics(cluster: DeclaredCluster): Omit<V1PodSpec, 'containers'> {
  const { pod } = managedSpecOf(cluster);
  return {
    automountServiceAccountToken: false,
    // A Service named etcd would otherwise inject ETCD_* variables, which etcd reads as flags.
    enableServiceLinks: false,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: NON_ROOT_ID,
      runAsGroup: NON_ROOT_ID,
      fsGroup: NON_ROOT_ID,
      fsGroupChangePolicy: 'OnRootMismatch',
      seccompProfile: { type: 'RuntimeDefault' },
    },
    ...spreading(cluster),
    tolerations: pod.tolerations,
    nodeSelector: pod.nodeSelector,
  };
}

export function etcdContainerBasics(cluster: DeclaredCluster): Omit<V1Container, 'name'> {
  const { image, version, pod } = managedSpecOf(cluster);
  return {
    image: `${image.repository}:v${version}`,
    resources: resourcesOf(pod),
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  };
}

/** A member's pod. It needs no shell in the image. */
export function podSpecFor(cluster: DeclaredCluster, peer: Peer): V1PodSpec {
  const { tls, pod } = managedSpecOf(cluster);
  const { claim, secret, bootstrap } = peerObjectNames(peer);
  const bootstrapEnv = BOOTSTRAP_VARIABLES.map((name) => ({
    name,
    valueFrom: { configMapKeyRef: { name: bootstrap, key: name } },
  }));
  return {
    ...podBasics(cluster),
    containers: [
      {
        ...etcdContainerBasics(cluster),
        name: 'etcd',
        command: ['etcd'],
        args: flagsFor(cluster, peer),
        env: [...bootstrapEnv, ...((pod.env ?? []) as typeof bootstrapEnv)],
        ports: [
          { name: 'client', containerPort: CLIENT_PORT, protocol: 'TCP' },
          { name: 'peer', containerPort: PEER_PORT, protocol: 'TCP' },
          { name: 'metrics', containerPort: METRICS_PORT, protocol: 'TCP' },
        ],
        // There is no liveness probe: a restart cures neither an alarm nor a lost quorum.
        readinessProbe: {
          // A full database must stay reachable, or nobody can free space in it.
          httpGet: { path: '/health?exclude=NOSPACE', port: METRICS_PORT },
          periodSeconds: 2,
          timeoutSeconds: 2,
          failureThreshold: 3,
        },
        volumeMounts: [
          { name: 'data', mountPath: DATA_PATH },
          ...(tls.enabled ? [{ name: 'tls', mountPath: TLS_PATH, readOnly: true }] : []),
        ],
      },
    ],
    volumes: [
      { name: 'data', persistentVolumeClaim: { claimName: claim } },
      ...(tls.enabled ? [{ name: 'tls', secret: { secretName: secret, defaultMode: 0o440 } }] : []),
    ],
  };
}
