import { readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Etcd3 } from 'etcd3';
import { expect, inject, type TestContext } from 'vitest';
import type { RecoveryWindow } from '../../src/api/recovery-window.js';
import { startLocalEtcd, type EtcdBuild, type LocalEtcdOptions } from '../sandbox/index.js';
import { run } from '../sandbox/run.js';
import { clientOf, importOf, scheduleManifest } from './backups.js';
import { newestEtcd } from './kubernetes.js';
import { clusterPath, eventually, TestHub, unique } from './test-hub.js';

export const EVERY_KEY = { key: Buffer.of(0), range_end: Buffer.of(0) };
/** A member that is alone, or on loopback with the others, need not wait a second for its election. */
export const QUICK_ELECTIONS = ['--heartbeat-interval=50', '--election-timeout=500'];

export const TO_FILES = { objectURLTemplate: 'file:///{{ .Namespace }}/{{ .Name }}.db' };

/** The schedule `log` of the cluster `id`. It runs once a year, so its only backups are those that the log asks for. */
export function continuousSchedule(id: string, spec: object = {}, destination: object = TO_FILES) {
  const [namespace, cluster] = id.split('/');
  const backupTemplate = { source: { cluster }, destination };
  return scheduleManifest(`${namespace}/log`, {
    schedule: '0 0 29 2 *',
    backupTemplate,
    continuous: { window: '1h' },
    ...spec,
  });
}

export async function windowsOf(hub: TestHub, id: string): Promise<RecoveryWindow[]> {
  return (await hub.cluster(id)).status.recoveryWindows ?? [];
}

/** The windows, once there are so many and the newest grows. */
export function untilWindows(hub: TestHub, id: string, amount = 1): Promise<RecoveryWindow[]> {
  return eventually(async () => {
    const windows = await windowsOf(hub, id);
    expect(windows.map(({ endCause }) => endCause)).toEqual([undefined, ...Array(amount - 1).fill(expect.any(String))]);
    return windows;
  }, 60_000);
}

/** Asking for the latest changes makes the log store them at once. */
function untilNewestWindow(hub: TestHub, id: string, query: string, check: (newest: RecoveryWindow) => void) {
  return eventually(async () => {
    await hub.request('get', `${clusterPath(id)}/changes?limit=1&${query}`);
    const [newest] = await windowsOf(hub, id);
    check(newest!);
    return newest!;
  }, 60_000);
}

export function untilLogged(hub: TestHub, id: string, revision: number): Promise<RecoveryWindow> {
  return untilNewestWindow(hub, id, `fromRevision=${revision}`, ({ toRevision }) =>
    expect(toRevision).toBeGreaterThanOrEqual(revision),
  );
}

/** A time between the writes before the call and those after it. A busy hub dates a write late, so it waits for the log. */
export async function momentBetween(hub: TestHub, id: string): Promise<string> {
  const calledAt = Date.now();
  await untilNewestWindow(hub, id, '', ({ toTime }) => expect(Date.parse(toTime)).toBeGreaterThanOrEqual(calledAt));
  const time = new Date().toISOString();
  await pause(50);
  return time;
}

export async function revisionOf(client: Etcd3): Promise<number> {
  return Number((await client.kv.range({ key: Buffer.from('any') })).header.revision);
}

/** Every field of every key. */
export async function dumpOf(client: Etcd3, revision = 0) {
  const { header, kvs } = await client.kv.range({ ...EVERY_KEY, revision });
  const keys = kvs.map((kv) => ({ ...kv, key: kv.key.toString('hex'), value: kv.value.toString('base64') }));
  return { revision: revision || Number(header.revision), keys };
}

/** Saves a cluster's snapshot as of `query`, and has bbolt check every page of it, as `snapshot status` does. */
export async function downloadPoint(hub: TestHub, id: string, query: string, build = newestEtcd) {
  const response = await hub.request('get', `${clusterPath(id)}/snapshot?${query}`).responseType('blob');
  expect(response.status, String(response.body).slice(0, 500)).toBe(200);
  const file = join(inject('scratchFolder'), `${unique('point')}.db`);
  await writeFile(file, response.body);
  return {
    file,
    bytes: response.body as Buffer,
    headers: response.headers,
    status: await statusOfSnapshot(file, build),
  };
}

export async function statusOfSnapshot(file: string, build: EtcdBuild): Promise<{ revision: number }> {
  const tool = build.line === '3.4' ? build.etcdctl : join(dirname(build.etcd), 'etcdutl');
  return JSON.parse(await run(tool, ['snapshot', 'status', file, '-w', 'json']));
}

/** A hub that ends with the test. */
export async function startOwnHub({ onTestFinished }: TestContext, ...options: Parameters<typeof TestHub.start>) {
  const hub = await TestHub.start(...options);
  onTestFinished(() => hub.stop('SIGKILL').then(() => undefined));
  return hub;
}

/** An etcd on loopback that ends with the test. `load` starts its first member again on a snapshot. */
export async function startOwnEtcd({ onTestFinished }: TestContext, options: Partial<LocalEtcdOptions> = {}) {
  const etcd = await startLocalEtcd({
    build: newestEtcd,
    size: 1,
    ...options,
    args: [...QUICK_ELECTIONS, ...(options.args ?? [])],
  });
  let client = clientOf(etcd);
  onTestFinished(() => (client.close(), etcd.stop()));
  return {
    ...etcd,
    get client() {
      return client;
    },
    async load(file: string) {
      const [member] = etcd.members;
      client.close();
      await member!.stop();
      await member!.restore(file);
      await member!.start();
      return (client = clientOf(etcd));
    },
  };
}

/** An imported etcd with a log, in a namespace of its own. Resolves once the log has its first window. */
export async function startLogged(
  hub: TestHub,
  test: TestContext,
  {
    schedule = {},
    destination = TO_FILES as object,
    before = (_namespace: string): object[] => [],
    ...options
  }: Partial<LocalEtcdOptions> & {
    schedule?: object;
    destination?: object;
    before?: (namespace: string) => object[];
  } = {},
) {
  const [etcd, namespace] = [await startOwnEtcd(test, options), unique('team')];
  const id = `${namespace}/db`;
  const declared = [...before(namespace), continuousSchedule(id, schedule, destination)];
  await etcd.client.put('first').value('key');
  await hub.apply(importOf(id, etcd, { allowMaintenance: true }), ...declared);
  test.onTestFinished(() =>
    hub.request('delete', clusterPath(id)).then(
      () => undefined,
      () => undefined,
    ),
  );
  await untilWindows(hub, id);
  const folder = hub.fileOf(`file:///_namespaces/${namespace}/etcdhub-log/${namespace}/db`);
  const segments = async () => {
    const all = await readdir(folder, { recursive: true }).catch(() => []);
    return all
      .filter((name) => name.endsWith('.log'))
      .sort()
      .map((name) => join(folder, name));
  };
  return { etcd, id, namespace, declared, folder, segments };
}
