import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { clientWith, makeToken } from '../support/access.js';
import { objectPath, scheduleManifest } from '../support/backups.js';
import { itInAll } from '../support/breadth.js';
import { installCrd, KSTONE_RESOURCE } from '../support/crds.js';
import { copyDatabase } from '../support/database-copy.js';
import { east, Namespace, noKubernetes } from '../support/kubernetes.js';
import { hasDone, untilOperation } from '../support/moves.js';
import { startNativeCluster } from '../support/native-cluster.js';
import { postOperation, runOperation, startOperation, untilEnded } from '../support/operations.js';
import { Relay } from '../support/relay.js';
import { holdEveryShard } from '../support/replicas.js';
import { clusterManifest, clusterPath, createDatabase, eventually, TestHub } from '../support/test-hub.js';

const AHEAD = { status: 'False', reason: 'DownstreamAhead' } as const;
const kstone = { provider: 'kstone', context: 'east', version: '3.5.21' };

async function startHub(env = {}): Promise<TestHub> {
  const hub = await TestHub.start({ env });
  onTestFinished(() => hub.stop().then(() => undefined));
  await hub.addContexts(east);
  return hub;
}

describe.skipIf(noKubernetes)('a hub on an older copy of its database', () => {
  it('only observes a native cluster that has moved on, and catches up with its members and CA when confirmed', async (test) => {
    const hub = await startHub();
    const { id, namespace, keys, memberNames } = await startNativeCluster(hub, test, { size: 1 });
    // The copy is made with an operation that has yet to begin.
    await hub.stop();
    const release = await holdEveryShard(hub);
    await hub.launch();
    const replacement = await startOperation(hub, id, { type: 'ReplaceMember', member: 'db-0' });
    const putBack = await copyDatabase(hub);
    await release();
    await untilEnded(hub, replacement);
    await runOperation(hub, id, { type: 'RotateCertificates' });
    await hub.patchSpec(id, { size: 2 });
    expect(await memberNames()).toEqual(['db-1', 'db-2']);
    const downstream = async () => [
      await namespace.podIdentities(''),
      (await namespace.list('secrets,statefulsets,configmaps')).map(({ metadata, data }) => [
        metadata.name,
        metadata.generation,
        data,
      ]),
    ];
    const before = await downstream();

    await putBack();
    await release();
    await hub.until(id, 'Synced', AHEAD);
    expect((await hub.afterPolls(id, 2)).status.memberSummary).toBe('2/2');
    expect((await postOperation(hub, id, { type: 'Defragment' }).expect(409)).body.detail).toContain('etcdhub confirm');
    expect(await hub.cli(['confirm', id])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('spec.size is 1, and must be 2'),
    });

    await hub.patchSpec(id, { size: 2 });
    expect(await memberNames()).toEqual(['db-1', 'db-2']);
    expect([await downstream(), await keys()]).toEqual([before, ['first']]);
    expect(await untilEnded(hub, replacement, 'Cancelled')).toMatchObject({ reason: 'DownstreamAhead' });
    await runOperation(hub, id, { type: 'ReplaceMember', member: 'db-1' });
    expect(await memberNames()).toEqual(['db-2', 'db-3']);
  });

  itInAll('does not undo a move that has since been finished', async (test) => {
    const hub = await startHub();
    const { id, namespace } = await startNativeCluster(hub, test, { size: 1 });
    const there = new Namespace(east);
    onTestFinished(() => there.remove());
    const move = await startOperation(hub, id, { type: 'Move', spec: { targetNamespace: there.name } });
    await untilOperation(hub, move, hasDone('Snapshot'));
    const putBack = await copyDatabase(hub);
    await untilEnded(hub, move);
    const pods = await there.podIdentities('etcdhub.dev/peer');

    await putBack();
    await hub.ok('post', `/operations/${move.id}/cancel`);
    await hub.until(id, 'Synced', AHEAD);
    await hub.afterPolls(id, 3);
    expect([await there.podIdentities('etcdhub.dev/peer'), await namespace.names('pods')]).toEqual([pods, []]);
    expect(pods).toHaveLength(1);
  });

  itInAll(
    "holds an operator's cluster that was edited or deleted since, and goes on with one that was not",
    async () => {
      const [hub, namespace] = [await startHub(), new Namespace(east)];
      onTestFinished(() => namespace.remove());
      await installCrd(east, 'kstone');
      const [edited, deleted, untouched] = ['edited', 'deleted', 'untouched'].map(
        (name) => `${namespace.name}/${name}`,
      ) as [string, string, string];
      await hub.apply(...[edited, deleted, untouched].map((id) => clusterManifest(id, kstone)));
      for (const id of [edited, deleted, untouched]) await hub.until(id, 'Synced');
      const putBack = await copyDatabase(hub);
      await hub.patchSpec(edited, { size: 5, args: ['--log-level=warn'] });
      await hub.until(edited, 'Synced');
      await hub.delete(deleted);
      const sizes = async () =>
        (await namespace.list(KSTONE_RESOURCE)).map(({ metadata, spec }) => `${metadata.name} ${spec.size}`);

      await putBack();
      for (const id of [edited, deleted]) await hub.until(id, 'Synced', AHEAD);
      await hub.request('post', `${clusterPath(untouched)}/confirm`).expect(409);
      await hub.patchSpec(untouched, { size: 5 });
      await hub.until(untouched, 'Synced');
      await hub.request('delete', clusterPath(deleted)).expect(202);
      expect(await sizes()).toEqual(['edited 5', 'untouched 5']);

      await hub.patchSpec(edited, { size: 5 });
      for (const id of [edited, deleted]) await hub.request('post', `${clusterPath(id)}/confirm`).expect(202);
      await hub.untilGone(deleted);
      await hub.until(edited, 'Synced', { reason: 'AdoptionMismatch' });
      await hub.patchSpec(edited, { args: ['--log-level=warn'] });
      await hub.until(edited, 'Synced');
      await hub.patchSpec(edited, { size: 7 });
      await expect.poll(sizes).toEqual(['edited 7', 'untouched 5']);
    },
  );
});

