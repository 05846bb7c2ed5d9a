import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { KubeClient } from '../../src/clients/kube/client.js';
import { Informer } from '../../src/clients/kube/informer.js';
import { parseKubeconfig } from '../../src/clients/kube/kubeconfig.js';
import { CONFIG_MAP } from '../../src/clients/kube/objects.js';
import { desired, NotOwnedError, OwnedObjects } from '../../src/clients/kube/owned-objects.js';
import { restartApiServer } from '../sandbox/index.js';
import { Namespace, noKubernetes, west } from '../support/kubernetes.js';
import { kubeconfigFor, Relay } from '../support/relay.js';

describe.skipIf(noKubernetes)('the client on a real API server', () => {
  let namespace: Namespace;
  let relay: Relay;
  let client: KubeClient;

  const put = (name: string, value: string) =>
    namespace.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, labels: { test: namespace.name } },
      data: { value },
    });

  beforeEach(async () => {
    namespace = await new Namespace(west).create();
    const made = await Relay.toApiServer(west);
    relay = made.relay;
    client = new KubeClient(await parseKubeconfig(made.kubeconfig), 4);
  });
  afterEach(() => {
    client.close();
    relay.close();
  });

  it.each<[string, () => unknown]>([
    ['a cut connection', () => relay.cut()],
    ['a silent drop', () => relay.dropSilently()],
    ['a restart of the API server', () => restartApiServer(west)],
  ])('a watch catches up after %s, deletions included', async (_fault, inject) => {
    await Promise.all([put('kept', 'old'), put('doomed', 'old')]);
    const changed: string[] = [];
    const options = { labelSelector: `test=${namespace.name}`, watchSeconds: 3 };
    const informer = new Informer(client, CONFIG_MAP, {
      ...options,
      onChange: ({ metadata }) => changed.push(metadata.name),
    });
    const valueOf = (name: string) => informer.get({ namespace: namespace.name, name })?.data?.value;
    await expect.poll(() => valueOf('doomed')).toBe('old');
    changed.length = 0;

    await inject();
    await put('kept', 'new');
    await namespace.kubectl('delete', 'configmap', 'doomed');
    relay.mend();
    await expect.poll(() => [valueOf('kept'), valueOf('doomed')], { timeout: 60_000 }).toEqual(['new', undefined]);
    expect(changed).toEqual(expect.arrayContaining(['kept', 'doomed']));
  });

  it('finds objects by their names, in a namespace with few and in one with many', async () => {
    const find = async () =>
      (await client.getEach(CONFIG_MAP, namespace.name, ['z-0', 'z-1', 'z-2'])).map(
        ({ kind, metadata }) => `${kind} ${metadata.name}`,
      );
    await Promise.all([put('z-0', ''), put('z-2', ''), put('z-20', '')]);
    expect(await find()).toEqual(['ConfigMap z-0', 'ConfigMap z-2']);
    for (let other = 0; other < 70; other += 1)
      await client.create(
        CONFIG_MAP,
        desired(CONFIG_MAP, { metadata: { name: `a-${other}`, namespace: namespace.name } }).object,
      );
    expect(await find()).toEqual(['ConfigMap z-0', 'ConfigMap z-2']);
  });

  it('does not overwrite an object that appears between the look and the write', async () => {
    const objects = new OwnedObjects({
      client,
      owner: { namespace: 'default', name: 'db', uid: 'ours' },
      signal: new AbortController().signal,
      keepVolumes: false,
      informerFor: () => undefined,
      mutations: () => new Map(),
      onWrite: () => Promise.resolve(),
    });
    const wanted = desired(CONFIG_MAP, {
      metadata: { name: 'raced', namespace: namespace.name },
      data: { value: 'ours' },
    });
    const look = objects.fetch.bind(objects);
    objects.fetch = (kind, object) => look(kind, object).finally(() => put('raced', 'theirs'));
    await expect(objects.ensure(wanted)).rejects.toMatchObject({ statusCode: 409 });
    await expect(objects.ensure(wanted)).rejects.toThrow(NotOwnedError);
    expect((await namespace.get('configmap/raced')).data.value).toBe('theirs');
  });
});

