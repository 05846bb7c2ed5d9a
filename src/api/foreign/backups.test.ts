import { describe, expect, it } from 'vitest';
import { parseManifest } from '../manifest.js';
import { translateForeign, withSourcePaths } from './convert.js';
import { readBackupAnnotation } from './kstone-backup.js';

describe("kstone's backup annotation", () => {
  const backupPolicy = { backupIntervalInSecond: 3600, maxBackups: 72, timeoutInSecond: 600 };
  const read = (annotation: object, enabled = true) =>
    readBackupAnnotation(JSON.stringify({ backupPolicy, ...annotation }), 'db', enabled);
  const stamp = '{{ .CreationTimestamp }}.db';

  it.each([
    [
      {
        storageType: 'S3',
        s3: { path: 'bucket/etcd', awsSecret: 'aws', endpoint: 'minio.example:9000', forcePathStyle: true },
      },
      {
        objectURLTemplate: `s3://bucket/etcd_${stamp}`,
        secretRef: { name: 'aws' },
        endpoint: 'https://minio.example:9000',
        forcePathStyle: true,
      },
    ],
    [
      { storageType: 'COS', cos: { path: 'data-125.cos.ap-guangzhou.myqcloud.com/etcd/', cosSecret: 'cos-db' } },
      {
        objectURLTemplate: `s3://data-125/etcd/${stamp}`,
        secretRef: { name: 'cos-db' },
        endpoint: 'https://cos.ap-guangzhou.myqcloud.com',
        region: 'ap-guangzhou',
        forcePathStyle: false,
      },
    ],
    [
      { storageType: 'OSS', oss: { path: 'bucket/etcd', ossSecret: 'oss' } },
      {
        objectURLTemplate: `s3://bucket/etcd_${stamp}`,
        secretRef: { name: 'oss' },
        endpoint: 'https://oss-cn-hangzhou.aliyuncs.com',
        region: 'cn-hangzhou',
        forcePathStyle: false,
      },
    ],
    [
      { storageType: 'GCS', gcs: { path: 'bucket/etcd', gcpSecret: 'gcp' } },
      { objectURLTemplate: `gs://bucket/etcd_${stamp}`, secretRef: { name: 'gcp' } },
    ],
    [
      { storageType: 'HostPath', hostpath: { path: '/data/etcd' }, s3: null },
      { objectURLTemplate: `file:///data/etcd_${stamp}` },
    ],
  ])('becomes a schedule for $storageType', (annotation, destination) => {
    expect(read(annotation).spec).toEqual({
      schedule: '@every 3600s',
      backupTemplate: { source: { cluster: 'db' }, destination, timeout: '600s' },
      retention: { keep: 72 },
    });
  });

  it('is paused while the feature is off', () => {
    expect(read({ storageType: 'HostPath', hostpath: { path: 'a' } }, false).spec).toMatchObject({ paused: true });
  });

  it.each([
    [{ storageType: 'ABS' }, '"ABS" is not supported'],
    [{ storageType: 'S3' }, 'no usable path'],
    [{ storageType: 'COS', cos: { path: 'bucket/etcd' } }, 'no usable path'],
    [{ storageType: 'HostPath', hostpath: { path: '../etcd' } }, 'inside the backup folder'],
    [{ storageType: 'HostPath', hostpath: { path: 'a' }, backupPolicy: {} }, 'no backupIntervalInSecond'],
    [{ storageType: 'S3', backupPolicy: { maxBackups: '3' } }, 'backupPolicy.maxBackups'],
  ])('says why %j gives none', (annotation, remark) => {
    expect(read(annotation)).toEqual({ remarks: [expect.stringContaining(remark)] });
  });
});

describe("Improbable's kinds", () => {
  const translate = (kind: string, spec: object, annotations?: object) =>
    translateForeign({ apiVersion: 'etcd.improbable.io/v1alpha1', kind, metadata: { name: 'a', annotations }, spec });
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
