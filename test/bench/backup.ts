// Time and memory of backing up and restoring a large database. Usage: npm run bench:backup -- [GiB]
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Etcd3 } from 'etcd3';
import { pause } from '../../src/lib/time.js';
import { availableEtcdLines, startLocalEtcd, startLocalS3, startSandbox, TOOLBOX_IMAGE } from '../sandbox/index.js';
import { runCommand, spawnHub, watchMemory, type HubProcess } from '../support/hub-process.js';

const VALUE_BYTES = 256 * 1024;
const keys = (Number(process.argv[2] ?? 2) * 2 ** 30) / VALUE_BYTES;
const quota = `--quota-backend-bytes=${4 * keys * VALUE_BYTES}`;

const sandbox = await startSandbox({ clusters: ['east'], etcdLines: (await availableEtcdLines()).slice(-1) });
const [build, context] = [sandbox.etcd[0]!, sandbox.clusters[0]!];
const s3 = await startLocalS3();
const etcd = await startLocalEtcd({ build, size: 1, args: [quota, '--snapshot-count=100'] });
const folder = await mkdtemp(join(tmpdir(), 'etcdhub-bench-'));
const token = randomBytes(16).toString('hex');
const env = { ETCDHUB_DATA_DIR: folder, ETCDHUB_ADMIN_TOKEN: token, ETCDHUB_HELPER_IMAGE: TOOLBOX_IMAGE };
const startHub = () => spawnHub({ env });
let hub: HubProcess = await startHub();

async function cli(line: string, input?: object): Promise<void> {
  const clientEnv = { ETCDHUB_SERVER: hub.url, ETCDHUB_TOKEN: token };
  const { code, stderr } = await runCommand(line.split(' '), { env: clientEnv, input: JSON.stringify(input) });
  if (code !== 0) throw new Error(stderr);
}

async function seconds(work: () => Promise<unknown>): Promise<string> {
  const start = performance.now();
  await work();
  return `${((performance.now() - start) / 1000).toFixed(1)} s`;
}

/** Measures one CLI command on a hub that has just started, and has polled once. */
async function measure(title: string, line: string): Promise<void> {
  await hub.stop();
  hub = await startHub();
  await pause(12_000);
  const growthMib = await watchMemory(hub);
  const time = await seconds(() => cli(line));
  console.log(`${title}: ${time}, and the hub grew by ${Math.round(await growthMib())} MiB`);
}

try {
  // Random values, so that compression gains nothing and costs the most.
  const client = new Etcd3({ hosts: etcd.endpoints, grpcOptions: { 'grpc.enable_http_proxy': 0 } });
  for (let index = 0; index < keys; index += 1) await client.put(`key/${index}`).value(randomBytes(VALUE_BYTES));
  client.close();
  await cli(`context add east --kubeconfig ${context.kubeconfigPath}`);
  const spec = { provider: 'imported', connection: { endpoints: etcd.endpoints } };
  await cli('apply -f -', [
    { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'keys' }, stringData: { ...s3.keys, key: token } },
    { apiVersion: 'etcdhub.dev/v1', kind: 'EtcdCluster', metadata: { name: 'large' }, spec },
  ]);

  const file = join(folder, 'baseline.db');
  console.log(
    `etcd ${build.version}, etcdctl snapshot save: ${await seconds(() => etcd.etcdctl(['snapshot', 'save', file]))}`,
  );
  await rm(file);
  const toBucket = `--to s3://${s3.bucket}/{{.Name}}.db --endpoint ${s3.endpoint} --secret keys`;
  await measure('Direct, to a file', 'backup create large --name plain');
  await measure('Direct, to S3', `backup create large ${toBucket}`);
  await measure(
    'Direct, to S3, compressed and encrypted',
    `backup create large ${toBucket} --compress --encryption-secret keys`,
  );
  await etcd.stop();
  await measure('Restore into one member', 'restore plain --as copy --context east --size 1');
  await measure('Through the tunnel with TLS, to a file', 'backup create copy');
  await measure('Through the tunnel with TLS, to S3', `backup create copy ${toBucket}`);
} finally {
  await hub.stop();
  await Promise.all([rm(folder, { recursive: true }), s3.stop(), etcd.stop(), sandbox.stop()]);
}
