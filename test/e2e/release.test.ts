import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import type { EtcdCluster } from '../../src/api/cluster.js';
import type { Operation } from '../../src/api/operation.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { run } from '../sandbox/run.js';
import { clientWith, makeToken } from '../support/access.js';
import { connectApplication, withApplication } from '../support/application.js';
import { backUp, importOf, objectPath, restore, scheduleManifest, startBackup } from '../support/backups.js';
import { NO_LOGINS } from '../support/hub-process.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { startOperation, untilEnded } from '../support/operations.js';
import { ensureRelease, RELEASES } from '../support/releases.js';
import { untilShared } from '../support/replicas.js';
import { startSilentStore } from '../support/silent-store.js';
import {
  clusterManifest,
  clusterPath,
  createDatabase,
  eventually,
  secretManifest,
  setManifest,
  TestHub,
  TOKEN,
  unique,
} from '../support/test-hub.js';

const SET_UP_MS = 900_000;
const KEYS = { 'order/1': 'tea', 'order/2': 'milk' };

it('says what to do when the history lacks a release', async () => {
  const lacking = ensureRelease({ version: '0.0.0', commit: '1'.repeat(40) });
  await expect(lacking).rejects.toThrow(/history lacks 1+, which is release 0\.0\.0.*git fetch --unshallow/);
});

it.for(RELEASES)(
  'takes over from a hub of $version that is still running, with the backup that it had begun',
  { timeout: SET_UP_MS },
  async (release, { onTestFinished }) => {
    const [program, silent] = await Promise.all([ensureRelease(release, console.error), startSilentStore()]);
    const env = { ETCDHUB_DATABASE_URL: await createDatabase() };
    const old = await TestHub.start({ env, args: [program, 'serve'] });
    const etcd = await startLocalEtcd({ build: newestEtcd, size: 1 });
    onTestFinished(() => Promise.all([old.stop(), etcd.stop()]).then(silent.close));
    await old.apply(importOf('shop/db', etcd), silent.secretIn('shop'));
    const begun = await startBackup(old, 'shop/db', silent.destination);
    await expect.poll(silent.held).toBe(1);

    const hub = await TestHub.start({ env });
    onTestFinished(() => hub.stop().then(() => undefined));
    await expect.poll(silent.held).toBe(2);
    await untilShared([hub]);
    expect((await old.ok('get', '/replicas')).items).toHaveLength(1);
    expect((await hub.ok('get', objectPath('backups', begun))).status.attempts).toBe(2);
    silent.refuseAll();
    expect((await backUp(hub, 'shop/db')).status.phase).toBe('Completed');
  },
);

