import { CONFIG_MAP, STATEFUL_SET, VOLUME_CLAIM, type VolumeClaim } from '../../clients/kube/objects.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Peer, PeerAddress } from '../../core/contract/peer.js';
import type { ClusterScope, DeclaredCluster } from '../../core/contract/provider.js';
import { parseEndpoint } from '../../lib/address.js';
import { fingerprint } from '../../lib/json.js';
import { crossCertificatesOf, trustBundleOf } from '../operator-kit/authority.js';
import { CertificateIssuer } from '../operator-kit/certificate-issuer.js';
import { secretOf } from '../operator-kit/certificates.js';
import { delegatedBundleOf } from '../operator-kit/delegations.js';
import { claimSpecOf, managedSpecOf, referenceTo } from '../operator-kit/managed-spec.js';
import { advertisedUrlsOf, outsideUrlsOf, REVISION_ANNOTATION, type Workload } from '../operator-kit/member-hooks.js';
import { podMetadata } from '../operator-kit/pod-basics.js';
import { bridgeService } from './moves/bridge-services.js';
import { NativeNames, PEER_COMMON_NAME, PEER_LABEL, VOTER_LABEL } from './names.js';
import { PEER_RECORD_KEY, peerConfigRecordOf } from './peer-record.js';
import { PEER_URLS_VARIABLE, peerObjectNames, podSpecFor, type BOOTSTRAP_VARIABLES } from './pod-template.js';
import { publishedHosts } from './services.js';

/** Changing an annotation makes the kubelet refresh the pod's Secret at once. etcd reads it on each handshake. */
const CERTIFICATES_ANNOTATION = 'etcdhub.dev/certificates';

/** What etcd logs when `bootstrapFor` has given it no member to join. */
const EMPTY_VOLUME_PATTERN = /cannot fetch cluster info from peer urls/;

export type PeerFiles = Record<'ca.crt' | 'server.crt' | 'server.key' | 'peer.crt' | 'peer.key', string> & {
  /** What the client port trusts, if that is more than the peer port does. */
  'client-ca.crt'?: string;
};

/**
 * etcd reads these variables only when its volume is empty. Once the peer has joined they name no other member, so an
 * empty volume can neither found a second cluster nor rejoin this one as a voter that has forgotten its votes.
 */
function bootstrapFor(cluster: DeclaredCluster, peer: Peer): Record<string, string> {
  const joining = peer.state === 'Joining';
  const members = joining ? peer.initialCluster : advertisedUrlsOf(peer).map((url) => `${peer.name}=${url}`);
  const ownUrls = members.flatMap((entry) =>
    entry.startsWith(`${peer.name}=`) ? entry.slice(peer.name.length + 1) : [],
  );
  const variables: Record<(typeof BOOTSTRAP_VARIABLES)[number], string> = {
    ETCD_INITIAL_CLUSTER: members.join(','),
    ETCD_INITIAL_CLUSTER_STATE: joining && peer.bootstrap === 'New' ? 'new' : 'existing',
    ETCD_INITIAL_CLUSTER_TOKEN: cluster.uid,
  };
  return peer.bridge?.isLasting ? { ...variables, [PEER_URLS_VARIABLE]: ownUrls.join(',') } : variables;
}

export async function issuePeerFiles(scope: ClusterScope, peer: Peer): Promise<PeerFiles> {
  const names = new NativeNames(scope.cluster);
  const certificates = await CertificateIssuer.open(scope);
  const host = names.hostOf(peer.name);
  const service = [names.clientService, `${names.clientService}.${names.namespace}`, names.clientHost];
  const hosts = [
    host,
    `${host}.cluster.local`,
    ...service,
    `${names.clientHost}.cluster.local`,
    'localhost',
    '127.0.0.1',
  ];
  const server = await certificates.certificate(`${peer.name}-server`, {
    commonName: peer.name,
    hosts: [
      ...new Set([...hosts, ...publishedHosts(scope.published), ...(scope.cluster.spec.expose?.hostnames ?? [])]),
    ],
  });
  const outside = outsideUrlsOf(peer).flatMap((url) => parseEndpoint(url)?.host ?? []);
  const own = await certificates.certificate(`${peer.name}-peer`, {
    commonName: PEER_COMMON_NAME,
    hosts: [host, ...outside],
  });
  const [trusted, delegated] = [trustBundleOf(certificates.authority), await delegatedBundleOf(scope.vault)];
  return {
    'ca.crt': trusted,
    ...(delegated && { 'client-ca.crt': trusted + delegated }),
    'server.crt': server.cert + crossCertificatesOf(certificates.authority),
    'server.key': server.key,
    'peer.crt': own.cert,
    'peer.key': own.key,
  };
}

export function claimFor(cluster: DeclaredCluster, peer: PeerAddress): Desired<VolumeClaim> {
  return desired(VOLUME_CLAIM, {
    metadata: { ...referenceTo(cluster, peerObjectNames(peer).claim), labels: { [PEER_LABEL]: peer.name } },
    spec: claimSpecOf(managedSpecOf(cluster)),
  });
}

export function workloadFor(
  cluster: DeclaredCluster,
  peer: Peer,
  ownerLabels: Record<string, string>,
  files: Partial<PeerFiles> | undefined,
): Workload {
  const { pod } = managedSpecOf(cluster);
  const names = new NativeNames(cluster);
  const { namespace } = names;
  const { secret, bootstrap } = peerObjectNames(peer);
  const labels = { [PEER_LABEL]: peer.name };
  const clientTrust = files?.['client-ca.crt'] ? 'client-ca.crt' : 'ca.crt';
  const [metadata, spec] = [podMetadata(cluster, peer.podDefaults), podSpecFor(cluster, peer, clientTrust)];
  // etcd reads the CAs that it trusts only when it starts.
  const revision = fingerprint([spec, pod.labels, pod.annotations, files?.[clientTrust]]);
  const serving = peer.state === 'Joined' || (peer.state === 'Joining' && peer.bootstrap === 'New');
  const role = { [VOTER_LABEL]: String(serving) };
  const annotations = files && { [CERTIFICATES_ANNOTATION]: fingerprint([files['server.crt'], files['peer.crt']]) };
  const objects: Desired[] = [
    ...(peer.bridge ? [bridgeService(cluster, peer, peer.bridge)] : []),
    ...(files ? [secretOf({ namespace, name: secret }, 'Opaque', files)] : []),
    desired(CONFIG_MAP, {
      metadata: { name: bootstrap, namespace, labels },
      data: { ...bootstrapFor(cluster, peer), [PEER_RECORD_KEY]: peerConfigRecordOf(peer) },
    }),
    desired(STATEFUL_SET, {
      metadata: { name: peer.name, namespace, labels },
      spec: {
        replicas: 1,
        serviceName: names.peerService,
        // The hub restarts members itself, one at a time.
        updateStrategy: { type: 'OnDelete' },
        selector: { matchLabels: { ...names.selector, ...labels } },
        template: {
          metadata: {
            labels: { ...metadata.labels, ...ownerLabels, ...labels, ...role },
            annotations: { ...metadata.annotations, ...annotations, [REVISION_ANNOTATION]: revision },
          },
          spec,
        },
      },
    }),
  ];
  return {
    volume: claimFor(cluster, peer),
    objects,
    pod: {
      name: names.podOf(peer.name),
      namespace,
      revision,
      labels: role,
      annotations: annotations ?? {},
      emptyVolumeSign: EMPTY_VOLUME_PATTERN,
    },
  };
}
