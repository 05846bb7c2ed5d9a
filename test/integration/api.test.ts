import supertest from 'supertest';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { closedPort, kubeconfigFor } from '../support/relay.js';
import {
  clusterManifest,
  clusterPath,
  eventually,
  query,
  secretManifest,
  TestHub,
  TOKEN,
  unique,
} from '../support/test-hub.js';

let hub: TestHub;
let imported: { provider: string; connection: object };

// The context is never reachable, so these tests see the inventory alone.
const native = { provider: 'native', context: 'dark', size: 3, version: '3.6.17' };

beforeAll(async () => {
  hub = await TestHub.start();
  const port = await closedPort();
  imported = { provider: 'imported', connection: { endpoints: [`http://127.0.0.1:${port}`] } };
  await hub.ok('put', '/contexts/dark', { kubeconfig: kubeconfigFor(`https://127.0.0.1:${port}`) });
});
afterAll(() => hub.stop());

async function namesIn(path: string): Promise<string[]> {
  return (await hub.ok('get', path)).items.map(({ metadata }: any) => metadata.name);
}

describe('login', () => {
  it('asks for a token, and opens the docs', async () => {
    const anonymous = supertest(hub.process.url);
    await anonymous.get('/api/v1/clusters').auth('wrong', { type: 'bearer' }).expect(401);
    await anonymous
      .get('/api/v1/clusters')
      .expect(401)
      .expect('www-authenticate', 'Bearer')
      .expect('content-type', /problem\+json/);
    await anonymous.get('/api/docs').expect(200).expect('content-type', /html/);
  });

  it('describes the schemas in the OpenAPI document, with no dangling reference', async () => {
    const { body: document, text } = await supertest(hub.process.url).get('/api/openapi.json');
    const { schemas } = document.components;
    expect(schemas.EtcdClusterManifest.properties.spec.properties.size).toMatchObject({ minimum: 1, maximum: 7 });
    const referenced = [...text.matchAll(/"\$ref":"([^"]+)"/g)].map(([, target]) =>
      target!.replace('#/components/schemas/', ''),
    );
    expect(Object.keys(schemas)).toEqual(expect.arrayContaining(referenced));
  });
});

