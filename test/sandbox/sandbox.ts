import { startCluster, type StartedCluster } from './cluster/cluster.js';
import type { KubeCluster } from './cluster/handle.js';
import type { SandboxNode } from './cluster/node.js';
import { MAX_CLUSTERS, MAX_WORKERS } from './machine/addresses.js';
import { leaseSlot } from './machine/lease.js';
import { startNetwork } from './machine/network.js';
import { whyNoSandbox } from './machine/support.js';
import { debianEnvironment } from './programs/debian.js';
import { ensureEtcd, type EtcdBuild, type EtcdLine } from './programs/etcd.js';
import { ensureEtcdImage } from './programs/images.js';
import { checkHostPrograms, ensureNodePrograms } from './programs/node-programs.js';
import { silent, step, type Progress } from './progress.js';
import { Teardown } from './teardown.js';

export interface SandboxOptions {
  clusters: string[];
  /** By cluster, the zones in each of which it has a worker. Any other cluster has one node. */
  zones?: Record<string, string[]>;
  /** The etcd images that every cluster gets. */
  etcdLines: EtcdLine[];
  progress?: Progress;
}

export interface Sandbox {
  clusters: KubeCluster[];
  /** By cluster, the nodes that run pods. */
  nodes: Record<string, SandboxNode[]>;
  etcd: EtcdBuild[];
  stop(): Promise<void>;
}

const NODE_NAME = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;

export async function startSandbox({
  clusters: names,
  zones = {},
  etcdLines,
  progress = silent,
}: SandboxOptions): Promise<Sandbox> {
  checkNames(names);
  if (Object.values(zones).some(({ length }) => length > MAX_WORKERS))
    throw new Error(`A cluster has at most ${MAX_WORKERS} zones.`);
  const obstacle = whyNoSandbox();
  if (obstacle) throw new Error(obstacle);
  checkHostPrograms();

  const teardown = new Teardown();
  const starting = startClusters(names, zones, teardown, progress);
  try {
    const [started, etcd] = await Promise.all([starting, ensureEtcdLines(etcdLines, progress)]);
    for (const build of etcd) {
      const archive = await ensureEtcdImage(build);
      await allOrFirstFailure(started.flatMap(({ nodes }) => nodes.map((node) => node.keepImage(archive))));
    }
    const nodes = Object.fromEntries(started.map((one) => [one.cluster.name, one.nodes]));
    return { clusters: started.map(({ cluster }) => cluster), nodes, etcd, stop: () => teardown.run() };
  } catch (error) {
    // Clusters that are still starting would add to the teardown after it has run.
    await Promise.allSettled([starting]);
    await teardown.run().catch((failure: unknown) => progress(String(failure)));
    throw error;
  }
}

function checkNames(names: string[]): void {
  const bad = names.find((name) => !NODE_NAME.test(name));
  if (bad !== undefined) throw new Error(`"${bad}" cannot name a cluster: use lower-case letters, digits and dashes.`);
  if (new Set(names).size < names.length) throw new Error('Each cluster needs a name of its own.');
  if (names.length > MAX_CLUSTERS) throw new Error(`A sandbox holds at most ${MAX_CLUSTERS} clusters.`);
}

async function startClusters(
  names: string[],
  zones: Record<string, string[]>,
  teardown: Teardown,
  progress: Progress,
): Promise<StartedCluster[]> {
  const programs = await ensureNodePrograms(progress);
  const env = { ...process.env, ...debianEnvironment(programs.debian) };
  const lease = await leaseSlot(env);
  teardown.add(() => lease.release());
  const network = await startNetwork(lease.slot, env);
  teardown.add(() => network.stop());
  const site = { lease, network, programs, teardown };
  return allOrFirstFailure(
    names.map((name, index) =>
      step(progress, `Starting cluster ${name}`, () => startCluster(site, name, index, zones[name] ?? [])),
    ),
  );
}

/** Builds one line at a time: a build takes every core, and the next build reuses its compiled packages. */
async function ensureEtcdLines(lines: EtcdLine[], progress: Progress): Promise<EtcdBuild[]> {
  const builds: EtcdBuild[] = [];
  for (const line of lines) builds.push(await ensureEtcd(line, progress));
  return builds;
}

/** Like Promise.all, but leaves nothing under way when it rejects. */
async function allOrFirstFailure<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
