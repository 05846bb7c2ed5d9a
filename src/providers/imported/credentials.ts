import type { KeyRef, PodCredentials } from '../../api/connection.js';
import { decodeSecretData } from '../../api/secret.js';
import { credentialsFromSecret, type EtcdCredentials } from '../../clients/etcd/credentials.js';
import { ConnectionError } from '../../clients/etcd/errors.js';
import { ROOT } from '../../clients/etcd/users.js';
import { CONFIG_MAP, describeObject, SECRET } from '../../clients/kube/objects.js';
import type { ClusterScope } from '../../core/contract/provider.js';
import { messageOf } from '../../lib/errors.js';
import { suggest } from '../../lib/words.js';

const FIELD = 'connection.pods.credentials';
const SECRET_KEYS = { ca: 'ca.crt', cert: 'tls.crt', key: 'tls.key', password: 'password' } as const;

async function readKey({ cluster, kube, signal }: ClusterScope, { secret, configMap, key }: KeyRef): Promise<string> {
  const reference = { namespace: cluster.spec.connection?.pods?.namespace, name: secret ?? configMap ?? '' };
  const source = describeObject(secret ? SECRET : CONFIG_MAP, reference);
  const read = secret ? kube.get(SECRET, reference, { signal }) : kube.get(CONFIG_MAP, reference, { signal });
  const object = await read.catch((error: unknown) => {
    throw new ConnectionError(
      'login',
      `cannot read ${source}: ${messageOf(error)}. The context's role needs get on it`,
    );
  });
  if (!object)
    throw new ConnectionError('login', `${source} does not exist in context ${cluster.spec.context}. Check ${FIELD}`);
  const values = secret ? decodeSecretData(object.data ?? {}) : (object.data ?? {});
  const value = Object.hasOwn(values, key) && values[key];
  if (!value) throw new ConnectionError('login', `${source} has no ${key}. ${suggest(key, Object.keys(values))}`);
  return value;
}

async function readBesidePods(scope: ClusterScope, given: PodCredentials): Promise<Record<string, string>> {
  const values: Record<string, string> = given.password ? { username: given.username ?? ROOT } : {};
  for (const [field, name] of Object.entries(SECRET_KEYS)) {
    const reference = given[field as keyof typeof SECRET_KEYS];
    if (reference) values[name] = await readKey(scope, reference);
  }
  return values;
}

/** An import's certificates and login: from its Secret in the hub, and from the namespace of its pods. */
export async function readCredentials(scope: ClusterScope): Promise<EtcdCredentials> {
  const { secretRef, pods } = scope.cluster.spec.connection ?? {};
  const secret = secretRef && `Secret ${scope.cluster.namespace}/${secretRef.name}`;
  const stored = secretRef && (await scope.readSecret(secretRef.name));
  if (secret && !stored)
    throw new ConnectionError('login', `${secret} does not exist. Apply it, or remove connection.secretRef`);
  const beside = pods?.credentials && (await readBesidePods(scope, pods.credentials));
  const source = [secret, beside && FIELD].filter(Boolean).join(' or ');
  return source ? credentialsFromSecret(source, { ...stored, ...beside }, scope.secretKeys) : {};
}
