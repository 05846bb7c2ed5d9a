import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { FOREIGN_SAMPLES } from '../support/foreign-samples.js';
import { runCommand } from '../support/hub-process.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { secretManifest, TestHub } from '../support/test-hub.js';
import { upstreamFile } from '../support/upstream.js';

const SAMPLES = {
  'kstone/v1alpha1/etcdcluster_imported.yaml': 'imported',
  'kstone/v1alpha2/etcdcluster_imported.yaml': 'imported',
  'kstone-etcd-operator/example-etcd-cluster.yaml': 'kstone',
  'coreos/samples/example-etcd-cluster.yaml': 'coreos',
  'coreos/samples/example-tls-cluster.yaml': 'coreos',
  'coreos/samples/on2it/example-etcd-cluster.yaml': 'coreos',
  'coreos/samples/on2it/example-tls-cluster.yaml': 'coreos',
  'improbable/samples/etcd_v1alpha1_etcdcluster.yaml': 'improbable',
  'cozystack/samples/_v1alpha2_etcdcluster.yaml': 'cozystack',
  'druid/samples/druid_v1alpha1_etcd.yaml': 'druid',
  'druid/samples/druid_v1alpha1_etcd_azurite.yaml': 'druid',
  'druid/samples/druid_v1alpha1_etcd_fakegcs.yaml': 'druid',
  'druid/samples/druid_v1alpha1_etcd_localstack.yaml': 'druid',
  'etcd-io/samples/operator_v1alpha1_etcdcluster.yaml': 'etcd-io',
  'etcd-io/samples/sample_autocert_etcdcluster.yaml': 'etcd-io',
  'etcd-io/samples/sample_certmanager_etcdcluster.yaml': 'etcd-io',
};
const atHand = Object.entries(SAMPLES).flatMap(([path, provider]) => {
  const file = upstreamFile(path);
  return file ? [{ path, provider, file }] : [];
});

const cluster = (apiVersion: string, spec: object, metadata: object = {}) => ({
  apiVersion,
  kind: 'EtcdCluster',
  metadata: { name: 'db', ...metadata },
  spec,
});
const claim = { storageClassName: 'fast', accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '5Gi' } } };
const storage = { size: '5Gi', storageClassName: 'fast' };
const convert = (documents: object[], ...flags: string[]) =>
  runCommand(['convert', '-f', '-', ...flags], { input: documents.map((one) => stringify(one)).join('---\n') });

