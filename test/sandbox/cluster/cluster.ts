import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { clusterAddresses, hostAddress } from '../machine/addresses.js';
import { createCgroup } from '../machine/cgroups.js';
import type { Lease } from '../machine/lease.js';
import type { Network } from '../machine/network.js';
import { tether, type Tether } from '../machine/tether.js';
import { debianEnvironment } from '../programs/debian.js';
import type { NodePrograms } from '../programs/node-programs.js';
import type { Teardown } from '../teardown.js';
import { connectApi } from './api.js';
import { credentialFiles } from './credentials.js';
import { apiClientDaemons, baseDaemons, settingsFiles } from './daemons.js';
import { runInNode, type KubeCluster } from './handle.js';
import { CTR, IN_NODE } from './layout.js';
import { startProvisioner } from './provisioner.js';
import { waitDuringStart, waitForApiServer, waitForNode } from './readiness.js';

/** What the clusters of one sandbox share. */
export interface Site {
  lease: Lease;
  network: Network;
  programs: NodePrograms;
  teardown: Teardown;
}

const INIT = fileURLToPath(new URL('init.sh', import.meta.url));

export async function startCluster(site: Site, name: string, index: number): Promise<KubeCluster> {
  const { lease, network, programs, teardown } = site;
  const addresses = clusterAddresses(lease.slot, index);
  const folder = join(lease.folder, name);
  const cgroup = `/${lease.slot.name}/node-${name}`;
  await createCgroup(cgroup);
  await writeFiles(folder, { ...(await credentialFiles(name, addresses)), ...settingsFiles(name, addresses, cgroup) });

  const node = await startNode(site, name, addresses.podRange, folder);
  teardown.add(() => node.cut());
  await network.attach(node.pid, addresses);
  const cluster: KubeCluster = {
    name,
    kubeconfigPath: join(folder, 'kubeconfig'),
    kubectl: join(programs.kubernetes, 'kubectl'),
    nodeAddress: addresses.node,
    serviceRange: addresses.serviceRange,
    hostAddress: hostAddress(lease.slot),
    folder,
    nodePid: node.pid,
  };
  const api = connectApi(cluster);

  baseDaemons(addresses).forEach((daemon) => node.send(daemon));
  await waitDuringStart(cluster, 'containerd', () => runInNode(cluster, [...CTR, '--connect-timeout=1s', 'version']));
  await loadImage(cluster, programs.toolboxImage);
  await waitForApiServer(cluster, api);
  apiClientDaemons(addresses).forEach((daemon) => node.send(daemon));
  await waitForNode(cluster, api);

  const stopProvisioner = await startProvisioner(cluster, api);
  teardown.add(() => Promise.all([stopProvisioner(), api.close()]));
  return cluster;
}

export async function loadImage(cluster: KubeCluster, archive: string): Promise<void> {
  // The node may not see the cache, since it has its own /var/lib and /run.
  const copy = join(cluster.folder, 'image.tar');
  await copyFile(archive, copy);
  await runInNode(cluster, [...CTR, 'images', 'import', `${IN_NODE.folder}/image.tar`]);
  await rm(copy);
}

/** A node keeps its images in memory. */
export async function removeImage(cluster: KubeCluster, tag: string): Promise<void> {
  const ctr = (...args: string[]) => runInNode(cluster, [...CTR, 'images', ...args]);
  const images = (await ctr('list')).split('\n').map((line) => line.split(/\s+/));
  // The kubelet's runtime gives each image a second name, which would keep its layers.
  const digest = images.find(([name]) => name === tag)?.[2];
  const names = images.filter((columns) => digest && columns[2] === digest).map(([name = '']) => name);
  if (names.length > 0) await ctr('remove', ...names);
}

function startNode({ lease, programs }: Site, name: string, podRange: string, folder: string): Promise<Tether> {
  // The keeper waits for this lock before it removes the folder.
  const lock = ['--shared', '--no-fork', lease.folder];
  const isolate = ['unshare', '--net', '--mount', '--uts', '--ipc', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const init = ['/bin/sh', INIT, name, podRange, folder, programs.kubernetes, programs.store, programs.debian];
  // Nothing else of the environment goes in: a proxy or an ETCD_* setting would reach the daemons.
  // GOGC trades memory for CPU, which is what limits a run of the tests.
  const env = { ...debianEnvironment(IN_NODE.debian), HOME: IN_NODE.folder, GOGC: '300' };
  return tether(`The node of ${name}`, 'flock', [...lock, ...isolate, ...init], env);
}

async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: 0o600 });
  }
}
