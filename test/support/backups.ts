import { createHash, randomBytes } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import {
  GetObjectCommand,
  ListMultipartUploadsCommand,
  ListObjectsV2Command,
  PutObjectCommand,
} from '@aws-sdk/client-s3';
import { Etcd3 } from 'etcd3';
import { expect } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import type { EtcdRestore } from '../../src/api/restore.js';
import type { LocalEtcd, LocalS3 } from '../sandbox/index.js';
import { clusterManifest, eventually, unique, type TestHub } from './test-hub.js';

const manifestOf = (kind: string) => (id: string, spec: object) => ({ ...clusterManifest(id, spec), kind });

export const backupManifest = manifestOf('EtcdBackup');
export const scheduleManifest = manifestOf('EtcdBackupSchedule');
export const restoreManifest = manifestOf('EtcdRestore');

export function objectPath(plural: string, id: string): string {
  return `/namespaces/${id.replace('/', `/${plural}/`)}`;
}

export function sha256(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

function ended<T>(hub: TestHub, plural: string, id: string): Promise<T> {
  return eventually(async () => {
    const object = await hub.ok('get', objectPath(plural, id));
    expect(object.status.completionTime, object.status.message).toBeDefined();
    return object;
  }, 110_000);
}

export const endedBackup = (hub: TestHub, id: string) => ended<EtcdBackup>(hub, 'backups', id);
export const endedRestore = (hub: TestHub, id: string) => ended<EtcdRestore>(hub, 'restores', id);

/** Declares a backup of a cluster, by default to a file, and resolves to its `namespace/name`. */
export async function startBackup(hub: TestHub, clusterId: string, destination: object = {}): Promise<string> {
  const [namespace, cluster] = clusterId.split('/');
  const id = `${namespace}/${unique('backup')}`;
  const spec = { source: { cluster }, destination: { objectURLTemplate: 'file:///{{ .Name }}/a.db', ...destination } };
  await hub.apply(backupManifest(id, spec));
  return id;
}

/** Resolves once the backup has ended, whether or not it succeeded. */
export async function backUp(hub: TestHub, clusterId: string, destination?: object): Promise<EtcdBackup> {
  return endedBackup(hub, await startBackup(hub, clusterId, destination));
}

export async function restore(hub: TestHub, id: string, source: object, spec: object, more = {}): Promise<EtcdRestore> {
  const clusterTemplate = {
    clusterName: id.split('/')[1],
    spec: { provider: 'native', storage: { size: '1Gi' }, ...spec },
  };
  await hub.apply(restoreManifest(id, { source, clusterTemplate, ...more }));
  return endedRestore(hub, id);
}

export function untilGone(hub: TestHub, plural: string, id: string): Promise<unknown> {
  return eventually(() => hub.request('get', objectPath(plural, id)).expect(404), 90_000);
}

export function importOf(id: string, { endpoints }: LocalEtcd, spec: object = {}) {
  return clusterManifest(id, { provider: 'imported', connection: { endpoints }, ...spec });
}

export function clientOf({ endpoints }: LocalEtcd): Etcd3 {
  return new Etcd3({ hosts: endpoints, grpcOptions: { 'grpc.enable_http_proxy': 0 } });
}

/** Writes this many keys, with values that do not compress. */
export async function fill(etcd: LocalEtcd, keys: number, valueBytes = 16, prefix = 'key/'): Promise<void> {
  const client = clientOf(etcd);
  let next = 0;
  const write = async () => {
    while (next < keys) await client.put(prefix + next++).value(randomBytes(valueBytes));
  };
  await Promise.all([write(), write(), write(), write()]).finally(() => client.close());
}

/** The names of all files under a folder, hidden files too. Empty for a folder that is not there. */
export async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => []);
  return entries.flatMap((entry) => (entry.isFile() ? [entry.name] : [])).sort();
}

/** The test bucket, through the SDK and none of the hub's code. */
export class Bucket {
  constructor(private readonly s3: LocalS3) {}

  /** A destination's fields for this bucket, with the keys in the Secret named `bucket`. */
  get access() {
    return { endpoint: this.s3.endpoint, secretRef: { name: 'bucket' } };
  }

  destination(key: string, more: object = {}) {
    return { objectURLTemplate: `s3://${this.s3.bucket}/${key}`, ...this.access, ...more };
  }

  async keys(Prefix: string): Promise<string[]> {
    const { Contents = [] } = await this.s3.client.send(new ListObjectsV2Command({ Bucket: this.s3.bucket, Prefix }));
    return Contents.map(({ Key }) => Key!);
  }

  async unfinishedUploads(): Promise<string[]> {
    const { Uploads = [] } = await this.s3.client.send(new ListMultipartUploadsCommand({ Bucket: this.s3.bucket }));
    return Uploads.map(({ Key }) => Key!);
  }

  async get(Key: string): Promise<Buffer> {
    const { Body } = await this.s3.client.send(new GetObjectCommand({ Bucket: this.s3.bucket, Key }));
    return Buffer.from(await Body!.transformToByteArray());
  }

  async put(Key: string, Body: Buffer): Promise<void> {
    await this.s3.client.send(new PutObjectCommand({ Bucket: this.s3.bucket, Key, Body }));
  }

  async flipByte(key: string): Promise<void> {
    const bytes = await this.get(key);
    bytes[Math.floor(bytes.length / 2)]! ^= 1;
    await this.put(key, bytes);
  }
}
