import { Resolver } from 'node:dns/promises';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { V1Node } from '@kubernetes/client-node';
import { answersOk } from '../http.js';
import { waitFor } from '../wait.js';
import type { Api } from './api.js';
import type { KubeCluster, KubeNode } from './handle.js';

const KUBE_PROXY_HEALTH_PORT = 10256;
const EXITS_OF_A_CRASH_LOOP = 5;

export function waitForApiServer(cluster: KubeCluster, api: Api): Promise<void> {
  return waitDuringStart(cluster, 'API server', () => api.send('GET', '/readyz'));
}

/** Resolves when a new pod would be admitted, scheduled, started and able to reach Services. */
export async function waitForNodes(cluster: KubeCluster, nodes: KubeNode[], api: Api): Promise<void> {
  const dns = new Resolver({ timeout: 500, tries: 1 });
  dns.setServers([cluster.nodeAddress]);
  await waitDuringStart(cluster, 'controllers', () => api.get('/api/v1/namespaces/default/serviceaccounts/default'));
  for (const node of nodes) {
    await waitDuringStart(node, 'kubelet', async () =>
      acceptsPods(await api.get<V1Node>(`/api/v1/nodes/${node.name}`)),
    );
    await waitDuringStart(node, 'kube-proxy', () =>
      answersOk(`http://${node.nodeAddress}:${KUBE_PROXY_HEALTH_PORT}/healthz`),
    );
  }
  await waitDuringStart(cluster, 'DNS', () => dns.resolve4('kubernetes.default.svc.cluster.local'));
}

function acceptsPods({ spec, status }: V1Node): boolean {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return ready?.status === 'True' && !spec?.taints?.length;
}

export function waitDuringStart(node: KubeNode, part: string, check: () => Promise<unknown>): Promise<void> {
  return waitFor(`the ${part} of ${node.name}`, check, {
    timeoutMs: 180_000,
    failEarly: () => assertNoCrashLoop(node),
  });
}

/** Quotes the log, since a failed start removes it with everything else. */
function assertNoCrashLoop({ name, folder }: KubeNode): void {
  const lines = (file: string) => {
    const path = join(folder, 'logs', file);
    return existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n') : [];
  };
  const exits = lines('exits');
  const daemon = exits.find((one) => exits.filter((other) => other === one).length >= EXITS_OF_A_CRASH_LOOP);
  if (daemon) throw new Error(`${daemon} of ${name} keeps exiting:\n${lines(`${daemon}.log`).slice(-5).join('\n')}`);
}
