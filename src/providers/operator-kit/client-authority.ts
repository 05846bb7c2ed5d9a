import type { ClientAuthority } from '../../core/contract/client-authority.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { readAuthority } from './authority.js';
import { CertificateIssuer } from './certificate-issuer.js';
import { clientNameOf } from './certificates.js';
import type { Signer } from './outside-authority.js';

/** The `clientAuthority` hook of a provider whose members have certificates from the hub. */
export async function clientAuthorityOf(scope: ClusterScope): Promise<ClientAuthority | undefined> {
  if (!scope.cluster.spec.tls?.enabled || !(await readAuthority(scope.vault))) return undefined;
  return {
    sharedName: clientNameOf(scope.cluster),
    issue: async (vault, subject) =>
      (await CertificateIssuer.open(scope)).certificate('client', { ...subject, hosts: [] }, vault),
  };
}

/** Issues users' certificates from a CA that is not the hub's, and that the hub therefore never rotates. */
export function borrowedAuthority(scope: ClusterScope, read: () => Promise<Signer>): ClientAuthority {
  return {
    issue: async (vault, subject) =>
      new CertificateIssuer(scope, await read()).certificate('client', { ...subject, hosts: [] }, vault),
  };
}
