import type { SecretKeys } from '../../clients/etcd/credentials.js';
import { SECRET, type KubeSecret, type ObjectWithKind } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import type { ClusterScope, Declaration } from '../../core/contract/scope.js';
import { CertificateIssuer } from './certificate-issuer.js';
import { caSecretName, clientSecretName, clusterSecrets, recoverCertificates, secretOf } from './certificates.js';
import { referenceTo } from './managed-spec.js';
import type { IssuedLeaf, OperatorDescriptor } from './operator.js';

// The certificates that the hub issues for an operator's members.

/** The names of a cluster's members and of its Service. Members have no fixed names, so theirs is a wildcard. */
export function hostsOf(cluster: Declaration, headless: string, service: string): Record<'peer' | 'server', string[]> {
  const { name, namespace } = referenceTo(cluster);
  const qualified = (host: string): string[] => [`${host}.${namespace}.svc`, `${host}.${namespace}.svc.cluster.local`];
  const peer = qualified(`*.${headless}`);
  const ofService = [...qualified(service), `${service}.${namespace}`, service, name];
  // The pods' probes dial localhost.
  return { peer, server: [...peer, ...ofService, 'localhost', '127.0.0.1', ...(cluster.spec.expose?.hostnames ?? [])] };
}

/** The usual Secrets of the members, and one with which the operator is etcd's user root. */
export function usualLeaves(
  { name }: Declaration,
  { peer, server }: Record<'peer' | 'server', string[]>,
): Record<'peer' | 'server' | 'operator', IssuedLeaf> {
  return {
    peer: { secret: `${name}-peer-tls`, hosts: peer },
    server: { secret: `${name}-server-tls`, hosts: server },
    operator: { secret: `${name}-operator-tls`, commonName: 'root', hosts: [] },
  };
}

function withKeys({ kind, object }: Desired<KubeSecret>, keys: SecretKeys): Desired<KubeSecret> {
  const { 'ca.crt': ca = '', 'tls.crt': cert = '', 'tls.key': key = '' } = object.data ?? {};
  return { kind, object: { ...object, data: { ...object.data, [keys.ca]: ca, [keys.cert]: cert, [keys.key]: key } } };
}

/** The CA, the certificate for applications, and those that the operator needs. */
export async function issuedSecrets(operator: OperatorDescriptor, scope: ClusterScope): Promise<Desired[]> {
  const { cluster } = scope;
  const leaves = operator.certificates?.(cluster);
  if (!leaves) return [];
  const { ca, client } = await clusterSecrets(scope);
  const issuer = await CertificateIssuer.open(scope);
  const secrets = [ca, operator.clientKeys ? withKeys(client, operator.clientKeys) : client];
  for (const [role, { secret, commonName = `${cluster.name}-${role}`, hosts, file }] of Object.entries(leaves)) {
    const { cert, key } = await issuer.certificate(role, { commonName, hosts });
    const [reference, authority] = [referenceTo(cluster, secret), issuer.authority.cert];
    secrets.push(
      file
        ? secretOf(reference, 'Opaque', { [`${file}-ca.crt`]: authority, [`${file}.crt`]: cert, [`${file}.key`]: key })
        : secretOf(reference, 'kubernetes.io/tls', { 'ca.crt': authority, 'tls.crt': cert, 'tls.key': key }),
    );
  }
  return secrets;
}

/** Takes what an earlier hub issued back into the vault, and returns the Secrets. */
export async function recoverSecrets(operator: OperatorDescriptor, scope: ClusterScope): Promise<ObjectWithKind[]> {
  const leaves = operator.certificates?.(scope.cluster);
  if (!leaves) return [];
  const places = Object.entries(leaves).map(([role, { secret, file = 'tls' }]) => [role, { secret, file }] as const);
  return (await recoverCertificates(scope, Object.fromEntries(places))).map((object) => ({ kind: SECRET, object }));
}

/** Resolves to true once the Secrets are gone. An operator may hold a finalizer on them. */
export async function removeSecrets(
  operator: OperatorDescriptor,
  { cluster, objects }: ClusterScope,
): Promise<boolean> {
  const leaves = operator.certificates?.(cluster);
  if (!leaves) return true;
  const names = [
    ...Object.values(leaves).map(({ secret }) => secret),
    clientSecretName(cluster),
    caSecretName(cluster),
  ];
  const gone = await Promise.all(names.map((name) => objects.remove(SECRET, referenceTo(cluster, name))));
  return gone.every(Boolean);
}
