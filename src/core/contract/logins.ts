import type { Login } from '../../clients/etcd/credentials.js';
import type { Vault } from './scope.js';

/** What the vault remembers of a cluster with `spec.auth.enabled`. */
export interface StoredLogins {
  /** The hub's own, newest first. Each is stored before etcd is given it. */
  logins: Login[];
  /** The hub has seen etcd's logins on, and has not turned them off since. */
  areOn?: boolean;
}

const VAULT_KEY = 'logins';

export async function readStoredLogins(vault: Vault): Promise<StoredLogins> {
  return (await vault.read<StoredLogins>(VAULT_KEY)) ?? { logins: [] };
}

export function storeLogins(vault: Vault, stored: StoredLogins): Promise<void> {
  return vault.write(VAULT_KEY, stored);
}
