import { Etcd3 } from 'etcd3';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { EtcdBackup } from '../../src/api/backup.js';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { withApplication } from '../support/application.js';
import { backUp, restore } from '../support/backups.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { hasDone, untilOperation } from '../support/moves.js';
import { postOperation, startOperation, untilEnded } from '../support/operations.js';
import { clusterManifest, eventually, secretManifest, TestHub } from '../support/test-hub.js';

const ROOT = { username: 'root', password: 'a password' };
const PLAIN = { size: 1, tls: { enabled: false }, expose: { type: 'NodePort' } };

function asRoot<T>({ status }: EtcdCluster, use: (etcd: Etcd3) => PromiseLike<T>): Promise<T> {
  return eventually(async () => {
    const etcd = new Etcd3({ hosts: status.endpoints, auth: ROOT, grpcOptions: { 'grpc.enable_http_proxy': 0 } });
    return Promise.resolve(use(etcd)).finally(() => etcd.close());
  });
}

describe.skipIf(noKubernetes)('a native cluster with a root password and no TLS', () => {
  let hub: TestHub;
  let backup: EtcdBackup;
  const here = new Namespace(east);
  const idOf = (name: string) => `${here.name}/${name}`;
  const id = idOf('db');
  const toWest = { type: 'Move', context: 'west', mode: 'Snapshot' };

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east, west);
    await hub.apply(
      clusterManifest(id, { ...PLAIN, provider: 'native', context: 'east', version: newestEtcd.version }),
    );
    await withApplication(here, await hub.until(id, 'Ready'), async (etcd) => {
      await etcd.put('first').value('x');
      await etcd.role('root').create();
      await (await etcd.user('root').create(ROOT.password)).addRole('root');
      await etcd.auth.authEnable();
    });
  });
  afterAll(() => Promise.all([hub.stop(), here.remove(), new Namespace(west, here.name).remove()]));

  it('says which field takes the login, is refused a move without it, and is backed up with it', async () => {
    expect((await backUp(hub, id)).status).toMatchObject({
      phase: 'Failed',
      message: expect.stringContaining('spec.auth.secretRef'),
    });
    expect((await postOperation(hub, id, toWest, { dryRun: true }).expect(409)).body.detail).toContain(
      'spec.auth.secretRef',
    );
    await hub.apply(secretManifest(idOf('root'), ROOT));
    await hub.patchSpec(id, { auth: { secretRef: { name: 'root' } } });
    await hub.until(id, 'Ready');
    backup = await backUp(hub, id);
    expect(backup.status).toMatchObject({ phase: 'Completed', keyCount: 1 });
  });

  it.concurrent('gives its login to a restore', async ({ expect }) => {
    const { status } = await restore(
      hub,
      idOf('copy'),
      { backup: backup.metadata.name },
      { ...PLAIN, context: 'east' },
    );
    expect(status).toMatchObject({ phase: 'Completed', keyCount: 1 });
    expect(await asRoot(await hub.cluster(idOf('copy')), (etcd) => etcd.getAll().keys())).toEqual(['first']);
  });

  it.concurrent('fails a restore at once that has no login, and keeps its cluster', async ({ expect }) => {
    const spec = { ...PLAIN, context: 'east', version: newestEtcd.version };
    const { status } = await restore(hub, idOf('bare'), { objectURL: backup.status.objectURL }, spec);
    expect(status).toMatchObject({ reason: 'LoginFailed', message: expect.stringContaining('spec.auth.secretRef') });
    await hub.patchSpec(idOf('bare'), { auth: { secretRef: { name: 'root' } } });
    await hub.until(idOf('bare'), 'Ready');
  });

  it('is moved with its login, and with a user that is added while writes are stopped', async () => {
    const source = await hub.cluster(id);
    const move = await startOperation(hub, id, toWest);
    await untilOperation(hub, move, hasDone('Snapshot'));
    await asRoot(source, (etcd) => etcd.user('late').create('another password'));
    const { steps } = await untilEnded(hub, move);
    expect(steps.map(({ message }) => message).join()).toContain('users or roles changed');
    const users = await asRoot(await hub.until(id, 'Ready'), (etcd) => etcd.getUsers());
    expect(users.map(({ name }) => name)).toEqual(['late', 'root']);
  });
});
