import { freezeApiServer, thawApiServer } from './cluster/faults.js';
import { kubectl, type KubeCluster, type KubeNode } from './cluster/handle.js';
import { cutLink } from './cluster/links.js';
import type { Sandbox } from './sandbox.js';

export type Undo = () => Promise<unknown>;

/** No packet passes between the cluster's nodes and those of the sandbox's others. The host still reaches it. */
export async function cutOffCluster({ clusters, nodes }: Sandbox, cluster: KubeCluster): Promise<Undo> {
  const nodesOf = (one: KubeCluster): KubeNode[] => [one, ...nodes[one.name]!];
  const others = clusters.filter((other) => other !== cluster).flatMap(nodesOf);
  const undos = await Promise.all(nodesOf(cluster).flatMap((node) => others.map((other) => cutLink(node, other))));
  return () => Promise.all(undos.map((undo) => undo()));
}

/** For a cluster with zones. Its nodes lose their power, and its API server hangs without closing a connection. */
export async function powerOffCluster({ nodes }: Sandbox, cluster: KubeCluster): Promise<Undo> {
  const workers = nodes[cluster.name]!;
  await Promise.all([freezeApiServer(cluster), ...workers.map((node) => node.powerOff())]);
  return async () => {
    await Promise.all([thawApiServer(cluster), ...workers.map((node) => node.powerOn())]);
    await kubectl(cluster, ['wait', 'nodes', '--all', '--for=condition=Ready', '--timeout=120s']);
  };
}
