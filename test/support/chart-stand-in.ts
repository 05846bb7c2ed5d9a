// A stand-in for a release of Bitnami's etcd chart, on etcd's own image: the chart's names, variables, probes and hook.
import { generateKeyPairSync } from 'node:crypto';
import { TOOLBOX_IMAGE } from '../sandbox/programs/images.js';
import { newestEtcd, type Namespace } from './kubernetes.js';
import { eventually } from './test-hub.js';

export const RELEASE = 'shop-etcd';
export const PASSWORD = 'the chart made this';

const SCRIPTS = '/opt/bitnami/scripts/etcd';
const LABELS = {
  'app.kubernetes.io/name': 'etcd',
  'app.kubernetes.io/instance': 'shop',
  'app.kubernetes.io/component': 'etcd',
};
const CTL =
  'etcdctl --user "root:$(/tools/sh -c \'read -r line </opt/bitnami/etcd/secrets/etcd-root-password; echo "$line"\')"';
const secretKeyRef = { name: RELEASE, key: 'etcd-root-password' };

const shell = {
  initContainers: [
    {
      name: 'shell',
      image: TOOLBOX_IMAGE,
      command: ['cp', '/usr/local/bin/busybox', '/tools/sh'],
      volumeMounts: [{ name: 'tools', mountPath: '/tools' }],
    },
  ],
  volume: { name: 'tools', emptyDir: {} },
  mount: { name: 'tools', mountPath: '/tools' },
};

function statefulSetOf(namespace: string, isOld: boolean) {
  const hostOf = (pod: string) => `${pod}.${RELEASE}-headless.${namespace}.svc.cluster.local`;
  const variables = {
    MY_STS_NAME: RELEASE,
    ETCD_ON_K8S: 'yes',
    ALLOW_NONE_AUTHENTICATION: 'no',
    ETCD_NAME: '$(MY_POD_NAME)',
    ETCD_DATA_DIR: '/bitnami/etcd/data',
    ETCD_AUTH_TOKEN: 'jwt,priv-key=/opt/bitnami/etcd/certs/token/jwt-token.pem,sign-method=RS256,ttl=10m',
    ETCD_ADVERTISE_CLIENT_URLS: `http://${hostOf('$(MY_POD_NAME)')}:2379,http://${RELEASE}.${namespace}.svc.cluster.local:2379`,
    ETCD_LISTEN_CLIENT_URLS: 'http://0.0.0.0:2379',
    ETCD_INITIAL_ADVERTISE_PEER_URLS: `http://${hostOf('$(MY_POD_NAME)')}:2380`,
    ETCD_LISTEN_PEER_URLS: 'http://0.0.0.0:2380',
    ETCD_INITIAL_CLUSTER_TOKEN: 'etcd-cluster-k8s',
    ETCD_INITIAL_CLUSTER: [0, 1, 2].map((n) => `${RELEASE}-${n}=http://${hostOf(`${RELEASE}-${n}`)}:2380`).join(),
    ETCD_MAX_TXN_OPS: '512',
    ETCD_BCRYPT_COST: '4',
  };
  const healthcheck = { exec: { command: [`${SCRIPTS}/healthcheck.sh`] } };
  const container = {
    name: 'etcd',
    image: newestEtcd.image,
    env: [
      { name: 'MY_POD_NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
      ...Object.entries(variables).map(([name, value]) => ({ name, value })),
      isOld
        ? { name: 'ETCD_ROOT_PASSWORD', valueFrom: { secretKeyRef } }
        : { name: 'ETCD_ROOT_PASSWORD_FILE', value: '/opt/bitnami/etcd/secrets/etcd-root-password' },
    ],
    ports: [
      { name: 'client', containerPort: 2379 },
      { name: 'peer', containerPort: 2380 },
    ],
    livenessProbe: {
      ...(isOld ? healthcheck : { httpGet: { path: '/livez', port: 2379 } }),
      initialDelaySeconds: 60,
      periodSeconds: 30,
      timeoutSeconds: 5,
      failureThreshold: 5,
    },
    readinessProbe: { ...healthcheck, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 5 },
    lifecycle: isOld ? { preStop: { exec: { command: [`${SCRIPTS}/prestop.sh`] } } } : undefined,
    resources: { requests: { cpu: '10m', memory: '64Mi' }, limits: { memory: '384Mi' } },
    volumeMounts: [
      shell.mount,
      { name: 'data', mountPath: '/bitnami/etcd' },
      { name: 'scripts', mountPath: SCRIPTS },
      { name: 'etcd-jwt-token', mountPath: '/opt/bitnami/etcd/certs/token/' },
      { name: 'etcd-secrets', mountPath: '/opt/bitnami/etcd/secrets' },
    ],
  };
  const volumes = [
    shell.volume,
    { name: 'scripts', configMap: { name: 'scripts', defaultMode: 0o555 } },
    { name: 'etcd-jwt-token', secret: { secretName: `${RELEASE}-jwt-token` } },
    { name: 'etcd-secrets', projected: { sources: [{ secret: { name: RELEASE } }] } },
  ];
  return {
    replicas: 3,
    serviceName: `${RELEASE}-headless`,
    podManagementPolicy: 'Parallel',
    selector: { matchLabels: LABELS },
    persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' },
    template: {
      metadata: { labels: { ...LABELS, 'helm.sh/chart': isOld ? 'etcd-8.12.0' : 'etcd-12.0.20' } },
      spec: {
        securityContext: { runAsUser: 1001, fsGroup: 1001 },
        terminationGracePeriodSeconds: 10,
        initContainers: shell.initContainers,
        containers: [container],
        volumes,
      },
    },
    volumeClaimTemplates: [
      {
        metadata: { name: 'data' },
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '6Gi' } } },
      },
    ],
  };
}

