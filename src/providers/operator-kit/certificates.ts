import { z } from 'zod';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { decodeSecretData, secretDataOf } from '../../api/secret.js';
import { describeObject, SECRET, type KubeSecret, type ObjectReference } from '../../clients/kube/objects.js';
import { CLUSTER_LABEL, desired, type Desired } from '../../clients/kube/owned-objects.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { ClusterScope, Declaration, Vault } from '../../core/contract/provider.js';
import { canonicalJson, fingerprint, parseJson, sameJson } from '../../lib/json.js';
import { AUTHORITY_VAULT_KEY, openAuthority, trustBundleOf, withoutExpiredCas, type Authority } from './authority.js';
import { referenceTo } from './managed-spec.js';
import {
  isSignedBy,
  issueCertificate,
  renewalTimeOf,
  requestOf,
  type CertificateRequest,
  type KeyPair,
} from './x509.js';

interface Issued extends KeyPair {
  request: CertificateRequest;
  /** A fingerprint of the CA that signed the certificate. */
  issuer: string;
}

const CLIENT = 'client';
const HUB_CLIENT = 'hub-client';
/** Should users turn on etcd's own authentication, a certificate's common name is the user that it logs in as. */
const HUB_USER = 'root';

/** A key of the CA's Secret from the first rotation on, for a hub that has lost its database. */
const ROTATION_KEY = 'rotation.json';

const rotationSchema = z.object({
  next: z.object({ cert: z.string(), key: z.string() }).optional(),
  former: z.object({ cert: z.string(), bridge: z.string(), until: z.iso.datetime() }).optional(),
  predecessors: z.array(z.object({ cert: z.string(), key: z.string().optional(), bridge: z.string() })).optional(),
});

export function secretOf(metadata: ObjectReference, type: string, files: Record<string, string>): Desired<KubeSecret> {
  return desired(SECRET, { metadata, type, data: secretDataOf({ stringData: files }) });
}

/** Issues certificates from a cluster's CA. Each is stored before it is used, so a second run gives the same result. */
export class CertificateIssuer {
  private constructor(
    private readonly scope: ClusterScope,
    readonly authority: Authority,
  ) {}

  static async open(scope: ClusterScope): Promise<CertificateIssuer> {
    return new CertificateIssuer(scope, await openAuthority(scope));
  }

  /** Issues again when the request or the CA has changed, or when two thirds of the certificate's life have passed. */
  async certificate(name: string, request: CertificateRequest): Promise<KeyPair> {
    const { vault, cluster } = this.scope;
    const issuer = fingerprint(this.authority.cert);
    const stored = await vault.read<Issued>(name);
    if (stored?.issuer === issuer && sameJson(stored.request, request) && new Date() < renewalTimeOf(stored))
      return stored;
    const pair = await issueCertificate(
      this.authority,
      request,
      maintenancePolicyOf(cluster.spec).certificateLifetimeMs,
    );
    await vault.write(name, { ...pair, request, issuer });
    return pair;
  }
}

export function caSecretName({ name }: Declaration): string {
  return `${name}-ca`;
}

export function clientSecretName({ name }: Declaration): string {
  return `${name}-client-tls`;
}

/** The Secrets that every cluster with certificates from the hub has: its CA, and a certificate for applications. */
export async function clusterSecrets(
  scope: ClusterScope,
): Promise<{ ca: Desired<KubeSecret>; client: Desired<KubeSecret> }> {
  const { cluster } = scope;
  const certificates = await CertificateIssuer.open(scope);
  const { authority } = certificates;
  await certificates.certificate(HUB_CLIENT, { commonName: HUB_USER, hosts: [] });
  const client = await certificates.certificate(CLIENT, { commonName: `${cluster.name}-client`, hosts: [] });
  const tlsSecret = (name: string, { cert, key }: KeyPair, more = {}): Desired<KubeSecret> =>
    secretOf(referenceTo(cluster, name), 'kubernetes.io/tls', {
      'ca.crt': trustBundleOf(authority),
      'tls.crt': cert,
      'tls.key': key,
      ...more,
    });
  const { next, former, predecessors } = authority;
  const rotation = (next ?? former ?? predecessors?.[0]) && {
    [ROTATION_KEY]: canonicalJson({ next, former, predecessors }),
  };
  return {
    ca: tlsSecret(caSecretName(cluster), authority, rotation),
    client: tlsSecret(clientSecretName(cluster), client),
  };
}

/** Where an issued certificate is kept downstream: its Secret, and the key `<file>.crt` beside `<file>.key`. */
export interface CertificateLocation {
  secret: string;
  file: string;
}

async function readIssued(
  scope: ClusterScope,
  { secret, file }: CertificateLocation,
): Promise<[KubeSecret, KeyPair] | undefined> {
  const found = await scope.objects.fetch(SECRET, referenceTo(scope.cluster, secret));
  if (found?.metadata.labels?.[CLUSTER_LABEL] !== scope.cluster.name) return undefined;
  const { [`${file}.crt`]: cert = '', [`${file}.key`]: key = '' } = decodeSecretData(found.data ?? {});
  // A member's file may go on with the cross-certificates from earlier CAs.
  return [found, { cert: cert.replace(/(?<=-----END CERTIFICATE-----\n).*/s, ''), key }];
}

/**
 * Takes the CA and the certificates that an earlier hub issued back into the vault, and returns their Secrets.
 * `leaves` is keyed by name in the vault. A certificate that is missing or damaged is issued again later.
 */
export async function recoverCertificates(
  scope: ClusterScope,
  leaves: Record<string, CertificateLocation>,
): Promise<KubeSecret[]> {
  const { cluster, vault } = scope;
  const [caSecret, authority] = (await readIssued(scope, { secret: caSecretName(cluster), file: 'tls' })) ?? [];
  if (!caSecret || !authority || !isSignedBy(authority, authority)) {
    const name = describeObject(SECRET, referenceTo(cluster, caSecretName(cluster)));
    const message = `${name} is missing, damaged or not from a hub, so the members' CA is unknown. Restore that Secret.`;
    throw new RequeueError(blocked('AuthorityMissing', message));
  }
  const rotation = parseJson(decodeSecretData(caSecret.data ?? {})[ROTATION_KEY] ?? '');
  await vault.write(AUTHORITY_VAULT_KEY, { ...authority, ...rotationSchema.safeParse(rotation).data });
  const issuer = fingerprint(authority.cert);
  const secrets = new Map([[caSecret.metadata.name, caSecret]]);
  const places = { [CLIENT]: { secret: clientSecretName(cluster), file: 'tls' }, ...leaves };
  for (const [name, place] of Object.entries(places)) {
    const [secret, pair] = (await readIssued(scope, place)) ?? [];
    if (secret) secrets.set(place.secret, secret);
    if (pair && isSignedBy(pair, authority)) await vault.write(name, { ...pair, request: requestOf(pair), issuer });
  }
  return [...secrets.values()];
}

/** The credentials that the hub itself connects with, or `undefined` until they have been issued. */
export async function hubCredentials(vault: Vault): Promise<({ ca: string } & KeyPair) | undefined> {
  const [authority, client] = await Promise.all([
    vault.read<Authority>(AUTHORITY_VAULT_KEY),
    vault.read<KeyPair>(HUB_CLIENT),
  ]);
  return authority && client && { ca: trustBundleOf(withoutExpiredCas(authority)), cert: client.cert, key: client.key };
}
