import { X509Certificate } from 'node:crypto';
import { z } from 'zod';
import { decodeSecretData, secretDataOf } from '../../api/secret.js';
import { ROOT } from '../../clients/etcd/users.js';
import { describeObject, SECRET, type KubeSecret, type ObjectReference } from '../../clients/kube/objects.js';
import { CLUSTER_LABEL, desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { KeyPair } from '../../core/contract/client-authority.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { ClusterScope, Declaration, Vault } from '../../core/contract/provider.js';
import { canonicalJson, fingerprint, isEmpty, parseJson } from '../../lib/json.js';
import { readNamedAuthority } from './authority-sources.js';
import { AUTHORITY_VAULT_KEY, clientBundleOf, readAuthority, type Authority } from './authority.js';
import { CertificateIssuer } from './certificate-issuer.js';
import { delegationsSchema, readDelegations, storeDelegations } from './delegations.js';
import { referenceTo } from './managed-spec.js';
import type { Signer } from './outside-authority.js';
import { isSignedBy, requestOf } from './x509.js';

const CLIENT = 'client';
const HUB_CLIENT = 'hub-client';

/** Keys of the CA's Secret, for a hub that has lost its database. Each is left out while it has nothing to say. */
const [ROTATION_KEY, DELEGATIONS_KEY] = ['rotation.json', 'delegations.json'];

const signerSchema = z.object({
  cert: z.string(),
  key: z.string().optional(),
  source: z.enum(['Secret', 'Issuer']).optional(),
  chain: z.array(z.string()).optional(),
});

const rotationSchema = signerSchema.pick({ source: true, chain: true }).extend({
  next: signerSchema.optional(),
  former: signerSchema.extend({ bridge: z.string(), until: z.iso.datetime() }).optional(),
  predecessors: z.array(signerSchema.extend({ bridge: z.string() })).optional(),
});

export function secretOf(metadata: ObjectReference, type: string, files: Record<string, string>): Desired<KubeSecret> {
  return desired(SECRET, { metadata, type, data: secretDataOf({ stringData: files }) });
}

/** The key of a company's CA is good for more than this cluster, so no context gets it. */
function withoutForeignKey<Ca extends Signer>(ca: Ca): Ca {
  return ca.source ? { ...ca, key: undefined } : ca;
}

function rotationRecordOf({ source, chain, next, former, predecessors }: Authority): Record<string, string> {
  if (!(source ?? next ?? former ?? predecessors?.[0])) return {};
  const others = { next: next && withoutForeignKey(next), former, predecessors: predecessors?.map(withoutForeignKey) };
  return { [ROTATION_KEY]: canonicalJson({ source, chain, ...others }) };
}

/** With etcd's logins on, this is the user that the client Secret logs in as. */
export function clientNameOf({ name }: Declaration): string {
  return `${name}-client`;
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
  await certificates.certificate(HUB_CLIENT, { commonName: ROOT, hosts: [] });
  const client = await certificates.certificate(CLIENT, { commonName: clientNameOf(cluster), hosts: [] });
  const { authority } = certificates;
  const tlsSecret = (name: string, { cert, key = '' }: Signer, more = {}): Desired<KubeSecret> =>
    secretOf(referenceTo(cluster, name), 'kubernetes.io/tls', {
      'ca.crt': clientBundleOf(authority),
      'tls.crt': cert,
      'tls.key': key,
      ...more,
    });
  const delegations = await readDelegations(scope.vault);
  const records = {
    ...rotationRecordOf(authority),
    ...(!isEmpty(delegations) && { [DELEGATIONS_KEY]: canonicalJson(delegations) }),
  };
  return {
    ca: tlsSecret(caSecretName(cluster), withoutForeignKey(authority), records),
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
  // A file may go on with intermediates, and with the cross-certificates from earlier CAs.
  return [found, { cert: cert.replace(/(?<=-----END CERTIFICATE-----\n).*/s, ''), key }];
}

async function recoverAuthority(scope: ClusterScope): Promise<[KubeSecret, Authority]> {
  const { cluster } = scope;
  const [secret, pair] = (await readIssued(scope, { secret: caSecretName(cluster), file: 'tls' })) ?? [];
  const rotation = rotationSchema.safeParse(parseJson(decodeSecretData(secret?.data ?? {})[ROTATION_KEY] ?? '')).data;
  const missing = (message: string): RequeueError => new RequeueError(blocked('AuthorityMissing', message));
  if (!secret || !pair?.cert || !(rotation?.source ?? isSignedBy(pair, pair))) {
    const name = describeObject(SECRET, referenceTo(cluster, caSecretName(cluster)));
    throw missing(`${name} is missing, damaged or not from a hub, so the members' CA is unknown. Restore that Secret.`);
  }
  if (!rotation?.source) return [secret, { ...pair, ...rotation }];
  // The hub's own certificate must be issued again, by a CA that the members trust already.
  const named = await readNamedAuthority(scope);
  if (named ? named.cert !== pair.cert : !scope.isDryRun)
    throw missing(
      `The members trust another CA than spec.tls names. Name that of Secret ${secret.metadata.name} first, and change it afterwards.`,
    );
  return [secret, { ...rotation, cert: pair.cert, ...named }];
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
  const [caSecret, authority] = await recoverAuthority(scope);
  await vault.write(AUTHORITY_VAULT_KEY, authority);
  const delegations = parseJson(decodeSecretData(caSecret.data ?? {})[DELEGATIONS_KEY] ?? '');
  if (delegations) await storeDelegations(vault, delegationsSchema.safeParse(delegations).data ?? {});
  const issuer = fingerprint(authority.cert);
  const secrets = new Map([[caSecret.metadata.name, caSecret]]);
  const places = { [CLIENT]: { secret: clientSecretName(cluster), file: 'tls' }, ...leaves };
  for (const [name, place] of Object.entries(places)) {
    const [secret, pair] = (await readIssued(scope, place)) ?? [];
    if (secret) secrets.set(place.secret, secret);
    if (!pair || !isSignedBy(pair, authority)) continue;
    const issuedAt = authority.key ? undefined : Date.parse(new X509Certificate(pair.cert).validFrom);
    await vault.write(name, { ...pair, request: requestOf(pair), issuer, issuedAt });
  }
  return [...secrets.values()];
}

/** The credentials that the hub itself connects with, or `undefined` until they have been issued. */
export async function hubCredentials(vault: Vault): Promise<({ ca: string } & KeyPair) | undefined> {
  const [authority, client] = await Promise.all([readAuthority(vault), vault.read<KeyPair>(HUB_CLIENT)]);
  return authority && client && { ca: clientBundleOf(authority), cert: client.cert, key: client.key };
}
