import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { freezeApiServer, thawApiServer } from '../sandbox/index.js';
import { installCrd, KSTONE_RESOURCE } from '../support/crds.js';
import { east, Namespace, noKubernetes, west } from '../support/kubernetes.js';
import { closedPort, kubeconfigFor, Relay } from '../support/relay.js';
import { clusterManifest, clusterPath, eventually, TestHub, unique } from '../support/test-hub.js';

let hub: TestHub;
let folder: string;
let dark: string;

const kstone = (context: string) => ({ provider: 'kstone', context, version: '3.5.21' });

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'etcdhub-contexts-'));
  dark = `https://127.0.0.1:${await closedPort()}`;
  const env = {
    ETCDHUB_KUBECONFIG_ALLOW_COMMANDS: join(folder, 'plugin'),
    ETCDHUB_KUBECONFIG_ALLOW_DIRS: join(folder, 'open'),
  };
  hub = await TestHub.start({ env });
});
afterAll(() => hub.stop().then(() => rm(folder, { recursive: true })));

describe('the inventory of contexts', () => {
  it('registers one that does not answer, says why, and never returns its kubeconfig', async () => {
    const { body, text } = await hub.request('put', '/contexts/dark', { kubeconfig: kubeconfigFor(dark) }).expect(201);
    expect(body).toMatchObject({
      name: 'dark',
      server: dark,
      status: { reachable: false, message: expect.stringContaining('ECONNREFUSED') },
    });
    expect(text + (await hub.request('get', '/contexts')).text).not.toContain('a-kubeconfig-token');
  });

  it('keeps what a PUT leaves out, and all of it under createOnly', async () => {
    await hub.ok('put', '/contexts/kept', { kubeconfig: kubeconfigFor(dark), allowedNamespaces: ['shop'] });
    await hub.request('put', '/contexts/kept?createOnly=true', { kubeconfig: kubeconfigFor(dark) }).expect(409);
    const { body } = await hub.request('put', '/contexts/kept', { labels: { zone: 'a' } }).expect(200);
    expect(body).toMatchObject({ server: dark, labels: { zone: 'a' }, allowedNamespaces: ['shop'] });
    expect((await hub.ok('get', '/contexts?labelSelector=zone%3Da')).items).toMatchObject([{ name: 'kept' }]);
  });

  it('is open only to its allowed namespaces', async () => {
    await hub.ok('put', '/contexts/fenced', { kubeconfig: kubeconfigFor(dark), allowedNamespaces: ['shop'] });
    const { body } = await hub.request('post', '/apply', clusterManifest('other/a', kstone('fenced'))).expect(422);
    expect(body.errors).toMatchObject([
      { path: 'spec.context', message: expect.stringContaining('allowedNamespaces') },
    ]);
    const spec = { provider: 'imported', context: 'fenced', connection: { endpoints: [dark] } };
    await hub.apply(clusterManifest('shop/a', spec));

    await hub.ok('put', '/contexts/fenced', { allowedNamespaces: ['other'] });
    await hub.until('shop/a', 'Synced', { reason: 'ContextNotAllowed' });
    await hub.until('shop/a', 'EtcdAvailable', { message: 'Context fenced is not open to the namespace shop' });
    await hub.request('patch', clusterPath('shop/a'), { spec: { connection: { serverName: 'a' } } }).expect(422);
    await hub.delete('shop/a');
  });

  it('refuses to remove one in use, and forgets it by force with no network', async () => {
    await hub.ok('put', '/contexts/gone', { kubeconfig: kubeconfigFor(dark) });
    await hub.apply(clusterManifest('shop/stranded', kstone('gone')));
    const { uid } = (await hub.cluster('shop/stranded')).metadata;
    const refusal = await hub.request('delete', '/contexts/gone').expect(409);
    expect(refusal.body).toMatchObject({ code: 'ContextInUse', detail: expect.stringContaining('shop/stranded') });
    expect((await hub.ok('delete', '/contexts/gone?force=true')).leftBehind).toEqual([
      {
        namespace: 'shop',
        name: 'stranded',
        provider: 'kstone',
        targetNamespace: 'shop',
        selector: `etcdhub.dev/cluster-uid=${uid}`,
      },
    ]);
    await hub.request('get', clusterPath('shop/stranded')).expect(404);
    await hub.request('get', '/contexts/gone').expect(404);
  });

  it('refuses a kubeconfig that would run a command or read a file, and does neither', async () => {
    const marker = join(folder, 'ran');
    await writeFile(join(folder, 'private'), 'a-private-value');
    const users = [
      { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: 'touch', args: [marker] } },
      { 'auth-provider': { name: 'gcp', config: { 'cmd-path': 'touch', 'cmd-args': marker } } },
      { tokenFile: join(folder, 'private') },
      { tokenFile: join(folder, 'open/../private') },
    ];
    for (const user of users) {
      const { body } = await hub
        .request('put', '/contexts/risky', { kubeconfig: kubeconfigFor(dark, user) })
        .expect(422);
      expect(body.errors[0].path).toBe(`kubeconfig.user.${Object.keys(user)[0]}`);
    }
    expect(existsSync(marker)).toBe(false);
    await hub.request('get', '/contexts/risky').expect(404);
  });

  it.each([
    ['/contexts/new', {}, 'kubeconfig'],
    ['/contexts/new', { kubeconfig: 'just some text' }, 'kubeconfig'],
    ['/contexts/new', { kubconfig: '' }, 'kubconfig'],
    ['/contexts/not.a.label', { labels: {} }, 'name'],
  ])('refuses PUT %s %j', async (path, body, field) => {
    expect((await hub.request('put', path, body).expect(422)).body.errors[0].path).toBe(field);
  });
});

