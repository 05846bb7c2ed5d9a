import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import { REVISION_MARGIN } from '../../src/core/contract/seed.js';
import { startLocalEtcd, startLocalS3, type LocalEtcd, type LocalS3 } from '../sandbox/index.js';
import { withApplication } from '../support/application.js';
import {
  backUp,
  Bucket,
  endedRestore,
  fill,
  importOf,
  objectPath,
  restore,
  restoreManifest,
  scheduleManifest,
  untilGone,
} from '../support/backups.js';
import { itInAll } from '../support/breadth.js';
import { installCrd } from '../support/crds.js';
import { untilFinding } from '../support/findings.js';
import { Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { standInForOperator } from '../support/operator-stand-in.js';
import { Relay } from '../support/relay.js';
import { clusterManifest, clusterPath, query, secretManifest, TestHub } from '../support/test-hub.js';

const MIB = 2 ** 20;

describe.skipIf(noKubernetes)('restores and drills when things go wrong', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  let s3: LocalS3;
  let bucket: Bucket;
  let toApiServer: Relay;
  let backup: EtcdBackup;
  const namespace = new Namespace(west);
  const idOf = (name: string) => `${namespace.name}/${name}`;
  const place = { provider: 'native', context: 'west', size: 1, storage: { size: '1Gi' } };
  const fromBackup = () => ({ backup: backup.metadata.name });
  const begin = (name: string, more: object = {}, spec: object = place) =>
    hub.apply(
      restoreManifest(idOf(name), { source: fromBackup(), clusterTemplate: { clusterName: name, spec }, ...more }),
    );
  const statusOf = async (name: string) => (await hub.ok('get', objectPath('restores', idOf(name)))).status;
  const leftOf = async (name: string) =>
    (await namespace.names('pods,persistentvolumeclaims')).filter((one) => one.startsWith(name));

  beforeAll(async () => {
    const quota = `--quota-backend-bytes=${24 * MIB}`;
    [hub, etcd, s3] = await Promise.all([
      TestHub.start(),
      startLocalEtcd({ build: newestEtcd, size: 1, args: [quota] }),
      startLocalS3(console.error),
      namespace.create(),
    ]);
    bucket = new Bucket(s3);
    const { relay, kubeconfig } = await Relay.toApiServer(west);
    toApiServer = relay;
    await hub.ok('put', '/contexts/west', { kubeconfig });
    await expect(fill(etcd, 400, MIB / 4)).rejects.toThrow(/space exceeded/);
    await hub.apply(importOf(idOf('source'), etcd), secretManifest(idOf('bucket'), s3.keys));
    backup = await backUp(hub, idOf('source'), bucket.destination('source.db'));
  });
  afterAll(async () => {
    toApiServer.close();
    await Promise.all([hub.stop(), etcd.stop(), s3.stop(), namespace.remove()]);
  });

  it("survives a kill while it sends the snapshot, and sheds the source's NOSPACE alarm", async () => {
    toApiServer.tamper = (_chunk, { to, bytes }) => (to === 'server' && bytes > 8 * MIB ? 'stall' : undefined);
    await begin('killed', {}, { ...place, expose: { type: 'NodePort' } });
    await expect
      .poll(async () => (await statusOf('killed')).progress, { timeout: 90_000 })
      .toSatisfy((progress) => progress?.stage === 'Sending to killed-0' && progress.doneBytes > 7 * MIB);
    await hub.until(idOf('killed'), 'Synced', { reason: 'Restoring' });
    await hub.request('patch', clusterPath(idOf('killed')), { spec: { size: 3 } }).expect(409);
    await hub.stop('SIGKILL');
    toApiServer.tamper = undefined;
    await hub.launch();

    const { status } = await endedRestore(hub, idOf('killed'));
    expect(status, status.message).toMatchObject({ phase: 'Completed', keyCount: backup.status.keyCount });
    await withApplication(namespace, await hub.until(idOf('killed'), 'Ready'), (client) =>
      client.put('after').value('x').exec(),
    );
  });

  it('leaves the retained volumes of an earlier cluster alone', async () => {
    await hub.delete(idOf('killed'));
    await hub.ok('delete', objectPath('restores', idOf('killed')));
    await untilGone(hub, 'restores', idOf('killed'));
    const [claim] = await namespace.list('persistentvolumeclaims');
    const { status } = await restore(hub, idOf('killed'), fromBackup(), place);
    expect(status).toMatchObject({ phase: 'Failed', reason: 'RetainedData' });
    expect(await namespace.list('persistentvolumeclaims')).toEqual([claim]);
  });

  it.concurrent('lets a new hub restore from the bucket alone, to a revision past the first restore', async () => {
    const source = { objectURL: backup.status.objectURL, ...bucket.access };
    const other = await TestHub.start();
    try {
      await other.addContexts(west);
      await other.apply(secretManifest(idOf('bucket'), s3.keys));
      const flags = [
        '--endpoint',
        s3.endpoint,
        '--secret',
        'bucket',
        '--context',
        'west',
        '--size',
        '1',
        '--storage-size',
        '1Gi',
      ];
      const result = await other.cli(['restore', source.objectURL!, '--as', idOf('found'), ...flags, '-o', 'json']);
      const first = JSON.parse(result.stdout).status;
      expect(first).toMatchObject({ phase: 'Completed', keyCount: backup.status.keyCount });
      await other.delete(idOf('found'), 'Delete');
      const second = (await restore(other, idOf('found'), source, { ...place, version: newestEtcd.version })).status;
      expect(second.revision! - first.revision).toBe(first.revisionBumped ? 1e9 : 0);
    } finally {
      await other.stop();
    }
  });

  it.concurrent('gives up on a pod that cannot start, says why, and starts no empty cluster', async () => {
    const { status } = await restore(
      hub,
      idOf('stuck'),
      fromBackup(),
      { ...place, pod: { nodeSelector: { disk: 'none' } } },
      { timeout: '8s' },
    );
    expect(status).toMatchObject({
      phase: 'Failed',
      reason: 'TimedOut',
      message: expect.stringContaining('not scheduled'),
    });
    expect(await leftOf('stuck')).toEqual([]);
    await hub.request('get', clusterPath(idOf('stuck'))).expect(404);
  });

  it.concurrent("gives a copy the source's settings, with a quota that has room for the backup", async () => {
    const settings = { args: [`--quota-backend-bytes=${8 * MIB}`], pod: { labels: { team: 'storage' } } };
    const exposed = { expose: { type: 'NodePort' } };
    await hub.apply(clusterManifest(idOf('full'), { ...place, ...settings, ...exposed, version: newestEtcd.version }));
    await withApplication(namespace, await hub.until(idOf('full'), 'Ready'), async (client) => {
      const overfill = async () => {
        for (let index = 0; index < 100; index += 1) await client.put(`${index}`).value(Buffer.alloc(MIB / 4));
      };
      await expect(overfill()).rejects.toThrow(/space exceeded/);
    });
    const { metadata } = await backUp(hub, idOf('full'));
    const flags = ['--as', 'roomy', '--context', 'west', '--size', '1', '--spec', JSON.stringify(exposed)];
    expect(await hub.cli(['restore', idOf(metadata.name), ...flags])).toMatchObject({ code: 0 });

    const copy = await hub.until(idOf('roomy'), 'Ready');
    expect(copy.spec).toMatchObject({ args: [`--quota-backend-bytes=${64 * MIB}`], pod: settings.pod });
    await withApplication(namespace, copy, (client) => client.put('after').value(Buffer.alloc(MIB)).exec());
    const lowered = { spec: { args: settings.args } };
    const { body } = await hub.request('patch', clusterPath(idOf('roomy')), lowered).expect(422);
    expect(body.detail).toContain('would refuse every write');
    await Promise.all(['full', 'roomy'].map((name) => hub.delete(idOf(name), 'Delete')));
  });

  it.concurrent('names a helper image that has no shell', async () => {
    const { status } = await restore(hub, idOf('shell'), fromBackup(), place, { helperImage: newestEtcd.image });
    expect(status).toMatchObject({ phase: 'Failed', message: expect.stringMatching(/container receive.*"sh"/) });
    expect(await leftOf('shell')).toEqual([]);
  });

  it.concurrent.for(['restores', 'clusters'])(
    'cleans up when one of the %s is deleted on the way',
    async (plural, test) => {
      await begin(plural, {}, { ...place, pod: { nodeSelector: { disk: 'none' } } });
      await test.expect.poll(() => leftOf(plural)).toHaveLength(2);
      await hub.request('delete', objectPath(plural, idOf(plural))).expect(202);
      await hub.untilGone(idOf(plural));
      expect(await leftOf(plural)).toEqual([]);
    },
  );

  itInAll('fails a drill whose record is wrong, and passes the drills of a schedule', async () => {
    const { metadata } = await backUp(hub, idOf('source'));
    await query(hub.databaseUrl, `UPDATE backups SET facts = facts || '{"keyCount": 3}' WHERE uid = '${metadata.uid}'`);
    const backupTemplate = { source: { cluster: 'source' }, destination: bucket.destination('drilled/{{ .Name }}.db') };

    const result = await hub.cli(['backup', 'verify', idOf(metadata.name), '--context', 'west']);
    expect([result.code, result.stderr]).toEqual([1, expect.stringContaining('and the record says 3')]);
    await untilFinding(hub, idOf('source'), 'backupcheck', {
      severity: 'critical',
      message: expect.stringContaining(`The drill of ${metadata.name} failed`),
    });

    await hub.apply(
      scheduleManifest(idOf('drilled'), {
        schedule: '@every 10s',
        backupTemplate,
        retention: { keep: 1 },
        drill: { context: 'west' },
      }),
    );
    const path = objectPath('backupschedules', idOf('drilled'));
    await expect
      .poll(async () => (await hub.ok('get', path)).status.lastDrill, { timeout: 120_000 })
      .toMatchObject({ phase: 'Passed' });
    await untilFinding(hub, idOf('source'), 'backupcheck', { message: expect.not.stringContaining('drill') });
    await hub.ok('delete', path);
    await expect.poll(() => leftOf('drill-'), { timeout: 120_000 }).toEqual([]);
  });

  it("fills an operator's claim in the one context that has the operator, and only then makes its resource", async () => {
    for (const crd of ['improbable', 'improbable peers'] as const) await installCrd(west, crd);
    await begin('theirs', {}, { provider: 'improbable', size: 1, storage: { size: '1Gi' } });
    await hub.until(idOf('theirs'), 'Synced');
    // The stand-in for the operator starts a real etcd on the claim.
    await standInForOperator('improbable', namespace, 'theirs');
    const { status } = await endedRestore(hub, idOf('theirs'));
    expect(status, status.message).toMatchObject({ phase: 'Completed', keyCount: backup.status.keyCount });
    expect((await hub.cluster(idOf('theirs'))).status.members[0]!.revision).toBeGreaterThan(REVISION_MARGIN);
    await hub.delete(idOf('theirs'), 'Delete');
    expect(await leftOf('theirs')).toEqual([]);
  });
});
