import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Agent, request } from 'undici';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { run } from '../sandbox/run.js';
import { clientWith, makeToken } from '../support/access.js';
import { objectPath, untilGone } from '../support/backups.js';
import { copyDatabase } from '../support/database-copy.js';
import { startOwnEtcd, startOwnHub } from '../support/history.js';
import { newestEtcd } from '../support/kubernetes.js';
import { clusterManifest, eventually, secretManifest, TestHub, unique } from '../support/test-hub.js';
import {
  credentialsOf,
  etcdctlWith,
  importForUsers,
  readWrite,
  REFUSED,
  ROOT,
  untilUser,
  userManifest,
  watchWith,
} from '../support/users.js';

describe('users of an import', () => {
  let hub: TestHub;

  beforeAll(async () => void (hub = await TestHub.start()));
  afterAll(() => hub.stop());

  const remove = async (id: string) => expect(await hub.cli(['delete', 'user', id])).toMatchObject({ code: 0 });

  it('wait for their cluster, say that they are not enforced, and are once the hub has turned the logins on', async (test) => {
    const etcd = await startOwnEtcd(test, { args: ['--bcrypt-cost=4'] });
    const namespace = unique('shop');
    const [id, app] = [`${namespace}/db`, `${namespace}/app`];
    const { items } = await hub.apply(userManifest(app, { cluster: 'db', ...readWrite('/app/') }));
    expect(items[0].warnings).toMatchObject([{ path: 'spec.cluster' }]);
    await untilUser(hub, app, { reason: 'ClusterNotFound' });
    await hub.apply(clusterManifest(id, { provider: 'imported', connection: { endpoints: etcd.endpoints } }));
    await untilUser(hub, app, { reason: 'MaintenanceNotAllowed' });
    expect(await etcd.etcdctl(['user', 'list'])).toBe('');

    await hub.patchSpec(id, { allowMaintenance: true });
    await untilUser(hub, app, { status: 'True', message: expect.stringContaining('not enforced') });
    expect((await hub.cli(['get', 'users', '-n', namespace])).stdout).toMatch(
      /app +db +Password +ReadWrite \/app\/ .*not enforced/,
    );
    await hub.patchSpec(id, { auth: { enabled: true } });
    await hub.until(id, 'Ready');
    await expect(etcd.etcdctl(['get', '/app/a'])).rejects.toThrow(REFUSED);
    await untilUser(hub, app, { status: 'True' }, 'Enforced');
    expect(await etcdctlWith(await credentialsOf(hub, app), 'put', '/app/a', '1')).toBe('OK');

    await hub.request('delete', objectPath('secrets', `${namespace}/db-hub-login`)).expect(409);
    await hub.ok('delete', `${objectPath('secrets', `${namespace}/db-hub-login`)}?force=true`);
    await eventually(() => hub.ok('get', objectPath('secrets', `${namespace}/db-hub-login`)));
    await hub.patchSpec(id, { auth: null });
    await hub.until(id, 'Ready');
    await expect(etcd.etcdctl(['get', '/app/a'])).rejects.toThrow(REFUSED);
    await hub.patchSpec(id, { auth: { enabled: false } });
    await hub.until(id, 'Ready');
    expect(await etcd.etcdctl(['get', '/app/a', '--print-value-only'])).toBe('1\n');
    expect(await hub.reasons(id)).not.toContain('HealthUnknown');
  });

  it('keep the hub in while its own password changes, and while someone turns the logins off', async (test) => {
    const { etcd, idOf, asRoot } = await importForUsers(hub, test);
    await hub.apply(secretManifest(idOf('root'), { ...ROOT, password: 'a new one\n' }));
    await eventually(() => etcd.etcdctl(['--user=root:a new one', 'get', 'a']));
    await expect(asRoot('get', 'a')).rejects.toThrow(REFUSED);
    await etcd.etcdctl(['--user=root:a new one', 'auth', 'disable']);
    await hub.patchSpec(idOf('db'), { inspections: {} });
    await eventually(() => expect(etcd.etcdctl(['get', 'a'])).rejects.toThrow(REFUSED));
    expect(await hub.reasons(idOf('db'))).not.toContain('HealthUnknown');
  });

  it('are repaired with no edit to wake the hub', async (test) => {
    const { addUser, asRoot } = await importForUsers(hub, test);
    const app = await addUser('app');
    await asRoot('user', 'delete', 'app');
    expect(await eventually(() => etcdctlWith(app, 'put', '/app/a', '1'))).toBe('OK');
  });

  it('change nothing in etcd once they are settled', async (test) => {
    const { idOf, addUser, asRoot } = await importForUsers(hub, test);
    await addUser('app');
    const before = [await asRoot('auth', 'status'), await hub.ok('get', objectPath('users', idOf('app')))];
    await hub.restart();
    await hub.afterPolls(idOf('db'), 3);
    expect([await asRoot('auth', 'status'), await hub.ok('get', objectPath('users', idOf('app')))]).toEqual(before);
  });

  it('are said to keep their watches after each loss of access, and after no gain', async (test) => {
    const { idOf, addUser } = await importForUsers(hub, test);
    const path = objectPath('users', idOf('app'));
    const warnings = async () => (await hub.reasons(idOf('db'))).filter((one) => one === 'WatchesNotEnded').length;
    const permit = async (prefix: string) => {
      await hub.ok('patch', path, { spec: readWrite(prefix) });
      await untilUser(hub, idOf('app'));
    };
    await Promise.all([addUser('idle'), addUser('gone')]);
    await remove(idOf('idle'));
    await watchWith(await addUser('app'), '/app/a', test);
    await permit('/a');
    await permit('');
    expect(await warnings()).toBe(0);

    await permit('/app/');
    expect(await warnings()).toBe(1);
    expect(await hub.cli(['rotate-credentials', idOf('app'), '--yes'])).toMatchObject({ code: 0 });
    await remove(idOf('gone'));
    expect(await warnings()).toBe(3);
  });

  it('are rotated at once, or with an overlap', async (test) => {
    const { idOf, addUser, listed } = await importForUsers(hub, test, {}, { args: ['--auth-token=simple'] });
    const rotate = async (...flags: string[]) => {
      expect(await hub.cli(['rotate-credentials', idOf('app'), ...flags])).toMatchObject({ code: 0 });
      return credentialsOf(hub, idOf('app'));
    };
    const first = await addUser('app');
    expect((await hub.cli(['rotate-credentials', idOf('app')])).stderr).toContain('Add --yes');
    const second = await rotate('--yes');
    expect([second.username, await etcdctlWith(second, 'put', '/app/a', '1')]).toEqual(['app', 'OK']);
    await expect(etcdctlWith(first, 'get', '/app/a')).rejects.toThrow(REFUSED);

    const third = await rotate('--overlap', '1h');
    expect([third.username, await etcdctlWith(second, 'put', '/app/a', '2')]).toEqual(['app.2', 'OK']);
    await hub.ok('patch', objectPath('users', idOf('app')), { spec: readWrite('/app/new/') });
    await untilUser(hub, idOf('app'));
    await expect(etcdctlWith(second, 'put', '/app/a', '3')).rejects.toThrow(REFUSED);
    await rotate('--overlap', '1s');
    await expect.poll(() => listed('user')).toEqual(['app.3', 'root']);
  });

  it('log in by certificate, and no certificate of a deleted or rotated user ever works again', async (test) => {
    const { etcd, idOf, addUser, asRoot } = await importForUsers(hub, test, {}, { tls: 'mutual' });
    expect(await etcd.etcdctl(['put', '/by-the-shared-certificate', '1'])).toBe('OK\n');
    const first = await addUser('app');
    expect(Object.keys(first).sort()).toEqual(['ca.crt', 'endpoints', 'tls.crt', 'tls.key']);
    expect(await etcdctlWith(first, 'put', '/app/a', '1')).toBe('OK');
    await expect(etcdctlWith(first, 'put', '/other', '1')).rejects.toThrow(REFUSED);
    const snapshot = join(inject('scratchFolder'), unique('before'));
    await asRoot('snapshot', 'save', snapshot);

    await hub.ok('post', `${objectPath('users', idOf('app'))}/rotate`);
    const second = await credentialsOf(hub, idOf('app'));
    await remove(idOf('app'));
    const third = await addUser('app');
    const [member] = etcd.members;
    await member!.stop();
    await member!.restore(snapshot);
    await member!.start();
    await eventually(() => etcdctlWith(third, 'put', '/app/a', '2'));
    for (const old of [first, second]) await expect(etcdctlWith(old, 'get', '/app/a')).rejects.toThrow(REFUSED);
  });

  it("get a password with a nameless certificate, which etcd's HTTP gateway accepts", async (test) => {
    const { idOf, addUser } = await importForUsers(hub, test, {}, { tls: 'mutual' });
    const web = await addUser('web', { ...readWrite('/web/'), login: 'Password' });
    const folder = join(inject('scratchFolder'), unique('files'));
    const { stdout } = await hub.cli(['credentials', idOf('web'), '--dir', folder]);
    expect([
      (await stat(join(folder, 'tls.key'))).mode & 0o777,
      await readFile(join(folder, 'password'), 'utf8'),
    ]).toEqual([0o600, web.password]);
    expect(
      await run('sh', ['-c', `${stdout}\n"$0" put /web/a 1`, newestEtcd.etcdctl], { env: { NO_PROXY: '*' } }),
    ).toBe('OK\n');

    const dispatcher = new Agent({ connect: { ca: web['ca.crt'], cert: web['tls.crt'], key: web['tls.key'] } });
    const post = async (path: string, body: object, headers = {}): Promise<any> =>
      (
        await request(`${web.endpoints}/v3/${path}`, {
          method: 'POST',
          body: JSON.stringify(body),
          headers,
          dispatcher,
        })
      ).body.json();
    const { token } = await post('auth/authenticate', { name: 'web', password: web.password });
    expect(await post('kv/range', { key: btoa('/web/a') }, { authorization: token })).toMatchObject({ count: '1' });
    await expect(etcdctlWith({ ...web, username: undefined }, 'get', '/web/a')).rejects.toThrow(REFUSED);
  });

  it('give their credentials only to those who may read keys, and that is audited', async (test) => {
    const { namespace, idOf, addUser } = await importForUsers(hub, test);
    const { password } = await addUser('app');
    const path = `${objectPath('users', idOf('app'))}/credentials`;
    const as = async (grant: object) =>
      clientWith(hub, (await makeToken(hub, { namespaces: [namespace], ...grant })).token);
    await (await as({ role: 'operator' }))('get', path).expect(403);
    await (await as({ role: 'viewer', readKeys: true, namespaces: ['other'] }))('get', path).expect(403);
    const reader = await as({ role: 'viewer', readKeys: true });
    await reader('get', path).expect(200);
    await reader('post', `${objectPath('users', idOf('app'))}/rotate`).expect(403);
    const { items } = await hub.ok('get', `/audit?namespace=${namespace}&action=read%20credentials`);
    expect(items.at(-1)).toMatchObject({ actor: expect.stringMatching(/^token:/), name: 'app', outcome: 'Succeeded' });
    const seen = [items, await hub.ok('get', '/users'), await hub.events(idOf('db')), hub.process.output()];
    expect(JSON.stringify(seen)).not.toContain(password);
  });

  it.for([
    ['root', { root: true }, 'metadata.name'],
    ['db-client', { root: true }, 'metadata.name'],
    ['etcdhub-peer', { root: true }, 'metadata.name'],
    ['app', {}, 'spec.permissions'],
    ['app', { root: true, ...readWrite('/') }, 'spec.permissions'],
    ['app', { permissions: [{ prefix: '/', access: 'Write' }] }, 'spec.permissions[0].access'],
    [
      'app',
      { permissions: [...readWrite('/').permissions, { prefix: '/', access: 'Read' }] },
      'spec.permissions[1].prefix',
    ],
    ['app', { root: true, deliverTo: [{ context: 'nowhere' }] }, 'spec.deliverTo[0].context'],
    ['app', { root: true, deliverTo: [{}, { secretName: 'app-etcd' }] }, 'spec.deliverTo[1].secretName'],
    ['app', { root: true, deliverTo: [{ format: 'ClusterAPI' }] }, 'spec.deliverTo[0].secretName'],
    ['app', { root: true, login: 'Password', deliverTo: [{ format: 'Cilium' }] }, 'spec.deliverTo[0].format'],
    ['app', { ...readWrite('/'), deliverTo: [{ format: 'Kamaji' }] }, 'spec.deliverTo[0].format'],
  ] as const)('refuse %s with %j', async ([name, spec, path]) => {
    const { body } = await hub
      .request('post', '/apply', [userManifest(`shop/${name}`, { cluster: 'db', ...spec })])
      .expect(422);
    expect(body.errors.map((error: { path: string }) => error.path)).toEqual([path]);
  });

  it("are not delivered beyond a tenant's reach", async () => {
    const tenant = clientWith(hub, (await makeToken(hub, { role: 'operator', namespaces: ['shop'] })).token);
    const user = userManifest('shop/app', { cluster: 'db', root: true, deliverTo: [{ namespace: 'kube-system' }] });
    expect((await tenant('post', '/apply', [user]).expect(403)).body.errors[0].path).toBe(
      'spec.deliverTo[0].namespace',
    );
  });
});