describe.skipIf(noKubernetes)('a hub on a dump', () => {
  it('lets no token in, and destroys nothing, until someone has confirmed', async (test) => {
    const hub = await startHub();
    const [doomed, spared] = await Promise.all([
      startNativeCluster(hub, test, { size: 1, deletionPolicy: 'Delete' }),
      startNativeCluster(hub, test, { size: 1, deletionPolicy: 'Delete' }),
    ]);
    const [revoked, kept] = [await makeToken(hub, { role: 'admin' }), await makeToken(hub, { role: 'viewer' })];
    const backupTemplate = {
      source: { cluster: 'db' },
      destination: { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .Name }}.db' },
    };
    await hub.apply(
      scheduleManifest(doomed.id, { schedule: '@every 1s', paused: true, retention: { keep: 1 }, backupTemplate }),
    );
    const putBack = await copyDatabase(hub);
    await hub.ok('delete', `/tokens/${revoked.name}`);
    await hub.patchSpec(spared.id, { paused: true });
    await hub.until(spared.id, 'Synced', { reason: 'Paused' });

    await putBack();
    const statusWith = async ({ token }: { token: string }) => (await clientWith(hub, token)('get', '/whoami')).status;
    expect([await statusWith(revoked), await statusWith(kept)]).toEqual([401, 401]);
    expect(await hub.cli(['dump', 'confirm', 'token', kept.name])).toMatchObject({ code: 0 });
    expect([await statusWith(revoked), await statusWith(kept)]).toEqual([401, 200]);
    await hub.until(spared.id, 'Synced', AHEAD);

    const completed = async () =>
      (await hub.ok('get', `/namespaces/${doomed.namespace.name}/backups`)).items.filter(
        ({ metadata, status }: any) => status.phase === 'Completed' && !metadata.deletionTimestamp,
      ).length;
    await hub.ok('patch', objectPath('backupschedules', doomed.id), { spec: { paused: false } });
    await expect.poll(completed).toBeGreaterThan(2);
    expect((await hub.cli(['dump', 'status'])).stdout).toMatch(new RegExp(`schedule +${doomed.id}`));
    expect(await hub.cli(['dump', 'confirm', 'schedules', '--yes'])).toMatchObject({ code: 0 });
    await expect.poll(completed).toBe(1);

    await hub.request('delete', clusterPath(doomed.id)).expect(202);
    await hub.until(doomed.id, 'Synced', { reason: 'PolicyUnconfirmed' });
    expect(await doomed.keys()).toEqual(['first']);
    expect(await hub.cli(['confirm', doomed.id])).toMatchObject({ code: 0 });
    await hub.untilGone(doomed.id);
    expect(await doomed.namespace.names('persistentvolumeclaims')).toEqual([]);
  });
});

describe.skipIf(noKubernetes)('a hub without its database', () => {
  it('changes nothing downstream, and repairs what drifted once it is back', async () => {
    const [relay, namespace] = [await Relay.to(inject('postgresUrl')), new Namespace(east)];
    onTestFinished(() => (relay.close(), namespace.remove()));
    const url = Object.assign(new URL(await createDatabase()), { port: relay.port });
    const hub = await startHub({ ETCDHUB_DATABASE_URL: url.href, ETCDHUB_RESYNC_INTERVAL: '1s' });
    await installCrd(east, 'kstone');
    await hub.apply(clusterManifest(`${namespace.name}/db`, kstone));
    await hub.until(`${namespace.name}/db`, 'Synced');
    const size = async () => (await namespace.get(`${KSTONE_RESOURCE}/db`)).spec.size;

    relay.cut();
    await expect.poll(() => hub.process.output()).toContain('stopped acting');
    await namespace.patch(`${KSTONE_RESOURCE}/db`, { spec: { size: 5 } });
    const retries = () => hub.process.output().split('Not listening to Postgres').length;
    const sofar = retries();
    await eventually(() => expect(retries()).toBeGreaterThan(sofar + 2));
    expect(await size()).toBe(5);
    relay.mend();
    await expect.poll(size).toBe(3);
  });
});

describe.skipIf(noKubernetes)('a hub with a new encryption key', () => {
  it('still has the keys of its native clusters', async (test) => {
    const hub = await startHub({ ETCDHUB_ENCRYPTION_KEY: 'the-old-encryption-key' });
    const { id } = await startNativeCluster(hub, test, { size: 1 });
    await hub.stop();
    const rotated = await startHub({
      ETCDHUB_DATABASE_URL: hub.databaseUrl,
      ETCDHUB_PREVIOUS_ENCRYPTION_KEY: 'the-old-encryption-key',
    });
    expect((await rotated.afterPolls(id, 1)).status.health).toBe('Healthy');
  });
});
