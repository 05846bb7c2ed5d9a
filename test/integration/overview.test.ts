import { readFile } from 'node:fs/promises';
import supertest from 'supertest';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { API_TYPES_FILE, apiTypesOf } from '../../scripts/api-types.js';
import type { Reading } from '../../src/api/overview.js';
import { startLocalEtcd, type LocalEtcd } from '../sandbox/index.js';
import { clientWith, makeToken } from '../support/access.js';
import { east, Namespace, newestEtcd, noKubernetes } from '../support/kubernetes.js';
import { clusterManifest, clusterPath, eventually, TestHub } from '../support/test-hub.js';

let hub: TestHub;
let etcd: LocalEtcd;

beforeAll(async () => {
  [hub, etcd] = await Promise.all([TestHub.start(), startLocalEtcd({ build: newestEtcd, size: 2 })]);
  const spec = { provider: 'imported', connection: { endpoints: etcd.endpoints } };
  await hub.apply(...['mine/a', 'mine/b', 'theirs/c'].map((id) => clusterManifest(id, spec)));
});
afterAll(() => Promise.all([hub.stop(), etcd.stop()]));

describe('the dashboard', () => {
  it('is served without a token, under a policy that allows nothing from elsewhere', async () => {
    const server = supertest(hub.process.url);
    const { text, headers } = await server.get('/').expect(200).expect('cache-control', 'no-cache');
    expect(headers['content-security-policy']).toMatch(/^default-src 'self';.*frame-ancestors 'none'/);
    const script = /src="\.(\/assets\/[^"]+\.js)"/.exec(text)![1]!;
    const packed = await server
      .get(script)
      .expect('content-encoding', 'gzip')
      .expect('cache-control', /immutable/)
      .buffer();
    const plain = await server.get(script).set('accept-encoding', 'gzip;q=0').buffer();
    expect([plain.headers['content-encoding'], plain.text]).toEqual([undefined, packed.text]);
    await server.get('/assets/..%2f..%2fsrc%2fmain.js').expect(404);
  });

  it('has types that are current; npm run generate writes them', async () => {
    expect((await readFile(API_TYPES_FILE, 'utf8')) === (await apiTypesOf(hub.process.url))).toBe(true);
  });
});

describe('the fleet in brief', () => {
  it('agrees with the whole objects', async () => {
    await eventually(async () => {
      const { items } = await hub.ok('get', '/fleet?search=mine/a');
      expect(items).toMatchObject([{ status: { health: 'Healthy', members: { length: 2 }, conditions: [] } }]);
      const { observedAt: _moving, conditions: _few, ...status } = items[0].status;
      expect(await hub.cluster('mine/a')).toMatchObject({ ...items[0], status });
    });
  });

  it("gives each reading with its worst finding, page by page, and only of the caller's namespaces", async () => {
    const tenant = clientWith(hub, (await makeToken(hub, { role: 'viewer', namespaces: ['mine'] })).token);
    const uids = (await tenant('get', '/fleet')).body.items.map(({ metadata }: any) => metadata.uid).sort();
    expect(uids).toHaveLength(2);
    await eventually(async () => {
      const { body: first } = await tenant('get', '/readings?limit=1');
      const { body: second } = await tenant('get', `/readings?limit=1&continue=${first.continue}`);
      expect([...first.items, ...second.items, second.continue]).toMatchObject([
        ...uids.map((uid: string) => ({ uid, health: 'Healthy', finding: { severity: 'warning' } })),
        null,
      ]);
    });
    await tenant('get', "/readings?continue=x'").expect(422);
  });

  it('puts a dead member before an older warning', async ({ onTestFinished }) => {
    const trio = await startLocalEtcd({ build: newestEtcd, size: 3 });
    onTestFinished(() => trio.stop());
    await hub.apply(
      clusterManifest('theirs/trio', { provider: 'imported', connection: { endpoints: trio.endpoints } }),
    );
    const { uid } = (await hub.cluster('theirs/trio')).metadata;
    const untilReading = (wanted: object) =>
      eventually(async () =>
        expect((await hub.ok('get', '/readings')).items.find((one: Reading) => one.uid === uid)).toMatchObject(wanted),
      );
    await untilReading({ health: 'Healthy', finding: { severity: 'warning' } });
    await trio.members[2]!.stop();
    await untilReading({
      health: 'Degraded',
      message: expect.stringContaining('member-2'),
      finding: { type: 'healthy' },
    });
  });
});

it('lists the audit log newest first on request, page by page', async () => {
  const { items } = await hub.ok('get', '/audit');
  const first = await hub.ok('get', '/audit?order=newest&limit=2');
  const rest = await hub.ok('get', `/audit?order=newest&continue=${first.continue}`);
  expect([...first.items, ...rest.items]).toEqual(items.toReversed());
});

it.skipIf(noKubernetes)(
  "lists a cluster's own objects, with bodies only for operators and no Secret's value",
  async () => {
    const namespace = await new Namespace(east).create();
    const id = `${namespace.name}/db`;
    await Promise.all([hub.addContexts(east), namespace.kubectl('create', 'secret', 'generic', 'bystander')]);
    // No node has the label, so no etcd runs.
    const pod = { nodeSelector: { absent: 'true' } };
    await hub.apply(
      clusterManifest(id, { provider: 'native', context: 'east', size: 1, version: newestEtcd.version, pod }),
    );
    const items = await eventually(async () => {
      const listed = (await hub.ok('get', `${clusterPath(id)}/objects`)).items;
      expect(listed).toContainEqual(expect.objectContaining({ kind: 'Pod', name: 'db-0-0', state: 'Pending' }));
      return listed;
    });
    const secrets = items.filter(({ kind }: any) => kind === 'Secret');
    expect(secrets.map(({ name }: any) => name)).toEqual(['db-0-tls', 'db-ca', 'db-client-tls']);
    expect(new Set(secrets.flatMap(({ object }: any) => Object.values(object.data)))).toEqual(new Set(['(hidden)']));

    const viewer = clientWith(hub, (await makeToken(hub, { role: 'viewer' })).token);
    const { body } = await viewer('get', `${clusterPath(id)}/objects`).expect(200);
    expect(body.items).toContainEqual(expect.objectContaining({ name: 'db-ca' }));
    expect(body.items.filter(({ object }: any) => object)).toEqual([]);
    await hub.delete(id, 'Orphan');
    await namespace.remove();
  },
);
