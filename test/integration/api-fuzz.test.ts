import fc from 'fast-check';
import pLimit from 'p-limit';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { fingerprint } from '../../src/lib/json.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { backupManifest, endedBackup, fill, importOf, restoreManifest, scheduleManifest } from '../support/backups.js';
import { fuzzRuns, oddText } from '../support/fuzzing.js';
import { newestEtcd } from '../support/kubernetes.js';
import { kubeconfigFor, Relay } from '../support/relay.js';
import { SchemaValues, type Schema, type Vocabulary } from '../support/schema-values.js';
import { clusterManifest, secretManifest, setManifest, TestHub, TOKEN } from '../support/test-hub.js';

interface Operation {
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: { content: Record<string, { schema: Schema }> };
}

interface Route extends Operation {
  method: string;
  path: string;
}

interface Call {
  url: string;
  body?: string;
}

/** Reads come first, while the objects are sound, and again after the writes, to meet what those stored. */
const ROUNDS = { get: 12, post: 40, put: 24, patch: 24, 'get again': 3, delete: 6 };
/** The namespace, and the name of one object of each kind. */
const REAL = 'real';
const ID = `${REAL}/${REAL}`;

let hub: TestHub;
let etcd: LocalEtcd;
/** A port of our own that ends every connection. It and the local etcd are the only addresses in any request. */
let gate: Relay;
let routes: Route[];
let values: SchemaValues;
let pathValues: Record<string, string>;

const deadEnd = () => `http://127.0.0.1:${gate.port}`;

function realManifests() {
  const native = { provider: 'native', version: newestEtcd.version };
  const backup = { source: { cluster: REAL }, destination: { objectURLTemplate: 'file:///{{ .Name }}.db' } };
  const clusterTemplate = { clusterName: 'restored', spec: { ...native, context: REAL } };
  return [
    secretManifest(ID, { AWS_ACCESS_KEY_ID: 'a', AWS_SECRET_ACCESS_KEY: 'b', key: 'a-passphrase' }),
    importOf(ID, etcd, { allowMaintenance: true }),
    clusterManifest(`${REAL}/managed`, { ...native, context: REAL }),
    setManifest(ID, { contextSelector: { matchLabels: { [REAL]: REAL } }, template: { spec: native } }),
    backupManifest(ID, backup),
    scheduleManifest(ID, { schedule: '@daily', backupTemplate: backup }),
    restoreManifest(ID, { source: { backup: REAL }, clusterTemplate }),
  ];
}

function soundTexts(): Vocabulary['texts'] {
  const users = [{ token: 'a' }, { username: 'é\n' }, { as: '\n' }, { 'client-key-data': 'a' }];
  return [
    [/^kubeconfig$/, users.map((user) => kubeconfigFor(deadEnd(), user))],
    [/^(endpoints|clusterURL)$/, [deadEnd(), ...etcd.endpoints]],
    [/^endpoint$/, [deadEnd()]],
    [/^addressMap$/, [`127.0.0.1:${gate.port}`]],
    [/^(url|objectURL.*)$/, [`file:///${REAL}.db`, 'file:///', `file:///${REAL}.db/a`, 'file:///a/{{ .UID }}']],
    [/^provider$/, ['imported', 'native', 'kstone', 'coreos', 'improbable', 'etcd-io']],
    [/^version$/, [newestEtcd.version, '3.0.0', 'v3.4.13', '3.999.9999-a']],
    [/^(schedule|timeZone)$/, ['0 0 29 2 *', '@every 366d', 'Pacific/Apia']],
    [/timeout|range|jitter|overlap|Age|Deadline|interval|after|expires/i, ['0s', '1m', '1h', '90d', '36500d']],
    [/selector$/i, ['a=b', 'a notin (b),!c', REAL]],
    [/^(size|requests|limits)$/, ['1Gi', '8Ei', '1e99', 'cpu']],
    [/^(continue|.*Base64)$/, ['real/real', 'real', '1', '9'.repeat(18), '\0/\xff'].map((text) => btoa(text))],
    [/^(key|prefix)$/, ['key/', 'key/1']],
    [/^args$/, ['--quota-backend-bytes=1e99', '--name']],
    [/^member$/, [pathValues.member!]],
    [/name|context|cluster|backup|secret|confirm|labels/i, [REAL, 'managed', 'other', 'a'.repeat(47)]],
  ];
}

function bodiesFor({ path, method, requestBody }: Route): fc.Arbitrary<unknown> {
  // A merge patch may be anything, so it takes the shape of what it patches.
  const put = method === 'patch' ? routes.find((one) => one.path === path && one.method === 'put') : undefined;
  const schema = Object.values((put?.requestBody ?? requestBody)?.content ?? {})[0]?.schema;
  return schema ? values.of(schema) : fc.constant(undefined);
}

