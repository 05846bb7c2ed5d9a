import { z } from 'zod';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import type { Delegation, Delegations } from '../../core/contract/client-authority.js';
import type { ClusterScope, Vault } from '../../core/contract/provider.js';
import { createOwnAuthority } from './authority-sources.js';
import { issueCertificate } from './x509.js';

const VAULT_KEY = 'delegations';

const pairSchema = z.object({ cert: z.string(), key: z.string() });

export const delegationsSchema = z.record(z.string(), z.object({ authority: pairSchema, client: pairSchema }));

/** By username. */
export async function readDelegations(vault: Vault): Promise<Record<string, Delegation>> {
  return (await vault.read<Record<string, Delegation>>(VAULT_KEY)) ?? {};
}

export function storeDelegations(vault: Vault, delegations: Record<string, Delegation>): Promise<void> {
  return vault.write(VAULT_KEY, delegations);
}

/** The delegated CAs in PEM. The order is fixed, since a change to this text restarts the members. */
export async function delegatedBundleOf(vault: Vault): Promise<string> {
  return Object.values(await readDelegations(vault))
    .map(({ authority }) => authority.cert)
    .sort()
    .join('');
}

/** Whoever holds the CA's key can sign for itself, so the certificate may last as long as the CA. */
async function createDelegation(scope: ClusterScope, commonName: string): Promise<Delegation> {
  const authority = await createOwnAuthority(scope, 'client CA');
  const { authorityLifetimeMs } = maintenancePolicyOf(scope.cluster.spec);
  return { authority, client: await issueCertificate(authority, { commonName, hosts: [] }, authorityLifetimeMs) };
}

export async function delegate(
  scope: ClusterScope,
  { wanted, ended }: { wanted: string[]; ended: string[] },
): Promise<Delegations> {
  const byUsername = new Map(Object.entries(await readDelegations(scope.vault)));
  const lacking = wanted.filter((name) => !byUsername.has(name));
  const hasChanged = ended.filter((name) => byUsername.delete(name)).length + lacking.length > 0;
  for (const name of lacking) byUsername.set(name, await createDelegation(scope, name));
  if (hasChanged) await storeDelegations(scope.vault, Object.fromEntries(byUsername));
  return { byUsername, hasChanged };
}
