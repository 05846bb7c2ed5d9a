import { mkdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { startLocalEtcd, startLocalS3, type LocalEtcd, type LocalS3 } from '../sandbox/index.js';
import { run } from '../sandbox/run.js';
import {
  backUp,
  backupManifest,
  Bucket,
  endedBackup,
  filesIn,
  fill,
  importOf,
  objectPath,
  sha256,
  untilGone,
} from '../support/backups.js';
import { newestEtcd } from '../support/kubernetes.js';
import { closedPort } from '../support/relay.js';
import { clusterManifest, clusterPath, secretManifest, TestHub, unique } from '../support/test-hub.js';

describe('backups of a real etcd, to files and to a real S3 server', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  let s3: LocalS3;
  let bucket: Bucket;
  const id = 'shop/orders';
  const scratch = () => join(inject('scratchFolder'), unique('file'));
  const secrets = () => [
    secretManifest('shop/bucket', s3.keys),
    secretManifest('shop/lock', { key: 'a longer passphrase\n' }),
  ];
  const packed = { compression: 'gzip', encryption: { secretRef: { name: 'lock' } } };

  /** Restores a snapshot with etcd's own tool, and resolves to its revision. */
  const restores = async (file: string) => {
    const tool = newestEtcd.line === '3.4' ? newestEtcd.etcdctl : join(dirname(newestEtcd.etcd), 'etcdutl');
    await run(tool, ['snapshot', 'restore', file, `--data-dir=${scratch()}`]);
    return JSON.parse(await run(tool, ['snapshot', 'status', file, '-w', 'json'])).revision;
  };

  beforeAll(async () => {
    [hub, etcd, s3] = await Promise.all([
      TestHub.start(),
      startLocalEtcd({ build: newestEtcd, size: 3 }),
      startLocalS3(console.error),
    ]);
    bucket = new Bucket(s3);
    await fill(etcd, 40, 256 * 1024);
    await etcd.etcdctl(['del', 'key/0']);
    await hub.apply(importOf(id, etcd), ...secrets());
  });
  afterAll(() => Promise.all([hub.stop(), etcd.stop(), s3.stop()]));

  it('stores a plain snapshot that etcdutl restores, and records what it holds in three places', async () => {
    const template = 'file:///{{ .Namespace }}/{{ .ClusterName }}/{{ .CreationTimestamp }}-{{.UID}}.db';
    const { metadata, status } = await backUp(hub, id, { objectURLTemplate: template });
    const stamp = metadata.creationTimestamp!.replace(/[-:]|\.\d+/g, '');
    const file = hub.fileOf(`file:///shop/orders/${stamp}-${metadata.uid}.db`);
    const bytes = await readFile(file);
    const cluster = await hub.until(id, 'Ready');
    const facts = {
      sizeBytes: bytes.length,
      sha256: sha256(bytes),
      revision: 42,
      keyCount: 39,
      etcdVersion: newestEtcd.version,
      clusterId: cluster.status.clusterId,
    };
    expect(status).toMatchObject({ phase: 'Completed', attempts: 1, ...facts });
    expect(JSON.parse(await readFile(`${file}.etcdhub.json`, 'utf8'))).toMatchObject({
      format: 1,
      cluster: 'orders',
      ...facts,
    });
    expect([await restores(file), (await stat(file)).mode & 0o777]).toEqual([42, 0o600]);
    expect(cluster.status.lastBackup).toEqual({ name: metadata.name, time: status.snapshotTime });
    expect(await hub.reasons(id)).toContain('BackupSucceeded');
    const { items } = await hub.ok('get', `${objectPath('backups', `shop/${metadata.name}`)}/events`);
    expect(items).toMatchObject([{ reason: 'BackupSucceeded' }]);
  });

  it.each(['s3', 'gs'])('stores in a bucket as %s://, in several parts', async (scheme) => {
    const { status } = await backUp(hub, id, {
      ...bucket.access,
      objectURLTemplate: `${scheme}://backups/${scheme}/a b+é.db`,
    });
    expect(status).toMatchObject({ phase: 'Completed', sha256: sha256(await bucket.get(`${scheme}/a b+é.db`)) });
    expect(status.sizeBytes).toBeGreaterThan(8 * 2 ** 20);
    expect(await bucket.keys(`${scheme}/`)).toEqual([`${scheme}/a b+é.db`, `${scheme}/a b+é.db.etcdhub.json`]);
  });

  it('compresses and encrypts, and undoes both on download', async () => {
    const { metadata, status } = await backUp(hub, id, bucket.destination('packed/a.db.gz.age', packed));
    const stored = await bucket.get('packed/a.db.gz.age');
    expect(status).toMatchObject({ phase: 'Completed', compression: 'gzip', encrypted: true, sha256: sha256(stored) });
    expect([stored.toString('latin1', 0, 21), stored.includes('key/17')]).toEqual(['age-encryption.org/v1', false]);

    const file = scratch();
    const download = ['backup', 'download', `shop/${metadata.name}`, '-o', file];
    expect(await hub.cli(download)).toMatchObject({ code: 0, stdout: '' });
    expect(await restores(file)).toBe(42);
    expect(await hub.cli(download)).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  });

  it('lets a new hub list and download from the bucket alone', async () => {
    await bucket.put('packed/stray.db', Buffer.from('not a backup'));
    await backUp(hub, id, bucket.destination('packed/b.db'));
    const other = await TestHub.start();
    try {
      await other.apply(...secrets(), secretManifest('shop/wrong', { key: 'another' }));
      const flags = ['-n', 'shop', '--endpoint', s3.endpoint, '--secret', 'bucket'];
      const listed = JSON.parse(
        (await other.cli(['backup', 'list', 's3://backups/packed/', ...flags, '-o', 'json'])).stdout,
      );
      expect(listed.items).toMatchObject([
        { objectURL: 's3://backups/packed/a.db.gz.age', keyCount: 39, encrypted: true },
        { objectURL: 's3://backups/packed/b.db', revision: 42 },
      ]);
      const page = (more: string) =>
        other.ok(
          'get',
          `/namespaces/shop/storedbackups?url=s3://backups/packed/&secret=bucket&endpoint=${s3.endpoint}&limit=1${more}`,
        );
      expect((await page(`&continue=${(await page('')).continue}`)).items).toEqual(listed.items.slice(1));

      const file = scratch();
      const download = (...more: string[]) =>
        other.cli(['backup', 'download', listed.items[0].objectURL, file, ...flags, ...more]);
      expect((await download()).stderr).toContain('The object is encrypted');
      expect((await download('--encryption-secret', 'wrong')).stderr).toContain('does not open the object');
      expect((await download('--encryption-secret', 'lock')).code).toBe(0);
      expect(await restores(file)).toBe(42);
    } finally {
      await other.stop();
    }
  });

  it('never overwrites an object, nor removes one that is not its own', async () => {
    await bucket.put('taken.db', Buffer.from('precious'));
    await mkdir(hub.fileOf('file:///taken'), { recursive: true });
    await writeFile(hub.fileOf('file:///taken/a.db'), 'precious');
    for (const destination of [bucket.destination('taken.db'), { objectURLTemplate: 'file:///taken/a.db' }]) {
      const { metadata, status } = await backUp(hub, id, destination);
      expect([status.phase, status.reason, status.objectURL]).toEqual(['Failed', 'ObjectExists', undefined]);
      expect((await hub.cli(['delete', 'backup', `shop/${metadata.name}`, '--purge', '--yes'])).code).toBe(0);
    }
    expect([String(await bucket.get('taken.db')), await readFile(hub.fileOf('file:///taken/a.db'), 'utf8')]).toEqual([
      'precious',
      'precious',
    ]);
  });

  it('lets one of two backups to the same name win', async () => {
    const spec = {
      source: { cluster: 'orders' },
      destination: { ...bucket.access, objectURLTemplate: 'gs://backups/race.db' },
    };
    await hub.apply(backupManifest('shop/race-a', spec), backupManifest('shop/race-b', spec));
    const ended = await Promise.all(['a', 'b'].map((one) => endedBackup(hub, `shop/race-${one}`)));
    expect(ended.map(({ status }) => status.reason).sort()).toEqual(['Completed', 'ObjectExists']);
  });

  it('names wrong credentials, a missing bucket, and a link that leaves the backup folder', async () => {
    await hub.apply(secretManifest('shop/wrong', { ...s3.keys, AWS_SECRET_ACCESS_KEY: 'not-the-key' }));
    await symlink(inject('scratchFolder'), hub.fileOf('file:///outside'));
    const failures = await Promise.all([
      backUp(hub, id, bucket.destination('denied/a.db', { secretRef: { name: 'wrong' } })),
      backUp(hub, id, { ...bucket.access, objectURLTemplate: 's3://absent/a.db' }),
      backUp(hub, id, { objectURLTemplate: 'file:///outside/escaped/a.db' }),
      backUp(hub, id, bucket.destination('denied/b.db', { secretRef: undefined })),
    ]);
    expect(failures.map(({ status }) => `${status.phase} ${status.reason}`)).toEqual([
      'Failed AccessDenied',
      'Failed NoSuchBucket',
      'Failed BadPath',
      'Failed BadCredentials',
    ]);
    expect(failures[0].status.message).toContain('SignatureDoesNotMatch');
    expect([await bucket.keys('denied/'), await filesIn(join(inject('scratchFolder'), 'escaped'))]).toEqual([[], []]);
    expect(await hub.reasons(id)).toContain('BackupFailed');
    expect(hub.process.output() + JSON.stringify(failures)).not.toMatch(
      /not-the-key|local-(secret|access)-key|a passphrase/,
    );
  });

  it('gives out no part of a file from an object with a flipped byte, and stops counting it as good', async () => {
    const earlier = (await hub.cluster(id)).status.lastBackup;
    const { metadata } = await backUp(hub, id, bucket.destination('flipped.db'));
    await bucket.flipByte('flipped.db');
    const folder = scratch();
    await mkdir(folder);
    const result = await hub.cli(['backup', 'download', `shop/${metadata.name}`, join(folder, 'a.db')]);
    expect([result.code, result.stderr, await filesIn(folder)]).toEqual([1, expect.stringContaining('damaged'), []]);
    expect((await endedBackup(hub, `shop/${metadata.name}`)).status.flag?.reason).toBe('Damaged');
    expect((await hub.cluster(id)).status.lastBackup).toEqual(earlier);
    await hub.request('post', `${objectPath('backups', `shop/${metadata.name}`)}/accept`).expect(409);
  });

  it('keeps the object when a backup is deleted, unless told otherwise', async () => {
    const [kept, purged] = [await backUp(hub, id), await backUp(hub, id)].map(({ metadata }) => metadata.name);
    await hub.request('delete', objectPath('backups', `shop/${kept}`)).expect(202);
    await untilGone(hub, 'backups', `shop/${kept}`);
    expect((await hub.cli(['delete', 'backup', `shop/${purged}`, '--purge'])).stderr).toContain('Add --yes');
    await hub.cli(['delete', 'backup', `shop/${purged}`, '--purge', '--yes']);
    expect(await Promise.all([kept, purged].map((name) => filesIn(hub.fileOf(`file:///${name}`))))).toEqual([
      ['a.db', 'a.db.etcdhub.json'],
      [],
    ]);
  });

  it('never runs a finished backup again, here or on a hub that is given its output', async () => {
    const backup = await backUp(hub, id);
    const path = objectPath('backups', `shop/${backup.metadata.name}`);
    expect((await hub.apply(backup)).items).toMatchObject([{ action: 'unchanged' }]);
    const { body } = await hub
      .request('patch', path, { spec: { destination: { objectURLTemplate: 'file:///b.db' } } })
      .expect(422);
    expect(body.errors).toMatchObject([{ path: 'spec.destination.objectURLTemplate' }]);

    await hub.request('delete', path);
    await untilGone(hub, 'backups', `shop/${backup.metadata.name}`);
    expect((await hub.apply(backup)).items[0].warnings).toMatchObject([{ path: 'status.phase' }]);
    expect((await hub.ok('get', path)).status).toMatchObject({
      attempts: 0,
      sha256: backup.status.sha256,
      flag: { reason: 'Unverified' },
    });

    const purge = await hub.cli(['delete', 'backup', `shop/${backup.metadata.name}`, '--purge', '--yes', '--no-wait']);
    expect(purge.code).toBe(0);
    await expect.poll(async () => (await hub.ok('get', path)).status.message).toMatch(/was not removed.*to Retain/);
    await hub.ok('patch', path, { spec: { deletionPolicy: 'Retain' } });
    await untilGone(hub, 'backups', `shop/${backup.metadata.name}`);
    expect(sha256(await readFile(hub.fileOf(backup.status.objectURL!)))).toBe(backup.status.sha256);
  });

  it('guards the key of its encrypted backups, and takes no short one', async () => {
    const encryption = { secretRef: { name: 'guarded' } };
    const setKey = (key: string) => hub.request('post', '/apply', secretManifest('shop/guarded', { key }));
    await setKey('short').expect(200);
    expect((await backUp(hub, id, { encryption })).status.reason).toBe('BadEncryptionKey');
    await setKey('a longer passphrase').expect(200);
    expect((await backUp(hub, id, { encryption })).status.encrypted).toBe(true);

    expect((await setKey('a different passphrase')).body.code).toBe('SecretInUse');
    expect((await hub.cli(['delete', 'secret', 'shop/guarded'])).stderr).toContain('needed to read 1 backup');
    expect((await hub.cli(['delete', 'secret', 'shop/guarded', '--force', '--yes'])).code).toBe(0);
  });

  it('matches a clusterURL to a known cluster first, and otherwise dials it', async () => {
    const spec = (clusterURL: string) => ({
      source: { clusterURL },
      destination: { objectURLTemplate: 'file:///{{ .UID }}.db' },
    });
    const nowhere = `http://127.0.0.1:${await closedPort()}`;
    const sources = { 'shop/by-url': etcd.endpoints[1]!, 'other/by-url': etcd.endpoints[1]!, 'other/dead': nowhere };
    await hub.apply(...Object.entries(sources).map(([name, url]) => backupManifest(name, spec(url))));
    const ended = await Promise.all(Object.keys(sources).map((name) => endedBackup(hub, name)));
    expect(ended.map(({ status }) => [status.phase, status.cluster, status.attempts])).toEqual([
      ['Completed', 'orders', 1],
      ['Completed', undefined, 1],
      ['Failed', undefined, 3],
    ]);
    expect(ended[2]!.status.message).toContain('TCP failed');
  });

  it.each([
    ['file:///../a.db', 'inside the backup folder'],
    ['file://etc/a.db', 'inside the backup folder'],
    ['file:///{{ .Nmae }}.db', 'Did you mean ".Name"'],
    ['file:///{{ index .Annotations "where" }}/a.db', 'inside the backup folder'],
    ['https://example.com/a.db', 'Must be file:///PATH'],
  ])('refuses the template %s when it is applied', async (objectURLTemplate, message) => {
    const manifest = backupManifest('shop/refused', {
      source: { cluster: 'orders' },
      destination: { objectURLTemplate },
    });
    Object.assign(manifest.metadata, { annotations: { where: '../..' } });
    const { body } = await hub.request('post', '/apply', manifest).expect(422);
    expect(body.errors).toMatchObject([
      { path: 'spec.destination.objectURLTemplate', message: expect.stringContaining(message) },
    ]);
  });

  it('takes a backup from the command line, and exits 1 with the cause when one fails', async () => {
    const create = ['backup', 'create', id, '--to', 'file:///by-hand.db', '--name'];
    expect(await hub.cli([...create, 'by-hand'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('39 keys at revision 42'),
    });
    expect(await hub.cli([...create, 'again'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('already exists'),
    });
    expect((await hub.cli(['backup', 'create', id, '--to', 's3://x'])).stderr).toMatch(/^--to: /);
    expect((await hub.cli(['status', id])).stdout).toMatch(/Last good backup: +\d+s ago \(by-hand\)/);
    expect((await hub.cli(['backup', 'list', id])).stdout).toMatch(/again +orders +Failed \(ObjectExists\)/);
  });

  it('holds a deletion until the final backup has completed', async () => {
    const leaving = 'shop/leaving';
    const destination = bucket.destination('final/{{ .Name }}.db', { secretRef: { name: 'wrong' } });
    await hub.apply(importOf(leaving, etcd, { finalBackup: { destination } }));
    await hub.until(leaving, 'Ready');
    await hub.request('delete', clusterPath(leaving)).expect(202);
    await hub.until(leaving, 'Synced', {
      reason: 'FinalBackupFailed',
      message: expect.stringContaining('Check the secret key'),
    });

    await hub.patchSpec(leaving, { finalBackup: { destination: { secretRef: { name: 'bucket' } } } });
    await hub.untilGone(leaving);
    await expect
      .poll(async () => (await hub.ok('get', '/backups?cluster=leaving')).items)
      .toMatchObject([{ status: { phase: 'Completed', keyCount: 39 } }]);
    expect(await bucket.keys('final/')).toHaveLength(2);
  });

  it('logs in for a snapshot over TLS, and says so when the user may not take one', async () => {
    const guarded = await startLocalEtcd({ build: newestEtcd, size: 1, tls: 'mutual' });
    try {
      const setUp = ['put a b', 'user add root:sesame', 'user grant-role root root', 'auth enable'];
      for (const command of setUp) await guarded.etcdctl(command.split(' '));
      const { ca, cert, key } = guarded.tls!;
      await hub.apply(
        secretManifest('shop/login', {
          'ca.crt': ca,
          'tls.crt': cert,
          'tls.key': key,
          username: 'root',
          password: 'sesame',
        }),
        clusterManifest('shop/guarded', {
          provider: 'imported',
          connection: { endpoints: guarded.endpoints, secretRef: { name: 'login' } },
        }),
      );
      expect((await backUp(hub, 'shop/guarded')).status).toMatchObject({ phase: 'Completed', keyCount: 1 });

      await guarded.etcdctl('--user root:sesame user add reader:little'.split(' '));
      await hub.ok('patch', objectPath('secrets', 'shop/login'), {
        stringData: { username: 'reader', password: 'little' },
      });
      await hub.afterPolls('shop/guarded', 2);
      expect((await backUp(hub, 'shop/guarded')).status).toMatchObject({
        phase: 'Failed',
        message: expect.stringContaining('root role'),
      });
    } finally {
      await guarded.stop();
    }
  });
});