describe('clusters', () => {
  it('fills in the defaults of the contract', async () => {
    const spec = { provider: 'native', context: 'dark', version: 'v3.6.17' };
    const { body } = await hub
      .request('post', '/namespaces/shop/clusters', { metadata: { name: 'plain' }, spec })
      .expect(201);
    expect(body.spec).toMatchObject({
      targetNamespace: 'shop',
      size: 3,
      version: '3.6.17',
      tls: { enabled: true },
      image: { repository: 'quay.io/coreos/etcd' },
      expose: { type: 'ClusterIP' },
      deletionPolicy: 'RetainData',
      paused: false,
    });
    expect(body.status).toMatchObject({
      phase: 'Pending',
      health: 'Unknown',
      placement: { context: 'dark', provider: 'native' },
    });
  });

  it.each([
    ['spec.size', { size: 0 }, /at least 1/],
    ['spec.size', { size: 9 }, /at most 7/],
    ['spec.size', { size: '3' }, /unquoted/],
    ['spec.provider', { provider: 'nativ' }, /Did you mean "native"/],
    ['spec.context', { context: 'drak' }, /Did you mean "dark"/],
    ['spec.context', { context: undefined }, /required/],
    ['spec.sise', { sise: 3 }, /Did you mean "size"/],
    ['spec.storage.klass', { storage: { klass: 'x' } }, /storageClassName/],
    ['spec.storage.size', { storage: { size: '8GB' } }, /quantity/],
    ['spec.storage.size', { storage: { size: 8 } }, /unit/],
    ['spec.version', { version: 3.5 }, /patch level/],
    ['spec.version', { version: '3.3.27' }, /3\.4 or later/],
    ['spec.pod.resources.requests.cpu', { pod: { resources: { requests: { cpu: 'lots' } } } }, /quantity/],
    ['spec.pod.tolerations[0].value', { pod: { tolerations: [{ operator: 'Exists', value: 'b' }] } }, /Equal/],
    ['spec.pod.env[0].name', { pod: { env: [{ name: 'ETCD_DATA_DIR', value: '/' }] } }, /Remove it/],
    ['spec.args[1]', { args: ['--log-level=warn', '--force-new-cluster'] }, /Remove it/],
    ['spec.image.repository', { image: { repository: 'etcd:latest' } }, /without a tag/],
    ['spec.deletionPolicy', { deletionPolicy: 'delete' }, /Did you mean "Delete"/],
    ['spec.providerOptions', { providerOptions: { a: 1 } }, /cannot honour/],
    [
      'spec.pod.nodeSelector',
      { provider: 'kstone', pod: { nodeSelector: { a: 'b' } } },
      /kstone provider cannot honour/,
    ],
  ])('refuses a bad %s (%j), and stores nothing', async (path, change, message) => {
    const namespace = unique('bad');
    const { body } = await hub
      .request('post', `/namespaces/${namespace}/clusters`, clusterManifest(`${namespace}/a`, { ...native, ...change }))
      .expect(422);
    expect(body).toMatchObject({
      status: 422,
      code: 'Invalid',
      errors: [{ path, message: expect.stringMatching(message) }],
    });
    expect(await namesIn(`/namespaces/${namespace}/clusters`)).toEqual([]);
  });

  it.each(['Orders', 'a_b', '-a', '', 'a'.repeat(48), '1st', "a';--"])('refuses the name %j', async (name) => {
    const { body } = await hub
      .request('post', '/namespaces/names/clusters', { metadata: { name }, spec: native })
      .expect(422);
    expect(body.errors[0].path).toBe('metadata.name');
  });

  it('refuses a second cluster of one name, and a second claim to one place', async () => {
    await hub.apply(clusterManifest('first/twin', { ...native, targetNamespace: 'shared' }));
    const again = await hub
      .request('post', '/namespaces/first/clusters', clusterManifest('first/twin', native))
      .expect(409);
    const rival = await hub
      .request('post', '/apply', clusterManifest('second/twin', { ...native, targetNamespace: 'shared' }))
      .expect(409);
    expect([again.body.code, rival.body.code]).toEqual(['AlreadyExists', 'PlacementTaken']);
    expect(rival.body.detail).toContain('first/twin');
  });

  it('lets exactly one of many simultaneous creates through', async () => {
    const creates = Array.from({ length: 8 }, () =>
      hub.request('post', '/namespaces/race/clusters', clusterManifest('race/a', native)),
    );
    const statuses = (await Promise.all(creates)).map(({ status }) => status);
    expect(statuses.sort((a, b) => a - b)).toEqual([201, ...Array(7).fill(409)]);
  });

  it('moves resourceVersion with spec and metadata only, and refuses a stale one', async () => {
    const id = 'versions/a';
    const { body: created } = await hub.request('put', clusterPath(id), clusterManifest(id, imported)).expect(201);
    const polled = await hub.afterPolls(id, 2);
    expect(polled.metadata).toEqual(created.metadata);
    expect((await hub.ok('put', clusterPath(id), polled)).metadata).toEqual(created.metadata);

    const labelled = await hub.ok('patch', clusterPath(id), { metadata: { labels: { tier: 'gold' } } });
    expect(labelled.metadata.resourceVersion).not.toBe(created.metadata.resourceVersion);
    expect(labelled.metadata.generation).toBe(1);
    expect((await hub.patchSpec(id, { paused: true })).metadata.generation).toBe(2);

    const { resourceVersion } = created.metadata;
    expect((await hub.request('put', clusterPath(id), polled).expect(409)).body.code).toBe('StaleResourceVersion');
    await hub.request('patch', clusterPath(id), { metadata: { resourceVersion }, spec: { paused: false } }).expect(409);
    expect((await hub.ok('patch', clusterPath(id), { metadata: { labels: { tier: null } } })).metadata.labels).toEqual(
      {},
    );
  });

  it.each([
    ['spec.context', { context: 'other' }],
    ['spec.provider', { provider: 'kstone' }],
    ['spec.targetNamespace', { targetNamespace: 'other' }],
    ['spec.storage.size', { storage: { size: '7Gi' } }],
    ['spec.tls.enabled', { tls: { enabled: false } }],
  ])('refuses to change %s', async (path, spec) => {
    await hub.apply(clusterManifest('fixed/a', native));
    expect((await hub.request('patch', clusterPath('fixed/a'), { spec }).expect(422)).body.errors[0].path).toBe(path);
  });

  it('refuses a body that names another object than the URL', async () => {
    const { body } = await hub.request('put', clusterPath('one/a'), clusterManifest('two/a', native)).expect(422);
    expect(body.errors[0].path).toBe('metadata.namespace');
  });

  it('keeps the record of a cluster whose context is dark, until its policy needs no network', async () => {
    const id = 'stuck/a';
    await hub.apply(clusterManifest(id, native));
    await hub.request('delete', clusterPath(id)).expect(202);
    expect((await hub.until(id, 'Synced', { reason: 'ContextUnreachable' })).status.phase).toBe('Deleting');
    expect((await hub.request('post', '/apply', clusterManifest(id, native)).expect(409)).body.code).toBe(
      'BeingDeleted',
    );
    await hub.patchSpec(id, { deletionPolicy: 'Orphan' });
    await hub.untilGone(id);
  });
});

