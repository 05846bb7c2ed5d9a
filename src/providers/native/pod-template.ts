import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { minorOf } from '../../api/etcd-releases.js';
import type { Peer } from '../../core/contract/peer.js';
import type { DeclaredCluster } from '../../core/contract/provider.js';
import { CLIENT_PORT, environmentOf, managedSpecOf, PEER_PORT, unlessEmpty } from '../operator-kit/managed-spec.js';
import { advertisedUrlsOf } from '../operator-kit/member-hooks.js';
import { containerSecurityContext, etcdContainerBasics, podBasics } from '../operator-kit/pod-basics.js';
import { METRICS_PORT, NativeNames, PEER_COMMON_NAME } from './names.js';
import { spreadingOf } from './spreading.js';

export const DATA_PATH = '/var/lib/etcd';
export const TLS_PATH = '/etc/etcd/tls';

/** Read from a ConfigMap, so that the pod depends neither on how it first started nor on the cluster's UID. */
export const BOOTSTRAP_VARIABLES = [
  'ETCD_INITIAL_CLUSTER',
  'ETCD_INITIAL_CLUSTER_STATE',
  'ETCD_INITIAL_CLUSTER_TOKEN',
] as const;

/** The URLs of a lasting bridge are read from the same ConfigMap, so that they can change without a restart. */
export const PEER_URLS_VARIABLE = 'ETCD_INITIAL_ADVERTISE_PEER_URLS';

export function peerObjectNames({ name }: Pick<Peer, 'name'>): { claim: string; secret: string; bootstrap: string } {
  return { claim: `${name}-data`, secret: `${name}-tls`, bootstrap: `${name}-bootstrap` };
}

function tlsFlags(clientTrust: string): string[] {
  return [
    '--client-cert-auth=true',
    `--trusted-ca-file=${TLS_PATH}/${clientTrust}`,
    `--cert-file=${TLS_PATH}/server.crt`,
    `--key-file=${TLS_PATH}/server.key`,
    '--peer-client-cert-auth=true',
    `--peer-trusted-ca-file=${TLS_PATH}/ca.crt`,
    `--peer-cert-file=${TLS_PATH}/peer.crt`,
    `--peer-key-file=${TLS_PATH}/peer.key`,
    `--peer-cert-allowed-cn=${PEER_COMMON_NAME}`,
  ];
}

/**
 * etcd wants a peer to dial from an address in its certificate, which NAT and a mesh's proxy rule out. The CA and the
 * common name are still checked.
 */
function behindNatFlags(cluster: DeclaredCluster, { bridge, podDefaults }: Peer): string[] {
  const chosen = environmentOf(managedSpecOf(cluster)).some(({ name }) =>
    name.endsWith('_SKIP_CLIENT_SAN_VERIFICATION'),
  );
  const flag = `--${minorOf(cluster.spec.version) < 6 ? 'experimental-' : ''}peer-skip-client-san-verification=true`;
  return bridge || (podDefaults.meshAware && !chosen) ? [flag] : [];
}

/** etcd keeps all history by default, and so fills any quota in the end. */
function compactionFlags(cluster: DeclaredCluster): string[] {
  const chosen = environmentOf(managedSpecOf(cluster)).some(({ name }) => name.startsWith('ETCD_AUTO_COMPACTION_'));
  return chosen ? [] : ['--auto-compaction-mode=periodic', '--auto-compaction-retention=1h'];
}

function flagsFor(cluster: DeclaredCluster, peer: Peer, clientTrust: string): string[] {
  const { scheme } = new NativeNames(cluster);
  return [
    `--name=${peer.name}`,
    // A folder below the mount point: etcd wants to own it, and a new volume holds lost+found.
    `--data-dir=${DATA_PATH}/data`,
    `--listen-client-urls=${scheme}://0.0.0.0:${CLIENT_PORT}`,
    `--listen-peer-urls=${scheme}://0.0.0.0:${PEER_PORT}`,
    `--listen-metrics-urls=http://0.0.0.0:${METRICS_PORT}`,
    `--advertise-client-urls=${peer.clientUrl}`,
    ...(peer.bridge?.isLasting ? [] : [`--initial-advertise-peer-urls=${advertisedUrlsOf(peer).join(',')}`]),
    ...compactionFlags(cluster),
    ...(scheme === 'https' ? [...tlsFlags(clientTrust), ...behindNatFlags(cluster, peer)] : []),
    ...managedSpecOf(cluster).args,
  ];
}

/** A member's pod. It needs no shell in the image. `clientTrust` is the file with the CAs of the client port. */
export function podSpecFor(cluster: DeclaredCluster, peer: Peer, clientTrust = 'ca.crt'): V1PodSpec {
  const { tls, pod } = managedSpecOf(cluster);
  const { claim, secret, bootstrap } = peerObjectNames(peer);
  const bootstrapEnv = BOOTSTRAP_VARIABLES.map((name) => ({
    name,
    valueFrom: { configMapKeyRef: { name: bootstrap, key: name } },
  }));
  // The key goes before the pod does when the bridge is closed.
  const peerUrls = {
    name: PEER_URLS_VARIABLE,
    valueFrom: { configMapKeyRef: { name: bootstrap, key: PEER_URLS_VARIABLE, optional: true } },
  };
  const sidecars = (pod.sidecars ?? []).map((one): V1Container => ({
    ...one,
    securityContext: containerSecurityContext(one.securityContext),
  }));
  return {
    ...podBasics(cluster, peer.podDefaults, spreadingOf(cluster, peer.podDefaults)),
    initContainers: unlessEmpty(sidecars.filter(({ restartPolicy }) => restartPolicy)),
    containers: [
      {
        ...etcdContainerBasics(cluster, peer.podDefaults),
        name: 'etcd',
        command: ['etcd'],
        args: flagsFor(cluster, peer, clientTrust),
        env: [
          ...bootstrapEnv,
          ...(peer.bridge?.isLasting ? [peerUrls] : []),
          ...((pod.env ?? []) as typeof bootstrapEnv),
        ],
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
          ...(pod.volumeMounts ?? []),
        ],
      },
      ...sidecars.filter(({ restartPolicy }) => !restartPolicy),
    ],
    volumes: [
      { name: 'data', persistentVolumeClaim: { claimName: claim } },
      ...(tls.enabled ? [{ name: 'tls', secret: { secretName: secret, defaultMode: 0o440 } }] : []),
      ...(pod.volumes ?? []),
    ],
  };
}
