import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { FOREIGN_SAMPLES } from '../support/foreign-samples.js';
import { runCommand } from '../support/hub-process.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, TestHub } from '../support/test-hub.js';

const BASES = {
  druid: { version: '3.5.27' },
  cozystack: { version: '3.6.18' },
  improbable: { version: '3.6.18', providerOptions: { flavour: 'ondat' } },
};
const store = { provider: 'S3', container: 'bucket' };
const secret = { name: 'a' };
const druidTls = { tlsCASecretRef: secret, serverTLSSecretRef: secret, clientTLSSecretRef: secret };
const ownTls = { client: { serverSecretRef: { name: 'a' } } };

describe('what the operators take', () => {
  let hub: TestHub;
  const tryOut = (provider: keyof typeof BASES, spec: object) =>
    hub.request(
      'post',
      '/apply?dryRun=true',
      clusterManifest('default/db', { provider, context: 'dark', ...BASES[provider], ...spec }),
    );
  const convert = async (manifest: object) => {
    const { stdout, stderr } = await runCommand(['convert', '-f', '-', '--context=dark'], {
      input: JSON.stringify(manifest),
    });
    return { spec: parse(stdout)?.spec, stderr };
  };

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.ok('put', '/contexts/dark', { kubeconfig: kubeconfigFor(`https://127.0.0.1:${await closedPort()}`) });
  });
  afterAll(() => hub.stop());

  it.each([
    ['druid', 'spec.version', { version: '3.6.18' }],
    ['druid', 'spec.image', { image: { repository: 'mirror.example/etcd' } }],
    ['druid', 'spec.pod.tolerations', { pod: { tolerations: [{ operator: 'Exists' }] } }],
    ['druid', 'spec.pod.labels.app.kubernetes.io/part-of', { pod: { labels: { 'app.kubernetes.io/part-of': 'a' } } }],
    ['druid', 'spec.args[1]', { args: ['--snapshot-count=5000', '--log-level=warn'] }],
    ['druid', 'spec.args[0]', { args: ['--quota-backend-bytes=2Gi'] }],
    ['druid', 'spec.providerOptions.etcd.image', { providerOptions: { etcd: { image: 'a/etcd-wrapper:v0.6.2' } } }],
    [
      'druid',
      'spec.providerOptions.backup.store.provider',
      { providerOptions: { backup: { store: { ...store, provider: 'Local' } } } },
    ],
    [
      'druid',
      'spec.providerOptions.backup.fullSnapshotSchedule',
      { providerOptions: { backup: { fullSnapshotSchedule: '0 1,13 * * *' } } },
    ],
    [
      'druid',
      'spec.providerOptions.backup.garbageCollectionPeriod',
      { providerOptions: { backup: { deltaSnapshotPeriod: '5m', garbageCollectionPeriod: '300s' } } },
    ],
    ['druid', 'spec.providerOptions.backup.tls', { providerOptions: { etcd: { clientUrlTls: druidTls } } }],
    ['druid', 'spec.auth.enabled', { auth: { enabled: true }, providerOptions: { backup: { store } } }],
    ['improbable', 'spec.auth.enabled', { auth: { enabled: true } }],
    ['cozystack', 'spec.image', { image: { repository: 'mirror.example/etcd' } }],
    ['cozystack', 'spec.version', { version: '3.7.0-rc.1' }],
    ['cozystack', 'spec.pod.nodeSelector', { pod: { nodeSelector: { disk: 'ssd' } } }],
    ['cozystack', 'spec.args[0]', { args: ['--auto-compaction-mode=hourly'] }],
    ['cozystack', 'spec.expose.type', { expose: { type: 'NodePort' } }],
    ['cozystack', 'spec.providerOptions.tls', { tls: { enabled: false }, providerOptions: { tls: ownTls } }],
    ['cozystack', 'spec.providerOptions.tls.peer', { providerOptions: { tls: { ...ownTls, peer: {} } } }],
    ['cozystack', 'spec.auth.enabled', { auth: { enabled: true }, providerOptions: { tls: ownTls } }],
  ] as const)('%s refuses %s by name', async (provider, path, spec) => {
    expect((await tryOut(provider, spec).expect(422)).body.errors).toMatchObject([{ path }]);
  });

  it('warns that druid may wipe a lone member that has no store', async () => {
    const warned = async (spec: object) => (await tryOut('druid', spec).expect(200)).body.items[0].warnings ?? [];
    expect(await warned({ size: 1 })).toMatchObject([{ path: 'spec.size' }]);
    expect(await warned({ size: 1, providerOptions: { backup: { store } } })).toEqual([]);
  });

  it("reads druid's version from its wrapper, and writes out the defaults in which it differs from the hub", async () => {
    expect((await convert(FOREIGN_SAMPLES.druid)).spec).toMatchObject({
      version: '3.5.27',
      tls: { enabled: true },
      args: ['--quota-backend-bytes=1073741824', '--auto-compaction-mode=periodic', '--auto-compaction-retention=30m'],
      providerOptions: { registry: 'mirror.example/gardener', backup: { store: { prefix: 'b' } } },
    });
    const bare = await convert({ ...FOREIGN_SAMPLES.druid, spec: { replicas: 1, labels: {}, etcd: {}, backup: {} } });
    expect(bare.spec).toMatchObject({
      version: '3.4.34',
      storage: { size: '16Gi' },
      args: ['--quota-backend-bytes=8589934592'],
    });
    expect(bare.stderr).toMatch(/spec\.etcd\.image.*is assumed/);
  });

  it.each([
    ['spec.replicas', 'druid', { replicas: 0 }],
    ['spec.etcd.clientPort', 'druid', { etcd: { clientPort: 4001 } }],
    ['spec.replicas', 'Cozystack', { replicas: 0 }],
  ] as const)('does not convert a %s of %s that the hub cannot have', async (path, name, fields) => {
    const sample = FOREIGN_SAMPLES[name];
    expect(await convert({ ...sample, spec: { ...sample.spec, ...fields } })).toEqual({
      spec: undefined,
      stderr: expect.stringContaining(path),
    });
  });
});
