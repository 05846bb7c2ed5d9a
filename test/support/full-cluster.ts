import { Etcd3 } from 'etcd3';
import { expect, onTestFinished } from 'vitest';
import { startLocalEtcd, type EtcdBuild } from '../sandbox/index.js';
import { clusterManifest, unique, type TestHub } from './test-hub.js';

/** Real etcd on loopback with a quota of 16 MiB, imported with maintenance allowed, for the length of one test. */
export async function importSmallEtcd(hub: TestHub, build: EtcdBuild, size: number, spec: object = {}) {
  const etcd = await startLocalEtcd({ build, size, args: [`--quota-backend-bytes=${16 * 1024 * 1024}`] });
  // The client would otherwise take etcd's refusals for an outage, and stop calling.
  const passThrough: any = { execute: (call: () => unknown) => call() };
  const faultHandling = { host: () => passThrough, global: passThrough };
  const client = new Etcd3({ hosts: etcd.endpoints, faultHandling, grpcOptions: { 'grpc.enable_http_proxy': 0 } });
  const id = `shop/${unique('db')}`;
  onTestFinished(async () => {
    client.close();
    await hub.delete(id);
    await etcd.stop();
  });
  const connection = { endpoints: etcd.endpoints };
  await hub.apply(clusterManifest(id, { provider: 'imported', connection, allowMaintenance: true, ...spec }));
  await hub.until(id, 'Ready');

  const putLarge = (key: string) =>
    client
      .put(key)
      .value(Buffer.alloc(512 * 1024))
      .exec();
  /** Writes until etcd refuses. */
  async function fill(keyFor: (round: number) => string): Promise<void> {
    const writing = async () => {
      for (let round = 0; round < 200; round += 1) await putLarge(keyFor(round));
    };
    await expect(writing()).rejects.toThrow('database space exceeded');
    await hub.until(id, 'Ready', { reason: 'Alarm' });
  }
  return { id, etcd, client, putLarge, fill };
}
