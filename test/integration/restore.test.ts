import type { Etcd3 } from 'etcd3';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import { startLocalS3, type LocalS3 } from '../sandbox/index.js';
import { connectApplication, withApplication } from '../support/application.js';
import { backUp, Bucket, objectPath, restore, restoreManifest, sha256 } from '../support/backups.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { clusterManifest, clusterPath, secretManifest, TestHub } from '../support/test-hub.js';
import { zipOf } from '../support/zip.js';

/** Every key with its value, revisions and lease, and every lease with its term and keys. */
async function contentsOf(etcd: Etcd3) {
  const { kvs } = await etcd.getAll().exec();
  const { leases } = await etcd.leaseClient.leaseLeases();
  const terms = await Promise.all(leases.map(({ ID }) => etcd.leaseClient.leaseTimeToLive({ ID, keys: true })));
  return {
    kvs,
    leases: Object.fromEntries(terms.map(({ ID, grantedTTL, keys }) => [ID, [grantedTTL, keys.map(String).sort()]])),
  };
}

describe.skipIf(noKubernetes)('a backup in one context, restored in the other', () => {
  let hub: TestHub;
  let s3: LocalS3;
  let bucket: Bucket;
  let backup: EtcdBackup;
  let original: Awaited<ReturnType<typeof contentsOf>>;
  let lastRevision: number;
  const here = new Namespace(east);
  const there = new Namespace(west, here.name);
  const idOf = (name: string) => `${here.name}/${name}`;
  const common = {
    provider: 'native',
    version: newestEtcd.version,
    storage: { size: '1Gi' },
    expose: { type: 'NodePort' },
  };

  beforeAll(async () => {
    [hub, s3] = await Promise.all([
      TestHub.start(),
      startLocalS3(console.error),
      there.create({ 'pod-security.kubernetes.io/enforce': 'restricted' }),
    ]);
    bucket = new Bucket(s3);
    await hub.addContexts(east, west);
    await hub.apply(
      clusterManifest(idOf('orders'), { ...common, context: 'east', size: 1 }),
      secretManifest(idOf('bucket'), s3.keys),
      secretManifest(idOf('lock'), { key: 'a longer passphrase' }),
    );
    const cluster = await hub.until(idOf('orders'), 'Ready');
    original = await withApplication(here, cluster, async (etcd) => {
      for (let index = 0; index < 60; index += 1)
        await etcd.put(`/registry/${index % 50}`).value(Buffer.alloc(index * 300, index));
      await etcd.delete().key('/registry/7');
      for (const [index, TTL] of [3600, 7200, 7200].entries()) {
        const { ID } = await etcd.leaseClient.leaseGrant({ TTL });
        if (index < 2) await etcd.put(`/leased/${index}`).value('held').lease(ID);
      }
      return contentsOf(etcd);
    });
    const packing = { compression: 'gzip', encryption: { secretRef: { name: 'lock' } } };
    backup = await backUp(hub, idOf('orders'), bucket.destination('orders.db.gz.age', packing));
    lastRevision = Number(
      (await withApplication(here, cluster, (etcd) => etcd.put('later').value('lost').exec())).header.revision,
    );
  });
  afterAll(() => Promise.all([hub.stop(), s3.stop(), here.remove(), there.remove()]));

  it('has every key and lease, and makes a watcher of the old cluster list again', async () => {
    expect(backup.status).toMatchObject({ phase: 'Completed', keyCount: 51, revision: lastRevision - 1 });
    const { status } = await restore(
      hub,
      idOf('copy'),
      { backup: backup.metadata.name },
      { ...common, version: undefined, context: 'west' },
    );
    const bumps = newestEtcd.line !== '3.4';
    expect(status, status.message).toMatchObject({ phase: 'Completed', keyCount: 51, revisionBumped: bumps });
    const copy = await hub.until(idOf('copy'), 'Ready');
    expect(copy.status).toMatchObject({ memberSummary: '3/3', placement: { context: 'west' } });
    expect(copy.status.clusterId).not.toBe(backup.status.clusterId);
    expect(await withApplication(there, copy, contentsOf)).toEqual(original);
    expect([original.kvs.length, Object.keys(original.leases).length]).toEqual([51, 3]);
    expect(await there.names('pods')).toEqual(['copy-0-0', 'copy-1-0', 'copy-2-0']);
    expect(JSON.stringify(await there.list('secrets,configmaps,pods'))).not.toMatch(
      new RegExp(`${s3.keys.AWS_SECRET_ACCESS_KEY}|${btoa(s3.keys.AWS_SECRET_ACCESS_KEY)}`),
    );
    if (!bumps) return;

    expect(status.revision).toBeGreaterThanOrEqual(lastRevision - 1 + 1e9);
    const etcd = await connectApplication(there, copy);
    const read = etcd.get('/registry/1').revision(lastRevision).string();
    await expect(read.finally(() => etcd.close())).rejects.toThrow(/has been compacted/);
  });

  it('never restores over a cluster, and points other providers to native', async () => {
    const refusal = async (clusterName: string, spec: object) => {
      const clusterTemplate = { clusterName, spec: { context: 'west', ...spec } };
      const { body } = await hub.request(
        'post',
        '/apply',
        restoreManifest(idOf('refused'), { source: { backup: backup.metadata.name }, clusterTemplate }),
      );
      return `${body.errors[0].path}: ${body.errors[0].message}`;
    };
    expect(await refusal('orders', { provider: 'native' })).toMatch(
      /^spec.clusterTemplate.clusterName: .*never writes over/,
    );
    for (const provider of ['coreos', 'imported'])
      expect(await refusal('new', { provider })).toMatch(/^spec.clusterTemplate.spec.provider: .*the native provider/);
    expect(await refusal('new', { provider: 'druid' })).toMatch(/^spec.clusterTemplate.spec.version: .*etcd-wrapper/);
    expect(await refusal('new', { provider: 'native', version: '3.3.27' })).toMatch(
      /^spec.clusterTemplate.spec.version: .*cannot read/,
    );
    expect(await refusal('new', { provider: 'native', context: 'nowhere' })).toMatch(
      /^spec.clusterTemplate.spec.context: /,
    );
    await hub.request('get', clusterPath(idOf('new'))).expect(404);
  });

  it('touches nothing when a stored byte has flipped', async () => {
    const plain = await backUp(hub, idOf('orders'), bucket.destination('flipped.db'));
    await bucket.flipByte('flipped.db');
    const untouched = new Namespace(west);
    const { status } = await restore(
      hub,
      idOf('spoilt'),
      { backup: plain.metadata.name },
      { context: 'west', targetNamespace: untouched.name },
    );
    expect(status).toMatchObject({ phase: 'Failed', reason: 'Damaged' });
    expect(await untouched.get(`namespace/${untouched.name}`)).toBeUndefined();
    await hub.request('get', clusterPath(idOf('spoilt'))).expect(404);

    const drill = await hub.cli(['backup', 'verify', idOf(plain.metadata.name)]);
    expect([drill.code, drill.stderr]).toEqual([
      1,
      expect.stringContaining('failed its drill. The snapshot is damaged'),
    ]);
  });

  it('touches nothing for an object that has a right trailer and is no database', async () => {
    const body = Buffer.alloc(32 * 1024, 'noise');
    await bucket.put('noise.db', Buffer.concat([body, Buffer.from(sha256(body), 'hex')]));
    const source = { objectURL: `s3://${s3.bucket}/noise.db`, ...bucket.access };
    const { status } = await restore(hub, idOf('noise'), source, { ...common, context: 'west' });
    expect(status).toMatchObject({ reason: 'Damaged', message: expect.stringContaining('not an etcd database') });
  });

  it("restores a zipped copy of a member's database, but only when told that it has no hash", async () => {
    const plain = await backUp(hub, idOf('orders'), bucket.destination('plain.db'));
    await bucket.put('copied.zip', zipOf({ 'member/snap/db': (await bucket.get('plain.db')).subarray(0, -32) }));
    const flags = [
      '-n',
      here.name,
      '--context',
      'west',
      '--size',
      '1',
      '--storage-size',
      '1Gi',
      '--etcd-version',
      newestEtcd.version,
    ];
    const restoreAs = (name: string, ...more: string[]) =>
      hub.cli([
        'restore',
        `s3://${s3.bucket}/copied.zip`,
        '--as',
        name,
        '--endpoint',
        s3.endpoint,
        '--secret',
        'bucket',
        ...flags,
        ...more,
      ]);
    expect(await restoreAs('unhashed')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('add --skip-hash-check'),
    });
    expect(await restoreAs('copied', '--skip-hash-check')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`${plain.status.keyCount} keys`),
    });
    await hub.delete(idOf('copied'), 'Delete');
  });

  it('passes a drill, and leaves nothing of the scratch cluster', async () => {
    const before = await there.names('pods,persistentvolumeclaims,services,secrets');
    const result = await hub.cli(['backup', 'verify', idOf(backup.metadata.name), '--context', 'west']);
    expect(result).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`51 keys at revision ${backup.status.revision}`),
    });
    const { drill } = (await hub.ok('get', objectPath('backups', idOf(backup.metadata.name)))).status;
    expect(drill).toMatchObject({ phase: 'Passed', durationSeconds: expect.any(Number) });
    expect(await there.names('pods,persistentvolumeclaims,services,secrets')).toEqual(before);
    expect((await hub.ok('get', '/clusters?labelSelector=etcdhub.dev/drill')).items).toEqual([]);
    expect(await hub.reasons(idOf('orders'))).toContain('DrillPassed');
  });
});
