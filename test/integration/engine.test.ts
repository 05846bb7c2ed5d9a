import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { blocked, done, wait } from '../../src/core/contract/hook-result.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { withProviderModule } from '../support/hub-process.js';
import { east, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { clusterManifest, clusterPath, conditionOf, eventually, TestHub } from '../support/test-hub.js';

interface Call {
  id: number;
  hook: string;
  cluster: string;
  contextName: string;
  spec?: { args: string[] };
  previous?: { args: string[] };
  next?: { args: string[] };
}

const CREATE = ['beforeCreate', 'create', 'afterCreate'];
const UPDATE = ['beforeUpdate', 'update', 'afterUpdate'];
const DELETE = ['beforeDelete', 'delete', 'afterDelete'];
const never = () => new Promise(() => undefined);

describe.skipIf(noKubernetes)('the engine, with a provider whose hooks the test answers', () => {
  let hub: TestHub;
  let etcd: LocalEtcd;
  const calls: Call[] = [];
  /** By `cluster hook`. */
  const scripts = new Map<string, (call: Call) => unknown>();

  function usualAnswer({ hook }: Call): unknown {
    const access = { credentials: {}, direct: { endpoints: etcd.endpoints } };
    return { exists: true, equal: [], status: { conditions: [] }, access }[hook] ?? done;
  }

  function chainOf(cluster: string): string[] {
    const hooks = calls.filter((call) => call.cluster === cluster).map(({ hook }) => hook);
    return hooks.filter((hook) => [...CREATE, ...UPDATE, ...DELETE].includes(hook));
  }

  async function declare(name: string, context = 'east'): Promise<string> {
    await hub.apply(clusterManifest(`default/${name}`, { provider: 'scripted', context, args: ['--old'] }));
    return `default/${name}`;
  }

  /** Edits the spec, and reports a difference from the new one until `update` has run. */
  async function edit(name: string): Promise<void> {
    scripts.set(`${name} equal`, ({ spec }) =>
      spec?.args[0] === '--old' || chainOf(name).includes('update') ? [] : ['args differ'],
    );
    await hub.patchSpec(`default/${name}`, { args: ['--new'] });
  }

  beforeAll(async () => {
    etcd = await startLocalEtcd({ build: newestEtcd, size: 1 });
    hub = await TestHub.start({
      args: withProviderModule('scripted-provider.ts'),
      onMessage: (message, child) => {
        const call = message as Call;
        calls.push(call);
        void Promise.resolve(call)
          .then(scripts.get(`${call.cluster} ${call.hook}`) ?? usualAnswer)
          .then(
            (value) => ({ value }),
            (error: Error) => ({ error: error.message }),
          )
          .then((reply) => child.send({ id: call.id, ...reply }, () => undefined));
      },
    });
    await hub.addContexts(east, west);
  });
  afterAll(() => Promise.all([hub.stop(), etcd.stop()]));

  it('runs init once per context, before any other hook that writes', async () => {
    const ids = await Promise.all([declare('e1'), declare('e2'), declare('w1', 'west'), declare('w2', 'west')]);
    for (const id of ids) await hub.until(id, 'Ready');
    for (const context of ['east', 'west']) {
      const hooks = calls.filter((call) => call.contextName === context).map(({ hook }) => hook);
      expect(hooks.filter((hook) => hook === 'init')).toHaveLength(1);
      expect(hooks.indexOf('init')).toBeLessThan(hooks.indexOf('beforeCreate'));
    }
  });

  it('runs every hook in order, and gives the update hooks the old and the new spec', async () => {
    const id = await declare('order');
    await hub.until(id, 'Ready');
    await edit('order');
    expect((await hub.until(id, 'Ready')).status).toMatchObject({ phase: 'Running', observedGeneration: 2 });
    expect(await hub.reasons(id)).toEqual(expect.arrayContaining(['Creating', 'Created', 'Updating', 'Updated']));
    await hub.delete(id);
    expect(chainOf('order')).toEqual([...CREATE, ...UPDATE, ...DELETE]);
    const updates = calls.filter((call) => call.cluster === 'order' && UPDATE.includes(call.hook));
    expect(updates.map(({ previous, next }) => [previous?.args, next?.args])).toEqual(
      Array(3).fill([['--old'], ['--new']]),
    );
  });

  it('stops a chain at a hook that waits, and starts it again from the top', async () => {
    scripts.set('waits create', () => wait('NotYet', 'The operator is thinking', 50));
    const id = await declare('waits');
    expect((await hub.until(id, 'Synced', { status: 'False', reason: 'NotYet' })).status.phase).toBe('Creating');
    await expect.poll(() => chainOf('waits').slice(0, 4)).toEqual(['beforeCreate', 'create', 'beforeCreate', 'create']);
    expect(chainOf('waits')).not.toContain('afterCreate');
    scripts.delete('waits create');
    await hub.until(id, 'Ready');
  });

  it('shows a failing hook in a condition and one event, retries it, and goes on polling', async () => {
    const id = await declare('fails');
    await hub.until(id, 'Ready');
    scripts.set('fails beforeUpdate', () => Promise.reject(new Error('the disk is on fire')));
    await edit('fails');
    const message = 'beforeUpdate failed: the disk is on fire';
    await hub.until(id, 'Synced', { status: 'False', reason: 'HookFailed', message });
    await expect.poll(() => chainOf('fails').filter((hook) => hook === 'beforeUpdate').length).toBeGreaterThan(2);

    const polled = await hub.afterPolls(id, 2);
    expect([polled.status.health, conditionOf(polled, 'Ready')?.status]).toEqual(['Healthy', 'False']);
    expect((await hub.events(id)).filter(({ type }) => type === 'Warning')).toMatchObject([
      { reason: 'HookFailed', message },
    ]);
    expect(chainOf('fails')).not.toContain('update');
    scripts.delete('fails beforeUpdate');
    await hub.until(id, 'Ready');
  });

  it('keeps health when the status hook fails', async () => {
    scripts.set('moody status', () => Promise.reject(new Error('no comment')));
    const id = await declare('moody');
    const cluster = await hub.until(id, 'ProviderStatus', {
      reason: 'HookFailed',
      message: 'status failed: no comment',
    });
    expect(cluster.status.health).toBe('Healthy');
    expect(await hub.reasons(id)).toContain('HookFailed');
  });

  it('runs one pass per cluster at a time, and a hanging hook holds up no other cluster', async () => {
    let release!: (result: unknown) => void;
    scripts.set('hangs create', () => new Promise((resolve) => (release = resolve)));
    const id = await declare('hangs');
    await expect.poll(() => chainOf('hangs')).toEqual(['beforeCreate', 'create']);
    for (const flag of ['--a', '--b']) await hub.patchSpec(id, { args: [flag] });
    await hub.until(await declare('bystander'), 'Ready');
    expect((await hub.afterPolls(id, 1)).status.health).toBe('Healthy');
    expect(chainOf('hangs')).toEqual(['beforeCreate', 'create']);
    release(done);
    expect((await hub.until(id, 'Ready')).status.observedGeneration).toBe(3);
  });

  it('keeps the record until the last delete hook is done', async () => {
    const id = await declare('lingers');
    await hub.until(id, 'Ready');
    scripts.set('lingers afterDelete', () => blocked('StillThere', 'Remove the finalizer'));
    await hub.request('delete', clusterPath(id)).expect(202);
    expect((await hub.until(id, 'Synced', { reason: 'StillThere' })).status.phase).toBe('Deleting');
    // Orphan is the way out while the hook stays blocked.
    await hub.patchSpec(id, { deletionPolicy: 'Orphan' });
    await hub.untilGone(id);
    expect(chainOf('lingers').slice(-3)).toEqual(DELETE);
  });

  it('never takes a failed look for an absent cluster', async () => {
    const id = await declare('unseen');
    await hub.until(id, 'Ready');
    scripts.set('unseen exists', () => Promise.reject(new Error('timed out')));
    await hub.patchSpec(id, { args: [] });
    await hub.until(id, 'Synced', { reason: 'HookFailed' });
    expect(chainOf('unseen')).toEqual(CREATE);
    scripts.set('unseen exists', () => chainOf('unseen').length > CREATE.length);
    await hub.until(id, 'Ready');
    expect(chainOf('unseen')).toEqual([...CREATE, ...CREATE]);
    expect(await hub.reasons(id)).toContain('Recreating');
  });

  it('finishes each chain after kill -9 in the middle of it', async () => {
    const [updated, deleted] = [await declare('cut-update'), await declare('cut-delete')];
    for (const id of [updated, deleted]) await hub.until(id, 'Ready');
    const cuts = ['cut-create create', 'cut-update afterUpdate', 'cut-delete delete'];
    for (const cut of cuts) scripts.set(cut, never);
    const created = await declare('cut-create');
    await edit('cut-update');
    await hub.request('delete', clusterPath(deleted)).expect(202);
    await eventually(() =>
      expect(calls.map((call) => `${call.cluster} ${call.hook}`)).toEqual(expect.arrayContaining(cuts)),
    );

    await hub.stop('SIGKILL');
    for (const cut of cuts) scripts.delete(cut);
    await hub.launch();
    await Promise.all([hub.until(created, 'Ready'), hub.until(updated, 'Ready'), hub.untilGone(deleted)]);
    expect(chainOf('cut-create')).toEqual(['beforeCreate', 'create', ...CREATE]);
    // By now `equal` finds no difference, and the hook that was cut short is still owed.
    expect(chainOf('cut-update')).toEqual([...CREATE, ...UPDATE, ...UPDATE]);
    expect(chainOf('cut-delete')).toEqual([...CREATE, 'beforeDelete', 'delete', ...DELETE]);
  });
});