describe('the client on a stand-in API server that misbehaves', () => {
  let client: KubeClient;
  let answer: (url: URL, response: ServerResponse) => void;
  const server = createServer((request, response) => answer(new URL(request.url!, 'http://stand-in'), response));
  const object = (name: string) => ({ metadata: { name, resourceVersion: '1' } });
  const list = (resourceVersion: string, names: string[], next?: string) =>
    JSON.stringify({ metadata: { resourceVersion, continue: next }, items: names.map(object) });
  const gone = { kind: 'Status', code: 410, reason: 'Expired', message: 'too old' };

  beforeEach(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    client = new KubeClient(
      await parseKubeconfig(kubeconfigFor(`http://127.0.0.1:${(server.address() as AddressInfo).port}`)),
      2,
    );
  });
  afterEach(async () => {
    client.close();
    server.closeAllConnections();
    await once(server.close(), 'close');
  });

  it.each([
    ['as the status', (response: ServerResponse) => response.writeHead(410).end(JSON.stringify(gone))],
    [
      'inside the stream',
      (response: ServerResponse) => response.end(`${JSON.stringify({ type: 'ERROR', object: gone })}\n`),
    ],
  ])('lists again after a 410 %s, and never retries the old version', async (_how, expire) => {
    const watched: (string | null)[] = [];
    answer = ({ searchParams }, response) => {
      if (!searchParams.has('watch')) response.end(watched.length === 0 ? list('10', ['a', 'b']) : list('20', ['a']));
      else if (watched.push(searchParams.get('resourceVersion')) === 1) expire(response);
      else response.flushHeaders();
    };
    const changed: string[] = [];
    const informer = new Informer(client, CONFIG_MAP, { onChange: ({ metadata }) => changed.push(metadata.name) });
    await expect.poll(() => watched).toEqual(['10', '20']);
    expect([changed, informer.has({ name: 'b' })]).toEqual([['a', 'b', 'b'], false]);
  });

  it.each([
    [500, '{}'],
    [403, JSON.stringify({ kind: 'Status', reason: 'Forbidden', message: 'no' })],
    [404, '<html>Not found</html>'],
    [200, '<html>Sign in</html>'],
    [200, '{}'],
  ])('takes HTTP %i %s for neither an absent object nor an empty list', async (status, body) => {
    answer = (_url, response) => response.writeHead(status).end(body);
    await expect(client.get(CONFIG_MAP, { name: 'a' })).rejects.toThrow('GET');
    await expect(client.list(CONFIG_MAP)).rejects.toThrow('GET');
  });

  it('follows pages, and returns no part of a list whose later page fails', async () => {
    let secondPage = list('1', ['b']);
    answer = ({ searchParams }, response) =>
      response.end(searchParams.has('continue') ? secondPage : list('1', ['a'], 'more'));
    expect((await client.list(CONFIG_MAP)).items.map(({ metadata }) => metadata.name)).toEqual(['a', 'b']);
    secondPage = '{"metadata":';
    await expect(client.list(CONFIG_MAP)).rejects.toThrow('not JSON');
  });

  it('caps the calls in flight, and ends each at its deadline', async () => {
    let arrived = 0;
    answer = () => (arrived += 1);
    const stop = new AbortController();
    const holding = Promise.allSettled([1, 2].map(() => client.request('/held', { signal: stop.signal })));
    await expect.poll(() => arrived).toBe(2);
    await expect(client.request('/queued', { timeoutMs: 200 })).rejects.toThrow('no answer within 0.2s');
    expect(arrived).toBe(2);
    stop.abort();
    await holding;
  });
});
