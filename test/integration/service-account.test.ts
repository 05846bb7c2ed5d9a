import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { createAuthority } from '../sandbox/certificates.js';
import { kubectl } from '../sandbox/index.js';
import { backUp } from '../support/backups.js';
import { installCrd } from '../support/crds.js';
import { runCommand } from '../support/hub-process.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { closedPort } from '../support/relay.js';
import { clusterManifest, TestHub, unique } from '../support/test-hub.js';

describe.skipIf(noKubernetes)('context add --service-account', () => {
  let hub: TestHub;
  const accounts = new Namespace(east, 'etcdhub-access');
  const add = (name: string, ...flags: string[]) =>
    hub.cli(['context', 'add', name, '--kubeconfig', east.kubeconfigPath, ...flags]);
  const statusOf = async (name: string) => (await hub.ok('get', `/contexts/${name}`)).status;

  async function may(account: string, action: string): Promise<boolean> {
    const [verb, object = '', subresource] = action.split(' ');
    const [type = '', name] = object.split('/');
    const [resource, ...group] = type.split('.');
    const resourceAttributes = { verb, resource, group: group.join('.'), name, subresource, namespace: 'default' };
    const spec = { user: `system:serviceaccount:${accounts.name}:${account}`, resourceAttributes };
    const input = JSON.stringify({ apiVersion: 'authorization.k8s.io/v1', kind: 'SubjectAccessReview', spec });
    const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
    return JSON.parse(await kubectl(east, ['create', '--raw', path, '-f', '-'], { input })).status.allowed;
  }

  async function allowedOf(account: string, actions: string[]): Promise<string[]> {
    const answers = await Promise.all(actions.map((action) => may(account, action)));
    return actions.filter((_action, index) => answers[index]);
  }

  beforeAll(async () => {
    hub = await TestHub.start();
  });
  afterAll(() => hub.stop());

  it("runs the person's plugin locally, sends only the account's token, and can be repeated", async () => {
    const config = parse(await readFile(east.kubeconfigPath, 'utf8'));
    const plugin = join(inject('scratchFolder'), unique('plugin'));
    await writeFile(plugin, `#!/bin/sh\necho '{"status":${JSON.stringify(config.users[0].user)}}'\n`, { mode: 0o700 });
    config.users[0].user = { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: plugin } };
    const addAsPerson = (...flags: string[]) =>
      hub.cli(['context', 'add', 'own', '--kubeconfig', '-', ...flags], JSON.stringify(config));

    expect((await addAsPerson()).stderr).toContain('the hub does not allow');
    const first = await addAsPerson('--service-account');
    expect(first).toMatchObject({ code: 0, stdout: expect.stringMatching(/own registered: .*Kubernetes v1/) });
    expect(first.stderr).toContain('ServiceAccount etcdhub-access/etcdhub created');
    expect((await addAsPerson('--service-account')).stderr.match(/ unchanged$/gm)).toHaveLength(5);

    await accounts.kubectl('delete', 'secret', 'etcdhub-token');
    await expect.poll(() => statusOf('own')).toMatchObject({ message: expect.stringContaining('401') });
    expect((await addAsPerson('--service-account')).stderr).toContain('etcdhub-token created');
    await expect.poll(() => statusOf('own')).toMatchObject({ reachable: true });
  });

  it('gives rights over RBAC only on request, for one name, and takes them back', async () => {
    const roles = 'roles.rbac.authorization.k8s.io';
    const installing = [`escalate ${roles}/etcd-operator`, `bind ${roles}/etcd-operator`];
    const never = [`escalate ${roles}/other`, `bind cluster${roles}/cluster-admin`, 'delete namespaces/default'];
    await add('wide', '--account-name', 'changing', '--allow-install-operator');
    await expect.poll(() => allowedOf('changing', [...installing, ...never])).toEqual(installing);
    expect((await add('wide', '--account-name', 'changing')).stderr).toMatch(/ClusterRole \S+changing updated/);
    await expect.poll(() => allowedOf('changing', [...installing, 'create pods'])).toEqual(['create pods']);
  });

  it('with --watch-only, imports, backs up and discovers, and can neither write nor read a Secret', async () => {
    await Promise.all([installCrd(east, 'kstone'), hub.addContexts(east)]);
    expect((await add('watched', '--watch-only')).code).toBe(0);
    const denied = ['get secrets', 'list secrets', 'create pods', 'delete pods', 'create pods exec', 'get pods exec'];
    expect(await allowedOf('etcdhub-watch', [...denied, 'list pods'])).toEqual(['list pods']);

    const namespace = unique('watched');
    const [made, seen] = [`${namespace}/db`, `${namespace}/seen`];
    const spec = { provider: 'native', context: 'east', version: newestEtcd.version, size: 1, tls: { enabled: false } };
    const connection = { pods: { selector: 'etcdhub.dev/cluster=db' } };
    await hub.apply(clusterManifest(made, spec));
    await hub.until(made, 'Ready');
    await hub.apply(clusterManifest(seen, { provider: 'imported', context: 'watched', connection }));
    await hub.untilHealth(seen, 'Healthy');
    expect((await backUp(hub, seen)).status.phase).toBe('Completed');
    expect(await hub.ok('get', `/contexts/watched/discovery?targetNamespace=${namespace}`)).toMatchObject({
      items: [{ name: 'db', provider: 'native' }],
      problems: [],
    });
    expect((await statusOf('watched')).failingWatches).toEqual([]);
    await hub.delete(made, 'Delete');
  });

  it('prints manifests, with no kubeconfig and no hub, that leave nothing to do once applied', async () => {
    const { stdout } = await runCommand(['context', 'add', 'a', '--print-manifests', '--account-name', 'printed']);
    expect(await accounts.get('serviceaccount/printed')).toBeUndefined();
    await kubectl(east, ['apply', '-f', '-'], { input: stdout });
    expect((await add('printed', '--account-name', 'printed')).stderr.match(/ unchanged$/gm)).toHaveLength(5);
  });

  it("grants the resource of a provider that is not built in, and none of Kubernetes' own", async () => {
    await add('further', '--account-name', 'further', '--allow-resource', 'pockets.pocket.example.com');
    const { rules } = JSON.parse(await kubectl(east, ['get', 'clusterrole', 'etcdhub-access:further', '-o', 'json']));
    expect(rules.at(-1)).toMatchObject({
      apiGroups: ['pocket.example.com'],
      resources: ['pockets'],
      verbs: expect.arrayContaining(['create']),
    });
    const own = ['--print-manifests', '--allow-resource', 'clusterroles.rbac.authorization.k8s.io'];
    expect(await runCommand(['context', 'add', 'a', ...own])).toMatchObject({ code: 2, stdout: '' });
  });

  it("takes the account back if a gateway such as Rancher's refuses its token, and works with --server-of", async () => {
    const config = parse(await readFile(east.kubeconfigPath, 'utf8'));
    const [{ cluster }, { name: user, user: login }] = [config.clusters[0], config.users[0]];
    // This stand-in for Rancher's proxy passes only the person's token.
    const authority = await createAuthority('CA of the gateway');
    const gateway = createServer(await authority.issue('gateway', ['127.0.0.1']), (incoming, response) => {
      const { method, headers, url = '' } = incoming;
      if (headers.authorization !== `Bearer ${login.token}`) return void response.writeHead(401).end();
      const options = {
        method,
        headers,
        ca: atob(cluster['certificate-authority-data']),
        servername: 'kubernetes.default.svc',
      };
      incoming.pipe(
        request(cluster.server + url.replace('/k8s/clusters/c-1', ''), options, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
        ),
      );
    });
    await once(gateway.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void gateway.close());
    const server = `https://127.0.0.1:${(gateway.address() as AddressInfo).port}/k8s/clusters/c-1`;
    config.clusters.push({ name: 'rancher', cluster: { server, 'certificate-authority-data': btoa(authority.cert) } });
    config.contexts.push({ name: 'rancher', context: { cluster: 'rancher', user } });
    const through = (...flags: string[]) =>
      hub.cli(
        ['context', 'add', 'rancher', '--kubeconfig', '-', '--account-name', 'gated', ...flags],
        JSON.stringify(config),
      );

    expect((await through()).stderr).toMatch(/Rancher's proxy passes only its own tokens.*--server-of/);
    expect(
      (await accounts.names('secrets,serviceaccounts,clusterroles,clusterrolebindings')).filter((name) =>
        name.includes('gated'),
      ),
    ).toEqual([]);
    expect((await through('--server-of', config.contexts[0].name)).stdout).toContain(
      `registered: ${cluster.server}, Kubernetes`,
    );
  });

  it('makes nothing when it cannot finish, and says what to do', async () => {
    await accounts.create();
    await accounts.kubectl('create', 'serviceaccount', 'theirs');
    const confined = await (await new Namespace(east).create()).kubeconfigWith([]);
    const away = `http://127.0.0.1:${await closedPort()}`;
    const failures = [
      [await add('a', '--account-name', 'theirs'), /theirs exists, and was not made by etcdhub.*--account-name/],
      [await add('a', '--account-name', 'unmade', '--server', away), /Cannot reach the hub/],
      [await add('a', '--account-name', 'unmade', '--label', 'a=b c'), /labels.a: A label value/],
      [await hub.cli(['context', 'add', 'a', '--kubeconfig', '-', '--watch-only'], confined), /forbidden.*--print-m/],
    ] as const;
    for (const [{ stderr }, cause] of failures) expect(stderr).toMatch(cause);
    expect((await accounts.names('clusterroles')).filter((name) => /theirs|unmade/.test(name))).toEqual([]);
    await hub.request('get', '/contexts/a').expect(404);
  });
});
