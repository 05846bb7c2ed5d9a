import { decodeSecretData } from '../../api/secret.js';
import { credentialsFromSecret } from '../../clients/etcd/credentials.js';
import { ConnectionError } from '../../clients/etcd/errors.js';
import { describeObject, SECRET, selectorOf } from '../../clients/kube/objects.js';
import type { ClientAuthority } from '../../core/contract/client-authority.js';
import { blocked, RequeueError } from '../../core/contract/hook-result.js';
import type { EtcdAccess } from '../../core/contract/provider.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import { borrowedAuthority, clientAuthorityOf } from './client-authority.js';
import { CLIENT_PORT, managedSpecOf, referenceTo } from './managed-spec.js';
import type { OperatorDescriptor } from './operator.js';
import { signerInSecret } from './outside-authority.js';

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

/** The CA from which users get their certificates: the hub's, or else the one that the operator has made. */
export async function authorityOf(
  operator: OperatorDescriptor,
  scope: ClusterScope,
): Promise<ClientAuthority | undefined> {
  const { cluster, objects } = scope;
  if (operator.certificates?.(cluster)) return clientAuthorityOf(scope);
  const files = cluster.spec.tls?.enabled ? operator.authority?.(cluster) : undefined;
  if (!files) return undefined;
  return borrowedAuthority(scope, async () => {
    const reference = referenceTo(cluster, files.secret);
    const values = decodeSecretData((await objects.fetch(SECRET, reference))?.data ?? {});
    const [source, cert, key] = [describeObject(SECRET, reference), values[files.cert], values[files.key]];
    if (cert && key) return signerInSecret(source, { 'tls.crt': cert, 'tls.key': key });
    const message = `The members ask every client for a certificate, and ${source} has no CA to issue it from. It needs ${files.cert} and ${files.key}`;
    throw new RequeueError(blocked('NoAuthority', message));
  });
}
