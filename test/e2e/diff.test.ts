import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import { clusterManifest, query, TestHub } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('etcdhub diff', () => {
  let hub: TestHub;
  const namespace = new Namespace(east);
  const id = `${namespace.name}/db`;
  const manifest = (more: object = {}) =>
    clusterManifest(id, {
      provider: 'native',
      context: 'east',
      size: 2,
      version: newestEtcd.version,
      pod: { labels: { old: 'label' } },
      ...more,
    });
  const diff = (more?: object) => hub.cli(['diff', '-f', '-'], stringify(manifest(more)));
  const headings = (text: string) =>
    [...text.matchAll(/^=== east: (\w+ \w+) \S+\/(\S+)$/gm)].map(([, action, name]) => `${action} ${name}`);

  beforeAll(async () => {
    hub = await TestHub.start();
    await hub.addContexts(east);
    await hub.apply(manifest());
    await hub.until(id, 'Ready');
  });
  afterAll(async () => {
    await hub.delete(id, 'Delete');
    await hub.stop();
  });

  it('prints nothing for a settled cluster', async () => {
    expect(await diff()).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  it('shows what is added, changed, removed and restarted, with no secret, and changes nothing', async () => {
    const state = async () => [
      (await namespace.list('statefulsets,services,secrets,configmaps')).map(
        ({ metadata }) => metadata.resourceVersion,
      ),
      await query(hub.databaseUrl, 'SELECT name FROM cluster_secrets ORDER BY 1'),
      await hub.events(id),
    ];
    const before = await state();
    const grown = await diff({ size: 3, pod: {}, args: ['--log-level=warn'] });
    expect(grown.code).toBe(1);
    expect(grown.stdout).toMatch(/^# cluster \S+ configured: .*spec\.size/);
    expect(headings(grown.stdout)).toEqual([
      ...[0, 1].flatMap((peer) => [
        `update ConfigMap db-${peer}-bootstrap`,
        `update StatefulSet db-${peer}`,
        `restart Pod db-${peer}-0`,
      ]),
      'create PersistentVolumeClaim db-2-data',
      'create Secret db-2-tls',
      'create ConfigMap db-2-bootstrap',
      'create StatefulSet db-2',
    ]);
    expect(grown.stdout).toMatch(/^\+ +- --log-level=warn$/m);
    expect(grown.stdout).toMatch(/^- +old: label$/m);
    expect(grown.stdout).toMatch(/^\+ +peer\.key: \(hidden\)$/m);

    expect(headings((await diff({ size: 1 })).stdout)).toContain('delete PersistentVolumeClaim db-1-data');
    expect(await state()).toEqual(before);
  });

  it('exits 2 on a manifest that the hub refuses, and says when it cannot look', async () => {
    expect((await diff({ size: 9 })).code).toBe(2);
    await hub.ok('put', '/contexts/dark', { kubeconfig: kubeconfigFor(`https://127.0.0.1:${await closedPort()}`) });
    const far = clusterManifest('default/far', { ...manifest().spec, context: 'dark' });
    const diffFar = () => hub.cli(['diff', '-f', '-'], stringify(far));
    const stdout = expect.stringContaining('# dark: Context dark cannot be used');
    expect(await diffFar()).toMatchObject({ code: 1, stdout });
    await hub.apply(far);
    expect(await diffFar()).toMatchObject({ code: 2, stdout });
  });
});
