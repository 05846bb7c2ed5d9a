import { spawnSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, it, onTestFinished, vi } from 'vitest';
import { hasUsers } from '../../src/clients/etcd/auth.js';
import { ClusterClient, type ClusterClientOptions } from '../../src/clients/etcd/cluster-client.js';
import type { EtcdCredentials } from '../../src/clients/etcd/credentials.js';
import { ConnectionLost } from '../../src/clients/etcd/errors.js';
import { acceptsWrites, currentRevision, liftWriteStop, stopWrites } from '../../src/clients/etcd/maintenance.js';
import { removeMember } from '../../src/clients/etcd/membership.js';
import { DirectRoute } from '../../src/clients/etcd/route.js';
import { WriteWatch } from '../../src/clients/etcd/write-watch.js';
import { AddressPolicy } from '../../src/lib/address-policy.js';
import { runFenced } from '../../src/lib/fence.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { startLyingEtcd } from '../support/lying-etcd.js';

let folder: string;
let plain: LocalEtcd;
const build = inject('etcdBuilds').at(-1)!;
const sockets = () => readdir(folder).then((names) => names.filter((name) => name.startsWith('etcdhub-socket-')));

beforeAll(async () => {
  plain = await startLocalEtcd({ build, size: 1 });
  folder = await mkdtemp(join(tmpdir(), 'e3-'));
  vi.stubEnv('TMPDIR', folder);
  const { pid: ended } = spawnSync('true');
  for (const pid of [ended, process.pid, process.ppid]) await mkdir(join(folder, `etcdhub-socket-${pid}-before`));
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await plain.stop();
  await rm(folder, { recursive: true });
});

async function memberOf(endpoints: string[], credentials: EtcdCredentials = {}, options?: ClusterClientOptions) {
  const cluster = new ClusterClient(new DirectRoute({ endpoints }, new AddressPolicy()), credentials, options);
  onTestFinished(() => cluster.close());
  return cluster.memberClient((await cluster.observe(5000)).members[0]!.id)!;
}

it('makes a private folder only for calls beyond the poll, and removes it and those of ended hubs', async () => {
  const member = await memberOf(plain.endpoints);
  expect((await sockets()).filter((name) => !name.endsWith('before'))).toEqual([]);
  await currentRevision(member);
  await rm(join(folder, `etcdhub-socket-${process.ppid}-before`), { recursive: true });
  const [own, ...others] = await sockets();
  expect([(await stat(join(folder, own!))).mode & 0o777, others]).toEqual([0o700, []]);
  member.close();
  await expect.poll(sockets).toEqual([]);
});

it("leaves nothing open after a call on the poller's client", async () => {
  const member = await memberOf(plain.endpoints, {}, { isPolled: true });
  await stopWrites(member);
  expect(await acceptsWrites(member)).toBe(false);
  await liftWriteStop(member);
  expect(await acceptsWrites(member)).toBe(true);
  await expect.poll(sockets).toEqual([]);
});

it('works with a proxy in the environment and a TMPDIR that is too long, and names one that is missing', async () => {
  onTestFinished(() => void (vi.unstubAllEnvs(), vi.stubEnv('TMPDIR', folder)));
  const proxy = await startLyingEtcd();
  onTestFinished(proxy.close);
  vi.stubEnv('http_proxy', proxy.url).stubEnv('TMPDIR', join(folder, 'long'.repeat(30)));
  expect(await currentRevision(await memberOf(plain.endpoints))).toBe(1);
  vi.stubEnv('TMPDIR', join(folder, 'no'));
  await expect(currentRevision(await memberOf(plain.endpoints))).rejects.toThrow('Give it a writable TMPDIR');
});

it('ends a call to a frozen member at its deadline, or when its client closes', async () => {
  const member = await memberOf(plain.endpoints);
  await currentRevision(member);
  plain.members[0]!.freeze();
  onTestFinished(() => plain.members[0]!.thaw());
  // The signal takes a moment to stop every thread.
  const outcome = () => currentRevision(member, 300).catch(String);
  await expect.poll(outcome).toEqual(expect.stringContaining('TCP failed: no answer within 0.3s'));
  setTimeout(() => member.close(), 100);
  await expect(currentRevision(member)).rejects.toThrow(ConnectionLost);
});

it('sends a change once, and not at all after its lease has ended', async () => {
  const liar = await startLyingEtcd();
  onTestFinished(liar.close);
  const member = await memberOf([liar.url]);
  Object.assign(liar, { paths: [], otherStatus: 14 });
  for (let tries = 0; tries < 5; tries += 1)
    await expect(removeMember(member, '1')).rejects.toMatchObject({ grpcCode: 14 });
  await runFenced({ lease: { epoch: 1, id: 'a' }, holds: () => false }, async () => {
    await expect(removeMember(member, '1')).rejects.toThrow(Error);
    await expect(acceptsWrites(member)).rejects.toThrow(Error);
    await currentRevision(member);
  });
  expect(liar.paths).toEqual([
    ...Array<string>(5).fill('/etcdserverpb.Cluster/MemberRemove'),
    '/etcdserverpb.KV/Range',
  ]);
});

it("logs in by the client certificate's name, and by a password whose token has been revoked", async () => {
  const etcd = await startLocalEtcd({ build, size: 1, tls: 'mutual' });
  onTestFinished(() => etcd.stop());
  for (const name of ['root', 'client']) {
    await etcd.etcdctl(['user', 'add', `${name}:secret`]);
    await etcd.etcdctl(['user', 'grant-role', name, 'root']);
  }
  await etcd.etcdctl(['auth', 'enable']);
  expect(await hasUsers(await memberOf(etcd.endpoints, etcd.tls))).toBe(true);

  const [member, seen, ended] = [
    await memberOf(etcd.endpoints, { ...etcd.tls, username: 'root', password: 'secret' }),
    [] as string[],
    new AbortController(),
  ];
  onTestFinished(() => ended.abort());
  await new WriteWatch(Buffer.from('a'), (key) => seen.push(String(key)), ended.signal).ensure(member);
  await etcd.etcdctl(['put', 'a1', 'b']);
  await expect.poll(() => seen).toEqual(['a1']);

  await etcd.etcdctl(['user', 'add', 'admin:secret']);
  await etcd.etcdctl(['user', 'grant-role', 'admin', 'root']);
  await etcd.etcdctl(['user', 'revoke-role', 'client', 'root']);
  expect(await hasUsers(member)).toBe(true);
  // Making a user again revokes its tokens.
  const asAdmin = await memberOf(etcd.endpoints, { ...etcd.tls, username: 'admin', password: 'secret' });
  expect(await hasUsers(asAdmin)).toBe(true);
  for (const command of ['delete admin', 'add admin:secret', 'grant-role admin root'])
    await etcd.etcdctl(['--user=root:secret', 'user', ...command.split(' ')]);
  expect(await hasUsers(asAdmin)).toBe(true);
});
