import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

export interface KeyPairPem {
  cert: string;
  key: string;
}

export interface Authority extends KeyPairPem {
  /** Issues a certificate that is good for both ends of a connection. */
  issue(commonName: string, hosts?: string[]): Promise<KeyPairPem>;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

const newKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
const validity = () => ({ notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + 365 * DAY_MS) });

/** With `isIssuing`, its own certificate is signed by a root that nobody is given. */
export async function createAuthority(name: string, { isIssuing = false } = {}): Promise<Authority> {
  const authorityKeys = await newKeys();
  const authority = await x509.X509CertificateGenerator.create({
    ...validity(),
    subject: `CN=${name}`,
    issuer: isIssuing ? 'CN=root' : `CN=${name}`,
    publicKey: authorityKeys.publicKey,
    signingKey: (isIssuing ? await newKeys() : authorityKeys).privateKey,
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });

  async function issue(commonName: string, hosts: string[] = []): Promise<KeyPairPem> {
    const keys = await newKeys();
    const names = hosts.map((value) => ({ type: isIP(value) ? ('ip' as const) : ('dns' as const), value }));
    const certificate = await x509.X509CertificateGenerator.create({
      ...validity(),
      subject: `CN=${commonName}`,
      issuer: authority.subject,
      publicKey: keys.publicKey,
      signingKey: authorityKeys.privateKey,
      signingAlgorithm: ALGORITHM,
      extensions: [
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth, x509.ExtendedKeyUsage.clientAuth]),
        ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
      ],
    });
    return {
      cert: `${certificate.toString('pem')}\n`,
      key: KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString(),
    };
  }

  const key = KeyObject.from(authorityKeys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { cert: `${authority.toString('pem')}\n`, key, issue };
}
