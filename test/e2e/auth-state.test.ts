import { inject, it } from 'vitest';
import { authStateOf, requiresLogin } from '../../src/clients/etcd/auth.js';
import { ClusterClient } from '../../src/clients/etcd/cluster-client.js';
import { stopWrites } from '../../src/clients/etcd/maintenance.js';
import { DirectRoute } from '../../src/clients/etcd/route.js';
import { AddressPolicy } from '../../src/lib/address-policy.js';
import { startLocalEtcd } from '../sandbox/index.js';
import { clientOf } from '../support/backups.js';

it.for(inject('etcdBuilds'))(
  'notices each change to users and roles under a write stop on etcd $line, and no other',
  async (build, { expect, onTestFinished }) => {
    const etcd = await startLocalEtcd({ build, size: 1 });
    const route = new DirectRoute(etcd, new AddressPolicy());
    const [admin, cluster] = [clientOf(etcd), new ClusterClient(route, { username: 'root', password: 'second' })];
    onTestFinished(() => (admin.close(), cluster.close(), etcd.stop()));
    const member = cluster.memberClient((await cluster.observe(5000)).members[0]!.id)!;
    await stopWrites(member);
    expect(await requiresLogin(member)).toBe(false);
    const changes = [
      () => admin.user('root').create('first'),
      () => admin.role('root').create(),
      () => admin.user('root').addRole('root'),
      () => admin.user('root').setPassword('second'),
      () => admin.auth.authEnable(),
    ];
    const states = [await authStateOf(member)];
    for (const change of changes) states.push(await change().then(() => authStateOf(member)));
    expect(new Set(states).size).toBe(states.length);
    expect([await requiresLogin(member), await authStateOf(member)]).toEqual([true, states.at(-1)]);
  },
);
