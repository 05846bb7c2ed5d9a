import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { parse } from 'yaml';
import { accountKubeconfig } from '../support/hub-account.js';
import { east, Namespace, noKubernetes, west } from '../support/kubernetes.js';
import { closedPort, kubeconfigFor, Relay } from '../support/relay.js';
import { clusterManifest, eventually, secretManifest, TestHub, unique } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('contexts as Secrets, with east as the hub cluster', () => {
  let hub: TestHub;
  let toHubCluster: Relay;
  let dark: string;
  const home = new Namespace(east);

  async function declare(context: string, values: Record<string, string>, secret = context, namespace = home) {
    const data = Object.fromEntries(Object.entries(values).map(([key, text]) => [key, btoa(text)]));
    const metadata = { name: secret, labels: { 'etcdhub.dev/context': context } };
    await namespace.apply({ ...secretManifest(secret, {}), metadata, data });
  }
  const contextOf = async (name: string) => (await hub.request('get', `/contexts/${name}`)).body;
  const until = (name: string, wanted: object) => expect.poll(() => contextOf(name)).toMatchObject(wanted);
  const eventsOf = (secret: string) => home.list('events', `--field-selector=involvedObject.name=${secret}`);
  const warning = (secret: string, reason: string) =>
    eventually(async () => {
      const event = (await eventsOf(secret)).find((one) => one.reason === reason);
      expect(event).toMatchObject({ type: 'Warning', involvedObject: { kind: 'Secret' } });
      return event.message as string;
    });
  const occupy = async (context: string) => {
    const id = `${unique('tenant')}/db`;
    const connection = { pods: { selector: 'app=none' } };
    await hub.apply(clusterManifest(id, { provider: 'imported', context, connection }));
    return id;
  };
  /** Once this is in, a pass has seen all that was applied before it. */
  const passed = async () => {
    const name = unique('marker');
    await declare(name, { kubeconfig: dark });
    await until(name, { name });
  };

  beforeAll(async () => {
    dark = kubeconfigFor(`https://127.0.0.1:${await closedPort()}`);
    await home.create();
    // The permissions that docs/guides/contexts.md lists, and only in that namespace.
    const config = JSON.parse(
      await home.kubeconfigWith([
        { apiGroups: [''], resources: ['secrets'], verbs: ['list', 'watch'] },
        { apiGroups: [''], resources: ['events'], verbs: ['create'] },
      ]),
    );
    toHubCluster = await Relay.before(config.clusters[0].cluster);
    const file = join(inject('scratchFolder'), unique('kubeconfig'));
    await writeFile(file, JSON.stringify(config));
    hub = await TestHub.start({ env: { ETCDHUB_HUB_KUBECONFIG: file, ETCDHUB_CONTEXTS_NAMESPACE: home.name } });
  });
  afterAll(async () => {
    await hub.stop();
    toHubCluster.close();
  });

  it('registers one, follows its edits, and lets the API make none', async () => {
    const kubeconfig = await accountKubeconfig(west);
    await declare('west', { kubeconfig, labels: 'region=eu,\ntier=gold\n', allowedNamespaces: 'shop, bank' });
    await until('west', {
      labels: { region: 'eu', tier: 'gold' },
      allowedNamespaces: ['shop', 'bank'],
      managedBy: `Secret ${home.name}/west`,
      status: { reachable: true },
    });
    for (const refused of [
      hub.request('put', '/contexts/west', { labels: {} }),
      hub.request('put', '/contexts/west', { kubeconfig: dark }),
      hub.request('delete', '/contexts/west?force=true'),
    ]) {
      expect((await refused.expect(409)).body).toMatchObject({
        code: 'ManagedByResource',
        detail: expect.stringContaining(`${home.name}/west`),
      });
    }
    await declare('west', { kubeconfig });
    await until('west', { allowedNamespaces: null });
    expect((await contextOf('west')).labels).toEqual({});
  });

  it('rotates credentials, but not to another Kubernetes cluster while in use', async () => {
    const good = await accountKubeconfig(west);
    await declare('rotated', { kubeconfig: good });
    await until('rotated', { status: { reachable: true } });
    await occupy('rotated');
    await declare('rotated', { kubeconfig: good.replace(/"token":"[^"]+"/, '"token":"revoked"') });
    await until('rotated', { status: { reachable: false, message: expect.stringContaining('401') } });
    await declare('rotated', { kubeconfig: good });
    await until('rotated', { status: { reachable: true } });

    const { server } = await contextOf('rotated');
    await declare('rotated', { kubeconfig: await accountKubeconfig(east) });
    expect(await warning('rotated', 'ContextRepointed')).toContain('different Kubernetes cluster');
    expect(await contextOf('rotated')).toMatchObject({ server, status: { reachable: true } });
  });

  it('says what is wrong with a Secret, once, and never shows its values', async () => {
    const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: 'true' };
    const faults: [string, Record<string, string>, RegExp][] = [
      ['runs', { kubeconfig: kubeconfigFor('https://127.0.0.1:1', { exec }) }, /kubeconfig.user.exec: Runs/],
      ['misspelt', { kubeconfig: dark, allowedNamespace: 'a' }, /Did you mean "allowedNamespaces"/],
      ['keyless', { config: dark }, /kubeconfig: Is required/],
      ['cut', { kubeconfig: dark.slice(0, -4) }, /line 1.*Not valid YAML or JSON/],
      ['unlabelled', { kubeconfig: dark, labels: 'region: eu' }, /labels: Must be key=value/],
      ['not.a.label', { kubeconfig: dark }, /etcdhub.dev\/context: Use lower-case/],
    ];
    for (const [name, values] of faults) await declare(name, values);
    await passed();
    for (const [name, , cause] of faults) {
      expect(await warning(name, 'Invalid')).toMatch(cause);
      expect(await eventsOf(name)).toHaveLength(1);
      expect(hub.process.output()).toContain(`"secret":"${home.name}/${name}","msg":"A context Secret is refused`);
      expect((await contextOf(name)).code).toBe('NotFound');
    }
    expect(hub.process.output() + JSON.stringify(await home.list('events'))).not.toContain('a-kubeconfig-token');
  });

  it('reads no other namespace', async () => {
    await declare('intruder', { kubeconfig: dark }, 'intruder', await new Namespace(east).create());
    await passed();
    expect((await contextOf('intruder')).code).toBe('NotFound');
  });

  it("leaves the API's context alone, and takes its name once that is free", async () => {
    await hub.ok('put', '/contexts/taken', { kubeconfig: dark, labels: { from: 'api' } });
    await declare('taken', { kubeconfig: dark, labels: 'from=secret' });
    expect(await warning('taken', 'AlreadyExists')).toContain('HTTP API');
    expect((await contextOf('taken')).labels).toEqual({ from: 'api' });
    await hub.ok('delete', '/contexts/taken');
    await until('taken', { labels: { from: 'secret' } });
  });

  it('stays with the first of two Secrets, until that one goes', async () => {
    await declare('twice', { kubeconfig: dark, labels: 'from=first' }, 'z-first');
    await until('twice', { labels: { from: 'first' } });
    await declare('twice', { kubeconfig: dark, labels: 'from=second' }, 'a-second');
    expect(await warning('a-second', 'Duplicate')).toContain('z-first');
    expect((await contextOf('twice')).labels).toEqual({ from: 'first' });
    await home.kubectl('delete', 'secret', 'z-first');
    await until('twice', { labels: { from: 'second' }, managedBy: `Secret ${home.name}/a-second` });
  });

  it('removes an unused context with its Secret, and keeps one that has clusters', async () => {
    const kubeconfig = await accountKubeconfig(west);
    for (const name of ['unused', 'used']) {
      await declare(name, { kubeconfig });
      await until(name, { name });
    }
    const id = await occupy('used');
    await home.kubectl('delete', 'secret', 'unused', 'used');
    await until('unused', { code: 'NotFound' });
    await expect.poll(async () => (await contextOf('used')).managedBy).toBeUndefined();
    await hub.ok('put', '/contexts/used', { labels: { edited: 'yes' } });
    expect(await contextOf('used')).toMatchObject({ status: { reachable: true } });
    await hub.cluster(id);

    await declare('used', { kubeconfig });
    await until('used', { managedBy: `Secret ${home.name}/used` });
  });

  it('changes nothing while the hub cluster does not answer, and writes nothing after a restart', async () => {
    await declare('steady', { kubeconfig: dark });
    await expect.poll(() => eventsOf('steady')).toMatchObject([{ reason: 'Accepted' }]);
    toHubCluster.cut();
    await hub.restart();
    await expect.poll(() => hub.process.output()).toContain('Cannot follow the context Secrets');
    await until('steady', { managedBy: `Secret ${home.name}/steady` });
    toHubCluster.mend();
    await passed();
    expect(await eventsOf('steady')).toHaveLength(1);
  });

  it('takes the Secret that the CLI prints', async () => {
    const add = ['context', 'add', 'printed', '--kubeconfig', west.kubeconfigPath, '--watch-only'];
    const { stdout } = await hub.cli([...add, '--print-secret', '--label', 'a=1', '--allow-namespace', 'shop']);
    expect((await contextOf('printed')).code).toBe('NotFound');
    await home.apply(parse(stdout));
    await until('printed', { labels: { a: '1' }, allowedNamespaces: ['shop'], status: { reachable: true } });
    expect(await hub.cli(add)).toMatchObject({ code: 1, stderr: expect.stringContaining('Use --print-secret') });
  });
});
