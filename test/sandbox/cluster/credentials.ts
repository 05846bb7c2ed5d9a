import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { stringify } from 'yaml';
import { createAuthority } from '../certificates.js';
import type { ClusterAddresses } from '../machine/addresses.js';
import { API_PORT } from './layout.js';

/** A cluster's keys, certificates and kubeconfig, by file name. */
export async function credentialFiles(name: string, addresses: ClusterAddresses): Promise<Record<string, string>> {
  const authority = await createAuthority(`${name} CA`);
  const serviceNames = ['kubernetes.default', 'kubernetes.default.svc', 'kubernetes.default.svc.cluster.local'];
  const api = await authority.issue('kube-apiserver', [addresses.node, addresses.apiService, ...serviceNames]);
  const token = randomBytes(24).toString('hex');
  const signingKey = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey;
  const cluster = {
    server: `https://${addresses.node}:${API_PORT}`,
    'certificate-authority-data': Buffer.from(authority.cert).toString('base64'),
  };
  return {
    'ca.crt': authority.cert,
    'api.crt': api.cert,
    'api.key': api.key,
    'service-accounts.key': signingKey.export({ type: 'sec1', format: 'pem' }).toString(),
    'tokens.csv': `${token},sandbox-admin,sandbox-admin,system:masters\n`,
    kubeconfig: stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name, cluster }],
      users: [{ name, user: { token } }],
      contexts: [{ name, context: { cluster: name, user: name } }],
      'current-context': name,
    }),
  };
}