describe('lists', () => {
  beforeAll(async () => {
    const labels = [{ tier: 'gold' }, { tier: 'silver' }, {}, { tier: 'gold', old: '' }, {}];
    await hub.apply(
      ...labels.map((one, index) => clusterManifest(`lists/c${index}`, index < 2 ? native : imported, { labels: one })),
    );
  });

  it('pages without losing or repeating a row', async () => {
    const names = [];
    for (let token: string | null = ''; token !== null;) {
      const page: any = await hub.ok('get', `/namespaces/lists/clusters?limit=2&continue=${token}`);
      names.push(page.items.map(({ metadata }: any) => metadata.name));
      token = page.continue;
    }
    expect(names).toEqual([['c0', 'c1'], ['c2', 'c3'], ['c4']]);
  });

  it.each([
    ['labelSelector=tier%3Dgold', 'c0 c3'],
    ['labelSelector=tier!%3Dgold', 'c1 c2 c4'],
    ['labelSelector=tier in (gold,silver),!old', 'c0 c1'],
    ['labelSelector=old', 'c3'],
    ['provider=imported', 'c2 c3 c4'],
    ['context=dark', 'c0 c1'],
    ['health=Healthy', ''],
    ['health=Unknown&search=C1', 'c1'],
    ['search=%25', ''],
  ])('filters by %s', async (filter, expected) => {
    expect((await namesIn(`/namespaces/lists/clusters?${filter}`)).join(' ')).toBe(expected);
  });

  it.each([
    'limit=0',
    'limit=many',
    'continue=%00',
    'labelSelector=a%3D%3D%3Db',
    'health=Fine',
    'search=%00',
    'colour=red',
  ])('refuses %s by name', async (filter) => {
    expect((await hub.request('get', `/clusters?${filter}`).expect(422)).body.errors[0].path).toBe(
      filter.split('=')[0],
    );
  });
});

