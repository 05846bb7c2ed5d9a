import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { createPrivateKey, KeyObject, randomBytes, webcrypto, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';

/** A certificate and its key, in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface CertificateRequest {
  commonName: string;
  /** Host names and IP addresses. With none, the certificate is for a client only. */
  hosts: string[];
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;
/** A node whose clock is behind the hub's must still accept a new certificate. */
const BACKDATE_MS = 3_600_000;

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

function toPem(certificate: x509.X509Certificate, keys: CryptoKeyPair): KeyPair {
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return { cert: `${certificate.toString('pem')}\n`, key: key.toString() };
}

async function authorityExtensions(publicKey: CryptoKey | x509.PublicKey, depth: number): Promise<x509.Extension[]> {
  return [
    new x509.BasicConstraintsExtension(true, depth, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    await x509.SubjectKeyIdentifierExtension.create(publicKey, false, crypto),
  ];
}

async function sign(
  authority: KeyPair,
  lifetimeMs: number,
  content: { subject: x509.Name | x509.JsonName; publicKey: CryptoKey | x509.PublicKey; extensions: x509.Extension[] },
): Promise<x509.X509Certificate> {
  const issuer = new x509.X509Certificate(authority.cert);
  const issuerKey = createPrivateKey(authority.key).export({ type: 'pkcs8', format: 'der' });
  const issuerId = await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey, false, crypto);
  return x509.X509CertificateGenerator.create(
    {
      ...validity(lifetimeMs),
      ...content,
      issuer: issuer.subjectName,
      signingAlgorithm: ALGORITHM,
      signingKey: await crypto.subtle.importKey('pkcs8', issuerKey, ALGORITHM, false, ['sign']),
      extensions: [...content.extensions, issuerId],
    },
    crypto,
  );
}

export async function createAuthority(commonName: string, lifetimeMs = DAY_MS): Promise<KeyPair> {
  const keys = await generateKeys();
  // A path length of 1 lets the CA sign one other CA: its successor.
  const extensions = await authorityExtensions(keys.publicKey, 1);
  const parameters = { ...validity(lifetimeMs), name: [{ CN: [commonName] }], signingAlgorithm: ALGORITHM, keys };
  return toPem(await x509.X509CertificateGenerator.createSelfSigned({ ...parameters, extensions }, crypto), keys);
}

/** A certificate by which a client that trusts only `authority` accepts what `successor` signs. */
export async function crossSign(authority: KeyPair, successor: KeyPair): Promise<string> {
  const { subjectName: subject, publicKey } = new x509.X509Certificate(successor.cert);
  const extensions = await authorityExtensions(publicKey, 0);
  const certificate = await sign(authority, +expiryOf(authority) - Date.now(), { subject, publicKey, extensions });
  return `${certificate.toString('pem')}\n`;
}

export async function issueCertificate(
  authority: KeyPair,
  { commonName, hosts }: CertificateRequest,
  lifetimeMs = DAY_MS,
): Promise<KeyPair> {
  const keys = await generateKeys();
  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  const names = hosts.map((value): x509.JsonGeneralName => ({ type: isIP(value) ? 'ip' : 'dns', value }));
  const extensions = [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    // A member also dials: its peers, and itself for the JSON gateway.
    new x509.ExtendedKeyUsageExtension(hosts.length > 0 ? [serverAuth, clientAuth] : [clientAuth]),
    ...(hosts.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
  ];
  const subject = [{ CN: [commonName] }];
  return toPem(await sign(authority, lifetimeMs, { subject, publicKey: keys.publicKey, extensions }), keys);
}

export function expiryOf({ cert }: Pick<KeyPair, 'cert'>): Date {
  return new Date(new X509Certificate(cert).validTo);
}

/** The time at which two thirds of the certificate's life have passed. */
export function renewalTimeOf({ cert }: KeyPair): Date {
  const { validFrom, validTo } = new X509Certificate(cert);
  const [start, end] = [Date.parse(validFrom) + BACKDATE_MS, Date.parse(validTo)];
  return new Date(end - Math.round((end - start) / 3));
}

/** Also false when either certificate is not PEM, or the key is not the certificate's. */
export function isSignedBy({ cert, key }: KeyPair, authority: KeyPair): boolean {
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
  return { commonName: certificate.subjectName.getField('CN')[0] ?? '', hosts: names.map(({ value }) => value) };
}
