import { X509Certificate } from 'node:crypto';
import { decodeSecretData } from '../../api/secret.js';
import { MemberClient } from '../../clients/etcd/member-client.js';
import { tlsHandshake } from '../../clients/etcd/tls.js';
import type { KeyPair } from '../../core/contract/client-authority.js';
import { done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { Peer } from '../../core/contract/peer.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { requireScope } from '../../core/contract/siblings.js';
import { messageOf } from '../../lib/errors.js';
import { withDeadline } from '../../lib/time.js';
import { secureContextFor } from '../../lib/trust.js';
import { TRIAL_REQUEST, tryIssuer } from '../operator-kit/authority-sources.js';
import { openAuthority, trustBundleOf } from '../operator-kit/authority.js';
import { clusterSecrets, hubCredentials } from '../operator-kit/certificates.js';
import { CLIENT_PORT, PEER_PORT } from '../operator-kit/managed-spec.js';
import { isSignedBy, issueCertificate } from '../operator-kit/x509.js';
import { peerDialTargetOf, PORT_TIMEOUT_MS } from './ports.js';
import { issuePeerFiles, type PeerFiles } from './workload.js';

async function serialShownAt(scope: ClusterScope, peer: Peer, port: number, files: PeerFiles): Promise<string> {
  const target = await peerDialTargetOf(scope, peer, port);
  const context = secureContextFor({ ca: files['ca.crt'], cert: files['peer.crt'], key: files['peer.key'] });
  return withDeadline(PORT_TIMEOUT_MS, scope.signal, async (signal) => {
    const socket = await target.open(signal);
    try {
      return (await tlsHandshake(socket, context, target.serverNames[0], signal, [])).certificate.serialNumber;
    } finally {
      socket.destroy();
    }
  });
}

/** Checks the certificates that the member serves, since the kubelet may not have passed a written Secret on yet. */
export async function confirmCertificates(scope: ClusterScope, peer: Peer): Promise<HookResult> {
  const files = await issuePeerFiles(scope, peer);
  const ports = { 'server.crt': CLIENT_PORT, 'peer.crt': PEER_PORT };
  for (const [file, port] of Object.entries(ports) as [keyof typeof ports, number][]) {
    const { serialNumber } = new X509Certificate(files[file]);
    const shown = await serialShownAt(scope, peer, port, files).catch((error: unknown) => `none (${messageOf(error)})`);
    if (shown === serialNumber) continue;
    const message = `Waiting for ${peer.name} to show certificate ${serialNumber} on port ${port}. It shows ${shown}`;
    return wait('CertificatePending', message, 1000);
  }
  return done;
}

/** Whether the running member accepts a client of the CA that a rotation has prepared. */
export async function trustsNextAuthority(scope: ClusterScope, peer: Peer): Promise<boolean> {
  const authority = await openAuthority(scope);
  const [{ next }, { issuerRef } = {}] = [authority, scope.cluster.spec.tls];
  if (!next) return true;
  const { cert, key } = issuerRef
    ? await tryIssuer(scope, issuerRef)
    : await issueCertificate(next as KeyPair, TRIAL_REQUEST);
  const context = secureContextFor({ ca: trustBundleOf(authority), cert, key });
  const client = new MemberClient(await peerDialTargetOf(scope, peer, CLIENT_PORT), {}, () => context);
  try {
    await client.connect(PORT_TIMEOUT_MS);
    return true;
  } catch {
    return false;
  } finally {
    client.close();
  }
}

/** While an issuer has yet to answer, the last certificate serves on, and the engine sees nothing to do. */
export async function isAllReissued(lead: ClusterScope): Promise<boolean> {
  const authority = await openAuthority(lead);
  if (authority.key) return true;
  const { data = {} } = (await clusterSecrets(lead)).client.object;
  const { 'tls.crt': cert = '', 'tls.key': key = '' } = decodeSecretData(data);
  const pairs = [{ cert, key }, (await hubCredentials(lead.vault)) ?? { cert: '', key: '' }];
  for (const peer of (await lead.peers.list()).filter(({ state }) => state !== 'Removed')) {
    const scope = requireScope(lead, peer.placementId);
    const files = await issuePeerFiles(scope, peer);
    pairs.push(
      { cert: files['server.crt'], key: files['server.key'] },
      { cert: files['peer.crt'], key: files['peer.key'] },
    );
    if ((await confirmCertificates(scope, peer)).outcome !== 'done') return false;
  }
  return pairs.every((pair) => isSignedBy(pair, authority));
}
