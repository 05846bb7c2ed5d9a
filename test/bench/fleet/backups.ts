import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { Etcd3 } from 'etcd3';
import type { ClientTls } from '../../sandbox/local/tls.js';
import { waitFor } from '../../sandbox/wait.js';
import type { BenchHub } from './bench-hub.js';
import { msFor, numbersBelow } from './figures.js';

const VALUES_PER_MIB = 4;

export const LARGE_DATABASE_ARGS = [`--quota-backend-bytes=${2 ** 32}`, '--snapshot-count=100'];

export async function fill(
  endpoint: string,
  serverName: string,
  { ca, cert, key }: ClientTls,
  mib: number,
): Promise<void> {
  const credentials = { rootCertificate: Buffer.from(ca), certChain: Buffer.from(cert), privateKey: Buffer.from(key) };
  const grpcOptions = {
    'grpc.ssl_target_name_override': serverName,
    'grpc.enable_http_proxy': 0,
    'grpc.max_reconnect_backoff_ms': 200,
  };
  const client = new Etcd3({ hosts: endpoint, credentials, grpcOptions });
  try {
    await waitFor(endpoint, () => client.put('first').value('').exec());
    for (const index of numbersBelow(mib * VALUES_PER_MIB))
      await client.put(`key/${index}`).value(randomBytes(2 ** 20 / VALUES_PER_MIB));
  } finally {
    client.close();
  }
}

/** Times a backup until it is Completed, which includes reading it back. */
export async function saveByHub(hub: BenchHub, cluster: string): Promise<{ ms: number; readBackMs: number }> {
  const name = `backup-${randomBytes(4).toString('hex')}`;
  let failure: string | undefined;
  let writtenAt: number | undefined;
  const hasEnded = async () => {
    const { status } = await hub.call('GET', `/namespaces/default/backups/${name}`);
    if (status.progress?.stage === 'Confirming' || status.phase === 'Completed') writtenAt ??= performance.now();
    if (status.phase === 'Failed') failure = JSON.stringify(status);
    return failure ?? status.phase === 'Completed';
  };
  const ms = await msFor(async () => {
    const spec = { source: { cluster }, destination: { objectURLTemplate: `file:///${name}.db` } };
    await hub.call('POST', '/namespaces/default/backups', { metadata: { name }, spec });
    await waitFor('the backup', hasEnded, { intervalMs: 200, timeoutMs: 600_000 });
  });
  const readBackMs = performance.now() - writtenAt!;
  if (failure) throw new Error(failure);
  await rm(hub.env.ETCDHUB_BACKUP_DIR!, { recursive: true });
  return { ms, readBackMs };
}
