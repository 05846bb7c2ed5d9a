import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { createPrivateKey, KeyObject, randomBytes, webcrypto, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import type { ClientSubject, KeyPair } from '../../core/contract/client-authority.js';

export interface CertificateRequest extends ClientSubject {
  /** Host names and IP addresses. With none, the certificate is for a client only. */
  hosts: string[];
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const CURVES: Record<string, { namedCurve: string; hash: string } | undefined> = {
  prime256v1: ALGORITHM,
  secp384r1: { namedCurve: 'P-384', hash: 'SHA-384' },
  secp521r1: { namedCurve: 'P-521', hash: 'SHA-512' },
};
const DAY_MS = 86_400_000;
/** A node whose clock is behind the hub's must still accept a new certificate. */
const BACKDATE_MS = 3_600_000;

const [NAME_CONSTRAINTS, ANY_USE] = ['2.5.29.30', '2.5.29.37.0'];

const crypto = webcrypto as unknown as Crypto;

function validity(lifetimeMs: number): { serialNumber: string; notBefore: Date; notAfter: Date } {
  return {
    // The leading 01 keeps the number positive.
    serialNumber: `01${randomBytes(15).toString('hex')}`,
    notBefore: new Date(Date.now() - BACKDATE_MS),
    notAfter: new Date(Date.now() + lifetimeMs),
  };
}

function generateKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

function privateKeyOf(keys: CryptoKeyPair): string {
  return KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
}

function toPem(certificate: x509.X509Certificate, keys: CryptoKeyPair): KeyPair {
  return { cert: `${certificate.toString('pem')}\n`, key: privateKeyOf(keys) };
}

/** `undefined` for a key that etcd could not verify a signature of. */
export function signingAlgorithmOf({ asymmetricKeyType, asymmetricKeyDetails }: KeyObject): Algorithm | undefined {
  if (asymmetricKeyType === 'rsa') return { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' } as Algorithm;
  if (asymmetricKeyType === 'ed25519') return { name: 'Ed25519' };
  const curve = CURVES[asymmetricKeyDetails?.namedCurve ?? ''];
  return curve && { ...curve, name: 'ECDSA' };
}

/** OpenSSL finds a certificate's issuer by this ID, which each CA may compute in its own way. */
async function keyIdOf(authority: x509.X509Certificate): Promise<string> {
  const stated = authority.getExtension(x509.SubjectKeyIdentifierExtension);
  return (stated ?? (await x509.SubjectKeyIdentifierExtension.create(authority.publicKey, false, crypto))).keyId;
}

function authorityExtensions(keyId: x509.SubjectKeyIdentifierExtension, depth: number): x509.Extension[] {
  return [
    new x509.BasicConstraintsExtension(true, depth, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    keyId,
  ];
}

async function sign(
  authority: KeyPair,
  lifetimeMs: number,
  content: { subject: x509.Name | x509.JsonName; publicKey: CryptoKey | x509.PublicKey; extensions: x509.Extension[] },
): Promise<x509.X509Certificate> {
  const issuer = new x509.X509Certificate(authority.cert);
  const issuerKey = createPrivateKey(authority.key);
  const algorithm = signingAlgorithmOf(issuerKey) ?? ALGORITHM;
  const keyBytes = issuerKey.export({ type: 'pkcs8', format: 'der' });
  return x509.X509CertificateGenerator.create(
    {
      ...validity(lifetimeMs),
      ...content,
      issuer: issuer.subjectName,
      signingAlgorithm: algorithm,
      signingKey: await crypto.subtle.importKey('pkcs8', keyBytes, algorithm, false, ['sign']),
      extensions: [...content.extensions, new x509.AuthorityKeyIdentifierExtension(await keyIdOf(issuer))],
    },
    crypto,
  );
}

export async function createAuthority(commonName: string, lifetimeMs = DAY_MS): Promise<KeyPair> {
  const keys = await generateKeys();
  // A path length of 1 lets the CA sign one other CA: its successor.
  const extensions = authorityExtensions(
    await x509.SubjectKeyIdentifierExtension.create(keys.publicKey, false, crypto),
    1,
  );
  const parameters = { ...validity(lifetimeMs), name: [{ CN: [commonName] }], signingAlgorithm: ALGORITHM, keys };
  return toPem(await x509.X509CertificateGenerator.createSelfSigned({ ...parameters, extensions }, crypto), keys);
}

/** A certificate by which a client that trusts only `authority` accepts what `successor` signs. */
export async function crossSign(authority: KeyPair, successor: Pick<KeyPair, 'cert'>): Promise<string> {
  const signed = new x509.X509Certificate(successor.cert);
  const { subjectName: subject, publicKey } = signed;
  const extensions = authorityExtensions(new x509.SubjectKeyIdentifierExtension(await keyIdOf(signed)), 0);
  const certificate = await sign(authority, +expiryOf(authority) - Date.now(), { subject, publicKey, extensions });
  return `${certificate.toString('pem')}\n`;
}

function subjectOf({ commonName, organization }: ClientSubject): x509.JsonName {
  return [...(organization ? [{ O: [organization] }] : []), ...(commonName ? [{ CN: [commonName] }] : [])];
}

function leafExtensions(hosts: string[]): x509.Extension[] {
  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  const names = hosts.map((value): x509.JsonGeneralName => ({ type: isIP(value) ? 'ip' : 'dns', value }));
  return [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    // A member also dials: its peers, and itself for the JSON gateway.
    new x509.ExtendedKeyUsageExtension(hosts.length > 0 ? [serverAuth, clientAuth] : [clientAuth]),
    ...(hosts.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
  ];
}

export async function issueCertificate(
  authority: KeyPair,
  request: CertificateRequest,
  lifetimeMs = DAY_MS,
): Promise<KeyPair> {
  const keys = await generateKeys();
  const content = { subject: subjectOf(request), publicKey: keys.publicKey, extensions: leafExtensions(request.hosts) };
  return toPem(await sign(authority, lifetimeMs, content), keys);
}

/** A new key, and a request to sign it, in PEM. */
export async function createSigningRequest(request: CertificateRequest): Promise<{ csr: string; key: string }> {
  const keys = await generateKeys();
  const content = { name: subjectOf(request), extensions: leafExtensions(request.hosts) };
  const csr = await x509.Pkcs10CertificateRequestGenerator.create(
    { ...content, keys, signingAlgorithm: ALGORITHM },
    crypto,
  );
  return { csr: `${csr.toString('pem')}\n`, key: privateKeyOf(keys) };
}

/** What a CA's own certificate forbids it. */
export function constraintsOf({ cert }: Pick<KeyPair, 'cert'>): {
  signsCas: boolean;
  limitsNames: boolean;
  limitsUses: boolean;
} {
  const certificate = new x509.X509Certificate(cert);
  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  const uses = certificate.getExtension(x509.ExtendedKeyUsageExtension)?.usages;
  return {
    signsCas: certificate.getExtension(x509.BasicConstraintsExtension)?.pathLength !== 0,
    limitsNames: certificate.getExtension(NAME_CONSTRAINTS) !== null,
    limitsUses:
      uses !== undefined && !uses.includes(ANY_USE) && !(uses.includes(clientAuth) && uses.includes(serverAuth)),
  };
}

export function expiryOf({ cert }: Pick<KeyPair, 'cert'>): Date {
  return new Date(new X509Certificate(cert).validTo);
}

/** The time at which two thirds of the certificate's life have passed. `issuedAt` is for one that the hub did not sign. */
export function renewalTimeOf({ cert, issuedAt }: { cert: string; issuedAt?: number }): Date {
  const { validFrom, validTo } = new X509Certificate(cert);
  const [start, end] = [issuedAt ?? Date.parse(validFrom) + BACKDATE_MS, Date.parse(validTo)];
  return new Date(end - Math.round((end - start) / 3));
}

/** Also false when either certificate is not PEM, or the key is not the certificate's. */
export function isSignedBy({ cert, key }: KeyPair, authority: Pick<KeyPair, 'cert'>): boolean {
  try {
    const certificate = new X509Certificate(cert);
    return (
      certificate.checkPrivateKey(createPrivateKey(key)) &&
      certificate.verify(new X509Certificate(authority.cert).publicKey)
    );
  } catch {
    return false;
  }
}

/** The request that a certificate was issued for. */
export function requestOf({ cert }: KeyPair): CertificateRequest {
  const certificate = new x509.X509Certificate(cert);
  const names = certificate.getExtension(x509.SubjectAlternativeNameExtension)?.names.items ?? [];
  return { commonName: certificate.subjectName.getField('CN')[0], hosts: names.map(({ value }) => value) };
}
