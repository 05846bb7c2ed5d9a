import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { backUp, objectPath, untilGone } from '../support/backups.js';
import { importSmallEtcd } from '../support/full-cluster.js';
import { newestEtcd } from '../support/kubernetes.js';
import { startOperation, untilEnded } from '../support/operations.js';
import { holdEveryShard } from '../support/replicas.js';
import { query, TestHub } from '../support/test-hub.js';

it("neither compacts nor deletes a backup on a dump's word", async ({ onTestFinished }) => {
  const hub = await TestHub.start();
  onTestFinished(() => hub.stop().then(() => undefined));
  const { id, client } = await importSmallEtcd(hub, newestEtcd, 1);
  for (const value of ['old', 'new']) await client.put('key').value(value);
  const { metadata, status } = await backUp(hub, id);
  const backupId = `${metadata.namespace}/${metadata.name}`;
  const path = objectPath('backups', backupId);
  await hub.ok('patch', path, { spec: { deletionPolicy: 'Delete' } });

  // A compaction and a deletion are requested while no hub can act, as in a dump made just before they were called off.
  await hub.stop();
  const release = await holdEveryShard(hub);
  await hub.launch();
  const compaction = await startOperation(hub, id, { type: 'Compact' });
  await hub.ok('delete', path);
  await hub.stop();
  await query(hub.databaseUrl, "UPDATE database_identity SET identity = 'another server'");
  await release();
  await hub.launch();

  await untilEnded(hub, compaction, 'Cancelled');
  expect(await client.get('key').revision(2).string()).toBe('old');
  await expect.poll(async () => (await hub.ok('get', path)).status.message).toContain('came with a database dump');
  const file = hub.fileOf(status.objectURL!);
  expect(existsSync(file)).toBe(true);

  const command = /etcdhub (dump confirm .*)/.exec((await hub.ok('get', path)).status.message)![1]!;
  expect(await hub.cli(command.split(' '))).toMatchObject({ code: 0 });
  await untilGone(hub, 'backups', backupId);
  expect(existsSync(file)).toBe(false);
});