describe('apply', () => {
  it('stores all or nothing, and gives the document and line of each fault', async () => {
    const documents = [
      clusterManifest('all/good', native),
      clusterManifest('all/bad', { ...native, size: 0 }),
      clusterManifest('all/lost', { ...native, context: 'gone' }),
    ];
    const text = documents.map((document) => stringify(document)).join('---\n');
    const { body } = await hub.request('post', '/apply', text).type('application/yaml').expect(422);
    expect(body.errors).toMatchObject([
      { document: 2, path: 'spec.size', line: text.split('\n').indexOf('  size: 0') + 1 },
      { document: 3, path: 'spec.context' },
    ]);
    expect(await namesIn('/namespaces/all/clusters')).toEqual([]);
  });

  it('reports a dry run and stores nothing, and refuses a misspelt dryRun', async () => {
    await hub.apply(clusterManifest('dry/old', native), clusterManifest('dry/same', native));
    const manifests = [
      clusterManifest('dry/old', { ...native, size: 5 }),
      clusterManifest('dry/same', native),
      clusterManifest('dry/new', native),
    ];
    expect((await hub.ok('post', '/apply?dryRun=true', manifests)).items).toMatchObject([
      { action: 'configured', changes: ['spec.size'] },
      { action: 'unchanged' },
      { action: 'created' },
    ]);
    await hub.request('post', '/apply?dryrun=true', manifests).expect(422);
    expect(await namesIn('/namespaces/dry/clusters')).toEqual(['old', 'same']);
    expect((await hub.cluster('dry/old')).spec.size).toBe(3);
  });

  it.each([
    ['an empty body', '', 400],
    ['broken YAML', 'a: [', 400],
    ['a NUL character', '{"kind":"Secret","metadata":{"name":"\\u0000"}}', 400],
    ['deep nesting', '['.repeat(100_000), 400],
    ['a scalar', '42', 422],
    ['an unknown kind', 'kind: Pod', 422],
  ])('answers %s with a problem', async (_what, body, status) => {
    await hub
      .request('post', '/apply', body)
      .type('application/yaml')
      .expect(status)
      .expect('content-type', /problem\+json/);
  });

  it('refuses a body of over 8 MiB by its length alone', async () => {
    const { body } = await hub
      .request('post', '/apply', 'x')
      .set('content-length', String(8 * 2 ** 20 + 1))
      .expect(413);
    expect(body.code).toBe('TooLarge');
  });
});

describe('secrets', () => {
  const path = '/namespaces/vault/secrets/login';

  it('never shows a value in a response, the log or the database', async () => {
    const password = 'correct-horse-battery';
    const lastApplied = { 'kubectl.kubernetes.io/last-applied-configuration': password };
    const manifest = secretManifest('vault/login', { username: 'root', password });
    const responses = [
      await hub
        .request('post', '/namespaces/vault/secrets', {
          ...manifest,
          metadata: { name: 'login', annotations: lastApplied },
        })
        .expect(201),
      await hub.request('get', path).expect(200),
      await hub.request('get', '/namespaces/vault/secrets').expect(200),
      await hub.request('post', '/apply', { ...manifest, data: { password } }).expect(422),
      await hub.request('post', '/apply', `stringData: {password: "${password}`).expect(400),
    ];
    expect(responses[1]!.body.keys).toEqual(['password', 'username']);
    const rows = await query<{ text: string }>(
      hub.databaseUrl,
      `SELECT s::text || encode(sealed_data, 'escape') AS text FROM secrets s
       UNION ALL SELECT c::text || encode(sealed_kubeconfig, 'escape') FROM contexts c`,
    );
    const everything = [...responses, ...rows].map(({ text }) => text).join() + hub.process.output();
    expect(rows).toHaveLength(2);
    for (const value of [password, btoa(password), 'a-kubeconfig-token', TOKEN])
      expect(everything).not.toContain(value);
  });

  it('keeps the values when what GET returned is sent back, and patches one key', async () => {
    await hub.apply(secretManifest('vault/login', { username: 'root', password: 'one' }));
    expect((await hub.apply(await hub.ok('get', path))).items[0].action).toBe('unchanged');
    await hub.ok('patch', path, { stringData: { password: 'two' } });
    expect(
      (await hub.apply(secretManifest('vault/login', { username: 'root', password: 'two' }))).items[0].action,
    ).toBe('unchanged');
    await hub.request('delete', path).expect(200);
    await hub.request('get', path).expect(404);
  });
});

it('streams changes as server-sent events', async () => {
  const response = await fetch(`${hub.process.url}/api/v1/watch?namespace=watched`, {
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  const readUntil = (type: string, names: string[]) =>
    eventually(async () => {
      text += (await reader.read()).value;
      const messages = [...text.matchAll(/^data: (.*)\n/gm)].map(([, message]) => JSON.parse(message!));
      const seen = messages.filter((message) => message.type === type).map(({ object }) => object.metadata.name);
      expect(seen.map(String).sort()).toEqual(names);
    });
  await hub.apply(...['unwatched/a', 'watched/a', 'watched/b', 'watched/c'].map((id) => clusterManifest(id, imported)));
  await readUntil('ADDED', ['a', 'b', 'c']);
  await hub.delete('watched/a');
  await readUntil('DELETED', ['a']);
  await reader.cancel();
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  expect(text).not.toContain('unwatched');
});
