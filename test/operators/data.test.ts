import { describe, expect, it } from 'vitest';
import { REVISION_MARGIN } from '../../src/core/contract/seed.js';
import { objectPath, restoreManifest } from '../support/backups.js';
import { continuousSchedule, untilLogged, untilWindows } from '../support/history.js';
import { clusterPath, eventually } from '../support/test-hub.js';
import { readWrite, untilUser, userManifest } from '../support/users.js';
import { Bench, PATIENCE_MS } from './bench.js';
import { ClientPod } from './client-pod.js';
import { readSettings } from './settings.js';

const settings = readSettings();

describe.concurrent.each(settings.subjects)('the real operator $name', (subject) => {
  describe('and the data', { concurrent: false }, () => {
    const bench = new Bench(subject);
    const { namespace, id, to: version } = bench;
    const idOf = (name: string) => `${namespace.name}/${name}`;
    const revisionOf = async (client: ClientPod) =>
      JSON.parse(await eventually(() => client.etcdctl('get', 'key', '--write-out=json'))).header.revision;

    it('keeps a log, and restores a point of it into the same operator, or says why not', async () => {
      await bench.declare({ size: 3, version });
      await bench.write('in the base');
      await bench.hub.apply(continuousSchedule(id));
      await untilWindows(bench.hub, id);
      await bench.write('in the log');
      const revision = await bench.withClient(revisionOf);
      await bench.write('too late');
      await untilLogged(bench.hub, id, revision + 1);

      const clusterTemplate = { clusterName: 'copy', spec: bench.specWith({ size: 3 }) };
      const manifest = restoreManifest(idOf('copy'), { source: { cluster: 'db', revision }, clusterTemplate });
      const { text } = await bench.hub
        .request('post', '/apply', manifest)
        .expect(subject.lacks.includes('restore') ? 422 : 200);
      expect(text.includes('own restore')).toBe(subject.lacks.includes('restore'));
      if (subject.lacks.includes('restore')) return;
      const { status } = await eventually(async () => {
        const restore = await bench.hub.ok('get', objectPath('restores', idOf('copy')));
        expect(restore.status.completionTime, restore.status.message).toBeDefined();
        return restore;
      }, PATIENCE_MS);
      expect(status.phase, status.message).toBe('Completed');
      await bench.withClient(async (client) => {
        expect(await client.get('key')).toBe('in the log');
        expect(await revisionOf(client)).toBeGreaterThan(REVISION_MARGIN);
        await expect(client.etcdctl('get', 'key', `--rev=${revision}`)).rejects.toThrow('compacted');
      }, idOf('copy'));
      await bench.delete('Delete', idOf('copy'));
      await eventually(async () => expect(await bench.claims()).toHaveLength(3), 90_000);
    });

    it('keeps a user to its keys, and the operator can still add a member', async ({ skip }) => {
      if (!(await bench.ready()).spec.tls?.enabled) skip('Without TLS the operator could not log in');
      await bench.hub.apply(userManifest(idOf('app'), { cluster: 'db', ...readWrite('/app/'), deliverTo: [{}] }));
      const isEnforced = !subject.lacks.includes('logins');
      await bench.hub
        .request('patch', clusterPath(id), { spec: { auth: { enabled: true } } })
        .expect(isEnforced ? 200 : 422);
      await untilUser(bench.hub, idOf('app'), { status: isEnforced ? 'True' : 'False' }, 'Enforced');
      await untilUser(bench.hub, idOf('app'));
      const client = await ClientPod.start(namespace, settings.to, await namespace.secretValues('app-etcd'));
      expect(await client.put('/app/a', 'x')).toBe('OK');
      expect(await client.etcdctl('put', '/other', 'x').catch(String)).toContain(
        isEnforced ? 'permission denied' : 'OK',
      );
      await client.remove();
      expect((await bench.change({ size: 4 })).memberSummary).toBe('4/4');
    });

    it('is left for native under a writer', async () => {
      const request = { type: 'Move', provider: 'native', spec: { size: 3, version: settings.to } };
      await bench.underWriter('move/', async (client) => {
        const { message } = await bench.run(request);
        console.log(`${subject.name}: ${message}`);
        if (subject.keepsAddress) await client.put('key', 'moved');
      });
      expect((await bench.ready()).status.placement.provider).toBe('native');
      expect(await namespace.names(subject.resource)).toEqual([]);
      await bench.run({ type: 'Release' });
      expect(await bench.claims()).toHaveLength(3);
      await bench.delete('Delete');
      await eventually(async () => expect(await namespace.names('pods,persistentvolumeclaims')).toEqual([]), 90_000);
    });
  });
});