function callsOf(route: Route): fc.Arbitrary<Call> {
  const named = (name: string) => fc.constant(pathValues[name] ?? REAL);
  const segments = route.path.split('/').map((segment) => {
    const name = /^\{(.+)\}$/.exec(segment)?.[1];
    if (!name) return fc.constant(segment);
    // The text goes through a Buffer, which mends half of a surrogate pair.
    const odd = oddText.map((text) => encodeURIComponent(Buffer.from(text).toString()));
    return fc.oneof({ weight: 14, arbitrary: named(name) }, fc.constantFrom('managed', 'other'), odd);
  });
  const inQuery = (route.parameters ?? []).filter((parameter) => parameter.in === 'query');
  const query = values.of({
    type: 'object',
    properties: Object.fromEntries(inQuery.map(({ name, schema }) => [name, schema])),
    required: inQuery.flatMap(({ name, required }) => (required ? name : [])),
  });
  const form = fc.record({ yaml: fc.boolean(), fresh: fc.nat(999), bucket: fc.nat(5) });
  return fc.tuple(fc.tuple(...segments), query, bodiesFor(route), form).map(([parts, given, body, how]) => {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(given ?? {}))
      if (value !== undefined) search.set(name, typeof value === 'string' ? value : JSON.stringify(value));
    // A bucket is named only here, where no later patch can take its endpoint away.
    if (search.has('url') && how.bucket === 0) {
      const bucket = { url: 's3://bucket/a.db', endpoint: deadEnd(), forcePathStyle: 'true', secret: REAL };
      for (const [name, value] of Object.entries(bucket)) search.set(name, value);
    }
    let text = body === undefined ? undefined : JSON.stringify(body);
    // A name that is taken would end most creations early.
    if (route.method === 'post' || (route.method === 'put' && route.path.includes('{namespace}') && how.fresh % 2)) {
      text = text?.replace(/"(name|clusterName)":"(real|managed|restored)"/, `"$1":"new-${how.fresh}"`);
      text = text?.replace('"clusterName":"restored"', `"clusterName":"new-${how.fresh}"`);
      if (route.method === 'put') parts.splice(-1, 1, `new-${how.fresh}`);
    }
    return {
      url: `${parts.join('/')}?${search.toString()}`,
      body: text && how.yaml ? stringify(JSON.parse(text)) : text,
    };
  });
}

async function send(method: string, { url, body }: Call): Promise<{ status: number; code?: string }> {
  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
  const response = await fetch(hub.process.url + url, { method: method.toUpperCase(), headers, body });
  const { status } = response;
  if (response.headers.get('content-type')?.includes('event-stream')) await response.body?.cancel();
  else if (response.ok) await response.arrayBuffer();
  else return { status, code: ((await response.json().catch(() => ({}))) as { code?: string }).code };
  return { status };
}

beforeAll(async () => {
  [hub, etcd] = await Promise.all([
    TestHub.start({ env: { ETCDHUB_POLL_INTERVAL: '10s' } }),
    startLocalEtcd({ build: newestEtcd, size: 1 }),
  ]);
  gate = await Relay.to(etcd.endpoints[0]!);
  gate.cut();
  await fill(etcd, 10);
  await hub.ok('put', `/contexts/${REAL}`, { kubeconfig: kubeconfigFor(deadEnd()), labels: { [REAL]: REAL } });
  const manifests = realManifests();
  await hub.apply(...manifests);
  const { status } = await hub.untilHealth(ID, 'Healthy');
  expect((await endedBackup(hub, ID)).status.phase).toBe('Completed');
  const { id } = await hub.ok('post', `/namespaces/${REAL}/clusters/${REAL}/operations`, { type: 'Defragment' });
  pathValues = { id, member: status.members[0]!.name };

  const { paths, components } = (await (await fetch(`${hub.process.url}/api/openapi.json`)).json()) as {
    paths: Record<string, Record<string, Operation>>;
    components: Pick<Vocabulary, 'schemas'>;
  };
  routes = Object.entries(paths).flatMap(([path, { parameters: _shared, ...operations }]) =>
    Object.entries(operations).map(([method, operation]) => ({ ...operation, method, path })),
  );
  values = new SchemaValues({ schemas: components.schemas, manifests, texts: soundTexts() });
});
afterAll(async () => {
  await Promise.all([hub.stop(), etcd.stop()]);
  gate.close();
});

it('answers no request with a 500, on any route of its OpenAPI document', async () => {
  const limit = pLimit(4);
  const faults = new Map<string, string>();
  const statuses = new Map<Route, number[]>(routes.map((route) => [route, []]));
  for (const [label, runs] of Object.entries(ROUNDS)) {
    for (const route of routes.filter(({ method }) => label.split(' ')[0] === method)) {
      const { seed, numRuns } = fuzzRuns(runs);
      // Each route has its own seed, so that a new route changes no other route's requests.
      const own = parseInt(fingerprint([seed, label, route.path]).slice(0, 7), 16);
      const calls = fc.sample(callsOf(route), { seed: own, numRuns, unbiased: true });
      await limit.map(calls, async (call) => {
        const { status, code } = await send(route.method, call);
        statuses.get(route)!.push(status);
        // 431 is Node's own answer to a long URL.
        if (status === 500 || (status >= 400 && status !== 431 && !code))
          faults.set(`${route.method} ${route.path}`, `${status} ${call.url} ${call.body}`.slice(0, 2000));
      });
    }
  }
  const errors = hub.process.output().match(/^.*"level":("error"|50).*$/gm) ?? [];
  expect(Object.fromEntries(faults), errors.slice(0, 5).join('\n')).toEqual({});
  expect(errors).toEqual([]);

  // Requests that all ended at validation, or at a 404, would prove little.
  const without = (wanted: (status: number) => boolean) =>
    routes.filter((route) => !statuses.get(route)!.some(wanted)).map(({ method, path }) => `${method} ${path}`);
  expect(without(() => true)).toEqual([]);
  const neverServed = without((status) => status < 300);
  expect(neverServed.length, neverServed.join('\n')).toBeLessThan(routes.length / 5);
});
