import { fileURLToPath } from 'node:url';
import { parseAllDocuments } from 'yaml';
import { helm } from '../sandbox/index.js';
import { east } from './kubernetes.js';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const CHART = `${CHECKOUT}helm/etcdhub`;

/** The objects of a release `etcdhub`, as `helm template` gives them: with no look at any cluster. */
export async function renderChart(values: object, namespace = 'platform', flags: string[] = []): Promise<any[]> {
  const text = await helm(east, ['template', 'etcdhub', CHART, '--namespace', namespace, ...flags], values);
  return parseAllDocuments(text, { version: '1.1' }).flatMap((document) => document.toJS() ?? []);
}

const BY_RACK = { topologyKey: 'rack', labelSelector: { matchLabels: { team: 'platform' } } };

/** Turns on every optional template and field. */
export const EVERY_OPTION = {
  image: { repository: 'registry.invalid/etcdhub', digest: `sha256:${'0'.repeat(64)}` },
  imagePullSecrets: [{ name: 'registry' }],
  replicas: 3,
  existingSecret: 'keys',
  trialPostgres: { enabled: true, storageClassName: 'fast' },
  backupVolume: { create: true, storageClassName: 'shared' },
  hub: {
    listenHost: '::',
    logLevel: 'debug',
    pollInterval: '30s',
    defaultContext: 'east',
    followKstone: true,
    providers: ['etcdhub-provider-pocket', '@example/purse'],
  },
  access: {
    adminNamespaces: ['platform', 'ops'],
    trustedProxies: ['192.0.2.0/24', '2001:db8::/32'],
    allowAddresses: ['198.51.100.0/24', 'etcd.example'],
    denyAddresses: ['203.0.113.0/24'],
    oidc: {
      issuer: 'https://login.invalid',
      audience: 'etcdhub',
      groupsClaim: 'teams',
      usernameClaim: 'email',
      roles: [{ group: 'shop: "a", b', role: 'operator', namespaces: ['shop'], readKeys: true }],
    },
  },
  tls: { secretName: 'hub-tls' },
  service: { type: 'LoadBalancer', port: 443, nodePort: 30042, annotations: { note: 'x' } },
  ingress: { enabled: true, className: 'edge', host: 'hub.invalid', tlsSecretName: 'edge', annotations: { note: 'x' } },
  networkPolicy: {
    from: [{ namespaceSelector: { matchLabels: { team: 'edge' } } }],
    egress: [{ to: [{ ipBlock: { cidr: '192.0.2.0/24' } }] }],
  },
  serviceMonitor: { enabled: true, labels: { release: 'prometheus' } },
  prometheusRule: { enabled: true, labels: { release: 'prometheus' } },
  serviceAccount: { name: 'hub', annotations: { note: 'x' } },
  podAnnotations: { note: 'x' },
  podLabels: { team: 'platform' },
  priorityClassName: 'high',
  nodeSelector: { pool: 'system' },
  tolerations: [{ key: 'system', operator: 'Exists' }],
  affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [BY_RACK] } },
  topologySpreadConstraints: [{ ...BY_RACK, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }],
  extraEnv: [{ name: 'ETCDHUB_NOTIFY_FORMAT', value: 'slack' }],
  extraVolumes: [{ name: 'ca', configMap: { name: 'postgres-ca' } }],
  extraVolumeMounts: [{ name: 'ca', mountPath: '/etc/postgres' }],
};
