import { afterAll, beforeAll, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { objectPath } from '../support/backups.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, clusterPath, eventually, query, setManifest, TestHub } from '../support/test-hub.js';

let hub: TestHub;

// The context is never reachable, so a deletion stays pending.
const doomed = { provider: 'native', context: 'dark', version: '3.6.17', deletionPolicy: 'Delete' };

beforeAll(async () => {
  hub = await TestHub.start();
  await hub.ok('put', '/contexts/dark', { kubeconfig: kubeconfigFor(`https://127.0.0.1:${await closedPort()}`) });
});
afterAll(() => hub.stop());

it('refuses to delete a paused cluster, and lets go of one under Orphan', async () => {
  const id = 'default/paused';
  await hub.apply(clusterManifest(id, { ...doomed, paused: true }));
  expect(await hub.cli(['delete', 'cluster', id, '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is paused, and is not deleted. Unset spec.paused first'),
  });
  await hub.request('delete', clusterPath(id)).expect(409);
  expect((await hub.cluster(id)).metadata.deletionTimestamp).toBeUndefined();
  await hub.delete(id, 'Orphan');
});

it('refuses to delete a set with a paused cluster, unless its clusters are kept', async () => {
  const template = { spec: { ...doomed, context: undefined, paused: true } };
  await hub.apply(setManifest('default/held', { contextSelector: { matchLabels: {} }, template }));
  await eventually(() => hub.cluster('default/held-dark'));
  const { body } = await hub.request('delete', objectPath('clustersets', 'default/held')).expect(409);
  expect(body.detail).toContain('default/held-dark is paused');
  expect(await hub.cli(['delete', 'set', 'default/held', '--keep-clusters'])).toMatchObject({ code: 0 });
  expect((await hub.cluster('default/held-dark')).metadata.deletionTimestamp).toBeUndefined();
});

it('says what becomes of the data whenever an edit lets a pending deletion go ahead', async () => {
  const id = 'default/pending';
  const finalBackup = { destination: { objectURLTemplate: 'file:///final.db' } };
  const manifest = (more: object) => clusterManifest(id, { ...doomed, ...more });
  const dryRun = async (more: object) => (await hub.ok('post', '/apply?dryRun=true', manifest(more))).items[0];
  await hub.apply(manifest({ finalBackup }));
  await hub.request('delete', clusterPath(id)).expect(202);
  expect((await dryRun({})).downstream).toMatchObject([{ deletion: 'Delete' }]);

  expect((await hub.apply(manifest({ paused: true }))).items[0].warnings).toBeUndefined();
  await hub.until(id, 'Synced', { reason: 'Paused', message: expect.stringContaining('volumes are destroyed') });
  expect((await dryRun({ paused: true, deletionPolicy: 'RetainData' })).downstream[0].deletion).toBeUndefined();
  expect((await dryRun({ deletionPolicy: 'RetainData' })).downstream).toMatchObject([{ deletion: 'RetainData' }]);
  const [stdout, stderr] = [/would be deleted: .* volumes are destroyed/, /goes ahead: .* volumes are destroyed/];
  for (const command of [['diff'], ['apply', '--dry-run']]) {
    expect(await hub.cli([...command, '-f', '-'], stringify(manifest({})))).toMatchObject({
      stdout: expect.stringMatching(stdout),
      stderr: expect.stringMatching(stderr),
    });
  }
  expect((await hub.cli(['apply', '-f', '-'], stringify(manifest({})))).stderr).toMatch(stderr);
});

it('holds edits and the deletion while a move runs, says so, and then deletes', async () => {
  const id = 'default/moving';
  const connection = { endpoints: [`http://127.0.0.1:${await closedPort()}`] };
  await hub.apply(clusterManifest(id, { provider: 'imported', connection, deletionPolicy: 'RetainData' }));
  // A stand-in for a move: only its note in the cluster's row.
  const setOperation = (json: string) =>
    query(hub.databaseUrl, `UPDATE clusters SET operation = ${json} WHERE name = 'moving'`);
  await setOperation(`'{"id": "1", "type": "Move"}'`);
  const edit = await hub.request('patch', clusterPath(id), { spec: { allowMaintenance: true } }).expect(409);
  expect(edit.body.code).toBe('OperationInProgress');
  await hub.ok('patch', clusterPath(id), { metadata: { labels: { still: 'editable' } } });

  await hub.ok('delete', clusterPath(id));
  await expect
    .poll(async () => (await hub.cluster(id)).status.conditions)
    .toContainEqual(expect.objectContaining({ type: 'Synced', status: 'False', reason: 'MoveUnfinished' }));
  await setOperation('NULL');
  // A real move wakes the cluster as it ends. This notice wakes every cluster.
  await query(hub.databaseUrl, `NOTIFY etcdhub, '{"topic": "missed"}'`);
  await eventually(() => hub.request('get', clusterPath(id)).expect(404));
});
