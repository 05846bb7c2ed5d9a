// Time of the key browser on a large cluster. Usage: npm run bench:keys -- [keys] [etcd line]
import { createHash, randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Etcd3 } from 'etcd3';
import { availableEtcdLines, ensureEtcd, startLocalEtcd, type EtcdLine } from '../sandbox/index.js';
import { waitFor } from '../sandbox/wait.js';
import { spawnHub } from '../support/hub-process.js';

const keys = Number(process.argv[2] ?? 1_000_000);
const build = await ensureEtcd((process.argv[3] as EtcdLine | undefined) ?? (await availableEtcdLines()).at(-1)!);
const [FOLDERS, PER_TRANSACTION, RUNS] = [1000, 1000, 5];

const etcd = await startLocalEtcd({ build, size: 1, args: [`--max-txn-ops=${PER_TRANSACTION}`] });
const folder = await mkdtemp(join(tmpdir(), 'etcdhub-bench-'));
const token = randomBytes(16).toString('hex');
const hub = await spawnHub({
  env: { ETCDHUB_DATA_DIR: folder, ETCDHUB_ADMIN_TOKEN: token, ETCDHUB_POLL_INTERVAL: '1s' },
});

const hashed = (number: number) => createHash('md5').update(String(number)).digest('hex');
const keyAt = (index: number) => `/app/${hashed(index % FOLDERS)}/${hashed(index)}`;

async function call(path: string, body?: object): Promise<any> {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${hub.url}/api/v1${path}`, {
    headers,
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const browse = (query: Record<string, string>) =>
  call(`/namespaces/default/clusters/large/keys?${new URLSearchParams(query).toString()}`);

async function measure(title: string, work: () => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run += 1) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  console.log(`${title}: ${Math.round(times.sort((a, b) => a - b)[RUNS >> 1]!)} ms`);
}

try {
  const client = new Etcd3({ hosts: etcd.endpoints, grpcOptions: { 'grpc.enable_http_proxy': 0 } });
  for (let first = 0; first < keys; first += PER_TRANSACTION) {
    const success = Array.from({ length: PER_TRANSACTION }, (_, index) => ({
      request_put: { key: Buffer.from(keyAt(first + index)), value: randomBytes(100) },
    }));
    await client.kv.txn({ success });
  }
  client.close();
  const spec = { provider: 'imported', connection: { endpoints: etcd.endpoints } };
  await call('/apply', { apiVersion: 'etcdhub.dev/v1', kind: 'EtcdCluster', metadata: { name: 'large' }, spec });
  await waitFor('the first poll', () => browse({ key: keyAt(0) }));

  console.log(`etcd ${build.version}, ${keys} keys in ${FOLDERS} folders; the median of ${RUNS} runs`);
  await measure('etcdctl get --prefix --keys-only --limit 100', () =>
    etcd.etcdctl(['get', '/app/', '--prefix', '--keys-only', '--limit=100']),
  );
  await measure('The root, with its count', () => browse({}));
  const pagesOf: [string, Record<string, string>][] = [
    ['100 folders, with their counts', { prefix: '/app/' }],
    ['100 keys of one folder', { prefix: `/app/${hashed(0)}/` }],
    ['100 keys of the flat list', { flat: 'true' }],
  ];
  for (const [title, query] of pagesOf) {
    await measure(`${title}, first page`, () => browse(query));
    const { continue: next, items } = await browse(query);
    if (items.length < 100) console.log(`  The page ended early, with ${items.length}`);
    await measure(`${title}, next page`, () => browse({ ...query, continue: next }));
  }
  await measure('One key and its value', () => browse({ key: keyAt(7) }));
} finally {
  await hub.stop();
  await Promise.all([rm(folder, { recursive: true }), etcd.stop()]);
}
