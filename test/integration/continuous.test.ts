import { randomBytes } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { Decrypter } from 'age-encryption';
import { afterAll, beforeAll, describe, expect, it, type TestContext } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import { Segment } from '../../src/clients/snapshots/log/segment.js';
import { startLocalS3, type LocalS3 } from '../sandbox/index.js';
import { Bucket, fill, importOf, objectPath, untilGone } from '../support/backups.js';
import { untilFinding } from '../support/findings.js';
import {
  continuousSchedule,
  downloadPoint,
  dumpOf,
  momentBetween,
  revisionOf,
  startLogged,
  startOwnEtcd,
  startOwnHub,
  untilLogged,
  untilWindows,
  windowsOf,
} from '../support/history.js';
import { Relay } from '../support/relay.js';
import { ownerFirst, untilShared } from '../support/replicas.js';
import { clusterPath, eventually, query, secretManifest, TestHub, unique } from '../support/test-hub.js';

const PASSPHRASE = 'a-passphrase-of-some-length';

describe('a continuous backup', { concurrent: true }, () => {
  let hub: TestHub;
  let s3: LocalS3;

  const backupsOf = async (namespace: string, on = hub): Promise<EtcdBackup[]> =>
    (await on.ok('get', `/namespaces/${namespace}/backups`)).items;
  const keysAt = async (id: string, point: string, on = hub) =>
    (await on.ok('get', `${clusterPath(id)}/keys?flat=true&${point}`)).items.map(({ key }: { key: string }) => key);
  const patchSchedule = (namespace: string, spec: object) =>
    hub.ok('patch', objectPath('backupschedules', `${namespace}/log`), { spec });
  const readiness = async (namespace: string, on = hub) =>
    (await on.ok('get', objectPath('backupschedules', `${namespace}/log`))).status.conditions[0];
  const secretsIn = (namespace: string) => [
    secretManifest(`${namespace}/bucket`, s3.keys),
    secretManifest(`${namespace}/key`, { key: PASSPHRASE }),
  ];

  beforeAll(async () => void ([hub, s3] = await Promise.all([TestHub.start(), startLocalS3()])));
  afterAll(() => Promise.all([hub.stop(), s3.stop()]));

  it('grows by itself, is proven, and writes nothing while the cluster is quiet', async (test) => {
    const { etcd, id, folder } = await startLogged(hub, test);
    await fill(etcd, 50);
    await etcd.client.kv.compact({ revision: 30, physical: true });
    const proven = await eventually(async () => {
      const [window] = await windowsOf(hub, id);
      expect(window).toMatchObject({ fromRevision: 2, toRevision: 52, verifiedRevision: 52 });
      return window!;
    }, 60_000);
    const raftIndex = async () => (await etcd.client.maintenance.status()).raftIndex;
    const grows = async (since: string) =>
      eventually(async () => {
        const { toTime } = (await windowsOf(hub, id))[0]!;
        expect(Date.parse(toTime) - Date.parse(since)).toBeGreaterThan(9000);
        return toTime;
      });
    const settled = await grows(proven.toTime);
    const before = [await readdir(folder, { recursive: true }), await raftIndex()];
    await grows(settled);
    expect([await readdir(folder, { recursive: true }), await raftIndex()]).toEqual(before);
    expect(
      (await hub.ok('get', `${clusterPath(id)}/activity`)).items.reduce((sum: number, { puts }: any) => sum + puts, 0),
    ).toBe(50);
  });

  it('is packed as its backups are, and a new hub needs only the bucket and the manifests', async (test) => {
    const [bucket, root] = [new Bucket(s3), unique('root')];
    const destination = bucket.destination(`${root}/{{ .ClusterName }}/{{ .Name }}.db`, {
      compression: 'gzip',
      encryption: { secretRef: { name: 'key' } },
    });
    const { etcd, id, namespace, declared } = await startLogged(hub, test, { destination, before: secretsIn });
    await etcd.client.put('kept').value('a value in plain words');
    const [time, expected] = [await momentBetween(hub, id), await dumpOf(etcd.client)];
    await etcd.client.delete().all();
    await untilLogged(hub, id, 4);

    const keys = await bucket.keys(`${root}/db/etcdhub-log/${namespace}/db/`);
    for (const key of keys) expect((await bucket.get(key)).includes('plain words')).toBe(false);
    const [outer, inner] = [new Decrypter(), new Decrypter()];
    outer.addPassphrase(PASSPHRASE);
    inner.addIdentity(
      (await outer.decrypt(await bucket.get(keys.find((key) => key.endsWith('/key.age'))!), 'text')).trim(),
    );
    const first = gunzipSync(
      await inner.decrypt(await bucket.get(keys.find((key) => key.endsWith('/0000000001.log'))!)),
    );
    expect(first.toString('latin1')).toMatch(/^etcdhub-log\/1\n\{.*"fromRevision":3.*\}\n[^]*plain words/);
    const listed = await hub.ok(
      'get',
      `/namespaces/${namespace}/storedbackups?url=s3://${s3.bucket}/${root}/&secret=bucket&endpoint=${s3.endpoint}`,
    );
    expect(listed.items).toHaveLength(1);

    const fresh = await startOwnHub(test);
    const [bucketSecret, keySecret, schedule] = declared;
    await fresh.apply(
      bucketSecret!,
      schedule!,
      secretManifest(`${namespace}/key`, { key: 'another-passphrase-by-mistake' }),
    );
    await fresh.apply(importOf(`${namespace}/other`, etcd));
    await test.expect
      .poll(async () => (await fresh.request('get', `${clusterPath(id)}/snapshot`)).body.detail)
      .toMatch(/has no recovery window/);
    await fresh.apply(keySecret!);
    await test.expect.poll(() => keysAt(id, `time=${time}`, fresh).catch(() => [])).toEqual(['first', 'kept']);
    const { file, headers } = await downloadPoint(fresh, id, `time=${time}`);
    expect(headers).toMatchObject({ 'etcdhub-revision': '3', 'etcdhub-time': time });
    expect(await dumpOf(await (await startOwnEtcd(test)).load(file))).toEqual(expected);
    expect((await downloadPoint(fresh, id, '')).status.revision).toBe(4);
  });

  it('ends its window at a compaction that outruns it, says so, and begins the next', async (test) => {
    const { etcd, id, namespace } = await startLogged(hub, test);
    await etcd.client.put('before').value('');
    await untilLogged(hub, id, 3);
    await patchSchedule(namespace, { paused: true });
    await test.expect
      .poll(
        async () =>
          (await etcd.etcdctl(['endpoint', 'status'])) && (await (await fetch(`${etcd.endpoints[0]}/metrics`)).text()),
      )
      .toMatch(/^etcd_debugging_mvcc_watcher_total 0$/m);
    await fill(etcd, 10);
    await etcd.client.kv.compact({ revision: 10 });
    await patchSchedule(namespace, { paused: false });

    const [next, ended] = await untilWindows(hub, id, 2);
    expect([next, ended]).toMatchObject([
      { fromRevision: 13 },
      { toRevision: 3, endCause: expect.stringMatching(/compacted .* revision 10/) },
    ]);
    expect(await hub.reasons(id)).toContain('LogGap');
    await untilFinding(hub, id, 'backupcheck', {
      severity: 'warning',
      message: expect.stringMatching(/has a gap after/),
    });
    const refused = await hub.request('get', `${clusterPath(id)}/snapshot?revision=5`).expect(422);
    expect(refused.body.detail).toContain(`The nearest point is ${ended!.toTime}, at revision 3.`);
    expect(await keysAt(id, 'revision=3')).toEqual(['before', 'first']);
  });

  it('keeps the earlier data when another history takes its place, even under the same cluster ID', async (test) => {
    const { etcd, id } = await startLogged(hub, test);
    const other = await startOwnEtcd(test);
    await fill(other, 20, 16, 'other/');
    await other.etcdctl(['snapshot', 'save', `${other.members[0]!.dataDir}.db`]);
    await etcd.client.put('mine').value('');
    const time = await momentBetween(hub, id);
    await untilLogged(hub, id, 3);
    await etcd.load(`${other.members[0]!.dataDir}.db`);

    const [next, ended] = await untilWindows(hub, id, 2);
    expect([next!.fromRevision, ended!.toRevision, next!.lineage === ended!.lineage]).toEqual([21, 3, false]);
    expect(await keysAt(id, `time=${time}`)).toEqual(['first', 'mine']);
    expect((await hub.request('get', `${clusterPath(id)}/snapshot`).expect(422)).body.detail).toMatch(
      /time: Is required, since the data of db was replaced/,
    );
  });

  it('does not choose between two histories that have the same revision', async (test) => {
    const { etcd, id } = await startLogged(hub, test);
    await etcd.etcdctl(['snapshot', 'save', `${etcd.members[0]!.dataDir}.db`]);
    await fill(etcd, 5, 16, 'old/');
    await untilLogged(hub, id, 7);
    await test.expect.poll(async () => (await hub.cluster(id)).status.members?.[0]?.revision).toBe(7);
    await etcd.load(`${etcd.members[0]!.dataDir}.db`);
    await untilWindows(hub, id, 2);
    await fill(etcd, 5, 16, 'new/');
    await untilLogged(hub, id, 7);

    const exact = { type: 'RestoreKeys', prefix: '', revision: 4, mode: 'Exact' };
    for (const asked of [
      hub.request('post', `${clusterPath(id)}/operations`, exact),
      hub.request('get', `${clusterPath(id)}/snapshot?revision=4`),
      hub.request('get', `${clusterPath(id)}/keys?revision=4`),
    ])
      expect((await asked.expect(422)).body.detail).toMatch(
        /revision: Both the latest data and the data from .* Give a time/,
      );

    await momentBetween(hub, id);
    await etcd.client.delete().prefix('new/');
    const { stderr } = await hub.cli(['changes', id, '--prefix', 'new/']);
    const suggested = /etcdhub (restore-keys .* --time \S+) --dry-run/.exec(stderr)![1]!.split(' ');
    expect((await hub.cli(suggested)).stdout).toMatch(/Made 5 keys again/);
  });

  it('finds the segments that a dump of its database lacks, though the cluster is dead', async (test) => {
    const own = await startOwnHub(test);
    const { etcd, id } = await startLogged(own, test);
    await query(own.databaseUrl, 'CREATE TABLE dumped AS SELECT uid, head, to_time FROM recovery_windows');
    await fill(etcd, 12);
    await etcd.client.delete().prefix('key/1');
    await untilLogged(own, id, 15);
    await Promise.all([own.stop(), etcd.members[0]!.stop()]);
    await query(
      own.databaseUrl,
      `UPDATE recovery_windows SET head = dumped.head, to_time = dumped.to_time, ending = '{"cause": "The cluster was deleted.", "time": "${new Date().toISOString()}"}' FROM dumped`,
    );
    await own.launch();
    await test.expect.poll(() => windowsOf(own, id)).toMatchObject([{ toRevision: 15 }]);
    expect((await downloadPoint(own, id, '')).status.revision).toBe(15);
  });

  it('keeps a revision that is larger than any usual segment', async (test) => {
    const { etcd, id } = await startLogged(hub, test);
    for (let index = 0; index < 10; index += 1) await etcd.client.put(`long/${index}`.padEnd(1_000_000, 'x')).value('');
    await etcd.client.delete().prefix('long/');
    await etcd.client.put('last').value('');
    await untilLogged(hub, id, 14);
    await etcd.client.kv.compact({ revision: 14 });
    expect(await keysAt(id, 'revision=13')).toEqual(['first']);
  });

  it('keeps the log of a base that could not be read, for the drill that may clear it', async (test) => {
    const { etcd, id, namespace, folder, segments } = await startLogged(hub, test);
    await etcd.client.put('second').value('');
    await untilLogged(hub, id, 3);
    await rm(hub.fileOf((await backupsOf(namespace))[0]!.status.objectURL!));
    await hub.request('get', `${clusterPath(id)}/snapshot?revision=3`).expect(502);
    await test.expect.poll(() => windowsOf(hub, id), { timeout: 60_000 }).toMatchObject([{ fromRevision: 3 }]);
    await etcd.client.put('third').value('');
    await untilLogged(hub, id, 4);
    const bases = (await readdir(`${folder}/index`)).filter((name) => name.includes('.base-'));
    expect([bases.length, (await segments()).length]).toEqual([2, 2]);
  });

  it('takes a snapshot when users change, and gives each point the users of its time', async (test) => {
    const { etcd, id, namespace } = await startLogged(hub, test);
    const early = await momentBetween(hub, id);
    await etcd.etcdctl(['user', 'add', 'newcomer:secret']);
    await test.expect
      .poll(async () => (await backupsOf(namespace)).filter(({ status }) => status.phase === 'Completed'), {
        timeout: 60_000,
      })
      .toHaveLength(2);
    await test.expect
      .poll(async () => (await downloadPoint(hub, id, 'time=now')).bytes.includes('newcomer'))
      .toBe(true);
    expect((await downloadPoint(hub, id, `time=${early}`)).bytes.includes('newcomer')).toBe(false);
  });

  it('waits out a store that is away without reading on, and then leaves no gap', async (test) => {
    const relay = await Relay.to(s3.endpoint);
    test.onTestFinished(() => relay.close());
    const destination = {
      ...new Bucket(s3).destination(`${unique('root')}/{{ .Name }}.db`),
      endpoint: `http://127.0.0.1:${relay.port}`,
    };
    const { etcd, id, namespace } = await startLogged(hub, test, { destination, before: secretsIn });
    relay.cut();
    await fill(etcd, 60, 1_000_000);
    await test.expect.poll(() => readiness(namespace)).toMatchObject({ status: 'False', reason: 'LogInterrupted' });
    const metrics = await (await fetch(`${etcd.endpoints[0]}/metrics`)).text();
    expect(Number(/^etcd_network_client_grpc_sent_bytes_total (\S+)$/m.exec(metrics)![1])).toBeLessThan(20e6);
    relay.mend();
    expect(await untilLogged(hub, id, 62)).toMatchObject({ fromRevision: 2 });
    await test.expect.poll(() => readiness(namespace)).toMatchObject({ status: 'True' });
    expect((await downloadPoint(hub, id, 'revision=62')).bytes.length).toBeGreaterThan(60e6);
  });

  it('keeps what its window needs under a retention of one backup, and no more', async (test) => {
    const schedule = { schedule: '@every 1s', retention: { keep: 1 }, continuous: { window: '8s' } };
    const { etcd, id, namespace, segments } = await startLogged(hub, test, { schedule });
    let first: string | undefined;
    await eventually(async () => {
      const revision = Number((await etcd.client.put('counter').value(Date.now())).header.revision);
      const { fromTime, fromRevision } = await untilLogged(hub, id, revision);
      first ??= (await segments())[0];
      expect(fromRevision).toBeGreaterThan(5);
      expect(Date.now() - Date.parse(fromTime)).toBeGreaterThanOrEqual(8000);
    }, 60_000);
    await test.expect.poll(segments).not.toContain(first);
    await patchSchedule(namespace, { continuous: { window: '1h' }, schedule: '0 0 29 2 *' });
    const [oldest] = await eventually(async () => {
      const [{ fromRevision, toRevision }] = (await windowsOf(hub, id)) as [any];
      for (const revision of [fromRevision, fromRevision + 1, toRevision])
        expect((await downloadPoint(hub, id, `revision=${revision}`)).status.revision).toBe(revision);
      return (await backupsOf(namespace)).filter(({ status }) => status.revision === fromRevision).toReversed();
    });
    expect(oldest!.status.revision).toBeGreaterThan(5);
  });

  it('lets nobody purge the base that it needs, until the schedule lets go of the log', async (test) => {
    const { etcd, id, namespace, folder, segments } = await startLogged(hub, test);
    await etcd.client.put('leaked').value('secret');
    await untilLogged(hub, id, 3);
    const name = `${namespace}/${(await backupsOf(namespace))[0]!.metadata.name}`;
    await hub.ok('patch', objectPath('backups', name), { spec: { deletionPolicy: 'Delete' } });
    await hub.ok('delete', objectPath('backups', name));
    await test.expect
      .poll(async () => (await hub.ok('get', objectPath('backups', name))).status.message)
      .toMatch(/needs it as a base/);
    expect((await downloadPoint(hub, id, 'revision=3')).status.revision).toBe(3);
    await patchSchedule(namespace, { continuous: null });
    await untilGone(hub, 'backups', name);
    await test.expect.poll(segments).toEqual([]);
    await test.expect.poll(() => readdir(`${folder}/index`)).toEqual([]);
    expect(await windowsOf(hub, id)).toEqual([]);
  });

  /** The segment that has the put of `balance`, and its bytes with another amount. */
  async function withBalanceLogged(on: TestHub, test: TestContext) {
    const logged = await startLogged(on, test);
    await logged.etcd.client.put('balance').value('1000');
    await untilLogged(on, logged.id, 3);
    const [path] = (await logged.segments()) as [string];
    const stored = await readFile(path);
    return {
      ...logged,
      path,
      stored,
      changed: Buffer.from(stored.toString('latin1').replace('\x041000', '\x049000'), 'latin1'),
    };
  }

  it.for([
    ['has a byte changed', /does not match its SHA-256/],
    ['is gone', /is missing/],
  ] as const)('gives out nothing, and begins anew, when a segment %s', async ([fault, cause], test) => {
    const { id, path, changed } = await withBalanceLogged(hub, test);
    await (fault === 'is gone' ? rm(path) : writeFile(path, changed));
    expect((await hub.request('get', `${clusterPath(id)}/snapshot?revision=3`).expect(502)).body.detail).toMatch(cause);
    await eventually(() => downloadPoint(hub, id, 'revision=3'));
    expect((await untilWindows(hub, id, 2))[1]!.endCause).toMatch(cause);
    await untilFinding(hub, id, 'backupcheck', { severity: 'critical' });
  });

  it("finds by etcd's own hash a wrong value that no checksum shows", async (test) => {
    const own = await startOwnHub(test);
    const { id, path, stored, changed } = await withBalanceLogged(own, test);
    await own.stop();
    const { header } = await Segment.open(stored, undefined, path.split('/').at(-2)!, 1);
    await writeFile(path, Segment.seal(header, [changed.subarray(changed.indexOf('}\n') + 2, -32)]).bytes);
    await query(own.databaseUrl, 'UPDATE recovery_windows SET is_proof_due = true');
    await own.launch();
    expect((await untilWindows(own, id, 2))[1]!.endCause).toMatch(
      /At revision 3, etcd's hash of its keys is \d+, and the store gives/,
    );
  });

  it('is handed from one replica to the next without a gap, and a frozen one adds nothing', async (test) => {
    const one = await startOwnHub(test);
    const two = await startOwnHub(test, {
      env: { ETCDHUB_DATABASE_URL: one.databaseUrl, ETCDHUB_BACKUP_DIR: one.fileOf('file://') },
    });
    await untilShared([one, two]);
    const { etcd, id } = await startLogged(one, test);
    const [owner, other] = (await ownerFirst([one, two], (await one.cluster(id)).metadata.uid!)) as [TestHub, TestHub];
    const write = async () => {
      for (let index = 0; index < 20; index += 1) await etcd.client.put(unique('key')).value(randomBytes(20));
      return revisionOf(etcd.client);
    };
    const beforeFreeze = await write();
    owner.process.child.kill('SIGSTOP');
    const duringFreeze = await write();
    await untilLogged(other, id, duringFreeze);
    owner.process.child.kill('SIGCONT');
    await write();
    await untilShared([one, two]);
    await other.stop();
    const last = await write();
    await untilLogged(owner, id, last);

    expect(await windowsOf(owner, id)).toHaveLength(1);
    const { items } = await owner.ok('get', `${clusterPath(id)}/changes?fromRevision=3`);
    expect(items.map(({ revision }: any) => revision)).toEqual(
      Array.from({ length: last - 2 }, (_, index) => index + 3),
    );
    expect(items.find(({ revision }: any) => revision === beforeFreeze + 1)).toHaveProperty('earliestTime');
    const { file } = await downloadPoint(owner, id, `revision=${last}`);
    expect(await dumpOf(await (await startOwnEtcd(test)).load(file))).toEqual(await dumpOf(etcd.client));
  });

  it.for([
    [{ continuous: { window: '7' } }, 'spec.continuous.window'],
    [
      {
        backupTemplate: {
          source: { clusterURL: 'http://127.0.0.1:1' },
          destination: { objectURLTemplate: 'file:///{{ .Name }}' },
        },
      },
      'spec.continuous',
    ],
    [
      { backupTemplate: { source: { cluster: 'db' }, destination: { objectURLTemplate: 's3://b-{{ .UID }}/a.db' } } },
      'spec.backupTemplate.destination.objectURLTemplate',
    ],
  ] as const)('is refused with %j', async ([spec, path]) => {
    const { body } = await hub.request('post', '/apply', [continuousSchedule('any/db', spec)]).expect(422);
    expect(body.errors[0].path).toBe(path);
  });
});