describe.concurrent("other projects' manifests", () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start({ env: { ETCDHUB_DEFAULT_CONTEXT: 'dark', ETCDHUB_ALLOW_ADDRESSES: '127.0.0.0/8' } });
    await hub.ok('put', '/contexts/dark', { kubeconfig: kubeconfigFor(`https://127.0.0.1:${await closedPort()}`) });
  });
  afterAll(() => hub.stop());

  it.for(atHand)('converts $path to a manifest that the hub takes', async ({ file, provider }) => {
    // The samples name hosts that are not ours, and the dry run of an import dials it.
    const text = (await readFile(file, 'utf8')).replace(/(\d+\.){3}(\d+):\d+/g, `127.0.0.$2:${await closedPort()}`);
    const { code, stdout } = await runCommand(['convert', '-f', '-'], { input: text });
    expect([code, parse(stdout).spec.provider]).toEqual([0, provider]);
    expect((await hub.request('post', '/apply?dryRun=true', stdout).type('yaml').expect(200)).body.items).toHaveLength(
      1,
    );
    if (provider !== 'imported') return;
    const { body } = await hub.request('post', '/apply?dryRun=true', text).type('yaml');
    expect(body.items).toMatchObject([{ action: 'created' }]);
  });

  it.for([
    {
      from: cluster('etcd.database.coreos.com/v1beta2', {
        size: 5,
        version: 'v3.5.21',
        paused: true,
        podDisruptionBudget: true,
        TLS: { static: { member: { peerSecret: 'p', serverSecret: 's' }, operatorSecret: 'o' } },
        pod: {
          persistentVolumeClaimSpec: claim,
          antiAffinity: true,
          labels: { blank: '' },
          resources: {},
          ClusterDomain: '',
          securityContext: { runAsUser: 1 },
        },
      }),
      to: {
        provider: 'coreos',
        size: 5,
        storage,
        tls: { enabled: true },
        pod: {
          securityContext: { runAsUser: 1 },
          labels: { blank: '' },
          affinity: { podAntiAffinity: expect.anything() },
        },
        providerOptions: { tlsSecrets: { peer: 'p', server: 's', client: 'o' } },
      },
      warned: ['spec.paused', 'spec.podDisruptionBudget'],
    },
    {
      from: cluster('etcd.improbable.io/v1alpha1', {
        replicas: 3,
        version: '3.5.21',
        storage: { volumeClaimTemplate: { ...claim, volumeMode: 'Block' } },
        tls: { enabled: true, storageOSClusterNamespace: 'storageos' },
      }),
      to: { provider: 'improbable', size: 3, storage, tls: { enabled: true }, providerOptions: { flavour: 'ondat' } },
      warned: ['spec.storage.volumeClaimTemplate.volumeMode', 'spec.tls.storageOSClusterNamespace'],
    },
    {
      from: cluster('operator.etcd.io/v1alpha1', {
        size: 3,
        version: 'v3.5.21',
        tls: { provider: 'auto' },
        etcdOptions: ['--log-level warn'],
      }),
      to: { provider: 'etcd-io', size: 3, tls: { enabled: false }, args: ['--log-level=warn'] },
      warned: ['spec.storageSpec', 'spec.tls'],
    },
  ])('converts for $to.provider, and warns of what does not carry over', async ({ from, to, warned }) => {
    const { stdout, stderr } = await convert([from], '--context', 'east', '--adopt');
    expect(parse(stdout).spec).toEqual({ ...to, version: '3.5.21', context: 'east', adopt: true });
    expect([...stderr.matchAll(/^warning: stdin:\d+: (\S+):/gm)].map(([, path]) => path)).toEqual(warned);
  });

  it.for([
    ['backup_cr', 'EtcdBackup'],
    ['periodic_backup_cr', 'EtcdBackupSchedule'],
    ['restore_cr', 'EtcdRestore'],
  ] as const)("converts CoreOS's %s to an %s that the hub takes", async ([name, kind]) => {
    const file = upstreamFile(`coreos/samples/${name}.yaml`);
    const filled = {
      'etcd-cluster-endpoints': 'http://127.0.0.1:1',
      'full-s3-path': 'bucket/a.db',
      'aws-secret': 'aws',
    };
    const standIn = stringify(
      FOREIGN_SAMPLES[
        (
          {
            EtcdBackup: "CoreOS's backup",
            EtcdBackupSchedule: "CoreOS's periodic backup",
            EtcdRestore: "CoreOS's restore",
          } as const
        )[kind]
      ],
    );
    const text = Object.entries(filled).reduce(
      (all, [blank, value]) => all.replace(`<${blank}>`, value),
      file ? await readFile(file, 'utf8') : standIn.replace('context: east', 'context: dark'),
    );
    const { stdout, stderr } = await runCommand(['convert', '-f', '-', '--context', 'dark'], { input: text });
    const manifest = parse(stdout);
    // The operator's restore names no version, and the warning says to add it.
    if (kind === 'EtcdRestore') manifest.spec.clusterTemplate.spec.version = '3.5.21';
    const { body } = await hub.request('post', '/apply?dryRun=true', manifest);
    expect(body, stderr).toMatchObject({ items: [{ kind, action: 'created' }] });
  });

  it('passes Secrets through, leaves out other kinds with a warning, and prints nothing if one cluster is at fault', async () => {
    const good = cluster('operator.etcd.io/v1alpha1', { size: 1, version: 'v3.5.21' });
    const mixed = await convert([
      secretManifest('shop/certs', { a: 'b' }),
      { apiVersion: 'v1', kind: 'Service' },
      good,
    ]);
    expect(parseAllDocuments(mixed.stdout).map((document) => document.toJS().kind)).toEqual(['Secret', 'EtcdCluster']);
    expect(mixed.stderr).toContain('Left out: "Service"');
    const bad = await convert([good, cluster('etcd.improbable.io/v1alpha1', { replicas: 9, version: '3.5.21' })]);
    expect([bad.code, bad.stdout, bad.stderr]).toEqual([
      1,
      '',
      expect.stringMatching(/stdin:\d+: spec\.replicas: Must be at most 7/),
    ]);
  });

  it("applies kstone's manifest as it is, in the default context, and points any other to convert", async () => {
    const spec = { clusterType: 'kstone-etcd-operator', size: 3, version: '3.4.13', diskSize: 10, args: ['--x'] };
    const kstone = stringify(cluster('kstone.tkestack.io/v1alpha2', spec, { namespace: 'kstone' }));
    const applied = await hub.cli(['apply', '-f', '-'], kstone);
    expect([applied.stdout, applied.stderr]).toEqual([
      'cluster kstone/db created\n',
      expect.stringMatching(/^warning: stdin:\d+: spec\.args: kstone never reads/),
    ]);
    expect((await hub.cluster('kstone/db')).spec).toMatchObject({
      provider: 'kstone',
      context: 'dark',
      storage: { size: '10Gi' },
    });
    expect((await hub.cli(['apply', '-f', '-'], kstone.replace('diskSize: 10', 'diskSize: 20'))).stderr).toMatch(
      /stdin:\d+: spec\.diskSize: Cannot be changed/,
    );

    const { body } = await hub.request('post', '/apply', cluster('operator.etcd.io/v1alpha1', { size: 1 })).expect(422);
    expect(body.detail).toContain('etcdhub convert');
  });
});

