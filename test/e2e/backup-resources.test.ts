import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startLocalEtcd, startLocalS3, type LocalEtcd, type LocalS3 } from '../sandbox/index.js';
import {
  backupManifest,
  Bucket,
  fill,
  importOf,
  objectPath,
  restoreManifest,
  scheduleManifest,
} from '../support/backups.js';
import { installCrd, installHubCrds, KSTONE_OWN_RESOURCE, removeCrd } from '../support/crds.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { clusterManifest, clusterPath, conditionOf, secretManifest, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('backups, schedules and restores as custom resources', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  let s3: LocalS3;
  let bucket: Bucket;
  const home = new Namespace(east);
  const away = new Namespace(west, home.name);
  const idOf = (name: string) => `${home.name}/${name}`;
  const copy = { provider: 'native', context: 'west', size: 1, version: newestEtcd.version, storage: { size: '1Gi' } };
  const untilReady = (object: string) => home.kubectl('wait', '--for=condition=Ready', object, '--timeout=120s');
  const readyOf = async (object: string) => conditionOf(await home.get(object), 'Ready');
  const startHub = async () => {
    hub = await TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: east.kubeconfigPath, ETCDHUB_FOLLOW_KSTONE: 'true' } });
    await hub.addContexts(west);
  };

  beforeAll(async () => {
    [etcd, s3] = await Promise.all([
      startLocalEtcd({ build: newestEtcd, size: 1 }),
      startLocalS3(console.error),
      home.create(),
      installHubCrds(east),
      removeCrd(east, KSTONE_OWN_RESOURCE).then(() => installCrd(east, 'kstone v1alpha2')),
    ]);
    bucket = new Bucket(s3);
    await Promise.all([fill(etcd, 30), startHub()]);
  });
  afterAll(async () => {
    await home.kubectl('delete', 'etcdhub', '--all', '--timeout=120s');
    await Promise.all([hub.stop(), etcd.stop(), s3.stop(), away.remove()]);
  });

  it('takes a restore, its backup, its cluster and its Secret in one apply, in that order', async () => {
    await home.apply(
      restoreManifest(idOf('copy'), {
        source: { backup: 'first' },
        clusterTemplate: { clusterName: 'copy', spec: copy },
      }),
      backupManifest(idOf('first'), { source: { cluster: 'source' }, destination: bucket.destination('first.db') }),
      importOf(idOf('source'), etcd),
      secretManifest(idOf('bucket'), s3.keys),
    );
    await untilReady('ehr/copy');
    expect((await home.get('ehb/first')).status).toMatchObject({
      phase: 'Completed',
      objectURL: 's3://backups/first.db',
      keyCount: 30,
    });
    expect((await home.get('ehr/copy')).status).toMatchObject({ phase: 'Completed', keyCount: 30 });
    expect((await home.get('ehc/source')).status.lastBackup.name).toBe('first');
    const events = async () =>
      (await home.list('events')).map(({ involvedObject, reason }) => `${involvedObject.kind} ${reason}`);
    await expect
      .poll(events)
      .toEqual(
        expect.arrayContaining([
          'EtcdBackup BackupSucceeded',
          'EtcdCluster BackupSucceeded',
          'EtcdRestore RestoreSucceeded',
        ]),
      );
    await hub.request('delete', objectPath('backups', idOf('first'))).expect(409);
  });

  it('keeps the key of an encrypted backup when its Secret is changed or deleted in Kubernetes', async () => {
    const destination = { objectURLTemplate: 'file:///{{ .UID }}.db', encryption: { secretRef: { name: 'lock' } } };
    const keysOf = async () => (await hub.ok('get', objectPath('secrets', idOf('lock')))).keys;
    const download = (name: string) => hub.request('get', `${objectPath('backups', idOf(name))}/snapshot`).expect(200);
    const setKey = (key: string) => home.apply(importOf(idOf('source'), etcd), secretManifest(idOf('lock'), { key }));
    const take = async (name: string) => {
      await home.apply(backupManifest(idOf(name), { source: { cluster: 'source' }, destination }));
      await untilReady(`ehb/${name}`);
    };
    await setKey('the older passphrase');
    await take('older');
    await setKey('the newer passphrase');
    await expect.poll(keysOf).toEqual(['key', expect.stringMatching(/^key\.until\./)]);
    await take('newer');
    await home.kubectl('delete', 'secret/lock');
    await expect
      .poll(async () => (await hub.ok('get', objectPath('secrets', idOf('lock')))).metadata.managedBy)
      .toBeUndefined();
    await Promise.all([download('older'), download('newer')]);
    await home.kubectl('delete', 'ehb/older', 'ehb/newer');
  });

  it('leaves the restored cluster to the HTTP API until a resource takes it', async () => {
    const { status, metadata } = await hub.ok('patch', clusterPath(idOf('copy')), {
      metadata: { labels: { by: 'api' } },
    });
    expect(metadata.managedBy).toBeUndefined();
    await home.apply(clusterManifest(idOf('copy'), copy));
    await untilReady('ehc/copy');
    expect(await hub.cluster(idOf('copy'))).toMatchObject({
      metadata: { managedBy: 'CustomResource' },
      status: { clusterId: status.clusterId },
    });
  });

  it('holds kubectl delete for a final backup, and sees its Secret corrected meanwhile', async () => {
    const finalBackup = { destination: bucket.destination('final/{{ .Name }}.db', { secretRef: { name: 'late' } }) };
    await home.apply(secretManifest(idOf('late'), { ...s3.keys, AWS_SECRET_ACCESS_KEY: 'wrong' }));
    await home.patch('ehc/copy', { spec: { finalBackup, deletionPolicy: 'Delete' } });
    await home.kubectl('delete', 'ehc/copy', '--wait=false');
    await hub.until(idOf('copy'), 'Synced', { reason: 'FinalBackupFailed' });
    expect(await away.names('persistentvolumeclaims')).toEqual(['copy-0-data']);

    await home.apply(secretManifest(idOf('late'), s3.keys));
    await home.patch('ehc/copy', { spec: { finalBackup: { destination: { compression: 'gzip' } } } });
    await home.kubectl('wait', '--for=delete', 'ehc/copy', '--timeout=120s');
    expect([await away.names('persistentvolumeclaims'), (await bucket.keys('final/')).length]).toEqual([[], 2]);
  });

  it('starts no empty cluster for a resource whose restore has failed', async () => {
    const source = { objectURL: 's3://backups/absent.db', ...bucket.access };
    await home.apply(restoreManifest(idOf('lost'), { source, clusterTemplate: { clusterName: 'lost', spec: copy } }));
    await expect.poll(() => readyOf('ehr/lost')).toMatchObject({ reason: 'ObjectMissing' });
    await home.apply(clusterManifest(idOf('lost'), copy));
    await expect.poll(() => readyOf('ehc/lost')).toMatchObject({ reason: 'BeingRestored' });
    await hub.request('get', clusterPath(idOf('lost'))).expect(404);
    await home.kubectl('delete', 'ehc/lost');
  });

  it('runs nothing again on a hub that has lost its database', async () => {
    await hub.stop();
    await startHub();
    const phaseOf = async (plural: string, name: string) =>
      (await hub.request('get', objectPath(plural, idOf(name)))).body.status;
    await expect
      .poll(() => phaseOf('backups', 'first'))
      .toMatchObject({ phase: 'Completed', attempts: 0, keyCount: 30 });
    await expect
      .poll(() => phaseOf('restores', 'copy'))
      .toMatchObject({ phase: 'Completed', reason: 'AlreadyFinished' });
    await hub.request('get', clusterPath(idOf('copy'))).expect(404);
  });

  it('runs a schedule, and deletes an object with its resource only on request', async () => {
    const backupTemplate = { source: { cluster: 'source' }, destination: bucket.destination('every/{{ .Name }}.db') };
    await home.apply(
      scheduleManifest(idOf('every'), { schedule: '@every 1s', backupTemplate }),
      backupManifest(idOf('purged'), { ...backupTemplate, destination: bucket.destination('purged/a.db') }),
    );
    await expect.poll(async () => (await home.get('ehbs/every')).status?.lastSuccessTime).toBeDefined();
    await untilReady('ehb/purged');
    await home.patch('ehb/purged', { spec: { deletionPolicy: 'Delete' } });
    await home.kubectl('delete', 'ehbs/every', 'ehb/purged', 'ehb/first', '--timeout=60s');
    expect([await bucket.keys('purged/'), await bucket.keys('first.db')]).toEqual([
      [],
      ['first.db', 'first.db.etcdhub.json'],
    ]);
    expect((await bucket.keys('every/')).length).toBeGreaterThanOrEqual(2);
  });

  it("runs the backup annotation of kstone's own resource, with kstone's Secret", async () => {
    const s3Block = { path: 'backups/kstone/old', awsSecret: 'aws', endpoint: s3.endpoint, forcePathStyle: true };
    const backup = JSON.stringify({
      storageType: 'S3',
      backupPolicy: { backupIntervalInSecond: 1, maxBackups: 2 },
      s3: s3Block,
    });
    const credentials = `[default]\r\naws_access_key_id = ${s3.keys.AWS_ACCESS_KEY_ID}\r\naws_secret_access_key = ${s3.keys.AWS_SECRET_ACCESS_KEY}\r\n`;
    await home.apply(secretManifest(idOf('aws'), { credentials, config: '[default]\nregion = us-east-1' }), {
      apiVersion: 'kstone.tkestack.io/v1alpha2',
      kind: 'EtcdCluster',
      metadata: { name: 'old', annotations: { importedAddr: etcd.endpoints[0], featureGates: 'backup=true', backup } },
      spec: { clusterType: 'imported', name: 'old', description: '', size: 1, version: '', diskSize: 1, diskType: '' },
    });
    await expect
      .poll(() => bucket.keys('kstone/'))
      .toContainEqual(expect.stringMatching(/^kstone\/old_\w+\.db\.etcdhub\.json$/));
    const schedule = objectPath('backupschedules', idOf('old'));
    await hub.request('patch', schedule, { spec: { paused: true } }).expect(409);
    await home.kubectl('delete', `${KSTONE_OWN_RESOURCE}/old`, '--timeout=60s');
    await hub.request('get', schedule).expect(404);
  });
});
