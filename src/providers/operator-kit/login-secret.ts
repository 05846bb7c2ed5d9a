import { decodeSecretData } from '../../api/secret.js';
import { SECRET, type KubeSecret, type ObjectReference, type ObjectWithKind } from '../../clients/kube/objects.js';
import { CLUSTER_LABEL, type Desired } from '../../clients/kube/owned-objects.js';
import { readStoredLogins, storeLogins } from '../../core/contract/logins.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { secretOf } from './certificates.js';
import { referenceTo } from './managed-spec.js';

// A generated password is known to nobody else, so a copy beside the members lets a hub without its database back in.

function referenceOf({ cluster }: ClusterScope): ObjectReference {
  return referenceTo(cluster, `${cluster.name}-login`);
}

export async function loginSecrets(scope: ClusterScope): Promise<Desired<KubeSecret>[]> {
  const { auth } = scope.cluster.spec;
  const [login] = auth?.enabled && !auth.secretRef ? (await readStoredLogins(scope.vault)).logins : [];
  return login ? [secretOf(referenceOf(scope), 'kubernetes.io/basic-auth', { ...login })] : [];
}

/** Takes the login that an earlier hub generated back into the vault, and returns its Secret. */
export async function recoverLogin(scope: ClusterScope): Promise<ObjectWithKind[]> {
  const { cluster, objects, vault } = scope;
  const object = cluster.spec.auth?.enabled ? await objects.fetch(SECRET, referenceOf(scope)) : undefined;
  const { username, password } = decodeSecretData(object?.data ?? {});
  if (object?.metadata.labels?.[CLUSTER_LABEL] !== cluster.name || !username || !password) return [];
  const stored = await readStoredLogins(vault);
  if (!stored.logins.some((one) => one.password === password))
    await storeLogins(vault, { ...stored, logins: [{ username, password }, ...stored.logins] });
  return [{ kind: SECRET, object }];
}

/** Resolves to true once the copy is gone. */
export async function removeLoginSecret(scope: ClusterScope): Promise<boolean> {
  return (await readStoredLogins(scope.vault)).logins.length === 0 || scope.objects.remove(SECRET, referenceOf(scope));
}
