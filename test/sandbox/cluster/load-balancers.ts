import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Service } from '@kubernetes/client-node';
import { connectApi } from './api.js';
import { runNetworkTool, type KubeCluster } from './handle.js';
import { HOSTS_FILE } from './layout.js';

/** The last byte of the addresses that a sandbox's balancers may have. */
const [FIRST, LAST] = [128, 254];

/**
 * A stand-in for a cloud's controller, for one namespace of clusters that have one node. As on AWS, each balancer has its
 * name at once, and no name resolves until the first is `resolvesAfterMs` old. kube-proxy forwards the traffic, and enforces the source ranges.
 */
export function startLoadBalancers(clusters: KubeCluster[], namespace: string, { resolvesAfterMs = 0 } = {}) {
  const stopping = new AbortController();
  const apis = new Map(clusters.map((cluster) => [cluster, connectApi(cluster)]));
  const path = `/api/v1/namespaces/${namespace}/services`;
  const made: { cluster: KubeCluster; ip: string; hostname: string }[] = [];
  let published = 0;

  async function provision(cluster: KubeCluster, service: V1Service): Promise<void> {
    if (FIRST + made.length > LAST) throw new Error('No address is left for a load balancer.');
    const ip = cluster.nodeAddress.replace(/\d+$/, String(FIRST + made.length));
    const hostname = `${service.metadata?.uid}.balancer.invalid`;
    const status = { loadBalancer: { ingress: [{ hostname }, { ip }] } };
    await apis
      .get(cluster)
      ?.send('PUT', `${path}/${service.metadata?.name}/status`, Object.assign(service, { status }));
    made.push({ cluster, ip, hostname });
    await runNetworkTool(cluster, ['ip', 'address', 'add', `${ip}/32`, 'dev', 'eth0']);
  }

  const running = (async () => {
    for (let resolvesAt = Infinity; !stopping.signal.aborted; await sleep(500)) {
      for (const [cluster, api] of apis) {
        const { items } = await api.get<{ items: V1Service[] }>(path);
        const waiting = items.filter(
          ({ spec, status }) => spec?.type === 'LoadBalancer' && !status?.loadBalancer?.ingress,
        );
        // A Service that has changed meanwhile gets its turn in the next round.
        for (const service of waiting) await provision(cluster, service).catch(() => {});
      }
      if (made.length > 0) resolvesAt = Math.min(resolvesAt, Date.now() + resolvesAfterMs);
      if (Date.now() < resolvesAt) continue;
      const lines = made.slice(published).map(({ ip, hostname }) => `${ip} ${hostname}\n`);
      published = made.length;
      for (const { folder } of clusters) await appendFile(join(folder, HOSTS_FILE), lines.join(''));
    }
  })();

  return async function stop(): Promise<void> {
    stopping.abort();
    await running;
    for (const { cluster, ip } of made)
      await runNetworkTool(cluster, ['ip', 'address', 'del', `${ip}/32`, 'dev', 'eth0']);
    await Promise.all([...apis.values()].map((api) => api.close()));
  };
}
