import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { signalPod } from '../sandbox/index.js';
import { readFromRetainedClaim, withApplication } from '../support/application.js';
import { east, noKubernetes } from '../support/kubernetes.js';
import { startNativeCluster } from '../support/native-cluster.js';
import {
  automaticOperation,
  operationsOf,
  planOf,
  postOperation,
  runOperation,
  startOperation,
  untilEnded,
} from '../support/operations.js';
import { eventually, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes).concurrent('repairing a native cluster', () => {
  let hub: TestHub;

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
  });
  afterAll(() => hub.stop());

  it('waits out an outage, and after the grace period replaces the member and keeps its volume', async (test) => {
    const { id, namespace, created, memberNames, keys } = await startNativeCluster(hub, test);
    await signalPod(east, namespace.name, 'db-1-0', 'SIGSTOP');
    await eventually(async () => {
      const { downSince } = (await hub.cluster(id)).status.members[1]!;
      expect(Date.now() - Date.parse(downSince!)).toBeGreaterThan(12_000);
    }, 60_000);
    expect(await operationsOf(hub, id)).toEqual([]);
    const { body } = await postOperation(hub, id, { type: 'ReplaceMember', member: 'db-0' });
    expect(body.detail).toMatch(/1 of the 2 other voters healthy\. Bring back or replace db-1 first/);

    await hub.patchSpec(id, { maintenance: { replace: { after: '10s' } } });
    const replacement = await automaticOperation(hub, id, 'ReplaceMember');
    // The new member may need longer than those 10 s to start.
    await hub.patchSpec(id, { maintenance: null });
    await untilEnded(hub, replacement);
    expect([await memberNames(), await keys()]).toEqual([['db-0', 'db-2', 'db-3'], ['first']]);
    expect((await hub.cluster(id)).status.clusterId).toBe(created.status.clusterId);
    expect(await namespace.names('persistentvolumeclaims', '-l', 'etcdhub.dev/set-aside')).toEqual(['db-1-data']);
    await hub.delete(id, 'Delete');
    expect(await namespace.names('persistentvolumeclaims,poddisruptionbudgets')).toEqual([]);
  });

  it('replaces at once a member whose volume was emptied, and two whose claims were deleted', async (test) => {
    const { id, namespace, memberNames, keys } = await startNativeCluster(hub, test);
    const { spec } = await namespace.get('persistentvolumeclaim/db-0-data');
    await signalPod(east, namespace.name, 'db-0-0', 'SIGSTOP');
    await rm(join(east.folder, 'state', 'volumes', spec.volumeName, 'data'), { recursive: true });
    await signalPod(east, namespace.name, 'db-0-0', 'SIGKILL');
    await untilEnded(hub, await automaticOperation(hub, id, 'ReplaceMember'));

    await namespace.kubectl('delete', 'persistentvolumeclaims', 'db-1-data', 'db-2-data', '--wait=false');
    const { steps } = await untilEnded(hub, await automaticOperation(hub, id, 'ReplaceMember', 1));
    expect(steps.map(({ action }) => action)).toEqual(['Add', 'Remove']);
    await untilEnded(hub, await automaticOperation(hub, id, 'ReplaceMember', 2));
    expect([await memberNames(), await keys()]).toEqual([['db-3', 'db-4', 'db-5'], ['first']]);
  });

  it('replaces a leader with the alarm CORRUPT only when asked, and then accepts writes again', async (test) => {
    const { id, namespace, created, put, memberNames } = await startNativeCluster(hub, test);
    if (created.status.members[2]!.role !== 'Leader')
      await runOperation(hub, id, { type: 'MoveLeader', member: 'db-2' });
    const memberID = BigInt(`0x${created.status.members[2]!.id}`).toString();
    await withApplication(namespace, created, (etcd) =>
      etcd.maintenance.alarm({ action: 'Activate', memberID, alarm: 'Corrupt' }),
    );
    await namespace.kubectl('wait', 'pods', '--all', '--for=condition=Ready=false', '--timeout=60s');
    expect((await hub.afterPolls(id, 1)).status.members[2]).toMatchObject({ alarms: ['CORRUPT'], healthy: false });
    expect((await hub.cluster(id)).status.members[2]!.downSince).toBeUndefined();
    await runOperation(hub, id, { type: 'ReplaceMember', member: 'db-2' });
    expect(await memberNames()).toEqual(['db-0', 'db-1', 'db-3']);
    await put('after');
  });

  it('recovers quorum from the survivor that is furthest ahead, though it serves no client', async (test) => {
    const { id, namespace, created, put, keys, memberNames } = await startNativeCluster(hub, test, { size: 5 });
    const recover = { type: 'RecoverQuorum' };
    expect((await postOperation(hub, id, { ...recover, confirm: 'db' })).body.detail).toMatch(/has quorum/);
    await hub.patchSpec(id, { paused: true });
    await hub.until(id, 'Synced', { reason: 'Paused' });
    await namespace.kubectl('delete', 'statefulset/db-0', '--cascade=foreground');
    const { revision } = (await put('late')).header;
    await eventually(async () =>
      expect((await hub.afterPolls(id, 1)).status.members[1]!.revision).toBe(Number(revision)),
    );
    // db-1's pod is gone for good, so that db-1 cannot bring db-0, which is behind, up to date.
    const lost = ['db-2', 'db-3', 'db-4'].flatMap((name) => [`persistentvolumeclaim/${name}-data`, `pod/${name}-0`]);
    await namespace.kubectl('delete', ...lost, 'pod/db-1-0');
    await hub.patchSpec(id, { paused: false, size: 3 });
    await hub.until(id, 'Synced', { reason: 'VolumeLost' });

    const plan = await eventually(async () => {
      const planned = await planOf(hub, id, recover);
      expect(planned.warnings.join()).not.toContain('could not be asked');
      return planned;
    }, 60_000);
    expect(plan.warnings[0]).toContain(`comes from db-1. Every write after revision ${revision} will be lost: none`);
    expect((await planOf(hub, id, { ...recover, member: 'db-0' })).warnings[0]).toMatch(/lost: at least \d revision/);
    expect(await operationsOf(hub, id)).toEqual([]);
    const unconfirmed = await hub.cli(['recover-quorum', id]);
    expect([unconfirmed.code, unconfirmed.stderr]).toEqual([
      1,
      expect.stringMatching(/will be lost.*Add --confirm db/s),
    ]);
    await postOperation(hub, id, { ...recover, confirm: 'other' }).expect(422);

    expect(await hub.cli(['recover-quorum', id, '--confirm', 'db'])).toMatchObject({ code: 0 });
    expect([await memberNames(), await keys()]).toEqual([
      ['db-5', 'db-6', 'db-7'],
      ['first', 'late'],
    ]);
    expect((await hub.cluster(id)).status.endpoints).toEqual(created.status.endpoints);
    expect(Number((await put('after')).header.revision)).toBeGreaterThan(1e9);
    expect(await readFromRetainedClaim(namespace, 'db-1-data', 'late')).toBe('x');
  });

  it('recovers from a backup when every volume is gone, only when asked, and counts no bump as a loss', async (test) => {
    const { id, namespace, created, put, keys } = await startNativeCluster(hub, test, { size: 1 });
    expect(await hub.cli(['backup', 'create', id, '--name', 'saved'])).toMatchObject({ code: 0 });
    await put('late');
    await hub.afterPolls(id, 2);
    await namespace.kubectl('delete', 'persistentvolumeclaim/db-0-data', 'pod/db-0-0');
    await hub.untilHealth(id, 'Unavailable');
    const recover = { type: 'RecoverQuorum', confirm: 'db' };
    await eventually(async () =>
      expect((await postOperation(hub, id, recover)).body.detail).toMatch(/last good one is saved/),
    );

    const { warnings } = await runOperation(hub, id, { ...recover, backup: 'saved' });
    expect(warnings[0]).toMatch(/after revision 2 will be lost: at least 1 revision\./);
    expect(await keys()).toEqual(['first']);
    const stale = await withApplication(namespace, created, (etcd) =>
      etcd.get('first').revision(3).string().catch(String),
    );
    expect(stale).toContain('compacted');

    await hub.afterPolls(id, 2);
    await namespace.kubectl('delete', 'persistentvolumeclaim/db-1-data', 'pod/db-1-0');
    await hub.untilHealth(id, 'Unavailable');
    const again = await eventually(() => planOf(hub, id, { ...recover, backup: 'saved' }));
    expect(again.warnings[0]).toMatch(/Every write that is not in it will be lost\. The hub cannot count them/);
  });

  it('takes a replacement back when it is cancelled before the successor has joined', async (test) => {
    const { id, namespace, memberNames } = await startNativeCluster(hub, test, { size: 1 });
    await namespace.kubectl('create', 'quota', 'one-pod', '--hard=pods=1');
    const operation = await startOperation(hub, id, { type: 'ReplaceMember', member: 'db-0' });
    await hub.until(id, 'Synced', { reason: 'PodRefused', message: expect.stringContaining('exceeded quota') });
    await hub.request('post', `/operations/${operation.id}/cancel`).expect(202);
    const { steps } = await untilEnded(hub, operation, 'Cancelled');
    expect(steps).toMatchObject([
      { action: 'Add', phase: 'Cancelled' },
      { action: 'Remove', phase: 'Pending' },
    ]);
    // The members are those of the last poll, which may be from before the learner was removed.
    await eventually(async () => expect(await memberNames()).toEqual(['db-0']));
    expect(await namespace.names('persistentvolumeclaims')).toEqual(['db-0-data']);
  });
});
