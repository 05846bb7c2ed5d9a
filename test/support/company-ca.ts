import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { KeyObject, randomBytes, webcrypto } from 'node:crypto';

const RSA = { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256', modulusLength: 2048, publicExponent: Uint8Array.of(1, 0, 1) };
const YEAR_MS = 365 * 86_400_000;

export interface CompanyCa {
  cert: string;
  key: string;
  keys: webcrypto.CryptoKeyPair;
  algorithm: object;
}

interface CaOptions {
  /** Left out for a root. */
  parent?: CompanyCa;
  algorithm?: object;
  pathLength?: number;
  notAfter?: Date;
  extensions?: x509.Extension[];
}

/** A CA as a company's own tools make it: with an RSA key, and a key ID that is no hash of the key. */
export async function createCompanyCa({
  parent,
  algorithm = RSA,
  pathLength,
  notAfter,
  extensions = [],
}: CaOptions = {}): Promise<CompanyCa> {
  const keys = (await webcrypto.subtle.generateKey(algorithm as any, true, [
    'sign',
    'verify',
  ])) as webcrypto.CryptoKeyPair;
  const subject = `O=Company, CN=${parent ? 'issuing' : 'root'} ${randomBytes(3).toString('hex')}`;
  const issuer = parent && new x509.X509Certificate(parent.cert);
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer?.subject ?? subject,
    notBefore: new Date(Date.now() - YEAR_MS),
    notAfter: notAfter ?? new Date(Date.now() + 5 * YEAR_MS),
    publicKey: keys.publicKey,
    signingKey: (parent?.keys ?? keys).privateKey,
    signingAlgorithm: (parent?.algorithm ?? algorithm) as Algorithm,
    extensions: [
      new x509.BasicConstraintsExtension(true, pathLength, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      new x509.SubjectKeyIdentifierExtension(Buffer.from(subject.slice(-6)).toString('hex')),
      ...extensions,
    ],
  });
  const key = KeyObject.from(keys.privateKey);
  const pem = key.export({ type: key.asymmetricKeyType === 'rsa' ? 'pkcs1' : 'pkcs8', format: 'pem' }).toString();
  return { cert: `${certificate.toString('pem')}\n`, key: pem, keys, algorithm };
}

/** The values of a Secret as cert-manager writes it for a CA. */
export function secretValuesOf({ cert, key }: CompanyCa, root: CompanyCa) {
  return { 'tls.crt': cert, 'tls.key': key, 'ca.crt': root.cert };
}
