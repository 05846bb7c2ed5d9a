import { describe, expect, it } from 'vitest';
import { withSourcePaths } from '../../../api/foreign.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { fromKstone } from './cluster.js';
import { enabledFeatures } from './features.js';

const REQUIRED = { name: '', description: '', size: 3, version: '3.4.13', diskSize: 20, diskType: '' };

function translate(clusterType: string, annotations: object, spec: object = {}, more: object = {}) {
  const metadata = { name: 'db', namespace: 'kstone', annotations };
  return fromKstone({
    apiVersion: 'kstone.tkestack.io/v1alpha2',
    kind: 'EtcdCluster',
    metadata,
    spec: { clusterType, ...REQUIRED, ...spec },
    ...more,
  });
}

const created = (annotations: object = {}, spec?: object, more?: object) =>
  translate('kstone-etcd-operator', annotations, spec, more);
const imported = (annotations: object, spec?: object, more?: object) => translate('imported', annotations, spec, more);
const warned = ({ warnings }: ReturnType<typeof translate>) => warnings.map(({ path }) => path);
const fieldAtFault = async (make: () => ReturnType<typeof translate>) => {
  try {
    const translation = make();
    await withSourcePaths(translation, () => parseManifestOf('EtcdCluster', translation.manifest));
    return undefined;
  } catch (error: any) {
    return error.problems[0].path;
  }
};

describe('a cluster that kstone creates', () => {
  it('is plain HTTP with no annotations at all', () => {
    const translation = created();
    expect(translation.manifest.spec).toEqual({
      provider: 'kstone',
      size: 3,
      version: '3.4.13',
      storage: { size: '20Gi' },
      tls: { enabled: false },
    });
    expect(translation.warnings).toEqual([]);
  });

  it('takes TLS, its names and the image from the annotations, and drops what the controller wrote', () => {
    const settings = {
      scheme: 'https',
      extraServerCertSANs: ' a.example , b.example,',
      repository: 'registry.example/etcd',
      remark: 'main',
    };
    const results = {
      importedAddr: 'https://db-etcd:2379',
      certName: 'kstone/db-etcd-client-cert',
      extClientURL: 'a:1->b:1',
    };
    const { manifest } = created(
      { ...settings, ...results },
      { diskType: 'fast', description: 'Orders', authConfig: { enableTLS: true, tlsSecret: 'our-ca' } },
    );
    expect(manifest.spec).toMatchObject({
      tls: { enabled: true },
      image: { repository: 'registry.example/etcd' },
      storage: { storageClassName: 'fast' },
      providerOptions: { extraServerCertSANs: ['a.example', 'b.example'], externalCASecret: 'our-ca' },
    });
    expect(manifest.metadata.annotations).toEqual({ ...settings, 'etcdhub.dev/description': 'Orders' });
  });

  it('warns of the fields that kstone never read, and does not bring them to life', () => {
    const translation = created(
      {},
      {
        args: ['--quota-backend-bytes=1'],
        repository: 'x/etcd',
        authConfig: { enableTLS: true, san: ['a'] },
        colour: 'red',
      },
    );
    expect(translation.manifest.spec).toEqual(created().manifest.spec);
    expect(warned(translation).sort()).toEqual([
      'spec.args',
      'spec.authConfig.enableTLS',
      'spec.authConfig.san',
      'spec.colour',
      'spec.repository',
    ]);
  });

  it('reads totalCpu and totalMem only in v1alpha1, as cores and GiB for both request and limit', () => {
    const both = { cpu: '2', memory: '4Gi' };
    const old = created({}, { totalCpu: 2, totalMem: 4 }, { apiVersion: 'kstone.tkestack.io/v1alpha1' });
    expect(old.manifest.spec.pod).toEqual({ resources: { requests: both, limits: both } });
    const resources = { requests: { cpu: '1', memory: '0' }, limits: { cpu: '0', memory: '4096Mi' } };
    const fromDashboard = created({}, { totalCpu: 2, totalMem: 4096, resources }, { status: { phase: 'Init' } });
    expect(fromDashboard.manifest.spec.pod).toEqual({
      resources: { requests: { cpu: '1' }, limits: { memory: '4096Mi' } },
    });
  });

  it("writes out the operator's default for an empty version, and takes a leading v", () => {
    expect([created({}, { version: '' }).manifest.spec.version, warned(created({}, { version: '' }))]).toEqual([
      '3.4.13',
      ['spec.version'],
    ]);
    expect(created({}, { version: 'v3.5.9' }).manifest.spec.version).toBe('3.5.9');
  });

  it("takes the hub's own settings from annotations", () => {
    const { manifest } = created({
      'etcdhub.dev/context': 'east',
      'etcdhub.dev/deletion-policy': 'Orphan',
      'etcdhub.dev/adopt': 'true',
    });
    expect(manifest.spec).toMatchObject({ context: 'east', deletionPolicy: 'Orphan', adopt: true });
    expect(manifest.metadata.annotations).toEqual({});
  });
});

