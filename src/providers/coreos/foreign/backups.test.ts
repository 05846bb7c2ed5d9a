import { expect, it } from 'vitest';
import { fromCoreosBackup, fromCoreosRestore } from './backups.js';

const manifestOf = (kind: string, spec: object, more: object = {}) => ({
  apiVersion: 'etcd.database.coreos.com/v1beta2',
  kind,
  metadata: { name: 'orders' },
  spec,
  ...more,
});
const s3 = { path: 'bucket/orders.backup', awsSecret: 'aws' };
const backup = { etcdEndpoints: ['orders-client:2379'], storageType: 'S3', s3 };

it('turns a periodic backup into a schedule', () => {
  const backupPolicy = { backupIntervalInSecond: 125, maxBackups: 4, timeoutInSecond: 600 };
  expect(
    fromCoreosBackup(manifestOf('EtcdBackup', { ...backup, backupPolicy, clientTLSSecret: 'tls' })).manifest,
  ).toMatchObject({
    kind: 'EtcdBackupSchedule',
    spec: {
      schedule: '@every 125s',
      retention: { keep: 4 },
      backupTemplate: {
        source: { clusterURL: 'https://orders-client:2379' },
        destination: {
          objectURLTemplate: 's3://bucket/orders.backup_{{ .CreationTimestamp }}.db',
          secretRef: { name: 'aws' },
        },
        timeout: '600s',
      },
    },
  });
});

it('does not run a backup again that has succeeded', () => {
  expect(fromCoreosBackup(manifestOf('EtcdBackup', backup, { status: { succeeded: true } })).manifest).toMatchObject({
    kind: 'EtcdBackup',
    spec: { destination: { objectURLTemplate: 's3://bucket/orders.backup' } },
    status: { phase: 'Completed' },
  });
});

it('turns a restore from Azure into one to a new cluster', () => {
  const spec = {
    etcdCluster: { name: 'orders' },
    backupStorageType: 'ABS',
    abs: { path: 'box/a.db', absSecret: 'abs' },
  };
  expect(fromCoreosRestore(manifestOf('EtcdRestore', spec)).manifest).toMatchObject({
    kind: 'EtcdRestore',
    spec: {
      source: { objectURL: 'azblob://box/a.db', secretRef: { name: 'abs' } },
      clusterTemplate: { clusterName: 'orders', spec: { provider: 'native' } },
    },
  });
});
