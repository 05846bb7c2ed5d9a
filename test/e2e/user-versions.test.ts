import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { objectPath } from '../support/backups.js';
import { eventually, TestHub } from '../support/test-hub.js';
import { etcdctlWith, importForUsers, REFUSED, untilUser, userManifest } from '../support/users.js';

describe('users', () => {
  let hub: TestHub;

  beforeAll(async () => void (hub = await TestHub.start()));
  afterAll(() => hub.stop());

  const remove = async (id: string) => expect(await hub.cli(['delete', 'user', id])).toMatchObject({ code: 0 });

  it.for(inject('etcdBuilds'))('are confined, repaired and deleted on etcd $version', async (build, test) => {
    const { etcd, namespace, idOf, addUser, asRoot, listed } = await importForUsers(hub, test, {}, { build });
    await asRoot('user', 'add', 'theirs:secret');
    const permissions = [
      { prefix: '/app/', access: 'ReadWrite' },
      { prefix: '/shared/', access: 'Read' },
    ];
    const app = await addUser('app', { permissions });
    const reader = await addUser('reader', { permissions: [{ prefix: '', access: 'Read' }] });
    expect(app).toEqual({ endpoints: etcd.endpoints[0], username: 'app', password: expect.stringMatching(/^\w{40}$/) });
    expect([await etcdctlWith(app, 'put', '/app/a', '1'), await etcdctlWith(app, 'get', '/shared/a')]).toEqual([
      'OK',
      '',
    ]);
    expect(await etcdctlWith(reader, 'get', '--prefix', '', '--keys-only')).toBe('/app/a');
    for (const [who, ...command] of [
      [app, 'put', '/shared/a', '1'],
      [app, 'get', '/app'],
      [reader, 'put', '/app/a', '2'],
      [{ endpoints: app.endpoints }, 'get', '/app/a'],
    ] as const)
      await expect(etcdctlWith(who, ...command)).rejects.toThrow(REFUSED);

    await hub.patchSpec(idOf('db'), { paused: true });
    await untilUser(hub, idOf('app'), { reason: 'Paused' });
    await asRoot('role', 'grant-permission', `etcdhub:${namespace}/app`, '--prefix', 'readwrite', '/');
    await asRoot('role', 'delete', `etcdhub:${namespace}/reader`);
    await asRoot('user', 'delete', 'app');
    await asRoot('user', 'add', 'app:another');
    await asRoot('user', 'grant-role', 'app', 'root');
    await hub.patchSpec(idOf('db'), { paused: false });
    await eventually(() => Promise.all([etcdctlWith(app, 'put', '/app/a', '2'), etcdctlWith(reader, 'get', '/app/a')]));
    await eventually(() => expect(etcdctlWith(app, 'put', '/other', '1')).rejects.toThrow(REFUSED));

    await hub.ok('patch', objectPath('users', idOf('app')), {
      spec: { permissions: [{ prefix: '/app/', access: 'Read' }] },
    });
    await untilUser(hub, idOf('app'));
    await expect(etcdctlWith(app, 'put', '/app/a', '3')).rejects.toThrow(REFUSED);

    await hub.apply(userManifest(idOf('theirs'), { cluster: 'db', root: true }));
    await untilUser(hub, idOf('theirs'), { reason: 'NameTaken' });
    await remove(idOf('theirs'));
    await remove(idOf('app'));
    await expect(etcdctlWith(app, 'get', '/app/a')).rejects.toThrow(REFUSED);
    expect([await listed('user'), await listed('role')]).toEqual([
      ['reader', 'root', 'theirs'],
      [`etcdhub:${namespace}/reader`, 'root'],
    ]);
    expect(await asRoot('user', 'get', 'theirs')).toMatch(/Roles:\s*$/);
  });
});