/** What Helm would apply. `isOld` is for a chart before version 10, which probes by script and has the preStop hook. */
export function releaseObjects(namespace: string, { isOld = false, type = 'ClusterIP' } = {}) {
  const metadata = (name = RELEASE) => ({
    name,
    labels: { ...LABELS, 'app.kubernetes.io/managed-by': 'Helm' },
    annotations: { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': namespace },
  });
  const ports = [
    { name: 'client', port: 2379, targetPort: 'client' },
    { name: 'peer', port: 2380, targetPort: 'peer' },
  ];
  const selector = { matchLabels: LABELS };
  const ingress = [
    {
      ports: [{ port: 2379 }, { port: 2380 }],
      from: [{ podSelector: { matchLabels: { [`${RELEASE}-client`]: 'true' } } }, { podSelector: selector }],
    },
  ];
  return [
    { apiVersion: 'v1', kind: 'Secret', metadata: metadata(), stringData: { 'etcd-root-password': PASSWORD } },
    { apiVersion: 'v1', kind: 'Service', metadata: metadata(), spec: { type, selector: LABELS, ports } },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: metadata(`${RELEASE}-headless`),
      spec: { clusterIP: 'None', publishNotReadyAddresses: true, selector: LABELS, ports },
    },
    {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: metadata(),
      spec: { minAvailable: '51%', selector },
    },
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: metadata(),
      spec: { podSelector: selector, policyTypes: ['Ingress'], ingress },
    },
    { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: metadata(), spec: statefulSetOf(namespace, isOld) },
  ];
}

export async function installRelease(
  namespace: Namespace,
  options?: Parameters<typeof releaseObjects>[1],
): Promise<void> {
  const token = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
  const data = {
    'healthcheck.sh': `#!/tools/sh\nexec ${CTL} endpoint health\n`,
    'prestop.sh': `#!/tools/sh\nIFS=', '\n${CTL} member list | while read -r id _ name _; do [ "$name" != "$ETCD_NAME" ] || ${CTL} member remove "$id"; done\n`,
  };
  await namespace.apply(
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'scripts' }, data },
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: `${RELEASE}-jwt-token` },
      stringData: { 'jwt-token.pem': token },
    },
    ...releaseObjects(namespace.name, options),
  );
  const etcdctl = (...args: string[]) =>
    namespace.kubectl('exec', `${RELEASE}-0`, '-c', 'etcd', '--', 'etcdctl', ...args);
  await eventually(() => etcdctl('put', 'first', 'kept'), 120_000);
  await etcdctl('user', 'add', `root:${PASSWORD}`);
  await etcdctl('auth', 'enable');
  await eventually(() => namespace.kubectl('wait', 'pod', '--all', '--for=condition=Ready'), 120_000);
}

/** An application that knows only the Service's name and the password. One container writes, and one holds a watch. */
export function applicationPod() {
  const common = {
    image: newestEtcd.image,
    env: [
      { name: 'ETCDCTL_ENDPOINTS', value: `${RELEASE}:2379` },
      { name: 'ETCDCTL_USER', value: `root:${PASSWORD}` },
    ],
    volumeMounts: [shell.mount],
  };
  const writing =
    'n=0; while :; do n=$((n+1)); etcdctl --command-timeout=2s put app/$n x >/dev/null 2>&1 && echo app/$n; sleep 0.3; done';
  const containers = [
    { ...common, name: 'writer', command: ['/tools/sh', '-c', writing] },
    { ...common, name: 'watcher', command: ['etcdctl', '--debug', 'watch', '--prefix', 'app/', '--rev=1'] },
  ];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'app', labels: { [`${RELEASE}-client`]: 'true' } },
    spec: {
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: 1,
      initContainers: shell.initContainers,
      containers,
      volumes: [shell.volume],
    },
  };
}
