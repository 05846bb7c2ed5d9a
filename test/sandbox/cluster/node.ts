import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { NodeAddresses } from '../machine/addresses.js';
import { createCgroup } from '../machine/cgroups.js';
import type { Lease } from '../machine/lease.js';
import type { Network } from '../machine/network.js';
import { tether, type Tether } from '../machine/tether.js';
import { debianEnvironment } from '../programs/debian.js';
import type { NodePrograms } from '../programs/node-programs.js';
import type { Teardown } from '../teardown.js';
import { CONTAINERD, nodeDaemons, nodeFiles } from './daemons.js';
import { runInNode, type KubeNode } from './handle.js';
import { CTR, IN_NODE } from './layout.js';
import { waitDuringStart } from './readiness.js';

/** What the nodes of one sandbox share. */
export interface Site {
  lease: Lease;
  network: Network;
  programs: NodePrograms;
  teardown: Teardown;
}

export interface NodePlan {
  name: string;
  zone?: string;
  addresses: NodeAddresses;
  neighbours: NodeAddresses[];
  dnsAddress: string;
  /** Further files for its folder, by name. */
  files: Record<string, string>;
}

const INIT = fileURLToPath(new URL('init.sh', import.meta.url));

/** A machine of the sandbox. Only the process that started it can switch it off and on. */
export class SandboxNode implements KubeNode {
  readonly name: string;
  readonly nodeAddress: string;
  readonly folder: string;
  nodePid = 0;
  private init?: Tether;
  private readonly images = new Set<string>();

  constructor(
    private readonly site: Site,
    private readonly plan: NodePlan,
  ) {
    [this.name, this.nodeAddress] = [plan.name, plan.addresses.node];
    this.folder = join(site.lease.folder, plan.name);
    this.images.add(site.programs.toolboxImage);
    site.teardown.add(() => this.powerOff());
  }

  /** Starts the machine with no daemon. */
  async boot(): Promise<void> {
    const { name, addresses, neighbours, dnsAddress, files } = this.plan;
    const cgroup = `/${this.site.lease.slot.name}/node-${name}`;
    await createCgroup(cgroup);
    await writeFiles(this.folder, { ...files, ...nodeFiles(addresses, dnsAddress, cgroup) });
    this.init = await this.startInit();
    this.nodePid = this.init.pid;
    await this.site.network.attach(this.nodePid, addresses, neighbours);
  }

  keepRunning(daemons: string[]): void {
    for (const daemon of daemons) this.init?.send(daemon);
  }

  /** Makes the machine a node of its cluster, once its API server answers. */
  async join(apiServer: Promise<void> = Promise.resolve()): Promise<void> {
    await Promise.all([apiServer, this.startRuntime()]);
    this.keepRunning(nodeDaemons(this.plan.addresses, this.plan.zone));
  }

  /** Loads an image now, and again whenever the node starts. */
  keepImage(archive: string): Promise<void> {
    this.images.add(archive);
    return loadImage(this, archive);
  }

  /** Kills every process at once. The volumes stay. */
  async powerOff(): Promise<void> {
    await this.init?.cut();
  }

  async powerOn(): Promise<void> {
    await this.boot();
    await this.join();
  }

  private async startRuntime(): Promise<void> {
    this.keepRunning([CONTAINERD]);
    await waitDuringStart(this, 'containerd', () => runInNode(this, [...CTR, '--connect-timeout=1s', 'version']));
    for (const archive of this.images) await loadImage(this, archive);
  }

  private startInit(): Promise<Tether> {
    const { lease, programs } = this.site;
    // The keeper waits for this lock before it removes the folder.
    const lock = ['--shared', '--no-fork', lease.folder];
    const isolate = [
      'unshare',
      '--net',
      '--mount',
      '--uts',
      '--ipc',
      '--pid',
      '--fork',
      '--kill-child',
      '--mount-proc',
    ];
    const places = [this.folder, programs.kubernetes, programs.store, programs.debian];
    const init = ['/bin/sh', INIT, this.name, this.plan.addresses.clusterPodRange, ...places];
    // Nothing else of the environment goes in: a proxy or an ETCD_* setting would reach the daemons.
    // GOGC trades memory for CPU, which is what limits a run of the tests.
    const env = { ...debianEnvironment(IN_NODE.debian), HOME: IN_NODE.folder, GOGC: '300' };
    return tether(`The node ${this.name}`, 'flock', [...lock, ...isolate, ...init], env);
  }
}

export async function loadImage(node: KubeNode, archive: string): Promise<void> {
  // The node may not see the cache, since it has its own /var/lib and /run.
  const copy = join(node.folder, 'image.tar');
  await copyFile(archive, copy);
  await runInNode(node, [...CTR, 'images', 'import', `${IN_NODE.folder}/image.tar`]);
  await rm(copy);
}

/** A node keeps its images in memory. */
export async function removeImage(node: KubeNode, tag: string): Promise<void> {
  const ctr = (...args: string[]) => runInNode(node, [...CTR, 'images', ...args]);
  const images = (await ctr('list')).split('\n').map((line) => line.split(/\s+/));
  // The kubelet's runtime gives each image a second name, which would keep its layers.
  const digest = images.find(([name]) => name === tag)?.[2];
  const names = images.filter((columns) => digest && columns[2] === digest).map(([name = '']) => name);
  if (names.length > 0) await ctr('remove', ...names);
}

async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: 0o600 });
  }
}
