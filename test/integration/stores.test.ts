import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  CopyObjectCommand,
  CreateBucketCommand,
  ListObjectVersionsCommand,
  PutBucketVersioningCommand,
  PutObjectLockConfigurationCommand,
} from '@aws-sdk/client-s3';
import { ContainerSASPermissions } from '@azure/storage-blob';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  startLocalAzurite,
  startLocalEtcd,
  startLocalS3,
  type LocalAzurite,
  type LocalEtcd,
  type LocalS3,
} from '../sandbox/index.js';
import { backUp, fill, importOf, objectPath, scheduleManifest, sha256 } from '../support/backups.js';
import { PROXIED_HOST, startForwardProxy } from '../support/forward-proxy.js';
import { newestEtcd } from '../support/kubernetes.js';
import { conditionOf, eventually, secretManifest, TestHub, unique } from '../support/test-hub.js';

const id = 'shop/orders';
let hub: TestHub;
let etcd: LocalEtcd;
let s3: LocalS3;
let azure: LocalAzurite;
let proxy: Awaited<ReturnType<typeof startForwardProxy>>;

beforeAll(async () => {
  proxy = await startForwardProxy();
  [hub, etcd, s3, azure] = await Promise.all([
    TestHub.start({ env: { HTTP_PROXY: proxy.url, NO_PROXY: 'example.com', ETCDHUB_DENY_ADDRESSES: '127.0.0.9' } }),
    startLocalEtcd({ build: newestEtcd, size: 1 }),
    startLocalS3(console.error),
    startLocalAzurite(console.error),
  ]);
  // This is more than one part of an upload.
  await fill(etcd, 36, 256 * 1024);
  await hub.apply(importOf(id, etcd), secretManifest('shop/bucket', s3.keys), secretManifest('shop/azure', azure.keys));
}, 300_000);
afterAll(() => Promise.all([hub.stop(), etcd.stop(), s3.stop(), azure.stop()]).finally(proxy.close));

const purge = (name: string) => hub.cli(['delete', 'backup', `shop/${name}`, '--purge', '--yes']);

