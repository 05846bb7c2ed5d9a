import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { LocalEtcd, LocalEtcdMember } from '../sandbox/index.js';
import { eventually } from './test-hub.js';

/** Changes one value in a follower's database file while it is stopped, as a failing disk might. */
export async function corruptFollower(etcd: LocalEtcd): Promise<LocalEtcdMember> {
  const statuses: any[] = JSON.parse(await etcd.etcdctl(['endpoint', 'status', '-w', 'json']));
  const follower = statuses.find(({ Status }) => Status.leader !== Status.header.member_id).Endpoint;
  const member = etcd.members.find(({ clientUrl }) => clientUrl === follower)!;
  const path = join(member.dataDir, 'member/snap/db');
  const untilStored = (value: string) =>
    eventually(
      async () => expect((await readFile(path)).includes(value), `${member.name} stores ${value}`).toBe(true),
      90_000,
    );
  await etcd.etcdctl(['put', 'balance', 'the-true-value']);
  // Once a later write is in the file, the first write has been committed, and the log will not be replayed over it.
  await untilStored('the-true-value');
  await etcd.etcdctl(['put', 'later', 'a-later-value']);
  await untilStored('a-later-value');
  await member.stop();
  await writeFile(path, (await readFile(path, 'latin1')).replaceAll('the-true-value', 'the-fake-value'), 'latin1');
  await member.start();
  return member;
}
