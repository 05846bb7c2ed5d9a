import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import type { EtcdBackup } from '../../src/api/backup.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { backUp, filesIn, fill, importOf, objectPath, scheduleManifest } from '../support/backups.js';
import { newestEtcd } from '../support/kubernetes.js';
import { clusterManifest, eventually, query, TestHub, unique } from '../support/test-hub.js';
import { upstreamFile } from '../support/upstream.js';

describe('backup schedules', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;

  /** A schedule named `every`, for a cluster named `db`, in a namespace of their own. */
  async function scheduled(spec: object) {
    const namespace = unique('team');
    const path = objectPath('backupschedules', `${namespace}/every`);
    const destination = { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .CreationTimestamp }}.db' };
    const backupTemplate = { source: { cluster: 'db' }, destination };
    await hub.apply(
      scheduleManifest(`${namespace}/every`, { schedule: '@every 1s', backupTemplate, ...spec }),
      importOf(`${namespace}/db`, etcd),
    );
    const backups = async (): Promise<EtcdBackup[]> =>
      (await hub.ok('get', `/namespaces/${namespace}/backups?labelSelector=etcdhub.dev/backup-schedule=every`)).items;
    const patch = (changes: object) => hub.ok('patch', path, { spec: changes });
    return {
      namespace,
      backups,
      patch,
      status: async () => (await hub.ok('get', path)).status,
      objects: async () => (await filesIn(hub.fileOf(`file:///${namespace}`))).filter((name) => name.endsWith('.db')),
      successes: async () =>
        (await hub.reasons(`${namespace}/db`)).filter((reason) => reason === 'BackupSucceeded').length,
      /** Pauses the schedule, and resolves to its backups once none is running or leaving. */
      async settle() {
        await patch({ paused: true });
        return eventually(async () => {
          const all = await backups();
          expect(all.filter(({ metadata, status }) => metadata.deletionTimestamp || !status.completionTime)).toEqual(
            [],
          );
          return all;
        });
      },
    };
  }

  beforeAll(async () => {
    [hub, etcd] = await Promise.all([TestHub.start(), startLocalEtcd({ build: newestEtcd, size: 1 })]);
    await fill(etcd, 100);
  });
  afterAll(() => Promise.all([hub.stop(), etcd.stop()]));

  it('keeps a number of its own backups, and touches no other', async () => {
    const every = await scheduled({ retention: { keep: 2 } });
    await backUp(hub, `${every.namespace}/db`, { objectURLTemplate: 'file:///{{ .Namespace }}/by-hand.db' });
    await expect.poll(every.successes).toBeGreaterThanOrEqual(6);
    const kept = await every.settle();
    expect(await every.objects()).toEqual([
      ...kept.map(({ status }) => status.objectURL!.split('/').at(-1)),
      'by-hand.db',
    ]);
    expect(kept).toHaveLength(2);
    expect(kept[0]!.status.completionTime! <= kept[1]!.status.startTime!).toBe(true);
    expect(await every.status()).toMatchObject({
      lastGoodBackup: kept[1]!.metadata.name,
      lastSuccessTime: kept[1]!.status.snapshotTime,
    });
  });

  it('flags an empty or sharply smaller backup, which pushes none out until it is accepted', async () => {
    const every = await scheduled({ retention: { keep: 1, maxAge: '1s' } });
    await expect.poll(every.successes).toBeGreaterThanOrEqual(2);
    const [good] = await every.settle();
    const runMore = async (runs: number) => {
      const before = await every.successes();
      await every.patch({ paused: false });
      await expect.poll(every.successes).toBeGreaterThanOrEqual(before + runs);
      const { conditions } = await every.status();
      return { reason: conditions[0].reason, backups: await every.settle() };
    };

    await etcd.etcdctl(['del', '--prefix', 'key/']);
    expect((await runMore(2)).reason).toBe('BackupFlagged');
    await fill(etcd, 20);
    const { backups } = await runMore(1);
    expect([...new Set(backups.map(({ status }) => status.flag?.reason))]).toEqual([undefined, 'Empty', 'Smaller']);
    expect([backups[0], (await every.objects()).length]).toEqual([good, backups.length]);
    expect((await hub.cluster(`${every.namespace}/db`)).status.lastBackup?.name).toBe(good!.metadata.name);

    expect((await hub.cli(['backup', 'accept', `${every.namespace}/${backups.at(-1)!.metadata.name}`])).code).toBe(0);
    expect((await runMore(1)).backups).toMatchObject([{ status: { keyCount: 20 } }]);
  });

  it('catches up once for any number of missed slots, and runs a slot once with two hubs', async () => {
    const every = await scheduled({ schedule: '0 3 1 1 *', timeZone: 'Asia/Tokyo', jitter: '0s' });
    const { nextRunTime } = await every.status();
    expect(nextRunTime).toMatch(/-12-31T18:00:00.000Z$/);
    const second = await TestHub.start({
      env: { ETCDHUB_DATABASE_URL: hub.databaseUrl, ETCDHUB_BACKUP_DIR: hub.fileOf('file://') },
    });
    await query(
      hub.databaseUrl,
      `UPDATE backup_schedules SET next_run_at = '2020-12-31T18:00Z' WHERE namespace = '${every.namespace}'`,
    );
    await expect.poll(every.successes).toBe(1);
    await hub.afterPolls(`${every.namespace}/db`, 2).finally(() => second.stop());
    expect([(await every.backups()).length, (await every.status()).nextRunTime]).toEqual([1, nextRunTime]);
  });

  it('still fires when the hub restarts more often than its period', async () => {
    const every = await scheduled({ schedule: '@every 8s' });
    // The hub is killed as soon as no backup is due. If it counted the period from its start, none would ever be due.
    for (let restarts = 0; (await every.successes()) < 2 && restarts < 30; restarts += 1) {
      await eventually(async () => {
        expect(Date.parse((await every.status()).nextRunTime)).toBeGreaterThan(Date.now());
        expect((await every.backups()).filter(({ status }) => !status.completionTime)).toEqual([]);
      });
      await hub.restart('SIGKILL');
    }
    expect(await every.successes()).toBeGreaterThanOrEqual(2);
    const slots = (await every.settle()).map(({ metadata }) =>
      Math.floor(Date.parse(metadata.creationTimestamp!) / 8000),
    );
    expect(slots).toEqual([...new Set(slots)]);
  });

  it('says once that its cluster is gone, and leaves its backups when it is deleted', async () => {
    const every = await scheduled({});
    const path = objectPath('backupschedules', `${every.namespace}/every`);
    await expect.poll(every.successes).toBeGreaterThanOrEqual(1);
    await hub.delete(`${every.namespace}/db`);
    await expect.poll(async () => (await every.status()).conditions[0].message).toContain('There is no EtcdCluster');
    const { lastRunTime } = await every.status();
    await expect.poll(async () => (await every.status()).lastRunTime).not.toBe(lastRunTime);
    expect((await hub.ok('get', `${path}/events`)).items).toMatchObject([{ reason: 'BackupFailed' }]);

    const objects = await every.objects();
    await hub.request('delete', path).expect(202);
    await hub.request('get', path).expect(404);
    expect([objects.length > 0, await every.objects()]).toEqual([true, objects]);
  });

  it('is not Ready while its cluster is missing, although no run has failed', async () => {
    const every = await scheduled({ schedule: '0 3 1 1 *' });
    const ready = async () => (await every.status()).conditions[0];
    await expect.poll(ready).toMatchObject({ status: 'True' });
    await hub.delete(`${every.namespace}/db`);
    await expect.poll(ready).toMatchObject({ status: 'False', reason: 'ClusterMissing' });
    await hub.apply(importOf(`${every.namespace}/db`, etcd));
    await expect.poll(ready).toMatchObject({ status: 'True' });
  });

  it.each([
    [{ schedule: '61 * * * *' }, 'spec.schedule'],
    [{ schedule: '0 2 * * ? *' }, 'spec.schedule'],
    [{ schedule: '0 2 * * *', retention: { maxAge: '3m' } }, 'spec.retention.maxAge'],
    [{ timeZone: 'Mars/Olympus' }, 'spec.timeZone'],
    [{ timeZone: 'BST' }, 'spec.timeZone'],
    [{ retention: { keep: 0 } }, 'spec.retention.keep'],
    [{ retention: { maxAge: '30' } }, 'spec.retention.maxAge'],
    [{ drill: {} }, 'spec.drill.context'],
    [{ drill: { context: 'nowhere' } }, 'spec.drill.context'],
    [
      {
        backupTemplate: {
          source: { cluster: 'db' },
          destination: { objectURLTemplate: 'file:///{{ .ClusterName }}.db' },
        },
      },
      'spec.backupTemplate.destination.objectURLTemplate',
    ],
  ])('refuses %j', async (spec, path) => {
    await expect(scheduled(spec)).rejects.toThrow(`"path":"${path}"`);
  });

  it('prints its next runs in words when it is applied, and says to quote a schedule', async () => {
    const backupTemplate = { source: { cluster: 'db' }, destination: { objectURLTemplate: 'file:///{{ .UID }}' } };
    const manifest = stringify(scheduleManifest('words/yearly', { schedule: '*/60 2 1 1 *', backupTemplate }));
    expect((await hub.cli(['apply', '-f', '-'], manifest.replace(/"(\*.*)"/, '$1'))).stderr).toMatch(
      /stdin:\d+: .*must be in quotes/,
    );
    expect((await hub.cli(['apply', '-f', '-'], manifest)).stdout).toMatch(
      /It next runs on \w+day 1 January \d{4} at 02:00, .*\(UTC\)\. It keeps every backup/,
    );
  });

  it('removes nothing by a stored maxAge that reads like months, and says so', async () => {
    const schedule = await scheduled({ retention: { maxAge: '1d' } });
    await eventually(async () => expect(await schedule.successes()).toBeGreaterThan(1));
    const before = await schedule.settle();
    const stored = JSON.stringify({ schedule: '0 2 1 1 *', retention: { maxAge: '1m' }, paused: false });
    const own = `namespace = '${schedule.namespace}'`;
    await query(hub.databaseUrl, `UPDATE backups SET taken_at = taken_at - interval '1 hour' WHERE ${own}`);
    await query(
      hub.databaseUrl,
      `UPDATE backup_schedules SET spec = spec || '${stored}', next_run_at = now() + interval '1 second' WHERE ${own}`,
    );
    await eventually(async () =>
      expect((await schedule.status()).conditions[0].message).toContain('For 1 month, write 31d'),
    );
    expect((await schedule.backups()).filter(({ metadata }) => !metadata.deletionTimestamp)).toHaveLength(
      before.length + 1,
    );
  });

  it("runs kstone's backup annotation as a schedule, for as long as the annotation is there", async () => {
    const policy = { backupIntervalInSecond: 1, maxBackups: 2, timeoutInSecond: 600 };
    const kstone = (backup?: object) => ({
      ...clusterManifest(
        'kstone/old',
        { clusterType: 'imported' },
        {
          annotations: { importedAddr: etcd.endpoints[0], featureGates: 'backup=true', backup: JSON.stringify(backup) },
        },
      ),
      apiVersion: 'kstone.tkestack.io/v1alpha2',
    });
    const { items } = await hub.apply(
      kstone({ storageType: 'HostPath', backupPolicy: policy, hostpath: { path: 'kstone/old' } }),
    );
    expect(items.map(({ kind, action }: any) => `${kind} ${action}`)).toEqual([
      'EtcdCluster created',
      'EtcdBackupSchedule created',
    ]);
    await expect
      .poll(() => filesIn(hub.fileOf('file:///kstone')))
      .toContainEqual(expect.stringMatching(/^old_\d{8}T\d{6}Z\.db$/));

    const [cluster] = (await hub.apply(kstone({ storageType: 'NFS', backupPolicy: policy }))).items;
    expect(cluster.warnings).toMatchObject([{ message: expect.stringContaining('"NFS" is not supported') }]);
    await hub.request('get', objectPath('backupschedules', 'kstone/old')).expect(404);
  });

  it("takes Improbable's three kinds as they are", async () => {
    const files = ['backup', 'backupschedule', 'restore'].map((kind) =>
      upstreamFile(`improbable/samples/etcd_v1alpha1_etcd${kind}.yaml`),
    );
    const own = (kind: string, spec: object) =>
      JSON.stringify({ apiVersion: 'etcd.improbable.io/v1alpha1', kind, metadata: { name: 'a' }, spec });
    const backup = {
      source: { clusterURL: 'http://db:2379' },
      destination: { objectURL: 's3://bucket/{{ .UID }}.db' },
    };
    const standIns = [
      own('EtcdBackup', backup),
      own('EtcdBackupSchedule', { schedule: '0 * * * *', backupTemplate: backup }),
      own('EtcdRestore', {
        source: { objectURL: 's3://bucket/a.db' },
        clusterTemplate: { clusterName: 'db', spec: { version: '3.2.28' } },
      }),
    ];
    const texts = await Promise.all(
      files.map(async (file, index) => (file ? readFile(file, 'utf8') : standIns[index])),
    );
    // Only a dry run: the manifests name hosts and buckets that are not ours.
    const { items } = await hub.ok('post', '/apply?dryRun=true', texts.join('\n---\n'));
    expect(items.map(({ kind, action }: any) => `${kind} ${action}`)).toEqual([
      'EtcdBackup created',
      'EtcdBackupSchedule created',
      'EtcdRestore created',
    ]);
    expect(await query(hub.databaseUrl, "SELECT 1 FROM backups WHERE namespace = 'default'")).toEqual([]);
  });
});
