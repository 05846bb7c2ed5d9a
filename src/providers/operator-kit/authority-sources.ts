import { randomBytes } from 'node:crypto';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import type { IssuerRef } from '../../api/tls.js';
import type { KeyPair } from '../../core/contract/client-authority.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { requestCertificate, type SignedCertificate } from './cert-manager.js';
import { signerInSecret, type Signer } from './outside-authority.js';
import { createAuthority, type CertificateRequest } from './x509.js';

export const TRIAL_REQUEST: CertificateRequest = { commonName: 'etcdhub-check', hosts: [] };

const TRIAL_INTERVAL_MS = 86_400_000;

export function createOwnAuthority({ cluster }: ClusterScope, title = 'CA'): Promise<KeyPair> {
  // Two CAs of one name confuse some clients.
  const name = `etcdhub ${cluster.name} ${title} ${randomBytes(2).toString('hex')}`;
  return createAuthority(name, maintenancePolicyOf(cluster.spec).authorityLifetimeMs);
}

/** An issuer shows its CA only by signing something. Throws a `RequeueError` until it has done so after `since`. */
export function tryIssuer(
  scope: ClusterScope,
  issuerRef: IssuerRef,
  since = Date.now() - TRIAL_INTERVAL_MS,
): Promise<SignedCertificate> {
  const name = `issuer-check-${scope.placement.id}`;
  const isStale = ({ issuedAt }: SignedCertificate): boolean => issuedAt < since;
  return requestCertificate(scope, { issuerRef, vault: scope.vault, name, request: TRIAL_REQUEST, isStale });
}

/**
 * The CA that `spec.tls` names, or `undefined` if it names none. Throws a `RequeueError` if that CA cannot be used.
 * A dry run asks no issuer, and may come with a Secret that it has not stored.
 */
export async function readNamedAuthority(scope: ClusterScope, since?: number): Promise<Signer | undefined> {
  const { caSecretRef, issuerRef } = scope.cluster.spec.tls ?? {};
  if (issuerRef) return scope.isDryRun ? undefined : (await tryIssuer(scope, issuerRef, since)).signer;
  if (!caSecretRef) return undefined;
  const values = await scope.readSecret(caSecretRef.name);
  if (!values && scope.isDryRun) return undefined;
  return signerInSecret(`Secret ${scope.cluster.namespace}/${caSecretRef.name}`, values);
}