describe('a cluster that kstone imports', () => {
  it('gets its address, map and Secret, and keeps no size or version', () => {
    const annotations = {
      importedAddr: 'https://lb.example:12379',
      extClientURL: 'a:2379->lb.example:1, [2001:db8::1]:2379->lb.example:2\n',
      certName: 'kstone/certs',
      kubernetes: 'true',
    };
    const { manifest } = imported(annotations, {
      version: '',
      diskType: 'ssd',
      totalCpu: 2,
      totalMem: 4096,
      resources: { limits: { cpu: '2' } },
    });
    expect(manifest.spec).toEqual({
      provider: 'imported',
      connection: {
        endpoints: ['https://lb.example:12379'],
        addressMap: { 'a:2379': 'lb.example:1', '[2001:db8::1]:2379': 'lb.example:2' },
        secretRef: { name: 'certs' },
      },
    });
    expect(manifest.metadata.annotations).toEqual(annotations);
  });

  it.each([
    [{ importedAddr: 'etcd.example:2379' }, 'http://etcd.example:2379'],
    [{ importedAddr: 'etcd.example:2379', certName: 'certs' }, 'https://etcd.example:2379'],
    [{ importedAddr: 'etcd.example:2379', certName: 'login', scheme: 'http' }, 'http://etcd.example:2379'],
    [{ importedAddr: '://etcd.example:2379', certName: '' }, 'http://etcd.example:2379'],
    [{ importedAddr: 'https://etcd.example/' }, 'https://etcd.example:2379'],
    [{ importedAddr: 'http://[2001:db8::1]' }, 'http://[2001:db8::1]:2379'],
  ])('reads %j', (annotations, endpoint) => {
    expect(imported(annotations).manifest.spec.connection).toMatchObject({ endpoints: [endpoint] });
  });

  it('falls back on the members that kstone has recorded', () => {
    const status = { members: [{ memberId: '17985372337265212585', extensionClientUrl: 'http://a.example:1' }] };
    expect(imported({}, {}, { status }).manifest.spec.connection).toEqual({ endpoints: ['http://a.example:1'] });
  });

  it('warns of what does not carry over', () => {
    const annotations = {
      importedAddr: 'http://a:1',
      featureGates: 'healthy=true,monitr=1',
      backup: '{"storageType":"S3"}',
      request: '{"path":"/"}',
    };
    expect(warned(imported(annotations, { storageBackend: 'v2' }))).toEqual([
      'spec.storageBackend',
      'metadata.annotations.featureGates',
      'metadata.annotations.backup',
    ]);
  });
});

it('maps featureGates onto inspections, and leaves the rest at their defaults', () => {
  const annotations = {
    importedAddr: 'http://a:1',
    featureGates: 'monitor=false,request=true,consistency=0,backup=false',
    request: '{"path":"/registry"}',
  };
  expect(imported(annotations).manifest.spec.inspections).toEqual({
    monitor: { enabled: false },
    consistency: { enabled: false },
    request: { enabled: true, prefix: '/registry', depth: 1 },
  });
  expect(imported({ importedAddr: 'http://a:1' }).manifest.spec.inspections).toBeUndefined();
});

it('reads featureGates as kstone does', () => {
  expect(enabledFeatures('a=true,b=T,c=1,d=yes, e=true,f=false,f=TRUE,f=0,g,=true')).toEqual(['a', 'b', 'c', 'f']);
});

it.each([
  ['spec.clusterType', () => translate('tke', {})],
  ['spec.diskSize', () => created({}, { diskSize: 0 })],
  ['spec.diskType', () => created({}, { diskType: 'Not A Class' })],
  ['spec.env[0].name', () => created({}, { env: [{ name: '1' }] })],
  ['metadata.annotations.scheme', () => created({ scheme: 'tls' })],
  ['metadata.annotations.repository', () => created({ repository: 'etcd:v3' })],
  ['metadata.annotations.etcdhub.dev/deletion-policy', () => created({ 'etcdhub.dev/deletion-policy': 'orphan' })],
  ['metadata.annotations.etcdhub.dev/deletion-polcy', () => created({ 'etcdhub.dev/deletion-polcy': 'Orphan' })],
  ['metadata.annotations.importedAddr', () => imported({})],
  ['metadata.annotations.importedAddr', () => imported({ importedAddr: 'ftp://a:1' })],
  ['metadata.annotations.extClientURL', () => imported({ importedAddr: 'a:1', extClientURL: 'https://a:1->b:1' })],
  ['metadata.annotations.certName', () => imported({ importedAddr: 'a:1', certName: 'kube-system/certs' })],
])('names %s, the field that the user wrote, when it is wrong', async (path, make) => {
  expect(await fieldAtFault(make)).toBe(path);
});
