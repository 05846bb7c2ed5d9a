import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { installCrd, KSTONE_RESOURCE } from '../support/crds.js';
import { accountKubeconfig } from '../support/hub-account.js';
import { itInAll } from '../support/breadth.js';
import { east, Namespace, newestEtcd, noKubernetes, west } from '../support/kubernetes.js';
import { eventually, setManifest, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('a set', () => {
  let hub: TestHub;

  const untilStatus = (namespace: string, status: object) =>
    eventually(
      async () => expect((await hub.ok('get', `/namespaces/${namespace}/clustersets/db`)).status).toMatchObject(status),
      150_000,
    );

  beforeAll(async () => {
    hub = await TestHub.start({ env: { ETCDHUB_POLL_INTERVAL: '5s' } });
  });
  afterAll(() => hub.stop());

  it('halts at a canary whose pod cannot start, spares the other context, and rolls a good change through both', async () => {
    await hub.addContexts(east, west);
    await hub.ok('put', '/contexts/east', { labels: { real: 'yes' } });
    await hub.ok('put', '/contexts/west', { labels: { real: 'yes', ring: 'canary' } });
    const spared = new Namespace(east);
    const declare = (more: object) =>
      hub.apply(
        setManifest(`${spared.name}/db`, {
          contextSelector: { matchLabels: { real: 'yes' } },
          rollout: { canarySelector: { matchLabels: { ring: 'canary' } } },
          template: {
            spec: { provider: 'native', version: newestEtcd.version, size: 1, deletionPolicy: 'Delete', ...more },
          },
        }),
      );
    await declare({});
    await untilStatus(spared.name, { counts: { ready: 2 } });
    const before = await spared.podIdentities('');

    await declare({ image: { repository: 'sandbox.invalid/missing' } });
    await untilStatus(spared.name, {
      rollout: { phase: 'Halted', message: expect.stringContaining('unable to pull') },
    });
    expect(await spared.podIdentities('')).toEqual(before);

    await declare({ args: ['--log-level=warn'] });
    await untilStatus(spared.name, { rollout: { phase: 'Complete' }, counts: { ready: 2, updated: 2 } });
    expect((await spared.list('pods'))[0].spec.containers[0].args).toContain('--log-level=warn');
    expect((await hub.cli(['delete', 'set', `${spared.name}/db`, '--yes'])).code).toBe(0);
    expect(await spared.names('pods,persistentvolumeclaims')).toEqual([]);
  });

  itInAll('reaches a hundred contexts, which here are names for two API servers', async () => {
    const servers = [east, west];
    for (const server of servers) await installCrd(server, 'kstone');
    const kubeconfigs = await Promise.all(servers.map((server) => accountKubeconfig(server)));
    for (let index = 0; index < 100; index += 1) {
      await hub.ok('put', `/contexts/c${index}`, { kubeconfig: kubeconfigs[index % 2], labels: { many: 'yes' } });
    }
    const { name } = new Namespace(east);
    const made = async () =>
      (await Promise.all(servers.map((server) => new Namespace(server, name).names(KSTONE_RESOURCE)))).map(
        ({ length }) => length,
      );
    await hub.apply(
      setManifest(`${name}/db`, {
        contextSelector: { matchLabels: { many: 'yes' } },
        template: { spec: { provider: 'kstone', version: '3.5.21' } },
      }),
    );
    await eventually(async () => expect(await made()).toEqual([50, 50]), 150_000);
    await untilStatus(name, { counts: { selected: 100, created: 100, updated: 100 } });
    expect((await hub.cli(['delete', 'set', `${name}/db`, '--yes'])).code).toBe(0);
    expect(await made()).toEqual([0, 0]);
  });
});
