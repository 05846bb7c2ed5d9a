import { RequeueError } from '../../core/contract/hook-result.js';
import type { ClusterScope, Published } from '../../core/contract/provider.js';
import { messageOf } from '../../lib/errors.js';
import { readNamedAuthority, tryIssuer } from '../operator-kit/authority-sources.js';
import { openAuthority, type Authority } from '../operator-kit/authority.js';
import { CertificateIssuer } from '../operator-kit/certificate-issuer.js';
import { expiryOf, renewalTimeOf } from '../operator-kit/x509.js';

const AT_ONCE = new Date(0).toISOString();

/** When the CA is to be rotated: the hub's own as it ages, and any other once the spec's source has a new one. */
async function rotationOf(scope: ClusterScope, authority: Authority): Promise<{ dueAt?: string; problem?: string }> {
  const { caSecretRef, issuerRef } = scope.cluster.spec.tls ?? {};
  if (!caSecretRef && !issuerRef) return { dueAt: authority.source ? AT_ONCE : renewalTimeOf(authority).toISOString() };
  try {
    const named = (await readNamedAuthority(scope)) ?? authority;
    const isCurrent = named.cert === authority.cert && named.source === authority.source && !authority.next;
    return { dueAt: isCurrent ? undefined : AT_ONCE };
  } catch (error) {
    // The cluster goes on with the CA that it has, so this must hold up no repair.
    if (scope.signal.aborted) throw error;
    const isPending = error instanceof RequeueError && error.requeue.outcome === 'wait';
    // The first answer of an issuer that has just been named is owed to the edit.
    if (isPending && authority.source !== 'Issuer') throw error;
    return { problem: isPending ? undefined : messageOf(error) };
  }
}

/** What a cluster with TLS publishes about its CA. */
export async function authorityStatusOf(scope: ClusterScope): Promise<Omit<Published, 'endpoints'>> {
  const authority = await openAuthority(scope);
  const { dueAt, problem } = await rotationOf(scope, authority);
  const expiries = [authority.cert, ...(authority.chain ?? [])].map((cert) => expiryOf({ cert }).toISOString());
  return {
    providerStatus: {
      caExpires: expiries.sort()[0] ?? '',
      ...(authority.former && { formerCATrustedUntil: authority.former.until }),
      ...(problem && { caProblem: problem }),
    },
    rotationDueAt: dueAt,
  };
}

/** Proves that the issuer of a move's target signs. Only a separate copy can start under another CA than the members'. */
export async function admitIssuer(scope: ClusterScope, options: { mayDiffer: boolean }): Promise<void> {
  const { issuerRef } = scope.cluster.spec.tls ?? {};
  if (!issuerRef) return;
  const { signer } = await tryIssuer(scope, issuerRef);
  const certificates = await CertificateIssuer.open(scope);
  if (!certificates.authority.key) await certificates.admit(signer, options);
}
