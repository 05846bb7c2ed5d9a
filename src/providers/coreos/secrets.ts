import { SECRET, type KubeSecret, type ObjectWithKind } from '../../clients/kube/objects.js';
import type { Desired } from '../../clients/kube/owned-objects.js';
import type { ClusterScope, Declaration } from '../../core/contract/provider.js';
import { CertificateIssuer } from '../operator-kit/certificate-issuer.js';
import { caSecretName, clusterSecrets, recoverCertificates, secretOf } from '../operator-kit/certificates.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { OPERATOR_KEYS } from './foreign/names.js';
import { clientServiceOf, issuedSecretNames } from './translation.js';

/** Members have random names, so their certificates carry a wildcard. */
function hostsOf(cluster: Declaration): Record<'peer' | 'server', string[]> {
  const { name, namespace } = referenceTo(cluster);
  const service = clientServiceOf(cluster);
  const qualified = (host: string): string[] => [`${host}.${namespace}.svc`, `${host}.${namespace}.svc.cluster.local`];
  const peer = qualified(`*.${name}`);
  // The pods' probes dial localhost.
  return {
    peer,
    server: [
      ...peer,
      ...qualified(service),
      `${service}.${namespace}`,
      service,
      name,
      'localhost',
      '127.0.0.1',
      ...(cluster.spec.expose?.hostnames ?? []),
    ],
  };
}

/** Applications get the usual keys, and the operator reads the same certificate under its own keys. */
function withOperatorKeys({ kind, object }: Desired<KubeSecret>): Desired<KubeSecret> {
  const { 'ca.crt': ca = '', 'tls.crt': cert = '', 'tls.key': key = '' } = object.data ?? {};
  const added = { [OPERATOR_KEYS.ca]: ca, [OPERATOR_KEYS.cert]: cert, [OPERATOR_KEYS.key]: key };
  return { kind, object: { ...object, data: { ...object.data, ...added } } };
}

/** The CA, and the three Secrets that the operator needs, with keys that both flavours read. */
export async function issuedSecrets(scope: ClusterScope): Promise<Desired[]> {
  const { cluster } = scope;
  const { ca, client } = await clusterSecrets(scope);
  const certificates = await CertificateIssuer.open(scope);
  const secrets = [ca, withOperatorKeys(client)];
  for (const role of ['peer', 'server'] as const) {
    const { cert, key } = await certificates.certificate(role, {
      commonName: `${cluster.name}-${role}`,
      hosts: hostsOf(cluster)[role],
    });
    const files = { [`${role}-ca.crt`]: certificates.authority.cert, [`${role}.crt`]: cert, [`${role}.key`]: key };
    secrets.push(secretOf(referenceTo(cluster, issuedSecretNames(cluster)[role]), 'Opaque', files));
  }
  return secrets;
}

export async function recoverSecrets(scope: ClusterScope): Promise<ObjectWithKind[]> {
  const { peer, server } = issuedSecretNames(scope.cluster);
  const leaves = { peer: { secret: peer, file: 'peer' }, server: { secret: server, file: 'server' } };
  return (await recoverCertificates(scope, leaves)).map((object) => ({ kind: SECRET, object }));
}

/** Resolves to true once the Secrets are gone. */
export async function removeSecrets({ cluster, objects }: ClusterScope): Promise<boolean> {
  const names = [...Object.values(issuedSecretNames(cluster)), caSecretName(cluster)];
  const gone = await Promise.all(names.map((name) => objects.remove(SECRET, referenceTo(cluster, name))));
  return gone.every(Boolean);
}
