import { once } from 'node:events';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { checkServerIdentity, connect, type PeerCertificate, type SecureContext, type TLSSocket } from 'node:tls';
import { ConnectionError } from './errors.js';

/** Verifies the chain. The caller checks the name with `carriesName`, before it sends anything that matters. */
export async function shakeHands(
  socket: Duplex,
  secureContext: SecureContext,
  serverName: string | undefined,
  signal: AbortSignal,
  protocols = ['h2'],
): Promise<TLSSocket> {
  const secured = connect({
    socket,
    secureContext,
    rejectUnauthorized: true,
    checkServerIdentity: () => undefined,
    ALPNProtocols: protocols,
    servername: serverName && !isIP(serverName) ? serverName : undefined,
  });
  socket.on('error', (error) => secured.destroy(error));
  secured.on('close', () => socket.destroy()).on('error', () => socket.destroy());
  await once(secured, 'secureConnect', { signal });
  return secured;
}

export function carriesName(certificate: PeerCertificate, names: string[]): boolean {
  return names.some((name) => checkServerIdentity(name, certificate) === undefined);
}

export function wrongName(certificate: PeerCertificate, names: string[]): ConnectionError {
  const carried = certificate.subjectaltname?.slice(0, 300) ?? 'no name';
  return new ConnectionError(
    'TLS',
    `the certificate is for ${carried}, not for ${[...new Set(names)].join(' or ')}. ` +
      'Set connection.serverName to a name that it carries',
  );
}

export interface CertificateInUse {
  role: 'server' | 'CA' | 'client';
  notBefore: number;
  notAfter: number;
}

const LONGEST_CHAIN = 8;

/** The server's, its issuers, and our own. */
export function certificatesOf(socket: TLSSocket): CertificateInUse[] {
  const chain = [socket.getPeerCertificate(true)];
  for (const { issuerCertificate: issuer } of chain)
    if (issuer && !chain.includes(issuer) && chain.length < LONGEST_CHAIN) chain.push(issuer);
  const inUse = (
    role: CertificateInUse['role'],
    { valid_from, valid_to }: Partial<PeerCertificate>,
  ): CertificateInUse[] =>
    valid_from && valid_to ? [{ role, notBefore: Date.parse(valid_from), notAfter: Date.parse(valid_to) }] : [];
  return [
    ...chain.flatMap((certificate, index) => inUse(index === 0 ? 'server' : 'CA', certificate)),
    ...inUse('client', socket.getCertificate() ?? {}),
  ];
}
