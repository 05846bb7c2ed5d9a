import { once } from 'node:events';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import {
  checkServerIdentity,
  connect,
  type DetailedPeerCertificate,
  type PeerCertificate,
  type SecureContext,
  type TLSSocket,
} from 'node:tls';
import { ConnectionError } from './errors.js';

export interface TlsConnection {
  stream: TLSSocket;
  /** The server's certificate, with its issuers. */
  certificate: DetailedPeerCertificate;
}

/** Verifies the chain. The caller checks the name with `carriesName`, before it sends anything that matters. */
export async function tlsHandshake(
  socket: Duplex,
  secureContext: SecureContext,
  serverName: string | undefined,
  signal: AbortSignal,
  protocols = ['h2'],
): Promise<TlsConnection> {
  // Node has read the certificate to check the name, and reading it again costs half as much as the handshake.
  let certificate: DetailedPeerCertificate | undefined;
  const secured = connect({
    socket,
    secureContext,
    rejectUnauthorized: true,
    checkServerIdentity: (_host, shown) => void (certificate = shown as DetailedPeerCertificate),
    ALPNProtocols: protocols,
    servername: serverName && !isIP(serverName) ? serverName : undefined,
  });
  socket.on('error', (error) => secured.destroy(error));
  secured.on('close', () => socket.destroy()).on('error', () => socket.destroy());
  await once(secured, 'secureConnect', { signal });
  const result = { stream: secured, certificate: certificate ?? secured.getPeerCertificate(true) };
  // The socket keeps the callback, which would keep the chain.
  certificate = undefined;
  return result;
}

export function carriesName(certificate: PeerCertificate, names: string[]): boolean {
  return names.some((name) => checkServerIdentity(name, certificate) === undefined);
}

export function wrongName(certificate: PeerCertificate, names: string[]): ConnectionError {
  const carried = certificate.subjectaltname?.slice(0, 300) ?? 'no name';
  const cause = `the certificate is for ${carried}, not for ${[...new Set(names)].join(' or ')}`;
  return new ConnectionError('TLS', `${cause}. Set connection.serverName to a name that it carries`);
}

export interface CertificateInUse {
  role: 'server' | 'CA' | 'client';
  notBefore: number;
  notAfter: number;
}

const LONGEST_CHAIN = 8;

function inUse(role: CertificateInUse['role'], { valid_from, valid_to }: Partial<PeerCertificate>): CertificateInUse[] {
  return valid_from && valid_to ? [{ role, notBefore: Date.parse(valid_from), notAfter: Date.parse(valid_to) }] : [];
}

/** The server's certificate, and its issuers. */
export function chainOf(shown: DetailedPeerCertificate): CertificateInUse[] {
  const chain = [shown];
  for (const { issuerCertificate: issuer } of chain)
    if (issuer && !chain.includes(issuer) && chain.length < LONGEST_CHAIN) chain.push(issuer);
  return chain.flatMap((certificate, index) => inUse(index === 0 ? 'server' : 'CA', certificate));
}

export function ownCertificateOf(stream: TLSSocket): CertificateInUse[] {
  return inUse('client', stream.getCertificate() ?? {});
}
