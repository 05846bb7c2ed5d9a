import { decodeSecretData } from '../../api/secret.js';
import { credentialsFromSecret } from '../../clients/etcd/credentials.js';
import { ConnectionError } from '../../clients/etcd/errors.js';
import { describeObject, SECRET, selectorOf } from '../../clients/kube/objects.js';
import type { EtcdAccess } from '../../core/contract/provider.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import { CLIENT_PORT, managedSpecOf, referenceTo } from './managed-spec.js';
import type { OperatorDescriptor } from './operator.js';

async function valuesOf({ cluster, objects }: ClusterScope, name: string): Promise<Record<string, string>> {
  const secret = await objects.fetch(SECRET, referenceTo(cluster, name));
  if (secret) return decodeSecretData(secret.data ?? {});
  const source = describeObject(SECRET, referenceTo(cluster, name));
  throw new ConnectionError('TLS', `${source} does not exist. If the operator makes it, check that it is running`);
}

/** How the hub reaches the members of an operator's cluster. */
export async function accessTo(operator: OperatorDescriptor, scope: ClusterScope): Promise<EtcdAccess | undefined> {
  const { cluster, published, secretKeys } = scope;
  // Until the hub has the resource, pods of this name are somebody else's.
  if (published.endpoints.length === 0) return undefined;
  const { targetNamespace: namespace, tls } = managedSpecOf(cluster);
  const selector = selectorOf(operator.podLabels(cluster.name));
  const pods = { namespace, selector, port: CLIENT_PORT, tls: tls.enabled };
  const client = tls.enabled && operator.client?.(cluster);
  if (!client) return { credentials: {}, pods };
  const { secret, authority, serverName } = client;
  const values = secret ? await valuesOf(scope, secret) : {};
  if (authority) values['ca.crt'] = (await valuesOf(scope, authority.secret))[authority.key] ?? '';
  const source = describeObject(SECRET, referenceTo(cluster, secret ?? authority?.secret));
  const credentials = credentialsFromSecret(source, values, secretKeys);
  return { credentials, pods: { ...pods, serverName, trustAdvertisedName: true } };
}
