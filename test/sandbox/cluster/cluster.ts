import { join } from 'node:path';
import { clusterAddresses, hostAddress, workerAddresses } from '../machine/addresses.js';
import { connectApi } from './api.js';
import { credentialFiles } from './credentials.js';
import { apiServerDaemons, controllerDaemons, dnsFiles } from './daemons.js';
import type { KubeCluster } from './handle.js';
import { SandboxNode, type Site } from './node.js';
import { startProvisioner } from './provisioner.js';
import { waitForApiServer, waitForNodes } from './readiness.js';

export interface StartedCluster {
  cluster: KubeCluster;
  /** The nodes that run pods. */
  nodes: SandboxNode[];
}

/** With `zones`, the cluster has a worker in each, and its control plane runs no pods, as in a cloud. */
export async function startCluster(site: Site, name: string, index: number, zones: string[]): Promise<StartedCluster> {
  const { lease, programs, teardown } = site;
  const addresses = clusterAddresses(lease.slot, index);
  const credentials = await credentialFiles(name, addresses);
  const dnsAddress = addresses.node;
  const files = { ...credentials, ...dnsFiles(name, addresses) };
  const controlPlane = new SandboxNode(site, { name, addresses, neighbours: [], dnsAddress, files });
  const places = zones.map((_, worker) => workerAddresses(lease.slot, index, worker));
  const workers = places.map((own, worker) => {
    const [zone, neighbours] = [zones[worker], places.filter((other) => other !== own)];
    return new SandboxNode(site, {
      name: `${name}-${zone}`,
      zone,
      addresses: own,
      neighbours,
      dnsAddress,
      files: credentials,
    });
  });
  for (const node of [controlPlane, ...workers]) await node.boot();
  const cluster: KubeCluster = {
    name,
    kubeconfigPath: join(controlPlane.folder, 'kubeconfig'),
    kubectl: join(programs.kubernetes, 'kubectl'),
    nodeAddress: addresses.node,
    serviceRange: addresses.serviceRange,
    hostAddress: hostAddress(lease.slot),
    folder: controlPlane.folder,
    nodePid: controlPlane.nodePid,
  };
  const api = connectApi(cluster);
  const nodes = workers.length > 0 ? workers : [controlPlane];

  controlPlane.keepRunning(apiServerDaemons(addresses));
  const apiServer = waitForApiServer(cluster, api);
  await Promise.all(nodes.map((node) => node.join(apiServer)));
  controlPlane.keepRunning(controllerDaemons({ hasWorkers: workers.length > 0 }));
  await waitForNodes(cluster, nodes, api);

  const stopProvisioner = await startProvisioner(cluster, nodes, api);
  teardown.add(() => Promise.all([stopProvisioner(), api.close()]));
  return { cluster, nodes };
}