/** A stand-in before a store, which may refuse a request with one of S3's error codes. */
async function gateBefore(endpoint: string, refusalOf: (incoming: IncomingMessage) => [number, string] | undefined) {
  const server = createServer((incoming, response) => {
    const [status, code] = refusalOf(incoming) ?? [];
    const { method, headers } = incoming;
    if (status)
      incoming.resume().on('end', () => response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`));
    else
      incoming.pipe(
        request(endpoint + incoming.url, { method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
        ),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe('an S3 bucket', () => {
  const to = (path: string, endpoint = s3.endpoint) => ({
    objectURLTemplate: `s3://${path}`,
    endpoint,
    secretRef: { name: 'bucket' },
  });
  const versionsIn = async (Bucket: string, Prefix?: string) => {
    const { Versions = [], DeleteMarkers = [] } = await s3.client.send(
      new ListObjectVersionsCommand({ Bucket, Prefix }),
    );
    return { kept: Versions.map(({ Key }) => Key), hidden: DeleteMarkers.map(({ Key }) => Key) };
  };

  it('with versions has a purged backup erased, and not only hidden', async () => {
    const Bucket = 'versioned';
    await s3.client.send(new CreateBucketCommand({ Bucket }));
    await s3.client.send(new PutBucketVersioningCommand({ Bucket, VersioningConfiguration: { Status: 'Enabled' } }));
    const { metadata } = await backUp(hub, id, to('versioned/a.db'));
    expect((await versionsIn(Bucket)).kept).toEqual(['a.db', 'a.db.etcdhub.json']);
    expect((await purge(metadata.name)).stdout).toContain('so is its object');
    expect(await versionsIn(Bucket)).toEqual({ kept: [], hidden: [] });
  });

  it('with versions does not bring an earlier one back, as of an object that was copied in place', async () => {
    const [Bucket, Key] = ['versioned', 'copied.db'];
    const { metadata } = await backUp(hub, id, to('versioned/copied.db'));
    await s3.client.send(
      new CopyObjectCommand({ Bucket, Key, CopySource: 'versioned/copied.db', MetadataDirective: 'REPLACE' }),
    );
    expect((await versionsIn(Bucket)).kept).toEqual([Key, Key, `${Key}.etcdhub.json`]);
    expect((await purge(metadata.name)).stdout).toContain('it is an earlier one');
    expect(await versionsIn(Bucket)).toEqual({ kept: [Key], hidden: [Key] });
  });

  describe('with Object Lock', () => {
    const Bucket = 'locked';
    beforeAll(async () => {
      await s3.client.send(new CreateBucketCommand({ Bucket, ObjectLockEnabledForBucket: true }));
      const Rule = { DefaultRetention: { Mode: 'COMPLIANCE' as const, Days: 1 } };
      await s3.client.send(
        new PutObjectLockConfigurationCommand({
          Bucket,
          ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled', Rule },
        }),
      );
    });

    it('takes a backup, and a purge says what stays and until when', async () => {
      // Amazon demands a checksum for such a bucket, and SeaweedFS does not.
      const strict = await gateBefore(s3.endpoint, ({ method, headers }) =>
        method === 'PUT' && !headers['content-md5'] ? [400, 'InvalidRequest'] : undefined,
      );
      const { metadata, status } = await backUp(hub, id, to('locked/a.db', strict));
      expect(status, status.message).toMatchObject({ phase: 'Completed' });
      expect((await purge(metadata.name)).stdout).toMatch(
        /deleted; s3:\/\/locked\/a.db was not erased.* locked until \d{4}-/,
      );
      expect(await versionsIn(Bucket, 'a.db')).toMatchObject({
        kept: expect.arrayContaining(['a.db']),
        hidden: expect.arrayContaining(['a.db']),
      });
    });

    it('keeps a schedule running, whose retention says what it could not erase', async () => {
      const backupTemplate = { source: { cluster: 'orders' }, destination: to('locked/runs/{{ .UID }}.db') };
      await hub.apply(
        scheduleManifest('shop/every', { schedule: '@every 3s', retention: { keep: 1 }, backupTemplate }),
      );
      const path = objectPath('backupschedules', 'shop/every');
      await eventually(async () => {
        expect(conditionOf(await hub.ok('get', path), 'Ready')).toMatchObject({
          status: 'True',
          message: expect.stringMatching(/runs\/\S+ was not erased/),
        });
      });
      await hub.ok('delete', path);
    });
  });

  it.for([
    [400, 'ExpiredToken', /session token has expired/],
    [403, 'RequestTimeTooSkewed', /clock/],
    [400, 'KMS.DisabledException', /KMS key/],
  ] as const)('that answers %s %s gets its own remedy', async ([status, code, remedy]) => {
    const refusing = await gateBefore(s3.endpoint, () => [status, code]);
    expect((await backUp(hub, id, to('backups/refused.db', refusing))).status).toMatchObject({
      phase: 'Failed',
      message: expect.stringMatching(remedy),
    });
  });

  it('is reached through the proxy of the environment', async () => {
    const behind = s3.endpoint.replace('127.0.0.1', PROXIED_HOST);
    const { status } = await backUp(hub, id, to('backups/proxied.db', behind));
    expect(status, status.message).toMatchObject({ phase: 'Completed' });
    expect(proxy.asked).toContain(new URL(behind).host);
    expect(proxy.asked).not.toContain(new URL(s3.endpoint).host);
  });
});

