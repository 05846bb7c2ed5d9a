/** One manifest of each kind that the hub converts, with most of the fields that it reads. They are only parsed. */

const resources = { requests: { cpu: '100m', memory: '1Gi' }, limits: { cpu: 1, memory: '0' } };
const claim = { accessModes: ['ReadWriteOnce'], storageClassName: 'fast', resources: { requests: { storage: '1Gi' } } };
const env = [{ name: 'GOGC', value: '50' }];
const tolerations = [{ key: 'a', operator: 'Exists' }];
const improbable = {
  replicas: 3,
  version: '3.5.21',
  tls: { enabled: true },
  storage: { volumeClaimTemplate: claim },
  podTemplate: { resources, tolerations, etcdEnv: env, metadata: { annotations: { a: 'b' } } },
};
const objectURL = 's3://bucket/a.db?endpoint=127.0.0.1:1&disableSSL=true&region=eu';
const backup = { source: { clusterURL: 'http://127.0.0.1:1' }, destination: { objectURLTemplate: objectURL } };
const s3 = { path: 'bucket/a', awsSecret: 'a', endpoint: '127.0.0.1:1' };
const coreosBackup = { etcdEndpoints: ['127.0.0.1:1'], clientTLSSecret: 'a', storageType: 'S3', s3 };
const backupAnnotation = (storageType: string, store: object) =>
  JSON.stringify({ storageType, backupPolicy: { backupIntervalInSecond: 600, maxBackups: 3 }, ...store });

function sample(type: string, spec: object, annotations: object = {}, more: object = {}) {
  const [apiVersion, kind] = type.split(' ');
  const metadata = { name: 'db', namespace: 'shop', labels: { a: 'b' }, annotations: { note: 'a', ...annotations } };
  return { apiVersion, kind, metadata, spec, ...more };
}

const druidTls = {
  tlsCASecretRef: { name: 'a', dataKey: 'bundle.crt' },
  serverTLSSecretRef: { name: 'b' },
  clientTLSSecretRef: { name: 'c' },
};

export const FOREIGN_SAMPLES = {
  'kstone import': sample(
    'kstone.tkestack.io/v1alpha2 EtcdCluster',
    { clusterType: 'imported', name: 'DB', description: 'a', storageBackend: 'v3', size: 3 },
    {
      importedAddr: '127.0.0.1:1',
      extClientURL: '127.0.0.1:2->127.0.0.1:1',
      certName: 'shop/client',
      featureGates: 'backup=true,request=true,alarm=false',
      request: '{"path":"/a"}',
      backup: backupAnnotation('S3', { s3 }),
      'etcdhub.dev/paused': 'true',
    },
    { status: { members: [{ extensionClientUrl: 'http://127.0.0.1:1' }] } },
  ),
  'kstone creation': sample(
    'kstone.tkestack.io/v1alpha1 EtcdCluster',
    { clusterType: 'kstone-etcd-operator', size: 3, version: '3.5.21', diskSize: 1, totalCpu: 1, resources, env },
    { scheme: 'https', extraServerCertSANs: 'a,b', backup: backupAnnotation('HostPath', { hostpath: { path: '/a' } }) },
  ),
  "kstone's operator": sample('etcd.tkestack.io/v1alpha1 EtcdCluster', {
    size: 3,
    version: 'v3.5.21',
    clientPort: 2379,
    secure: { tls: { autoTLSCert: { autoGenerateServerCert: true, extraServerCertSANs: ['a'] } } },
    template: { persistentVolumeClaimSpec: claim, resources, env, extraArgs: ['log-level=warn'] },
  }),
  CoreOS: sample('etcd.database.coreos.com/v1beta2 EtcdCluster', {
    size: 3,
    version: '3.5.21',
    TLS: { static: { operatorSecret: 'a', member: { peerSecret: 'b', serverSecret: 'c' } } },
    pod: { persistentVolumeClaimSpec: claim, resources, tolerations, etcdEnv: env, antiAffinity: true },
  }),
  "CoreOS's backup": sample(
    'etcd.database.coreos.com/v1beta2 EtcdBackup',
    coreosBackup,
    {},
    { status: { Reason: 'a' } },
  ),
  "CoreOS's periodic backup": sample('etcd.database.coreos.com/v1beta2 EtcdBackup', {
    ...coreosBackup,
    backupPolicy: { backupIntervalInSecond: 600, maxBackups: 3, timeoutInSecond: 60 },
  }),
  "CoreOS's restore": sample(
    'etcd.database.coreos.com/v1beta2 EtcdRestore',
    { etcdCluster: { name: 'db' }, backupStorageType: 'S3', s3 },
    { 'etcdhub.dev/context': 'east' },
  ),
  'etcd-io': sample('operator.etcd.io/v1alpha1 EtcdCluster', {
    size: 3,
    version: 'v3.5.21',
    storageSpec: { volumeSizeRequest: '1Gi', accessModes: 'ReadWriteOnce' },
    etcdOptions: ['--log-level warn'],
    podTemplate: { metadata: { labels: { a: 'b' } }, spec: { tolerations } },
  }),
  druid: sample('druid.gardener.cloud/v1alpha1 Etcd', {
    replicas: 3,
    labels: { a: 'b' },
    storageCapacity: '4Gi',
    sharedConfig: { autoCompactionMode: 'periodic', autoCompactionRetention: '30m' },
    etcd: {
      image: 'mirror.example/gardener/etcd-wrapper:v0.7.0',
      quota: '1Gi',
      clientPort: 2379,
      resources: { requests: resources.requests },
      clientUrlTls: druidTls,
    },
    backup: {
      image: 'mirror.example/gardener/etcdbrctl:v0.43.0',
      port: 8080,
      tls: druidTls,
      store: { provider: 'S3', container: 'a', prefix: 'b' },
    },
  }),
  Cozystack: sample('etcd-operator.cozystack.io/v1alpha2 EtcdCluster', {
    replicas: 3,
    version: '3.6.18',
    storage: { size: '1Gi', medium: '' },
    options: { quotaBackendBytes: 1_000_000, autoCompactionMode: 'revision' },
    tls: { client: { serverSecretRef: { name: 'a' } } },
    additionalMetadata: { labels: { a: 'b' } },
    progressDeadlineSeconds: 60,
    resources,
  }),
  Improbable: sample('etcd.improbable.io/v1alpha1 EtcdCluster', improbable),
  "Improbable's backup": sample('etcd.improbable.io/v1alpha1 EtcdBackup', backup, {}, { status: { phase: 'Failed' } }),
  "Improbable's schedule": sample('etcd.improbable.io/v1alpha1 EtcdBackupSchedule', {
    schedule: 'TZ=UTC 0 2 * * *',
    backupTemplate: backup,
  }),
  "Improbable's restore": sample(
    'etcd.improbable.io/v1alpha1 EtcdRestore',
    { source: { objectURL }, clusterTemplate: { clusterName: 'db', spec: improbable } },
    { 'etcdhub.dev/context': 'east' },
  ),
};