describe.concurrent("the values of Bitnami's chart", () => {
  const specOf = async (values: object[], ...flags: string[]) => {
    const { stdout, stderr, code } = await convert(values, '--context', 'east', ...flags);
    const documents = parseAllDocuments(stdout).map((document) => document.toJS());
    return { code, stderr, documents, ...documents.at(-1) };
  };

  it('become a native cluster with the same Service, password and limits', async () => {
    const { documents, metadata, spec, stderr } = await specOf(
      [
        {
          'USER-SUPPLIED VALUES': null,
          replicaCount: 1,
          image: { tag: '3.5.21-debian-12-r5' },
          auth: { rbac: { rootPassword: '123456' } },
        },
        {
          replicaCount: 3,
          persistence: { size: '20Gi', storageClass: 'fast' },
          autoCompactionMode: 'revision',
          autoCompactionRetention: 1000,
          extraEnvVars: [
            { name: 'ETCD_QUOTA_BACKEND_BYTES', value: '4294967296' },
            { name: 'ETCD_DISABLE_PRESTOP', value: 'yes' },
          ],
          service: { type: 'NodePort', nodePorts: { client: '32379' } },
          networkPolicy: { allowExternal: false },
          disasterRecovery: { enabled: true },
          initContainers: [{ name: 'wait' }],
        },
      ],
      '--release',
      'shop',
    );
    expect([metadata.name, documents[0].stringData]).toEqual(['shop-etcd', { username: 'root', password: '123456' }]);
    expect(spec).toEqual({
      provider: 'native',
      context: 'east',
      size: 3,
      version: '3.5.21',
      storage: { size: '20Gi', storageClassName: 'fast' },
      tls: { enabled: false },
      auth: { enabled: true, secretRef: { name: documents[0].metadata.name } },
      pod: { env: [{ name: 'ETCD_QUOTA_BACKEND_BYTES', value: '4294967296' }] },
      args: ['--auto-compaction-mode=revision', '--auto-compaction-retention=1000'],
      expose: { serviceName: 'shop-etcd', type: 'NodePort', nodePort: 32379 },
      networkPolicy: { from: [{ podSelector: { matchLabels: { 'shop-etcd-client': 'true' } } }] },
    });
    expect(stderr.match(/(?<=: )[\w.]+(?=: [A-Z])/g)).toEqual(['disasterRecovery.enabled', 'initContainers']);
  });

  it("are found in those of a chart that bundles it, and named as Helm names the release's objects", async () => {
    const values = { apisix: { enabled: true }, etcd: { auth: { rbac: { create: false } }, replicaCount: 3 } };
    const { metadata, spec, stderr } = await specOf([values], '--release', 'etcd-gateway');
    expect([metadata.name, spec.auth, stderr]).toEqual([
      'etcd-gateway',
      undefined,
      expect.stringContaining('etcd.image.tag: Is not set'),
    ]);
  });

  it.for([
    [{ replicaCount: 3 }, [], '--release'],
    [{ fullnameOverride: 'db', persistence: { size: 'large' } }, [], 'persistence.size'],
    [{ fullnameOverride: 'db', etcd: { replicaCount: 'three' } }, ['--release', 'a'], 'etcd.replicaCount'],
    [{ image: { repository: 'apache/apisix', tag: '3.9.1-debian' } }, ['--release', 'a'], 'run no etcd'],
    [{ etcd: { enabled: false } }, ['--release', 'a'], 'etcd.enabled'],
    [{ auth: { rbac: { rootPassword: 12345 } } }, ['--release', 'a'], 'in quotes'],
    [{ auth: { rbac: 'rootPassword:\u00a0secret' } }, ['--release', 'a'], 'auth.rbac'],
    [{ fullnameOverride: 'db' }, ['--adopt'], 'cannot be adopted'],
  ] as const)('refuses %j with %j', async ([values, flags, named]) => {
    expect(await specOf([values], ...flags)).toMatchObject({ documents: [], stderr: expect.stringContaining(named) });
  });
});
