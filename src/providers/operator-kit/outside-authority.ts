import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import { constraintsOf, expiryOf, signingAlgorithmOf } from './x509.js';

/** A CA that signs a cluster's certificates. All is PEM. */
export interface Signer {
  cert: string;
  /** The hub has no key of a CA that signs through cert-manager. */
  key?: string;
  /** The CA is not the hub's own, so its key must not leave the hub. */
  source?: 'Secret' | 'Issuer';
  /** The CAs above it, nearest first. Applications trust them too, and members do not. */
  chain?: string[];
}

export const UNUSABLE = 'AuthorityUnusable';

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const MAX_CERTIFICATES = 200;

export function unusableAuthority(message: string): RequeueError {
  return new RequeueError(blocked(UNUSABLE, message));
}

/** The certificates in a file, whatever text is around them. */
export function certificatesIn(text: string, source: string): X509Certificate[] {
  try {
    return (text.match(PEM_CERTIFICATE) ?? [])
      .slice(0, MAX_CERTIFICATES)
      .map((pem) => new X509Certificate(pem.replace(/\s*\n\s*/g, '\n')));
  } catch {
    throw unusableAuthority(`A certificate in ${source} is damaged. Copy it again`);
  }
}

/** Those of `candidates` that lead from the certificate towards its root, nearest first. */
export function issuersOf(certificate: X509Certificate, candidates: X509Certificate[]): X509Certificate[] {
  const chain = [certificate];
  for (const link of chain) {
    const issuer = candidates.find((one) => link.checkIssued(one) && link.verify(one.publicKey));
    if (issuer && !chain.some((one) => one.raw.equals(issuer.raw))) chain.push(issuer);
  }
  return chain.slice(1);
}

/** What a server must send after its own certificate, for a client that trusts only the root. */
export function intermediatesOf({ cert, chain = [], source }: Signer): string {
  const isRoot = (pem: string): boolean => new X509Certificate(pem).checkIssued(new X509Certificate(pem));
  return source ? [cert, ...chain].filter((pem) => !isRoot(pem)).join('') : '';
}

/** Throws a `RequeueError` unless members and clients could use what this CA signs. */
export function signerFrom(
  own: X509Certificate,
  others: X509Certificate[],
  source: string,
): Pick<Signer, 'cert' | 'chain'> {
  if (!own.ca) throw unusableAuthority(`The certificate in ${source} is not that of a CA. Give one with CA:TRUE`);
  const [cert = '', ...chain] = [own, ...issuersOf(own, others)].map(String);
  for (const link of [cert, ...chain].map((pem) => ({ cert: pem }))) {
    const { limitsNames, limitsUses } = constraintsOf(link);
    if (expiryOf(link) <= new Date())
      throw unusableAuthority(`A CA in ${source} expired on ${expiryOf(link).toISOString()}. Renew it`);
    if (limitsNames)
      throw unusableAuthority(
        `A CA in ${source} has name constraints, and the members need names such as localhost. Use another CA`,
      );
    if (limitsUses)
      throw unusableAuthority(
        `A CA in ${source} may not sign for both servers and clients, and each member is both. Use another CA`,
      );
  }
  if (Date.parse(own.validFrom) > Date.now())
    throw unusableAuthority(`The CA in ${source} is not valid until ${own.validFrom}`);
  return { cert, chain };
}

function keyIn(pem: string, source: string): KeyObject {
  try {
    return createPrivateKey(pem.replace(/^\uFEFF/, ''));
  } catch {
    throw unusableAuthority(
      `The key in ${source} is not valid, unencrypted PEM. Remove its passphrase with openssl pkey`,
    );
  }
}

/** Reads a Secret of the type kubernetes.io/tls, or one with kubeadm's ca.crt and ca.key. Throws a `RequeueError`. */
export function signerInSecret(source: string, values: Record<string, string> | undefined): Signer & { key: string } {
  if (!values) throw unusableAuthority(`${source} does not exist. Apply it, with the CA's tls.crt and tls.key`);
  const pem = values['tls.key'] || values['ca.key'];
  const certificates = certificatesIn([values['tls.crt'], values['ca.crt']].join('\n'), source);
  if (!pem || certificates.length === 0)
    throw unusableAuthority(`${source} needs the CA's certificate as tls.crt, and its key as tls.key, both in PEM`);
  const key = keyIn(pem, source);
  if (!signingAlgorithmOf(key))
    throw unusableAuthority(`The key in ${source} is of a type that etcd cannot check. Use RSA, ECDSA or Ed25519`);
  const own = certificates.find((one) => one.checkPrivateKey(key));
  if (!own) throw unusableAuthority(`The key in ${source} belongs to none of its certificates. Give the CA's own key`);
  // The members would otherwise accept every certificate that a root has signed.
  if (certificates.some((other) => other.ca && other.checkIssued(own) && !other.checkPrivateKey(key)))
    throw unusableAuthority(
      `The key in ${source} is that of ${own.subject.replaceAll('\n', ', ')}, which has issued another CA there. Give the key of that last CA, or remove it`,
    );
  return {
    ...signerFrom(own, certificates, source),
    key: key.export({ type: 'pkcs8', format: 'pem' }).toString(),
    source: 'Secret',
  };
}