describe("a container of Azure Blob Storage, on Microsoft's emulator", () => {
  const to = (key: string, more: object = {}) => ({
    objectURLTemplate: `azblob://backups/${key}`,
    endpoint: azure.endpoint,
    secretRef: { name: 'azure' },
    ...more,
  });
  const blobs = async (prefix: string) => {
    const names = [];
    for await (const { name } of azure.container.listBlobsFlat({ prefix })) names.push(name);
    return names;
  };
  async function withSecret(values: Record<string, string>, more: object = {}) {
    const name = unique('azure');
    await hub.apply(secretManifest(`shop/${name}`, values));
    return (await backUp(hub, id, to(name, { secretRef: { name }, ...more }))).status;
  }

  it('takes a backup, lists it, gives it back, and has it purged', async () => {
    const { metadata, status } = await backUp(hub, id, to('shop/a b+ü.db'));
    expect(status, status.message).toMatchObject({ phase: 'Completed', keyCount: 36 });
    expect(sha256(await azure.container.getBlobClient('shop/a b+ü.db').downloadToBuffer())).toBe(status.sha256);
    const stored = await hub.ok(
      'get',
      `/namespaces/shop/storedbackups?url=azblob://backups/shop/&secret=azure&endpoint=${azure.endpoint}`,
    );
    expect(stored.items).toMatchObject([{ objectURL: status.objectURL }]);
    const download = hub
      .request('get', `${objectPath('backups', `shop/${metadata.name}`)}/snapshot`)
      .responseType('blob');
    expect(sha256((await download.expect(200)).body)).toBe(status.sha256);
    expect((await purge(metadata.name)).code).toBe(0);
    expect(await blobs('shop/')).toEqual([]);
  });

  it('never has a blob overwritten', async () => {
    await azure.container.uploadBlockBlob('taken.db', 'theirs', 6);
    expect((await backUp(hub, id, to('taken.db'))).status).toMatchObject({ phase: 'Failed', reason: 'ObjectExists' });
    expect(String(await azure.container.getBlobClient('taken.db').downloadToBuffer())).toBe('theirs');
  });

  it("is opened by a connection string, a SAS token, or a Secret of CoreOS's operator", async () => {
    const { AZURE_STORAGE_ACCOUNT: account, AZURE_STORAGE_KEY: key } = azure.keys;
    const sas = await azure.container.generateSasUrl({
      permissions: ContainerSASPermissions.parse('rcwdl'),
      expiresOn: new Date(Date.now() + 600_000),
    });
    const statuses = [
      await withSecret(
        {
          AZURE_STORAGE_CONNECTION_STRING: `AccountName=${account};AccountKey=${key};BlobEndpoint=${azure.endpoint};\n`,
        },
        { endpoint: undefined },
      ),
      await withSecret({ AZURE_STORAGE_SAS_TOKEN: new URL(sas).search }),
      await withSecret({ 'storage-account': account, 'storage-key': key }),
    ];
    expect(statuses.map(({ phase, message }) => (phase === 'Completed' ? phase : message))).toEqual(
      Array(3).fill('Completed'),
    );
  });

  it('says what is wrong with a key, a container or an address, and quotes no secret', async () => {
    const wrong = btoa('a wrong key');
    const statuses = [
      await withSecret({ ...azure.keys, AZURE_STORAGE_KEY: wrong }),
      await withSecret({ AZURE_STORAGE_ACCOUNT: 'tests' }),
      await withSecret(azure.keys, { objectURLTemplate: 'azblob://missing/a.db' }),
      await withSecret(
        { AZURE_STORAGE_CONNECTION_STRING: `SharedAccessSignature=${wrong};BlobEndpoint=http://127.0.0.9:1` },
        { endpoint: undefined },
      ),
    ];
    expect(statuses.map(({ reason }) => reason)).toEqual([
      'AccessDenied',
      'BadCredentials',
      'NoSuchBucket',
      'AttemptsFailed',
    ]);
    expect(statuses[3]!.message).toContain('ETCDHUB_DENY_ADDRESSES');
    expect(JSON.stringify(statuses) + hub.process.output()).not.toContain(wrong);
  });

  it('is reached through the proxy of the environment', async () => {
    const endpoint = azure.endpoint.replace('127.0.0.1', PROXIED_HOST);
    expect(await withSecret(azure.keys, { endpoint })).toMatchObject({ phase: 'Completed' });
    expect(proxy.asked).toContain(new URL(endpoint).host);
    expect(proxy.asked).not.toContain(new URL(azure.endpoint).host);
  });
});
