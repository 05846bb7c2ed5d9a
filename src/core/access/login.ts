import { loginSecretOf } from '../../api/cluster.js';
import type { EtcdCredentials, Login } from '../../clients/etcd/credentials.js';
import { ConnectionError } from '../../clients/etcd/errors.js';
import { sameJson } from '../../lib/json.js';
import { readStoredLogins } from '../contract/logins.js';
import type { ClusterScope } from '../contract/provider.js';

function loginIn({ username, password }: Partial<Login> = {}): Login | undefined {
  return username && password ? { username, password } : undefined;
}

/** The login that users have given the hub, or that it has generated. `given` is from the provider's `access`. */
export async function readDeclaredLogin(scope: ClusterScope, given?: EtcdCredentials): Promise<Login | undefined> {
  const { namespace, spec } = scope.cluster;
  const name = loginSecretOf(scope.cluster);
  const values = name ? await scope.readSecret(name) : undefined;
  if (!spec.auth?.secretRef) return loginIn(given) ?? loginIn(values);
  const source = `Secret ${namespace}/${name}`;
  if (!values) throw new ConnectionError('login', `${source} does not exist. Apply it, or remove spec.auth.secretRef`);
  if (!loginIn(values)) throw new ConnectionError('login', `${source} needs both username and password`);
  return loginIn(values);
}

/** Adds the hub's login, under any provider. A login that the hub has set itself outlasts the loss of its Secret. */
export async function withLogin(scope: ClusterScope, given: EtcdCredentials): Promise<EtcdCredentials> {
  const { logins } = await readStoredLogins(scope.vault);
  const declared = await readDeclaredLogin(scope, given).catch((error: unknown) => {
    if (logins.length === 0 || !(error instanceof ConnectionError)) throw error;
  });
  const [login, ...former] = declared ? [declared, ...logins.filter((one) => !sameJson(one, declared))] : logins;
  return { ...given, ...login, ...(former.length > 0 && { formerLogins: former }) };
}
