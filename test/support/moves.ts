import { setTimeout as pause } from 'node:timers/promises';
import { expect, type TestContext } from 'vitest';
import type { EtcdCluster } from '../../src/api/cluster.js';
import type { Operation } from '../../src/api/operation.js';
import { Namespace, west } from './kubernetes.js';
import { startNativeCluster } from './native-cluster.js';
import { SteadyClient, type Way } from './steady-client.js';
import { eventually, type TestHub } from './test-hub.js';

/** Every kind that the hub makes for a native cluster. */
export const KINDS = 'pods,statefulsets,services,secrets,persistentvolumeclaims,poddisruptionbudgets,configmaps';

export async function hubObjectsIn(namespace: Namespace): Promise<string[]> {
  const objects = await namespace.list(KINDS, '--selector', 'app.kubernetes.io/managed-by=etcdhub');
  return objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort();
}

/** Until the test ends, the client knows the endpoints that the hub last published. */
export function followEndpoints(
  hub: TestHub,
  id: string,
  first: Way[],
  waysOf: (cluster: EtcdCluster) => Way[] | Promise<Way[]>,
  { onTestFinished }: TestContext,
): SteadyClient {
  const client = new SteadyClient(first);
  const ending = new AbortController();
  const following = (async () => {
    for (; !ending.signal.aborted; await pause(300))
      client.ways = await hub
        .cluster(id)
        .then(waysOf)
        .catch(() => client.ways);
  })();
  onTestFinished(async () => {
    ending.abort();
    await Promise.all([following, client.abort()]);
  });
  return client;
}

/** A native cluster in east under a writer and a watcher, which keep the certificate that they start with. */
export async function startTraveller(hub: TestHub, context: TestContext, spec: object = {}) {
  const started = await startNativeCluster(hub, context, spec);
  const { id, namespace, created } = started;
  const there = new Namespace(west, namespace.name);
  context.onTestFinished(() => there.remove());
  const files = created.spec.tls?.enabled ? await namespace.secretValues('db-client-tls') : undefined;
  const waysOf = ({ status }: EtcdCluster) => status.endpoints.map((endpoint) => ({ endpoint, files }));
  return { ...started, there, client: followEndpoints(hub, id, waysOf(created), waysOf, context) };
}

export async function untilWriting({ acknowledged }: SteadyClient): Promise<void> {
  const before = acknowledged.size;
  await eventually(() => expect(acknowledged.size).toBeGreaterThan(before + 2), 60_000);
}

export function untilOperation(
  hub: TestHub,
  { id }: Operation,
  isReached: (now: Operation) => unknown,
  timeout = 240_000,
) {
  return eventually(async () => {
    const now: Operation = await hub.ok('get', `/operations/${id}`);
    if (!isReached(now) && !now.completionTime) throw new Error(now.message);
    return now;
  }, timeout).then((now) => {
    expect(isReached(now), `${now.phase}: ${now.message}`).toBeTruthy();
    return now;
  });
}

export function hasDone(action: string, times = 1): (operation: Operation) => boolean {
  return ({ steps }) => steps.filter((step) => step.action === action && step.phase === 'Completed').length >= times;
}

export async function limit(namespace: Namespace, hard: Record<string, string>): Promise<void> {
  await namespace.apply({ apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'room' }, spec: { hard } });
  await eventually(async () => expect((await namespace.get('resourcequota/room')).status?.hard).toEqual(hard));
}
