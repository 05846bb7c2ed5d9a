import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { request } from 'node:http';
import { connect } from 'node:http2';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, inject, it, type TestContext } from 'vitest';
import { WebSocket } from 'ws';
import { makeToken } from '../support/access.js';
import { objectPath } from '../support/backups.js';
import { startCommand } from '../support/hub-process.js';
import { newestEtcd } from '../support/kubernetes.js';
import { clusterPath, eventually, TestHub, TOKEN, unique } from '../support/test-hub.js';
import { etcdctlWith, importForUsers, readWrite, REFUSED } from '../support/users.js';

describe('etcdhub connect', () => {
  let hub: TestHub;

  beforeAll(async () => void (hub = await TestHub.start()));
  afterAll(() => hub.stop());

  function start({ onTestFinished }: TestContext, args: string[], token = TOKEN) {
    const env = { ETCDHUB_SERVER: hub.process.url, ETCDHUB_TOKEN: token, NO_PROXY: '*', ETCDCTL_CACERT: '/left/over' };
    const command = startCommand(['connect', ...args], { env });
    onTestFinished(() => void command.child.kill());
    return command;
  }

  const etcdctl = (test: TestContext, args: string[], ...command: string[]) =>
    start(test, [...args, '--', newestEtcd.etcdctl, ...command]).ended;

  it("runs etcdctl as a user, with none of the hub's own rights", async (test) => {
    const { namespace, idOf, addUser } = await importForUsers(hub, test, {}, { tls: 'mutual' });
    await addUser('app');
    const asApp = [idOf('db'), '--user', 'app'];
    expect(await etcdctl(test, asApp, 'put', '/app/a', '1')).toEqual({ code: 0, stdout: 'OK\n', stderr: '' });
    for (const command of [
      ['get', '/other'],
      ['user', 'list'],
      ['--user=root:a password', 'get', '/other'],
    ])
      expect(await etcdctl(test, asApp, ...command)).toMatchObject({ code: 1, stderr: expect.stringMatching(REFUSED) });
    const { items } = await hub.ok('get', `/audit?namespace=${namespace}&action=connect`);
    expect(items[0]).toMatchObject({ name: 'db', detail: 'user=app', outcome: 'Succeeded' });

    const { result } = start(test, asApp);
    await expect.poll(() => result.stdout).toMatch(/^http:\/\/127.0.0.1:\d+\n$/);
    const session = connect(result.stdout.trim());
    test.onTestFinished(() => session.destroy());
    const gateway = session.request({ ':method': 'POST', ':path': '/v3/kv/range' }).end('{"key": "AA=="}');
    expect((await once(gateway, 'response'))[0]).toMatchObject({ 'grpc-status': '12' });
  });

  it('only reads without a user, and passes a snapshot on whole', async (test) => {
    const { etcd, idOf, asRoot } = await importForUsers(hub, test);
    for (const key of ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l'])
      await asRoot('put', key, key.repeat(100_000));
    expect((await etcdctl(test, [idOf('db')], 'get', 'a', '--print-value-only')).stdout).toBe(
      `${'a'.repeat(100_000)}\n`,
    );
    expect((await etcdctl(test, [idOf('db')], 'del', 'a')).stderr).toContain(
      'can only read. For KV/DeleteRange, connect with --user',
    );
    const file = join(inject('scratchFolder'), unique('snapshot'));
    expect(await etcdctl(test, [idOf('db')], 'snapshot', 'save', file)).toMatchObject({ code: 0 });
    expect((await stat(file)).size).toBeGreaterThan(1_200_000);
    await etcd.stop();
    await hub.untilHealth(idOf('db'), 'Unknown');
    expect(await etcdctl(test, [idOf('db')], 'get', 'a')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Cannot connect/),
    });
  });

  it('keeps a user to its kind of call while the logins are off, and to its keys as soon as they are on', async (test) => {
    const { idOf, addUser } = await importForUsers(hub, test, { auth: undefined }, { tls: 'mutual' });
    await addUser('reader', { permissions: [{ prefix: '/app/', access: 'Read' }] });
    await addUser('app', readWrite('/app/'));
    const refused = await etcdctl(test, [idOf('db'), '--user', 'reader'], 'put', '/app/a', '1');
    expect(refused.stderr).toMatch(/not enforced.*do not allow KV\/Put/s);
    const { result } = start(test, [idOf('db'), '--user', 'app']);
    const endpoints = await eventually(() => new URL(result.stdout).origin);
    await expect(etcdctlWith({ endpoints }, 'user', 'add', 'mine:x')).rejects.toThrow('do not allow');
    await hub.patchSpec(idOf('db'), { auth: { enabled: true } });
    await hub.until(idOf('db'), 'Ready');
    await expect(etcdctlWith({ endpoints }, 'put', '/other', '1')).rejects.toThrow(REFUSED);
  });

  it('needs readKeys, and ends with its token or its user', async (test) => {
    const { namespace, idOf, addUser } = await importForUsers(hub, test);
    await addUser('app');
    const operator = await makeToken(hub, { role: 'operator', namespaces: [namespace] });
    expect((await start(test, [idOf('db')], operator.token).ended).stderr).toContain('readKeys');
    expect((await start(test, [idOf('db'), '--user', 'nobody']).ended).stderr).toMatch(/nobody/);

    const reader = await makeToken(hub, { role: 'viewer', namespaces: [namespace], readKeys: true });
    const open = async (query: string, token: string) => {
      const socket = new WebSocket(`${hub.process.url}/api/v1${clusterPath(idOf('db'))}/connect${query}`, {
        headers: { authorization: `Bearer ${token}` },
      });
      await once(socket, 'open');
      return socket;
    };
    const [byToken, byUser, other] = [
      await open('', reader.token),
      await open('?user=app', TOKEN),
      await open('', TOKEN),
    ];
    await Promise.all([
      once(byToken, 'close'),
      once(byUser, 'close'),
      hub.ok('delete', `/tokens/${reader.name}`),
      hub.ok('delete', objectPath('users', idOf('app'))),
    ]);
    expect(other.readyState).toBe(WebSocket.OPEN);
    const all = await Promise.allSettled(Array.from({ length: 32 }, () => open('', TOKEN)));
    expect(all.flatMap((one) => (one.status === 'rejected' ? String(one.reason) : []))).toEqual([
      expect.stringContaining('429'),
    ]);
  });

  it("still reads the body of a request that offers another protocol, as Java's client does", async () => {
    const headers = { authorization: `Bearer ${TOKEN}`, connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c' };
    const sent = request(`${hub.process.url}/api/v1/tokens`, { method: 'POST', headers });
    const [response] = await once(sent.end(JSON.stringify({ name: 'java', role: 'viewer' })), 'response');
    expect(JSON.parse(await text(response))).toMatchObject({ name: 'java' });
  });
});