describe.skipIf(noKubernetes).for(RELEASES)("today's hub on the data of release $version", (release) => {
  let hub: TestHub;
  let imported: LocalEtcd;
  const here = new Namespace(east);
  const there = new Namespace(west, here.name);
  const idOf = (name: string): string => `${here.name}/${name}`;
  const native = { provider: 'native', version: newestEtcd.version, expose: { type: 'NodePort' } };
  const lock = { encryption: { secretRef: { name: 'lock' } } };
  const [setPath, schedulePath] = [
    objectPath('clustersets', idOf('locks')),
    objectPath('backupschedules', idOf('often')),
  ];

  /** What the release made, as it reported it. */
  let earlier: {
    clusters: EtcdCluster[];
    backup: EtcdBackup;
    token: string;
    operation: Operation;
    clientFiles: Record<string, string>;
    pods: string[];
    stoppedAt: string;
  };

  const manifests = (): object[] => [
    secretManifest(idOf('lock'), { key: 'a longer passphrase' }),
    secretManifest(idOf('legacy'), {
      'ca.crt': imported.tls?.ca,
      'tls.crt': imported.tls?.cert,
      'tls.key': imported.tls?.key,
    }),
    clusterManifest(idOf('orders'), { ...native, context: 'east', tls: { enabled: true } }),
    clusterManifest(idOf('legacy'), {
      provider: 'imported',
      connection: { endpoints: imported.endpoints, secretRef: { name: 'legacy' } },
    }),
    setManifest(idOf('locks'), {
      contextSelector: { matchLabels: { ring: 'far' } },
      template: { spec: { ...native, size: 1 } },
    }),
    scheduleManifest(idOf('often'), {
      schedule: '@every 5s',
      retention: { keep: 2 },
      backupTemplate: {
        source: { cluster: 'legacy' },
        destination: { objectURLTemplate: 'file:///{{ .Namespace }}/often/{{ .Name }}.db', ...lock },
      },
    }),
  ];
  const clusters = async (): Promise<EtcdCluster[]> => (await hub.ok('get', `/namespaces/${here.name}/clusters`)).items;
  const pods = async (): Promise<string[]> => [...(await here.podIdentities('')), ...(await there.podIdentities(''))];
  const untilSetIsReady = (): Promise<void> =>
    eventually(async () => {
      const { metadata, status } = await hub.ok('get', setPath);
      expect(status.conditions).toMatchObject([{ status: 'True', observedGeneration: metadata.generation }]);
    }, 120_000);

  /** By the release's own command, so that the accounts have only the rights that it gave them. */
  async function addContexts(program: string): Promise<void> {
    const env = { ...NO_LOGINS, ETCDHUB_SERVER: hub.process.url, ETCDHUB_TOKEN: TOKEN };
    for (const { name, kubeconfigPath } of [east, west]) {
      const flags = [`--kubeconfig=${kubeconfigPath}`, `--account-name=${unique('release')}`];
      const label = `--label=ring=${name === 'east' ? 'near' : 'far'}`;
      await run(process.execPath, [program, 'context', 'add', name, ...flags, label], { env });
    }
  }

  /** A quota keeps the successor's pod out, so the replacement stops at the same point on every run. */
  async function beginReplacement(): Promise<Operation> {
    await here.kubectl('create', 'quota', 'full', '--hard=pods=3');
    await eventually(async () => expect((await here.get('quota/full')).status.used).toEqual({ pods: '3' }));
    const operation = await startOperation(hub, idOf('orders'), { type: 'ReplaceMember', member: 'orders-0' });
    await hub.until(idOf('orders'), 'Synced', { message: expect.stringContaining('orders-3 has no pod') });
    return operation;
  }

  beforeAll(async () => {
    const program = await ensureRelease(release, console.error);
    // The hub then keeps its database, its encryption key and its backups in the data folder.
    const env = {
      ETCDHUB_DATA_DIR: join(inject('scratchFolder'), unique('release')),
      ETCDHUB_DATABASE_URL: undefined,
      ETCDHUB_ENCRYPTION_KEY: undefined,
      ETCDHUB_BACKUP_DIR: undefined,
    };
    imported = await startLocalEtcd({ build: newestEtcd, size: 1, tls: 'mutual' });
    await imported.etcdctl(['put', 'legacy', 'kept']);
    hub = await TestHub.start({ env, args: [program, 'serve'] });
    await addContexts(program);
    await hub.apply(...manifests());
    const orders = await hub.until(idOf('orders'), 'Ready', { status: 'True' }, 180_000);
    await withApplication(here, orders, async (etcd) => {
      for (const [key, value] of Object.entries(KEYS)) await etcd.put(key).value(value);
    });
    const backup = await backUp(hub, idOf('orders'), { ...lock, compression: 'gzip' });
    expect(backup.status).toMatchObject({ phase: 'Completed', encrypted: true });
    await untilSetIsReady();
    await eventually(async () => expect((await hub.ok('get', schedulePath)).status.lastGoodBackup).toBeDefined());
    const made = {
      backup,
      token: (await makeToken(hub, { role: 'viewer', namespaces: [here.name], readKeys: true })).token,
      clientFiles: await here.secretValues('orders-client-tls'),
      pods: await pods(),
      clusters: await clusters(),
      operation: await beginReplacement(),
    };
    expect(await hub.stop()).toBe(0);
    earlier = { ...made, stoppedAt: new Date().toISOString() };

    await here.kubectl('delete', 'quota', 'full');
    hub = await TestHub.start({ env });
  }, SET_UP_MS);
  afterAll(() => Promise.all([hub?.stop(), imported?.stop(), here.remove(), there.remove()]));

  it('has the same clusters, and finds nothing to change in the same manifests', async () => {
    const identityOf = ({ metadata, status }: EtcdCluster) => [metadata.uid, metadata.generation, status.clusterId];
    expect(earlier.clusters.map(({ metadata }) => metadata.name)).toEqual(['legacy', 'locks-west', 'orders']);
    for (const { metadata } of earlier.clusters) await hub.afterPolls(idOf(metadata.name), 2);
    expect((await clusters()).map(identityOf)).toEqual(earlier.clusters.map(identityOf));
    expect(await clusters()).toMatchObject(earlier.clusters.map(({ spec }) => ({ spec })));
    const { items } = await hub.apply(...manifests());
    expect(items).toMatchObject(manifests().map(() => ({ action: 'unchanged' })));
  });

  it('takes the token within its grant, and reads the import with its Secret', async () => {
    const asViewer = clientWith(hub, earlier.token);
    const { body } = await asViewer('get', `${clusterPath(idOf('legacy'))}/keys?key=legacy`).expect(200);
    expect(body.items).toMatchObject([{ value: { text: 'kept' } }]);
    await asViewer('delete', clusterPath(idOf('legacy'))).expect(403);
  });

  it('finishes the operation, and serves an application that has the old certificates', async () => {
    const { creationTime, completionTime = '' } = await untilEnded(hub, earlier.operation);
    expect([creationTime < earlier.stoppedAt, completionTime > earlier.stoppedAt]).toEqual([true, true]);
    const orders = await hub.until(idOf('orders'), 'Ready');
    expect(orders.status.members.map(({ name }) => name).sort()).toEqual(['orders-1', 'orders-2', 'orders-3']);
    await eventually(async () => {
      const etcd = await connectApplication(here, orders, earlier.clientFiles);
      const reading = etcd.getAll().strings();
      expect(await reading.finally(() => etcd.close())).toEqual(KEYS);
    });
  });

  it("goes on with the schedule, and prunes the release's backups as copies of the same data", async () => {
    await eventually(async () => {
      const { items } = await hub.ok('get', '/backups?labelSelector=etcdhub.dev/backup-schedule=often');
      const backups = items as EtcdBackup[];
      // On a busy machine the next backup can complete before the one that it pushed out has gone.
      const kept = backups.filter(
        ({ metadata, status }) => status.phase === 'Completed' && !metadata.deletionTimestamp,
      );
      const { lineage } = (await hub.cluster(idOf('legacy'))).status;
      expect(kept.map(({ status }) => status.flag ?? status.lineage)).toEqual([lineage?.id, lineage?.id]);
      expect(backups.filter(({ status }) => status.snapshotTime! < earlier.stoppedAt)).toEqual([]);
    }, 60_000);
  });

  it('downloads the encrypted backup, by its name and by its stored record, and restores it', async () => {
    const { metadata, status } = earlier.backup;
    const now: EtcdBackup = await hub.ok('get', objectPath('backups', idOf(metadata.name)));
    expect(now.status).toMatchObject({ phase: 'Completed', sha256: status.sha256, keyCount: 2 });
    expect(now.status.flag).toBeUndefined();
    for (const source of [[metadata.name], [status.objectURL!, '--encryption-secret=lock']]) {
      const file = join(inject('scratchFolder'), unique('snapshot'));
      const { code, stderr } = await hub.cli(['backup', 'download', ...source, '-n', here.name, '-o', file]);
      expect(code, stderr).toBe(0);
      expect((await stat(file)).size).toBe(status.snapshotSizeBytes);
    }

    const target = { ...native, context: 'west', size: 1 };
    const restored = await restore(hub, idOf('copy'), { backup: metadata.name }, target);
    expect(restored.status.phase, restored.status.message).toBe('Completed');
    const copy = await hub.until(idOf('copy'), 'Ready');
    expect(await withApplication(there, copy, (etcd) => etcd.getAll().strings())).toEqual(KEYS);
  });

  // Last, and after an edit, so that today's engine is known to have been over each cluster.
  it('takes edits, and has restarted no pod', async () => {
    const edit = { maintenance: { disruptionBudget: false } };
    const { metadata } = await hub.patchSpec(idOf('orders'), edit);
    await hub.ok('patch', setPath, { spec: { template: { spec: edit } } });
    await hub.until(idOf('orders'), 'Ready', { status: 'True', observedGeneration: metadata.generation });
    await untilSetIsReady();
    expect(await here.names('poddisruptionbudgets')).toEqual([]);

    const staying = earlier.pods.filter((pod) => !pod.startsWith('orders-0-'));
    expect(staying).toHaveLength(3);
    expect(await pods()).toEqual(expect.arrayContaining(staying));
  });
});