describe.skipIf(noKubernetes)('contexts on real API servers', () => {
  const statusOf = async (name: string) => (await hub.ok('get', `/contexts/${name}`)).status;

  async function eastWithUser(user: object): Promise<string> {
    const config = parse(await readFile(east.kubeconfigPath, 'utf8'));
    config.users[0].user = user;
    return JSON.stringify(config);
  }

  async function adminToken(namespace: Namespace, account: string): Promise<string> {
    await namespace.kubectl('create', 'serviceaccount', account);
    await namespace.kubectl(
      'create',
      'clusterrolebinding',
      unique(account),
      '--clusterrole=cluster-admin',
      `--serviceaccount=${namespace.name}:${account}`,
    );
    return (await namespace.kubectl('create', 'token', account)).trim();
  }

  beforeAll(async () => {
    await Promise.all([installCrd(east, 'kstone'), installCrd(west, 'kstone')]);
    await hub.addContexts(east, west);
  });

  it('reports the Kubernetes version and the operators found', async () => {
    expect(await statusOf('east')).toMatchObject({
      reachable: true,
      kubernetesVersion: expect.stringMatching(/^v1\.\d+/),
      operators: expect.arrayContaining(['kstone']),
    });
  });

  it('makes few connections for many requests', async () => {
    const { relay, kubeconfig } = await Relay.toApiServer(east);
    await hub.ok('put', '/contexts/counted', { kubeconfig });
    const namespace = unique('pooled');
    const ids = Array.from({ length: 30 }, (_, index) => `${namespace}/c${index}`);
    await hub.apply(...ids.map((id) => clusterManifest(id, kstone('counted'))));
    for (const id of ids) await hub.until(id, 'Synced');
    // Creating one cluster takes over ten requests.
    expect(relay.connectionsMade).toBeLessThan(ids.length * 2);
    await hub.ok('delete', '/contexts/counted?force=true');
    relay.close();
  });

  it('rotates credentials without a restart, watches included', async () => {
    const namespace = await new Namespace(east).create();
    const id = `${namespace.name}/db`;
    await hub.ok('put', '/contexts/rotated', {
      kubeconfig: await eastWithUser({ token: await adminToken(namespace, 'old') }),
    });
    await hub.apply(clusterManifest(id, kstone('rotated')));
    await hub.until(id, 'Synced');

    await namespace.kubectl('delete', 'serviceaccount', 'old');
    await expect
      .poll(() => statusOf('rotated'))
      .toMatchObject({ reachable: false, message: expect.stringContaining('401') });
    await hub.until(id, 'Synced', { reason: 'ContextUnreachable' });
    await hub.ok('put', '/contexts/rotated', {
      kubeconfig: await eastWithUser({ token: await adminToken(namespace, 'new') }),
    });
    await hub.until(id, 'Synced');

    await namespace.patch(`${KSTONE_RESOURCE}/db`, { spec: { size: 1 } });
    await expect.poll(async () => (await namespace.get(`${KSTONE_RESOURCE}/db`)).spec.size).toBe(3);
  });

  it('sees that two names for one Kubernetes cluster are one place', async () => {
    await hub.addContexts({ ...east, name: 'twin' });
    const targetNamespace = unique('shared');
    await hub.apply(clusterManifest('first/db', { ...kstone('east'), targetNamespace }));
    const { body } = await hub
      .request('post', '/apply', clusterManifest('second/db', { ...kstone('twin'), targetNamespace }))
      .expect(409);
    expect(body.code).toBe('PlacementTaken');
  });

  it('refuses credentials for another Kubernetes cluster while in use', async () => {
    await hub.apply(clusterManifest(`${unique('pinned')}/db`, kstone('east')));
    const { body } = await hub
      .request('put', '/contexts/east', { kubeconfig: await readFile(west.kubeconfigPath, 'utf8') })
      .expect(409);
    expect(body.code).toBe('ContextRepointed');
  });

  it("runs an allowed plugin once per connection, without the hub's own secrets", async () => {
    const { token } = parse(await readFile(east.kubeconfigPath, 'utf8')).users[0].user;
    const [plugin, runs] = [join(folder, 'plugin'), join(folder, 'runs')];
    const script = `#!/bin/sh\necho "key=$ETCDHUB_ENCRYPTION_KEY $KUBERNETES_EXEC_INFO" >>${runs}\necho '{"status":{"token":"${token}"}}'\n`;
    await writeFile(plugin, script, { mode: 0o700 });
    const kubeconfig = await eastWithUser({ exec: { apiVersion: 'client.authentication.k8s.io/v1', command: plugin } });
    const { status } = await hub.ok('put', '/contexts/plugged', { kubeconfig });
    expect(status.reachable).toBe(true);
    const id = `${unique('plugged')}/db`;
    await hub.apply(clusterManifest(id, kstone('plugged')));
    await hub.until(id, 'Synced');
    // One run of the plugin probed the kubeconfig, and one serves every request since.
    expect((await readFile(runs, 'utf8')).trim().split('\n')).toEqual(
      Array(2).fill(expect.stringMatching(/^key= .*"kind":"ExecCredential"/)),
    );
  });

  it('carries on in one context while another is frozen', async () => {
    const [stuck, free] = [`${unique('frozen')}/db`, `${unique('free')}/db`];
    await freezeApiServer(west);
    try {
      const crowd = Array.from({ length: 20 }, (_, index) => clusterManifest(`${stuck}${index}`, kstone('west')));
      await hub.apply(...crowd, clusterManifest(stuck, kstone('west')), clusterManifest(free, kstone('east')));
      await hub.until(free, 'Synced');
      await hub.afterPolls(free, 2);
      await expect.poll(async () => (await statusOf('west')).reachable).toBe(false);
      const cluster = await hub.until(stuck, 'Synced', { reason: 'ContextUnreachable' });
      expect(cluster.status.health).toBe('Unknown');
    } finally {
      await thawApiServer(west);
    }
    await eventually(() => hub.until(stuck, 'Synced'), 60_000);
  });
});
