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
const AUTHORITY_DAYS = 3650;
const LEAF_DAYS = 730;
/** A node whose clock is behind the hub's must still accept a new certificate. */
const BACKDATE_MS = 3_600_000;

const crypto = webcrypto as unknown as Crypto;

function validity(days: number): { serialNumber: string; notBefore: Date; notAfter: Date } {
  return {
    // The leading 01 keeps the number positive.
    serialNumber: `01${randomBytes(15).toString('hex')}`,
    notBefore: new Date(Date.now() - BACKDATE_MS),
    notAfter: new Date(Date.now() + days * DAY_MS),
  };
}

function generateKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

function toPem(certificate: x509.X509Certificate, keys: CryptoKeyPair): KeyPair {
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return { cert: `${certificate.toString('pem')}\n`, key: key.toString() };
}

export async function createAuthority(commonName: string): Promise<KeyPair> {
  const keys = await generateKeys();
  const extensions = [
    new x509.BasicConstraintsExtension(true, 0, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    await x509.SubjectKeyIdentifierExtension.create(keys.publicKey, false, crypto),
  ];
  const parameters = { ...validity(AUTHORITY_DAYS), name: [{ CN: [commonName] }], signingAlgorithm: ALGORITHM, keys };
  return toPem(await x509.X509CertificateGenerator.createSelfSigned({ ...parameters, extensions }, crypto), keys);
}

export async function issueCertificate(
  authority: KeyPair,
  { commonName, hosts }: CertificateRequest,
): Promise<KeyPair> {
  const issuer = new x509.X509Certificate(authority.cert);
  const issuerKey = createPrivateKey(authority.key).export({ type: 'pkcs8', format: 'der' });
  const keys = await generateKeys();
  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  const names = hosts.map((value): x509.JsonGeneralName => ({ type: isIP(value) ? 'ip' : 'dns', value }));
  const certificate = await x509.X509CertificateGenerator.create(
    {
      ...validity(LEAF_DAYS),
      subject: [{ CN: [commonName] }],
      issuer: issuer.subjectName,
      signingAlgorithm: ALGORITHM,
      publicKey: keys.publicKey,
      signingKey: await crypto.subtle.importKey('pkcs8', issuerKey, ALGORITHM, false, ['sign']),
      extensions: [
        new x509.BasicConstraintsExtension(false, undefined, true),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        // A member also dials: its peers, and itself for the JSON gateway.
        new x509.ExtendedKeyUsageExtension(hosts.length > 0 ? [serverAuth, clientAuth] : [clientAuth]),
        await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey, false, crypto),
        ...(hosts.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
      ],
    },
    crypto,
  );
  return toPem(certificate, keys);
}

/** Also false when either is not PEM, or the key is not the certificate's. */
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
