import { createServer } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import supertest from 'supertest';
import { expect, type TestContext } from 'vitest';
import type { Finding } from '../../src/api/inspection.js';
import { startLocalEtcd, type LocalEtcdOptions } from '../sandbox/index.js';
import { clientOf, importOf } from './backups.js';
import { newestEtcd } from './kubernetes.js';
import { clusterPath, eventually, TOKEN, unique, type TestHub } from './test-hub.js';

export async function findingsOf(hub: TestHub, id: string): Promise<Record<string, Finding | undefined>> {
  const items: Finding[] = (await hub.ok('get', `${clusterPath(id)}/inspections`)).items;
  return Object.fromEntries(items.map((finding) => [finding.type, finding]));
}

export function untilFinding(
  hub: TestHub,
  id: string,
  type: string,
  wanted: object,
  timeout = 60_000,
): Promise<Finding> {
  return eventually(async () => {
    const finding = (await findingsOf(hub, id))[type];
    expect(finding, JSON.stringify(finding)).toMatchObject(wanted);
    return finding!;
  }, timeout);
}

export async function scrape(hub: TestHub): Promise<string> {
  return (await supertest(hub.process.url).get('/metrics').auth(TOKEN, { type: 'bearer' }).expect(200)).text;
}

/** Real etcd on loopback, imported, for the length of one test. */
export async function importLocal(
  hub: TestHub,
  { onTestFinished }: TestContext,
  options: Partial<LocalEtcdOptions> = {},
  spec: object = {},
) {
  const etcd = await startLocalEtcd({ build: newestEtcd, size: 1, ...options });
  const [id, client] = [`shop/${unique('db')}`, clientOf(etcd)];
  onTestFinished(async () => {
    client.close();
    await hub.request('delete', clusterPath(id));
    await etcd.stop();
  });
  await hub.apply(importOf(id, etcd, spec));
  await hub.until(id, 'Ready');
  return { id, etcd, client };
}

/** A webhook on loopback. It refuses with the statuses in `refusals`, one each, before it takes anything. */
export async function startReceiver() {
  const state = { taken: [] as any[], refused: [] as any[], refusals: [] as number[], authorization: '' };
  const server = createServer((request, response) => {
    void request.toArray().then((chunks) => {
      const status = state.refusals.shift();
      state.authorization = request.headers.authorization ?? '';
      (status ? state.refused : state.taken).push(JSON.parse(Buffer.concat(chunks).toString()));
      response.writeHead(status ?? 204).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`;
  return Object.assign(state, { url, close: () => server.close().closeAllConnections() });
}
