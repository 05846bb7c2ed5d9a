import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { ensureCondaBundle, type CondaBundle } from '../programs/conda.js';
import { silent, type Progress } from '../progress.js';
import { waitFor } from '../wait.js';
import { ServerProcess } from './server-process.js';
import { freePort } from './ports.js';
import { startWatchdog } from './watchdog.js';

export interface LocalS3 {
  endpoint: string;
  bucket: string;
  /** The access keys, as a Secret holds them. */
  keys: { AWS_ACCESS_KEY_ID: string; AWS_SECRET_ACCESS_KEY: string };
  client: S3Client;
  stop(): Promise<void>;
}

const SEAWEEDFS: CondaBundle = {
  name: 'seaweedfs',
  title: 'SeaweedFS',
  packages: ['seaweedfs=4.18'],
  programs: ['weed'],
};
const CREDENTIALS = { accessKeyId: 'local-access-key', secretAccessKey: 'local-secret-key' };
const BUCKET = 'backups';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

/** Starts SeaweedFS on loopback, with one bucket and one pair of keys. It ends with this process at the latest. */
export async function startLocalS3(progress: Progress = silent): Promise<LocalS3> {
  const weed = join(await ensureCondaBundle(SEAWEEDFS, progress), 'weed');
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-s3-'));
  const watchdog = startWatchdog(folder);
  const { accessKeyId: accessKey, secretAccessKey: secretKey } = CREDENTIALS;
  const identities = [{ name: 'tests', credentials: [{ accessKey, secretKey }], actions: ['Admin'] }];
  await writeFile(join(folder, 's3.json'), JSON.stringify({ identities }));

  const port = await freePort();
  const flags = ['server', `-dir=${folder}`, '-ip=127.0.0.1', '-master.telemetry=false', '-volume.max=100'];
  flags.push('-s3', `-s3.port=${port}`, `-s3.config=${folder}/s3.json`, '-s3.port.iceberg=0');
  for (const part of ['master', 'volume', 'filer']) flags.push(`-${part}.port=${await freePort()}`);
  for (const part of ['master', 'volume', 'filer', 's3']) flags.push(`-${part}.port.grpc=${await freePort()}`);
  for (const part of ['filer', 's3']) flags.push(`-${part}.localSocket=${folder}/${part}.sock`);
  const server = new ServerProcess(weed, flags, join(folder, 'weed.log'), () =>
    watchdog.watch(server.pid ? [server.pid] : []),
  );

  const endpoint = `http://127.0.0.1:${port}`;
  const client = new S3Client({ endpoint, region: 'us-east-1', forcePathStyle: true, credentials: CREDENTIALS });
  const stop = async () => {
    client.destroy();
    await server.kill();
    await watchdog.release();
  };
  try {
    server.launch();
    const patience = { timeoutMs: 90_000, failEarly: () => server.assertRunning() };
    await waitFor('SeaweedFS', () => client.send(new CreateBucketCommand({ Bucket: BUCKET })), patience);
    // SeaweedFS accepts buckets before it can store anything.
    await waitFor(
      'its volumes',
      () => client.send(new PutObjectCommand({ Bucket: BUCKET, Key: 'up', Body: 'x'.repeat(4096) })),
      patience,
    );
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    endpoint,
    bucket: BUCKET,
    keys: { AWS_ACCESS_KEY_ID: accessKey, AWS_SECRET_ACCESS_KEY: secretKey },
    client,
    stop,
  };
}
