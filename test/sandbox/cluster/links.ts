import { runNetworkTool, type KubeCluster, type KubeNode } from './handle.js';

async function inBoth<Node extends KubeNode>(a: Node, b: Node, commandFor: (other: Node) => string[]): Promise<void> {
  await Promise.all([runNetworkTool(a, commandFor(b)), runNetworkTool(b, commandFor(a))]);
}

function dropRule(action: string): (other: KubeNode) => string[] {
  return ({ nodeAddress }) => [
    'iptables',
    '--wait',
    '-t',
    'raw',
    action,
    'PREROUTING',
    '-s',
    nodeAddress,
    '-j',
    'DROP',
  ];
}

/** Silently drops every packet between two nodes, or clusters of one node. The host still reaches both. Resolves to an undo function. */
export async function cutLink(a: KubeNode, b: KubeNode): Promise<() => Promise<void>> {
  await inBoth(a, b, dropRule('-I'));
  return () => inBoth(a, b, dropRule('-D'));
}

/** Lets each cluster's pods reach the other's Service addresses, as on a flat network. Resolves to an undo function. */
export async function joinNetworks(a: KubeCluster, b: KubeCluster): Promise<() => Promise<void>> {
  const route = (action: string) => (other: KubeCluster) => [
    'ip',
    'route',
    action,
    other.serviceRange,
    'via',
    other.nodeAddress,
  ];
  await inBoth(a, b, route('add'));
  return () => inBoth(a, b, route('del'));
}
