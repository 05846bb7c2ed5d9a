import { CLUSTER_LABEL } from '../../clients/kube/owned-objects.js';
import type { PeerAddress } from '../../core/contract/peer.js';
import type { Declaration } from '../../core/contract/provider.js';
import { caSecretName, clientSecretName } from '../operator-kit/certificates.js';
import { CLIENT_PORT, managedSpecOf, PEER_PORT } from '../operator-kit/managed-spec.js';

export const METRICS_PORT = 2381;

export const PEER_LABEL = 'etcdhub.dev/peer';
/** Keeps a learner, which refuses most calls, out of the client Service. */
export const VOTER_LABEL = 'etcdhub.dev/voter';

/** On objects that exist only for a move or a spread: the Services that another context dials, and the trial and probe pods. */
export const MOVE_LABEL = 'etcdhub.dev/move';

/** Only this common name may speak on the peer port, so an application's certificate cannot. */
export const PEER_COMMON_NAME = 'etcdhub-peer';

/** The names of one cluster's objects. Users' scripts and applications depend on them. */
export class NativeNames {
  readonly namespace: string;
  readonly scheme: 'http' | 'https';
  readonly clientService: string;
  readonly peerService: string;
  readonly caSecret: string;
  readonly clientSecret: string;
  /** Selects the cluster's pods. It leaves out the UID, since a StatefulSet's selector can never change. */
  readonly selector: Record<string, string>;

  constructor(private readonly cluster: Declaration) {
    const spec = managedSpecOf(cluster);
    this.namespace = spec.targetNamespace;
    this.scheme = spec.tls.enabled ? 'https' : 'http';
    this.clientService = cluster.spec.expose?.serviceName ?? `${cluster.name}-client`;
    this.peerService = `${cluster.name}-peers`;
    this.caSecret = caSecretName(cluster);
    this.clientSecret = clientSecretName(cluster);
    this.selector = { [CLUSTER_LABEL]: cluster.name };
  }

  /** Ends at `.svc`, which resolves whatever the cluster's DNS domain is. */
  get clientHost(): string {
    return `${this.clientService}.${this.namespace}.svc`;
  }

  podOf(peerName: string): string {
    return `${peerName}-0`;
  }

  hostOf(peerName: string): string {
    return `${this.podOf(peerName)}.${this.peerService}.${this.namespace}.svc`;
  }

  peer(ordinal: number): PeerAddress {
    const name = `${this.cluster.name}-${ordinal}`;
    const origin = `${this.scheme}://${this.hostOf(name)}`;
    return { name, peerUrl: `${origin}:${PEER_PORT}`, clientUrl: `${origin}:${CLIENT_PORT}` };
  }
}

export function namePeer(cluster: Declaration, ordinal: number): PeerAddress {
  return new NativeNames(cluster).peer(ordinal);
}
