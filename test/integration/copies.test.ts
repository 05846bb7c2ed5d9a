import { expect, it, onTestFinished } from 'vitest';
import { ClusterClient } from '../../src/clients/etcd/cluster-client.js';
import { compareCopies } from '../../src/clients/etcd/copies.js';
import { DirectRoute } from '../../src/clients/etcd/route.js';
import { AddressPolicy } from '../../src/lib/address-policy.js';
import { startLocalEtcd } from '../sandbox/index.js';
import { clientOf } from '../support/backups.js';
import { newestEtcd } from '../support/kubernetes.js';

async function startCopy() {
  const etcd = await startLocalEtcd({ build: newestEtcd, size: 1 });
  const [writer, cluster] = [clientOf(etcd), new ClusterClient(new DirectRoute(etcd, new AddressPolicy()), {})];
  onTestFinished(() => (writer.close(), cluster.close(), etcd.stop()));
  for (let index = 0; index < 100; index += 1) await writer.put(`small/${index}`).value('x');
  // After the small values a page takes many keys, and these large values would not fit one reply.
  for (let index = 0; index < 20; index += 1) await writer.put(`very-large/${index}`).value(Buffer.alloc(1_000_000));
  const { members } = await cluster.observe(5000);
  return { writer, member: cluster.memberClient(members[0]!.id)!, revision: members[0]!.revision! };
}

it('compares two clusters by hash, by every key after a compaction, and finds a value that differs', async () => {
  const [a, b] = await Promise.all([startCopy(), startCopy()]);
  expect(await compareCopies(a.member, b.member, a.revision)).toBe('hash');
  await a.writer.kv.compact({ revision: a.revision - 1, physical: true });
  expect(await compareCopies(a.member, b.member, a.revision)).toBe('keys');
  await Promise.all([a.writer.put('zzz').value('one'), b.writer.put('zzz').value('two')]);
  expect(await compareCopies(a.member, b.member, a.revision + 1)).toBeUndefined();
  expect(await compareCopies(a.member, b.member, a.revision)).toBe('keys');
});
