import { describe, expect, it } from 'vitest';
import { conditionOf, eventually } from '../support/test-hub.js';
import { Bench, PATIENCE_MS } from './bench.js';
import { required, subjectsNamed } from './settings.js';

describe.concurrent.each(subjectsNamed('druid'))('the real operator $name', (subject) => {
  /** Takes the lone member's data away, as a lost disk would. */
  async function loseVolume({ namespace }: Bench) {
    await namespace.kubectl('delete', 'persistentvolumeclaim/db-db-0', '--wait=false');
    await namespace.kubectl('delete', 'pod/db-0');
  }

  describe('with a lone member', { concurrent: false }, () => {
    const bench = new Bench(subject);
    const { namespace, id, to: version } = bench;

    it('brings back a Service that was deleted, which it does only when the hub asks', async () => {
      await bench.declare({ size: 1, version });
      await bench.write('only copy');
      await namespace.kubectl('delete', 'service/db-client');
      await eventually(async () => expect(await namespace.get('service/db-client')).toBeDefined(), 60_000);
      expect(await bench.read()).toBe('only copy');
    });

    it('starts it empty after its data is lost, and the hub says so', async () => {
      await bench.hub.afterPolls(id, 3);
      await loseVolume(bench);
      await eventually(async () => expect(await bench.hub.reasons(id)).toContain('DataChanged'), PATIENCE_MS);
      expect(await bench.read()).toBe('');
      await bench.delete('Delete');
    });
  });

  describe('with a store of its own', { concurrent: false }, () => {
    const bench = new Bench(subject);
    const { namespace, id, to: version } = bench;

    async function startStore() {
      const image = required('ETCDHUB_TEST_SEAWEEDFS_IMAGE', "an image of SeaweedFS, for druid's own backups");
      const args = ['mini', '-dir=/tmp', '-master.telemetry=false'];
      const keys = ['--env=AWS_ACCESS_KEY_ID=key', '--env=AWS_SECRET_ACCESS_KEY=secret'];
      const stringData = {
        accessKeyID: 'key',
        secretAccessKey: 'secret',
        region: 'us-east-1',
        s3ForcePathStyle: 'true',
      };
      await namespace.kubectl('run', 'store', `--image=${image}`, ...keys, '--port=8333', '--expose', '--', ...args);
      await namespace.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'store' }, stringData });
      // To SeaweedFS, a folder in /buckets is a bucket.
      const bucket = `/api/v1/namespaces/${namespace.name}/pods/store:8888/proxy/buckets/backups/up`;
      await eventually(() => namespace.kubectl('replace', `--raw=${bucket}`, '--filename=/dev/null'), 120_000);
      const endpointOverride = 'http://store:8333';
      return { provider: 'S3', container: 'backups', prefix: 'etcd', endpointOverride, secretRef: { name: 'store' } };
    }

    it('shows its backups, from which it restores a lost volume', async () => {
      const providerOptions = { backup: { store: await startStore(), deltaSnapshotPeriod: '5s' } };
      await bench.declare({ size: 1, version, providerOptions });
      await bench.write('in a delta');
      await eventually(async () => {
        const { status, message } = conditionOf(await bench.hub.cluster(id), 'OperatorBackupReady') ?? {};
        expect([status, message]).toEqual(['True', expect.stringMatching(/full snapshot.*delta snapshot.*revision 2/)]);
      }, PATIENCE_MS);
      await loseVolume(bench);
      expect(await bench.read()).toBe('in a delta');

      // The same manifest again must not start on what the store holds.
      await bench.delete('Delete');
      await bench.declare({ size: 1, version, providerOptions });
      expect(await bench.read()).toBe('');
      await bench.delete('Delete');
    });
  });

  describe('with an Etcd that was written by hand', { concurrent: false }, () => {
    const bench = new Bench(subject);
    const { namespace, id } = bench;

    it("has it adopted with druid's default images, and no pod restarts", async () => {
      await namespace.apply({
        apiVersion: 'druid.gardener.cloud/v1alpha1',
        kind: 'Etcd',
        metadata: { name: 'db' },
        spec: {
          replicas: 1,
          labels: { team: 'payments' },
          etcd: { metrics: 'basic', defragmentationSchedule: '0 */24 * * *', resources: { requests: { cpu: '10m' } } },
          backup: { garbageCollectionPolicy: 'Exponential', compression: { enabled: true, policy: 'gzip' } },
        },
      });
      await namespace.kubectl('wait', `${subject.resource}/db`, '--for=condition=AllMembersReady', '--timeout=300s');
      const before = await bench.pods();
      await bench.hub.apply((await bench.discovered())[0].manifest);
      await bench.write('adopted');
      await bench.hub.afterPolls(id, 10);
      expect(await bench.pods()).toEqual(before);
      await bench.delete('Delete');
    });
  });
});
