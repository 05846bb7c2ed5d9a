import { X509Certificate } from 'node:crypto';
import { describeObject, SECRET, type ObjectReference, type Secret } from '../../kube/objects.js';
import { CLUSTER_LABEL, desired, type Desired } from '../../kube/owned-objects.js';
import { decodeSecretData, secretDataOf } from '../../resources/secret.js';
import { sameJson } from '../../support/json.js';
import { blocked, HeldUp } from '../hook-result.js';
import type { ClusterScope, Declaration, Vault } from '../provider.js';
import { referenceTo } from './managed-spec.js';
import {
  createAuthority,
  isSignedBy,
  issueCertificate,
  requestOf,
  type CertificateRequest,
  type KeyPair,
} from './x509.js';

interface Issued extends KeyPair {
  request: CertificateRequest;
}

const AUTHORITY = 'ca';
const CLIENT = 'client';
const HUB_CLIENT = 'hub-client';
/** Should users turn on etcd's own authentication, a certificate's common name is the user that it logs in as. */
const HUB_USER = 'root';

function isDueForRenewal({ cert }: KeyPair): boolean {
  const { validFrom, validTo } = new X509Certificate(cert);
  const [start, end] = [Date.parse(validFrom), Date.parse(validTo)];
  return Date.now() > end - (end - start) / 3;
}

export function secretOf(metadata: ObjectReference, type: string, files: Record<string, string>): Desired<Secret> {
  return desired(SECRET, { metadata, type, data: secretDataOf({ stringData: files }) });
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

export function caSecretName({ name }: Declaration): string {
  return `${name}-ca`;
}

export function clientSecretName({ name }: Declaration): string {
  return `${name}-client-tls`;
}

/** The Secrets that every cluster with certificates from the hub has: its CA, and a certificate for applications. */
export async function clusterSecrets(scope: ClusterScope): Promise<{ ca: Desired<Secret>; client: Desired<Secret> }> {
  const { cluster } = scope;
  const certificates = await Certificates.open(scope);
  const { authority } = certificates;
  await certificates.certificate(HUB_CLIENT, { commonName: HUB_USER, hosts: [] });
  const client = await certificates.certificate(CLIENT, { commonName: `${cluster.name}-client`, hosts: [] });
  const tlsSecret = (name: string, { cert, key }: KeyPair): Desired<Secret> =>
    secretOf(referenceTo(cluster, name), 'kubernetes.io/tls', {
      'ca.crt': authority.cert,
      'tls.crt': cert,
      'tls.key': key,
    });
  return { ca: tlsSecret(caSecretName(cluster), authority), client: tlsSecret(clientSecretName(cluster), client) };
}

/** Where an issued certificate is kept downstream: its Secret, and the key `<file>.crt` beside `<file>.key`. */
export interface CertificatePlace {
  secret: string;
  file: string;
}

async function readIssued(
  scope: ClusterScope,
  { secret, file }: CertificatePlace,
): Promise<[Secret, KeyPair] | undefined> {
  const found = await scope.objects.fetch(SECRET, referenceTo(scope.cluster, secret));
  if (found?.metadata.labels?.[CLUSTER_LABEL] !== scope.cluster.name) return undefined;
  const { [`${file}.crt`]: cert = '', [`${file}.key`]: key = '' } = decodeSecretData(found.data ?? {});
  return [found, { cert, key }];
}

/**
 * Takes the CA and the certificates that an earlier hub issued back into the vault, and returns their Secrets.
 * `leaves` is by name in the vault. One that is missing or damaged is issued again later.
 */
export async function recoverCertificates(
  scope: ClusterScope,
  leaves: Record<string, CertificatePlace>,
): Promise<Secret[]> {
  const { cluster, vault } = scope;
  const [caSecret, authority] = (await readIssued(scope, { secret: caSecretName(cluster), file: 'tls' })) ?? [];
  if (!caSecret || !authority || !isSignedBy(authority, authority)) {
    const name = describeObject(SECRET, referenceTo(cluster, caSecretName(cluster)));
    const message = `${name} is missing, damaged or not from a hub, so the members' CA is unknown. Restore that Secret.`;
    throw new HeldUp(blocked('AuthorityMissing', message));
  }
  await vault.write(AUTHORITY, authority);
  const secrets = new Map([[caSecret.metadata.name, caSecret]]);
  const places = { [CLIENT]: { secret: clientSecretName(cluster), file: 'tls' }, ...leaves };
  for (const [name, place] of Object.entries(places)) {
    const [secret, pair] = (await readIssued(scope, place)) ?? [];
    if (secret) secrets.set(place.secret, secret);
    if (pair && isSignedBy(pair, authority)) await vault.write(name, { ...pair, request: requestOf(pair) });
  }
  return [...secrets.values()];
}

/** What the hub itself connects with, once it has been issued. */
export async function hubCredentials(vault: Vault): Promise<({ ca: string } & KeyPair) | undefined> {
  const [authority, client] = await Promise.all([vault.read<KeyPair>(AUTHORITY), vault.read<KeyPair>(HUB_CLIENT)]);
  return authority && client && { ca: authority.cert, cert: client.cert, key: client.key };
}
