import { describe, expect, it } from 'vitest';
import { readBackupAnnotation } from './backup.js';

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
    [{ storageType: 'NFS' }, '"NFS" is not supported'],
    [{ storageType: 'S3' }, 'no usable path'],
    [{ storageType: 'COS', cos: { path: 'bucket/etcd' } }, 'no usable path'],
    [{ storageType: 'HostPath', hostpath: { path: '../etcd' } }, 'inside the backup folder'],
    [{ storageType: 'HostPath', hostpath: { path: 'a' }, backupPolicy: {} }, 'no backupIntervalInSecond'],
    [{ storageType: 'S3', backupPolicy: { maxBackups: '3' } }, 'backupPolicy.maxBackups'],
  ])('says why %j gives none', (annotation, remark) => {
    expect(read(annotation)).toEqual({ remarks: [expect.stringContaining(remark)] });
  });
});
