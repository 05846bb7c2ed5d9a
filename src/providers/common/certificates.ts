import { X509Certificate } from 'node:crypto';
import { SECRET, type Secret } from '../../kube/objects.js';
import { desired, type Desired } from '../../kube/owned-objects.js';
import { secretDataOf } from '../../resources/secret.js';
import { sameJson } from '../../support/json.js';
import type { ClusterScope, Vault } from '../provider.js';
import { Names } from './names.js';
import { createAuthority, issueCertificate, type CertificateRequest, type KeyPair } from './x509.js';

interface Issued extends KeyPair {
  request: CertificateRequest;
}

const AUTHORITY = 'ca';
const HUB_CLIENT = 'hub-client';
/** Should users turn on etcd's own authentication, a certificate's common name is the user that it logs in as. */
const HUB_USER = 'root';
/** Only this common name may speak on the peer port, so an application's certificate cannot. */
export const PEER_COMMON_NAME = 'etcdhub-peer';

function isDueForRenewal({ cert }: KeyPair): boolean {
  const { validFrom, validTo } = new X509Certificate(cert);
  const [start, end] = [Date.parse(validFrom), Date.parse(validTo)];
  return Date.now() > end - (end - start) / 3;
}

export function secretOf(
  namespace: string,
  name: string,
  type: string,
  files: Record<string, string>,
): Desired<Secret> {
  return desired(SECRET, { metadata: { name, namespace }, type, data: secretDataOf({ stringData: files }) });
}

/** A cluster's CA and what it has signed. Each is stored before it is used, so a second run gives the same result. */
export class Certificates {
  private constructor(
    private readonly vault: Vault,
    readonly authority: KeyPair,
  ) {}

  static async open({ vault, cluster }: ClusterScope): Promise<Certificates> {
    let authority = await vault.read<KeyPair>(AUTHORITY);
    if (!authority) {
      authority = await createAuthority(`etcdhub ${cluster.name} CA`);
      await vault.write(AUTHORITY, authority);
    }
    return new Certificates(vault, authority);
  }

  /** Issues again when the request has changed, or when two thirds of the certificate's life have passed. */
  async certificate(name: string, request: CertificateRequest): Promise<KeyPair> {
    const stored = await this.vault.read<Issued>(name);
    if (stored && sameJson(stored.request, request) && !isDueForRenewal(stored)) return stored;
    const issued = { ...(await issueCertificate(this.authority, request)), request };
    await this.vault.write(name, issued);
    return issued;
  }
}

/** The Secrets that belong to the cluster as a whole. */
export async function clusterSecrets(scope: ClusterScope): Promise<Desired[]> {
  const { namespace, caSecret, clientSecret } = new Names(scope.cluster);
  const certificates = await Certificates.open(scope);
  const { authority } = certificates;
  await certificates.certificate(HUB_CLIENT, { commonName: HUB_USER, hosts: [] });
  const client = await certificates.certificate('client', { commonName: `${scope.cluster.name}-client`, hosts: [] });
  const tlsSecret = (name: string, { cert, key }: KeyPair): Desired =>
    secretOf(namespace, name, 'kubernetes.io/tls', { 'ca.crt': authority.cert, 'tls.crt': cert, 'tls.key': key });
  return [tlsSecret(caSecret, authority), tlsSecret(clientSecret, client)];
}

/** What the hub itself connects with, once it has been issued. */
export async function hubCredentials(vault: Vault): Promise<({ ca: string } & KeyPair) | undefined> {
  const [authority, client] = await Promise.all([vault.read<KeyPair>(AUTHORITY), vault.read<KeyPair>(HUB_CLIENT)]);
  return authority && client && { ca: authority.cert, cert: client.cert, key: client.key };
}
