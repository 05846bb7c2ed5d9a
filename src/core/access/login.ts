import type { EtcdCredentials } from '../../clients/etcd/credentials.js';
import { ConnectionError } from '../../clients/etcd/errors.js';
import type { ClusterScope } from '../contract/provider.js';

/** The login that `spec.auth` gives the hub, under any provider. */
export async function readLogin(scope: ClusterScope): Promise<Pick<EtcdCredentials, 'username' | 'password'>> {
  const { namespace, spec } = scope.cluster;
  const name = spec.auth?.secretRef?.name;
  if (!name) return {};
  const source = `Secret ${namespace}/${name}`;
  const values = await scope.readSecret(name);
  if (!values) throw new ConnectionError('login', `${source} does not exist. Apply it, or remove spec.auth.secretRef`);
  const { username, password } = values;
  if (!username || !password) throw new ConnectionError('login', `${source} needs both username and password`);
  return { username, password };
}
