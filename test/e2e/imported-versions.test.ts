import { afterAll, beforeAll, expect, inject, it, onTestFinished } from 'vitest';
import { startLocalEtcd } from '../sandbox/index.js';
import { describeInAll } from '../support/breadth.js';
import { clusterManifest, secretManifest, TestHub, unique } from '../support/test-hub.js';

// Each line of etcd guards a different set of calls.
for (const build of inject('etcdBuilds'))
  describeInAll()(`an import of etcd ${build.version}`, () => {
    let hub: TestHub;
    beforeAll(async () => {
      hub = await TestHub.start();
    });
    afterAll(() => hub.stop());

    async function startSecured(tls: 'server' | 'mutual', ...args: string[]) {
      const etcd = await startLocalEtcd({ build, size: 3, tls, args: ['--bcrypt-cost=4', ...args] });
      onTestFinished(() => etcd.stop());
      const id = `default/${unique('etcd')}`;
      const connection = { endpoints: etcd.endpoints.slice(0, 1), secretRef: { name: id.split('/')[1] } };
      const { ca, cert, key } = etcd.tls!;
      const files = { 'ca.crt': ca, ...(tls === 'mutual' && { 'tls.crt': cert, 'tls.key': key }) };
      const declare = (login: object = {}) =>
        hub.apply(
          secretManifest(id, { ...files, ...login }),
          clusterManifest(id, { provider: 'imported', connection }),
        );
      return { etcd, id, declare };
    }

    it.each(['server', 'mutual'] as const)('with a password and %s TLS is followed down to one member', async (tls) => {
      const { etcd, id, declare } = await startSecured(tls);
      for (const command of [
        'user add root:sesame',
        'user grant-role root root',
        'user add client:other',
        'auth enable',
      ]) {
        await etcd.etcdctl(command.split(' '));
      }
      await declare({ username: 'root', password: 'sesame' });
      expect((await hub.until(id, 'Ready')).status.memberSummary).toBe('3/3');
      await etcd.members[0]!.stop();
      await hub.untilHealth(id, 'Degraded');
      await etcd.members[1]!.stop();
      await hub.untilHealth(id, 'Unavailable');
    });

    it('shows an alarm, even after the member that raised it has left', async () => {
      const { etcd, id, declare } = await startSecured(
        'server',
        '--quota-backend-bytes=131072',
        '--backend-batch-limit=1',
      );
      const first = ['--endpoints', etcd.endpoints[1]!];
      await expect
        .poll(() => etcd.etcdctl([...first, 'put', unique('key'), 'x'.repeat(30_000)]).catch(String))
        .toContain('space exceeded');
      await declare();
      const { members } = (await hub.until(id, 'Ready', { reason: 'Alarm' })).status;
      const raiser = members.find(({ alarms }) => alarms.includes('NOSPACE'))!;
      await expect
        .poll(() => etcd.etcdctl(['member', 'remove', raiser.id]).catch(String))
        .toMatch(/removed from cluster|member not found/);
      await expect
        .poll(async () => (await hub.cluster(id)).status)
        .toMatchObject({ health: 'Degraded', memberSummary: '2/2' });
    });
  });