describe('a hub that has lost its database', () => {
  it('takes its users back, and locks no application out', async (test) => {
    const [first, second] = [await startOwnHub(test), await startOwnHub(test)];
    const { idOf, manifests, addUser } = await importForUsers(first, test, {}, { tls: 'mutual' });
    const specs = { web: { ...readWrite('/web/'), login: 'Password' }, app: readWrite('/app/') };
    const web = await addUser('web', specs.web);
    const revoked = await addUser('app', specs.app);
    await first.ok('post', `${objectPath('users', idOf('app'))}/rotate`);
    const app = await credentialsOf(first, idOf('app'));
    await first.stop();

    await second.apply(
      ...manifests,
      ...Object.entries(specs).map(([name, spec]) => userManifest(idOf(name), { cluster: 'db', ...spec })),
    );
    expect((await untilUser(second, idOf('app'))).status.username).toBe('app.2');
    await untilUser(second, idOf('web'), { reason: 'PasswordUnknown' });
    expect([await etcdctlWith(web, 'put', '/web/a', '1'), await etcdctlWith(app, 'put', '/app/a', '1')]).toEqual([
      'OK',
      'OK',
    ]);
    await expect(etcdctlWith(revoked, 'get', '/app/a')).rejects.toThrow(REFUSED);
    expect(await second.cli(['rotate-credentials', idOf('web'), '--yes'])).toMatchObject({ code: 0 });
    expect(await etcdctlWith(await credentialsOf(second, idOf('web')), 'put', '/web/a', '2')).toBe('OK');
  });

  it('brings no deleted user and no rotated password back from a dump', async (test) => {
    const hub = await startOwnHub(test);
    const { idOf, addUser, listed } = await importForUsers(hub, test);
    const [kept, leaked] = [await addUser('kept'), await addUser('leaked'), await addUser('gone')];
    const loadDump = await copyDatabase(hub);
    await hub.ok('post', `${objectPath('users', idOf('leaked'))}/rotate`);
    await hub.ok('delete', objectPath('users', idOf('gone')));
    await untilGone(hub, 'users', idOf('gone'));
    const rotated = await credentialsOf(hub, idOf('leaked'));
    await loadDump();

    for (const name of ['gone', 'kept', 'leaked']) await untilUser(hub, idOf(name), { reason: 'Unconfirmed' });
    for (const name of ['kept', 'leaked'])
      expect(await hub.cli(['dump', 'confirm', 'user', idOf(name)])).toMatchObject({ code: 0 });
    expect(await credentialsOf(hub, idOf('kept'))).toEqual(kept);
    await untilUser(hub, idOf('leaked'), { reason: 'PasswordUnknown' });
    expect([await listed('user'), await etcdctlWith(rotated, 'put', '/leaked/a', '1')]).toEqual([
      ['kept', 'leaked', 'root'],
      'OK',
    ]);
    await expect(etcdctlWith(leaked, 'get', '/leaked/a')).rejects.toThrow(REFUSED);
  });
});
