import { describe, expect, it } from 'vitest';
import { withSourcePaths } from '../../../api/foreign.js';
import { parseManifest } from '../../../api/manifest.js';
import { descriptor } from '../descriptor.js';

describe("Improbable's kinds", () => {
  const translate = (kind: string, spec: object, annotations?: object) =>
    descriptor
      .foreignKinds!.find((one) => one.kind === kind)!
      .translate({ metadata: { name: 'a', annotations }, spec });
  const source = { clusterURL: 'http://db:2379' };

  it("moves the URL's query, the time zone and the hub's annotations into fields", () => {
    const objectURLTemplate =
      's3://b1/{{ .UID }}.db?endpoint=minio:9000&disableSSL=true&s3ForcePathStyle=true&region=eu';
    const spec = {
      schedule: 'CRON_TZ=Asia/Tokyo 0 2 * * *',
      backupTemplate: { source, destination: { objectURLTemplate } },
    };
    const { manifest, warnings } = translate('EtcdBackupSchedule', spec, { 'etcdhub.dev/secret': 'keys' });
    const destination = {
      objectURLTemplate: 's3://b1/{{ .UID }}.db',
      endpoint: 'http://minio:9000',
      forcePathStyle: true,
      region: 'eu',
      secretRef: { name: 'keys' },
    };
    expect([manifest.spec, warnings]).toEqual([
      { schedule: '0 2 * * *', timeZone: 'Asia/Tokyo', backupTemplate: { source, destination } },
      [],
    ]);
  });

  it.each([
    ['spec.destination.objectURL', 'EtcdBackup', { source, destination: { objectURL: 's3://b1/{{ .Oops }}' } }],
    ['spec.destination.objectURL', 'EtcdBackup', { source, destination: { objectURL: 's3://b1/a?awssdk=v2' } }],
    [
      'spec.clusterTemplate.spec.replicas',
      'EtcdRestore',
      { source: { objectURL: 's3://b1/a' }, clusterTemplate: { clusterName: 'a', spec: { replicas: 9 } } },
    ],
  ])('names %s, the field that the user wrote', async (path, kind, spec) => {
    const parse = async () => {
      const translation = translate(kind, spec);
      await withSourcePaths(translation, () => parseManifest(translation.manifest));
    };
    await expect(parse()).rejects.toMatchObject({ problems: [{ path }] });
  });
});
