import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { createServer, request as httpRequest } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { startLocalEtcd, startLocalS3, type LocalEtcd, type LocalS3 } from '../sandbox/index.js';
import { run } from '../sandbox/run.js';
import {
  backUp,
  Bucket,
  endedBackup,
  filesIn,
  fill,
  importOf,
  objectPath,
  sha256,
  startBackup,
  untilGone,
} from '../support/backups.js';
import { startEtcdWithSnapshot } from '../support/false-snapshot.js';
import { watchMemory } from '../support/hub-process.js';
import { newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { Relay } from '../support/relay.js';
import { clusterManifest, eventually, secretManifest, TestHub } from '../support/test-hub.js';

const MIB = 2 ** 20;

describe('backups under faults, which relays inject between the hub, a real etcd and a real S3 server', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  let s3: LocalS3;
  let bucket: Bucket;
  let fromEtcd: Relay;
  let toStore: Relay;
  const id = 'shop/orders';
  const relayed = (key: string) => bucket.destination(key, { endpoint: `http://127.0.0.1:${toStore.port}` });
  const statusOf = async (backup: string) => (await hub.ok('get', objectPath('backups', backup))).status;
  const stallSnapshot = () =>
    (fromEtcd.tamper = (_chunk, { to, bytes }) => (to === 'client' && bytes > 20 * MIB ? 'stall' : undefined));
  const untilStalled = (backup: string) =>
    expect.poll(async () => (await statusOf(backup)).progress?.doneBytes).toBeGreaterThan(18 * MIB);

  beforeAll(async () => {
    [hub, etcd, s3] = await Promise.all([
      TestHub.start(),
      startLocalEtcd({ build: newestEtcd, size: 1 }),
      startLocalS3(console.error),
    ]);
    [fromEtcd, toStore, bucket] = [await Relay.to(etcd.endpoints[0]!), await Relay.to(s3.endpoint), new Bucket(s3)];
    await fill(etcd, 120, MIB / 4);
    const addressMap = { [new URL(etcd.endpoints[0]!).host]: `127.0.0.1:${fromEtcd.port}` };
    await hub.apply(
      clusterManifest(id, { provider: 'imported', connection: { endpoints: etcd.endpoints, addressMap } }),
      secretManifest('shop/bucket', s3.keys),
    );
  });
  afterEach(() => void (fromEtcd.tamper = toStore.tamper = undefined));
  afterAll(async () => {
    for (const relay of [fromEtcd, toStore]) relay.close();
    await Promise.all([hub.stop(), etcd.stop(), s3.stop()]);
  });

  it('fails, and leaves nothing, when every stream is cut short', async () => {
    fromEtcd.tamper = (_chunk, { to, bytes }) => (to === 'client' && bytes > 27 * MIB ? 'cut' : undefined);
    const ended = await Promise.all([
      backUp(hub, id, bucket.destination('cut/a.db')),
      backUp(hub, id, { objectURLTemplate: 'file:///cut/a.db' }),
    ]);
    for (const { status } of ended)
      expect(status).toMatchObject({
        phase: 'Failed',
        attempts: 3,
        message: expect.stringContaining('did not arrive whole'),
      });
    expect([
      await bucket.keys('cut/'),
      await bucket.unfinishedUploads(),
      await filesIn(hub.fileOf('file:///cut')),
    ]).toEqual([[], [], []]);
  });

  it('catches a byte that flips on the way from etcd, and tries again', async () => {
    fromEtcd.tamper = (chunk, { to, bytes }) => {
      if (to !== 'client' || bytes < 5 * MIB || chunk.length < 9000) return;
      chunk[5003]! ^= 1;
      fromEtcd.tamper = undefined;
    };
    const { status } = await backUp(hub, id, bucket.destination('flip/a.db'));
    const stored = await bucket.get('flip/a.db');
    expect(status).toMatchObject({ phase: 'Completed', attempts: 2, sha256: sha256(stored) });
    expect(stored.subarray(-32).toString('hex')).toBe(sha256(stored.subarray(0, -32)));
  });

  it('does not call a backup complete while the store gives back something else', async () => {
    toStore.tamper = (chunk, { to, bytes }) => {
      if (to === 'client' && bytes > MIB && chunk.length > 9000) chunk[5003]! ^= 1;
    };
    const { status } = await backUp(hub, id, relayed('rotten/a.db'));
    expect(status).toMatchObject({ phase: 'Failed', message: expect.stringContaining('something else') });
    await expect.poll(() => bucket.keys('rotten/')).toEqual([]);
  });

  it('does not call a backup complete while the store drops its record', async () => {
    const swallowing = createServer((request, response) => {
      const { method, url: path, headers } = request;
      if (method === 'PUT' && path!.includes('.etcdhub.json'))
        return void request.resume().on('end', () => response.end());
      request.pipe(
        httpRequest(s3.endpoint, { method, path, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
        ),
      );
    });
    await once(swallowing.listen(0, '127.0.0.1'), 'listening');
    const endpoint = `http://127.0.0.1:${(swallowing.address() as AddressInfo).port}`;
    try {
      const { status } = await backUp(hub, id, bucket.destination('unrecorded/a.db', { endpoint }));
      expect(status).toMatchObject({ phase: 'Failed', message: expect.stringContaining('did not keep the record') });
      await expect.poll(() => bucket.keys('unrecorded/')).toEqual([]);
    } finally {
      swallowing.close().closeAllConnections();
    }
  });

  it('does not take random bytes with a right trailer for a snapshot', async () => {
    const body = randomBytes(32 * 1024);
    const blob = Buffer.concat([body, Buffer.from(sha256(body), 'hex')]);
    const standIn = await startEtcdWithSnapshot(etcd.endpoints[0]!, blob);
    try {
      const addressMap = { [new URL(etcd.endpoints[0]!).host]: standIn.address };
      await hub.apply(importOf('shop/noise', etcd, { connection: { endpoints: etcd.endpoints, addressMap } }));
      const { status } = await backUp(hub, 'shop/noise', { objectURLTemplate: 'file:///noise/a.db' });
      expect(status).toMatchObject({ phase: 'Failed', message: expect.stringContaining('is not an etcd database') });
      expect(await filesIn(hub.fileOf('file:///noise'))).toEqual([]);
    } finally {
      await hub.delete('shop/noise');
      standIn.close();
    }
  });

  // Mounting needs what the sandbox needs.
  it.skipIf(noKubernetes)('names a full disk, and leaves no part of the file on it', async () => {
    const disk = hub.fileOf('file:///small');
    await mkdir(disk, { recursive: true });
    await run('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', disk]);
    try {
      const { status } = await backUp(hub, id, { objectURLTemplate: 'file:///small/a.db' });
      expect([status.phase, status.reason, await filesIn(disk)]).toEqual(['Failed', 'DiskFull', []]);
    } finally {
      await run('umount', [disk]);
    }
  });

  it.each(['SIGKILL', 'SIGTERM'] as const)(
    'starts again cleanly after a %s in the middle of an upload',
    async (signal) => {
      stallSnapshot();
      const backup = await startBackup(hub, id, bucket.destination(`${signal}/a.db`));
      await untilStalled(backup);
      const waiting = await hub.cli(['wait', 'backup', backup, '--timeout', '1s']);
      expect(waiting.stderr).toMatch(/Uploading \[#+-+\] +\d+% of 3\d(\.\d)? MiB/);
      expect([await bucket.keys(`${signal}/`), await bucket.unfinishedUploads()]).toEqual([[], [`${signal}/a.db`]]);
      await hub.stop(signal);
      fromEtcd.tamper = undefined;
      await hub.launch();
      expect((await endedBackup(hub, backup)).status).toMatchObject({
        phase: 'Completed',
        attempts: 2,
        sha256: sha256(await bucket.get(`${signal}/a.db`)),
      });
      expect(await bucket.unfinishedUploads()).toEqual([]);
    },
  );

  it('leaves no draft of a file after a kill', async () => {
    stallSnapshot();
    const backup = await startBackup(hub, id, { objectURLTemplate: 'file:///killed/a.db' });
    await untilStalled(backup);
    await hub.stop('SIGKILL');
    expect(await filesIn(hub.fileOf('file:///killed'))).toEqual([expect.stringMatching(/^\..*\.partial$/)]);
    fromEtcd.tamper = undefined;
    await hub.launch();
    expect((await endedBackup(hub, backup)).status.phase).toBe('Completed');
    expect(await filesIn(hub.fileOf('file:///killed'))).toEqual(['a.db', 'a.db.etcdhub.json']);
  });

  it('knows its own object again when it is killed before it hears of the commit', async () => {
    toStore.tamper = (chunk) => (chunk.includes('<CompleteMultipartUploadResult') ? 'stall' : undefined);
    const backup = await startBackup(hub, id, relayed('unheard/a.db'));
    await expect.poll(() => bucket.keys('unheard/')).toEqual(['unheard/a.db']);
    await hub.stop('SIGKILL');
    const stored = sha256(await bucket.get('unheard/a.db'));
    await etcd.etcdctl(['put', 'meanwhile', 'x']);
    toStore.tamper = undefined;
    await hub.launch();
    expect((await endedBackup(hub, backup)).status).toMatchObject({
      phase: 'Completed',
      sha256: stored,
      keyCount: 120,
    });
    expect(await bucket.keys('unheard/')).toHaveLength(2);
  });

  it('calls off an upload when its backup is deleted', async () => {
    stallSnapshot();
    const backup = await startBackup(hub, id, bucket.destination('deleted/a.db'));
    await untilStalled(backup);
    await hub.request('delete', objectPath('backups', backup)).expect(202);
    await untilGone(hub, 'backups', backup);
    expect([await bucket.keys('deleted/'), await bucket.unfinishedUploads()]).toEqual([[], []]);
  });

  it('clears up after a store that was down when the backup failed', async () => {
    toStore.tamper = (_chunk, { to, bytes }) => {
      if (to === 'server' && bytes > 4 * MIB) toStore.cut();
    };
    const { status } = await backUp(hub, id, relayed('down/a.db'));
    expect(status).toMatchObject({ phase: 'Failed', message: expect.stringContaining('cannot be reached') });
    expect(await bucket.unfinishedUploads()).toEqual(['down/a.db']);
    toStore.mend();
    await expect.poll(() => bucket.unfinishedUploads()).toEqual([]);
  });

  it.skipIf(process.platform !== 'linux')('grows by less than 100 MiB for a database of four times that', async () => {
    const large = await startLocalEtcd({ build: newestEtcd, size: 1 });
    try {
      await fill(large, 400, MIB);
      await hub.apply(importOf('shop/large', large));
      await hub.restart();
      await hub.afterPolls('shop/large', 2);
      const growthMib = await watchMemory(hub.process);
      const { status } = await backUp(hub, 'shop/large', bucket.destination('large.db'));
      expect([status.phase, status.sizeBytes! > 400 * MIB]).toEqual(['Completed', true]);
      expect(await growthMib()).toBeLessThan(100);
    } finally {
      await large.stop();
    }
  });

  it('goes on backing up a cluster that has run out of space', async () => {
    const full = await startLocalEtcd({ build: newestEtcd, size: 1, args: [`--quota-backend-bytes=${4 * MIB}`] });
    try {
      await expect(fill(full, 400, MIB / 8)).rejects.toThrow(/space exceeded/);
      await hub.apply(importOf('shop/full', full));
      await eventually(async () =>
        expect((await hub.cluster('shop/full')).status.members[0]!.alarms).toEqual(['NOSPACE']),
      );
      expect((await backUp(hub, 'shop/full')).status.phase).toBe('Completed');
    } finally {
      await full.stop();
    }
  });
});
